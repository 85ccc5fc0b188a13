"""The case for and against a trade. Code places each point by what it shows, whoever words it."""

from dataclasses import replace
from datetime import timedelta

from core.analyst.brief import Brief
from core.analyst.points import Point, Subject, Weight
from core.base import formats
from core.base.side import Side
from core.memory.handling_words import made_or_lost
from core.memory.outcomes import Outcome
from core.memory.own_record import OwnRecord
from core.memory.recall import Role
from core.memory.records import Memory
from core.memory.similar_trades import BaseRate
from core.ranks.record import MIDDLE_RANK
from core.ranks.stored import ShareRank
from core.technicals.regime import Trend
from core.technicals.setups import BuiltIn
from core.trading.contracts import obstacle
from core.trading.trade import ExitReason

REVERSALS = (BuiltIn.OVERSOLD, BuiltIn.OVERBOUGHT)
MODEL_LEANS = 0.03  # from an even chance
WORTH_NOTING_R = 0.1
WORTH_NOTING_LEAD = 0.02  # from an even chance: years of days can prove a smaller one, which is no reason to trade
A_BIG_WEEK = 0.02  # for the index
A_WEEK = timedelta(days=7)
AT_THE_STOP_R = -0.95  # a broker's file gives no reason for a sale, but this loss is the stop's


def _model_lean(brief: Brief, side: Side) -> float:
    """How far past an even chance the direction model favours this side. Nil for one that has shown no skill."""
    return side.sign * (brief.forecast.p_up - 0.5) if brief.heeds_models and brief.forecast.has_skill else 0


def objection(brief: Brief, side: Side) -> str | None:
    """What speaks against the setup before memory is consulted."""
    snapshot, is_long = brief.snapshot, side is Side.LONG
    regime = snapshot.regime
    against_trend = regime.trend == ("down" if is_long else "up")
    if _model_lean(brief, side) < -MODEL_LEANS:
        return "The direction model, which has shown some skill here, leans the other way."
    if (setup := snapshot.leading(side)) and setup.is_saved:
        return None  # its own condition says which markets it is for
    if against_trend and snapshot.setups.get(side) == BuiltIn.PULLBACK:
        return "Its 50-day average has turned against the trade."
    if against_trend:
        return f"It fights its own {regime.trend}trend."
    against_mood = regime.sentiment == ("bearish" if is_long else "bullish")
    # A pullback or a reversal sours the mood by its nature, so that says nothing against it.
    if against_mood and snapshot.setups.get(side) not in (BuiltIn.PULLBACK, *REVERSALS):
        return f"The mood around it is {regime.sentiment}."
    return None


def _no_setup(brief: Brief, side: Side) -> str:
    snapshot = brief.snapshot
    other = Side.SHORT if side is Side.LONG else Side.LONG
    line = f"No {side} setup today."
    if other in snapshot.setups:
        line += f" It has a {other} {snapshot.setups[other]} setup."
        if obstacle(snapshot.instrument, other, snapshot.day):
            line += " Shorting it overnight needs its futures lot: add it on the Data page."
        elif not brief.asked and other is snapshot.leading_side:
            line += " One lot of that is too large for this book."
        return line
    apart = float(snapshot.close) / snapshot["sma_50"] - 1
    where = f"{formats.percent(abs(apart), 1)} {'above' if apart > 0 else 'below'} its 50-day average"
    return f"{line} It is {where}, at RSI {snapshot['rsi_14']:.0f}."


def _setup(brief: Brief, side: Side) -> Point:
    snapshot, is_long = brief.snapshot, side is Side.LONG
    setup = snapshot.leading(side)
    if setup is None:
        return Point(Subject.SETUP, Weight.AGAINST, _no_setup(brief, side))
    if setup.is_saved:
        holds = "has it on its list" if setup.is_rotation else "holds today"
        return Point(Subject.SETUP, Weight.FOR, f"Your setup {setup.name} {holds}.")
    rsi = f"RSI {snapshot['rsi_14']:.0f}"
    above, below, move = ("above", "below", "rise") if is_long else ("below", "above", "fall")
    volume = snapshot.indicators["volume_ratio"]
    on_volume = f" on {'only ' if volume < 1 else ''}{volume:.1f} times usual volume" if volume else ""
    seen = {
        BuiltIn.SQUEEZE: f"Its bands were unusually tight, and it closed {above} them{on_volume}.",
        BuiltIn.BREAKOUT: f"It closed {above} its 20-day {'high' if is_long else 'low'}{on_volume}.",
        BuiltIn.PULLBACK: f"It is back {below} its 20-day EMA ({rsi}), while longer averages still {move}.",
        BuiltIn.OVERSOLD: f"It is oversold, at {rsi}.",
        BuiltIn.OVERBOUGHT: f"It is overbought, at {rsi}.",
        BuiltIn.TREND: f"It holds {above} its averages, in a strong trend (ADX {snapshot['adx_14']:.0f}).",
    }
    return Point(Subject.SETUP, Weight.FOR, seen[BuiltIn(setup.label)])


def _against_the_setup(brief: Brief, side: Side) -> Point | None:
    said = objection(brief, side) if side in brief.snapshot.setups else None
    return Point(Subject.OBJECTION, Weight.AGAINST, said) if said else None


def _how_they_paid(rate: BaseRate) -> str:
    mean = rate.mean_r.mean
    if rate.clearly_pays or rate.clearly_loses:
        return f"have {'made' if mean > 0 else 'lost'} money"
    if mean >= WORTH_NOTING_R:
        return "have made money, but it could be luck"
    if mean <= -WORTH_NOTING_R:
        return "have lost money, though that could be chance"
    return "have about broken even" if mean >= 0 else "have not quite paid their charges"


def _record(brief: Brief, side: Side) -> Point | None:
    """The setup's record. Where the market's result on the same days is known, that is its control."""
    rate, recall = brief.base_rate(side), brief.recall
    if not recall.is_on or side not in brief.snapshot.setups:
        return None
    if marked := recall.wrong_records.get(side):
        return Point(Subject.RECORD, Weight.NEITHER, f"You marked this setup's record wrong [M-{marked}].")
    if rate is None:
        return Point(Subject.RECORD, Weight.NEITHER, "No trade like this is on record yet.")
    nearest = [memory for memory in recall.with_role(Role.PRECEDENT) if memory.number in rate.members]
    cited = "".join(f" [{memory.id}]" for memory in nearest[:2])
    if rate.is_thin:
        few = f"Trades like this are too few, or too close together, to lean on ({formats.number(rate.count, 0)})"
        return Point(Subject.RECORD, Weight.NEITHER, f"{few}{cited}.")
    text = f"Trades like this {_how_they_paid(rate)} ({formats.number(rate.count, 0)} of them){cited}."
    edge = rate.deciding_edge
    if edge is None:
        return Point(Subject.RECORD, Weight.of(is_for=rate.clearly_pays, is_against=rate.clearly_loses), text)
    leads, lags = edge.mean.low > 0, edge.mean.high < 0
    doubt = "" if leads or lags or edge.is_nil else ", which could be chance"
    weight = Weight.of(is_for=leads, is_against=lags or rate.clearly_loses)
    return Point(Subject.RECORD, weight, f"{text} They did {edge.in_words(side)}{doubt}.")


def _model(brief: Brief, side: Side) -> Point | None:
    """One that leans the other way is an objection."""
    if _model_lean(brief, side) <= MODEL_LEANS:
        return None
    chance = f"{brief.forecast.p_up:.0%} for a rise in 5 days"
    return Point(Subject.MODEL, Weight.FOR, f"The direction model, which has shown some skill here, gives {chance}.")


def _listed(clauses: list[str]) -> str:
    return f"{', '.join(clauses[:-1])} and {clauses[-1]}" if len(clauses) > 1 else "".join(clauses)


def _drivers(rank: ShareRank) -> str:
    """As in ": it is calmer than most, though it has lagged over six months"."""
    is_high = rank.rank >= MIDDLE_RANK
    agree = _listed([driver.words for driver in rank.drivers if driver.lifts is is_high])
    differ = _listed([driver.words for driver in rank.drivers if driver.lifts is not is_high])
    return (f": {agree}" if agree else "") + (f", though {differ}" if differ else "")


def _rank(brief: Brief, side: Side) -> Point | None:
    """It takes a side only where shares of its fifth had led, or lagged, by more than chance."""
    rank = brief.rank
    if rank is None:
        return None
    place = formats.ordinal(1 + round((rank.among - 1) * (1 - rank.rank / 100)))
    text = f"The model ranks it {place} of {rank.among} shares{_drivers(rank)}."
    fifth = rank.record
    if fifth is None:
        return Point(Subject.RANK, Weight.NEITHER, f"{text} The rank has no record yet.")
    lead = fifth.led.mean - 0.5
    way = side.sign * lead if fifth.is_beyond_chance and abs(lead) >= WORTH_NOTING_LEAD else 0
    doubt = "" if fifth.is_beyond_chance else ", which could be chance"
    text += f" Such shares beat the middle one in {fifth.led.mean:.0%} of weeks{doubt}."
    return Point(Subject.RANK, Weight.of(is_for=way > 0, is_against=way < 0), text)


def _market(brief: Brief, side: Side) -> Point | None:
    """It takes a side only where the index and most large shares agree."""
    market = brief.market
    if market is None:
        return None
    way = {Trend.UP: 1, Trend.SIDEWAYS: 0, Trend.DOWN: -1}[market.trend]
    text = f"{market.index} {f'is trending {market.trend}' if way else 'has no clear trend'}"
    if abs(market.week) >= A_BIG_WEEK:
        though = "though " if way * market.week < 0 else ""
        text += f" ({though}{'up' if market.week > 0 else 'down'} {formats.percent(abs(market.week), 1)} in five days)"
    if market.breadth:
        above, shares = market.breadth
        disagrees = way != 0 and way * (above - shares / 2) <= 0
        text += f", {'but' if disagrees else 'and'} {above} of {shares} large shares are above their 50-day average"
        way = 0 if disagrees else way
    return Point(Subject.MARKET, Weight.of(is_for=way == side.sign, is_against=way == -side.sign), f"{text}.")


def _result(outcome: Outcome) -> str:
    return f"made {outcome.gain}" if outcome.net is None else made_or_lost(outcome.net)


def _lost_here_this_week(brief: Brief) -> Memory | None:
    last = brief.recall.last_here
    is_recent = last and brief.snapshot.day - last.known_on < A_WEEK
    return last if last and is_recent and Outcome.of(last).change < 0 else None


def _recent_loss(lesson: Memory) -> Point:
    outcome, on = Outcome.of(lesson), formats.day(lesson.known_on)
    is_stopped = outcome.exit_reason in (ExitReason.STOP, ExitReason.GAP_STOP) or (
        outcome.exit_reason is ExitReason.BROKER and (outcome.r or 0) <= AT_THE_STOP_R
    )
    what = f"{lesson.symbol} stopped you out on {on}" if is_stopped else f"You closed {lesson.symbol} on {on}"
    return Point(Subject.RECENT_LOSS, Weight.FIRST, f"{what}, and you {_result(outcome)} [{lesson.id}].")


def _own(subject: Subject, record: OwnRecord, trades: str) -> Point:
    won = f"{formats.number(record.won, 0) if record.won else 'none'} won"
    result = f": {won}" if record.net is None else f" {made_or_lost(record.net)}; {won}"
    weight = Weight.of(is_for=record.clearly_pays, is_against=record.clearly_loses)
    return Point(subject, weight, f"Your {formats.number(record.count, 0)} {trades}{result}.")


def _own_points(brief: Brief, side: Side) -> list[Point]:
    """The trader's record with this share and this setup. No trade is told of twice on its own."""
    recall, snapshot = brief.recall, brief.snapshot
    lost = _lost_here_this_week(brief)
    points = [_recent_loss(lost)] if lost else []
    here, of_setup = recall.own_here, recall.own_of_setup.get(side)
    is_the_same = here and of_setup and here.members == of_setup.members
    if of_setup and of_setup.count > 1:
        where = f" in {snapshot.symbol}" if is_the_same else ""
        points.append(_own(Subject.OWN_SETUP, of_setup, f"{snapshot.setups[side]} trades{where}"))
    if here and here.count > 1 and not is_the_same:
        points.append(_own(Subject.OWN_SHARE, here, f"trades in {snapshot.symbol}"))
    like_this = recall.with_role(Role.LAST_LIKE_THIS) if side is brief.side else []
    last = like_this[0] if like_this else recall.last_here
    if last and last != lost:
        # With no setup today, the two have only their market in common.
        likeness = "like this" if side in snapshot.setups else "in a similar market"
        which = f"{likeness}, in {last.symbol}," if like_this else f"in {last.symbol}"
        text = f"Your last trade {which} {_result(Outcome.of(last))} [{last.id}]."
        points.append(Point(Subject.LAST_TRADE, Weight.NEITHER, text))
    return points


def points_for(brief: Brief, side: Side) -> tuple[Point, ...]:
    """Nothing is said of what is absent, such as a market with no index stored."""
    found = (find(brief, side) for find in (_setup, _against_the_setup, _record, _model, _rank, _market))
    return (*filter(None, found), *_own_points(brief, side))


def points_for_passing(brief: Brief, side: Side) -> tuple[Point, ...]:
    """A record that is behind by no more than chance is no case against, but it is the reason to pass, and says so."""
    rate = brief.base_rate(side)
    decides = rate and (rate.deciding_edge or rate.loses)
    return tuple(
        replace(point, text=f"{point.text} That is no edge to trade on.")
        if decides and (point.subject, point.weight) == (Subject.RECORD, Weight.NEITHER)
        else point
        for point in points_for(brief, side)
    )
