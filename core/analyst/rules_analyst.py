"""The analyst that needs no key: a setup, weighed against the regime, the models and the precedents."""

import numpy as np

from core.analyst.brief import Argument, Brief, Citation
from core.base import formats
from core.base.side import Side
from core.market.candles import Floats, Mask
from core.memory.handling_words import made_or_lost
from core.memory.outcomes import Outcome
from core.memory.precedents import BaseRate, Edge
from core.memory.recall import Recalled, Role
from core.memory.records import MemoryKind
from core.memory.rule_kinds import Limit
from core.memory.rules import Rule
from core.models.forecast import Forecast
from core.technicals.setups import BuiltIn
from core.timeline import Snapshot
from core.trading import plans, sizing
from core.trading.contracts import Product, obstacle
from core.trading.plans import PricedPlan

NAME = "rules"
REVERSALS = (BuiltIn.OVERSOLD, BuiltIn.OVERBOUGHT)
WIDE_ABOVE = 0.9  # a forecast daily move of this many ATRs; about 0.7 is usual
STYLES_BY_CHOICE = ("wide", "swing", "quick")
MODEL_OBJECTS = 0.03
WORTH_NOTING_R = 0.1


def objection(snapshot: Snapshot, forecast: Forecast, side: Side) -> str | None:
    """What speaks against the setup before memory is consulted."""
    regime = snapshot.regime
    is_long = side is Side.LONG
    against_trend = regime.trend == ("down" if is_long else "up")
    if forecast.has_skill and side.sign * (forecast.p_up - 0.5) < -MODEL_OBJECTS:
        return "the direction model, which has shown some skill here, leans the other way"
    if (setup := snapshot.leading(side)) and setup.is_saved:
        return None  # its own condition says which markets it is for
    if against_trend and snapshot.setups.get(side) == BuiltIn.PULLBACK:
        return "the 50-day average has turned against it"
    if against_trend:
        return f"it fights the {regime.trend}trend"
    against_mood = regime.sentiment == ("bearish" if is_long else "bullish")
    # A pullback or a reversal sours the mood by its nature, so that says nothing against it.
    if against_mood and snapshot.setups.get(side) not in (BuiltIn.PULLBACK, *REVERSALS):
        return f"the mood is {regime.sentiment}"
    return None


def _advises(brief: Brief, side: Side) -> bool:
    base_rate = brief.base_rate(side)
    if base_rate and (edge := base_rate.deciding_edge):
        # Raw results hold the market's past luck, so they veto only where they lost beyond chance.
        return edge.mean.mean > 0 and not base_rate.clearly_loses
    if side not in brief.snapshot.setups or (base_rate and base_rate.loses):
        return False
    return not objection(brief.snapshot, brief.forecast, side) or bool(base_rate and base_rate.clearly_pays)


def are_wilder(daily_move: Floats | float, close: Floats | float, atr: Floats | float) -> Mask:
    """Whether days are forecast to be wilder than the ATR allows for."""
    return np.logical_and(daily_move * close > WIDE_ABOVE * atr, atr > 0)


def plan_for(brief: Brief, side: Side) -> PricedPlan:
    """The usual plan, wider when volatility is forecast to rise, tighter when one lot would risk too much."""
    if plans.OWN in plans.styles_for(brief.snapshot, side):
        return plans.build(brief.snapshot, side, plans.OWN)
    base_rate = brief.base_rate(side)
    # An edge is that of the usual plan, which is the one that a whole market's signals are replayed with.
    may_widen = brief.forecast.is_fitted and not (base_rate and base_rate.deciding_edge)
    is_wilder = are_wilder(brief.forecast.daily_move, float(brief.snapshot.close), brief.snapshot["atr_14"])
    for style in STYLES_BY_CHOICE if may_widen and is_wilder else STYLES_BY_CHOICE[1:]:
        plan = plans.build(brief.snapshot, side, style)
        if sizing.size(plan, brief.funds).quantity:
            return plan
    return plans.build(brief.snapshot, side, "swing")


def _chart_line(brief: Brief, side: Side) -> str:
    snapshot = brief.snapshot
    is_long = side is Side.LONG
    rsi = f"RSI {snapshot['rsi_14']:.0f}"
    adx = f"ADX {snapshot['adx_14']:.0f}"
    trend = snapshot.regime.trend
    setup = snapshot.setups.get(side)
    other = Side.SHORT if is_long else Side.LONG
    if setup is None:
        line = f"No {side} setup today ({snapshot.regime}; {rsi}, {adx})."
        if other in snapshot.setups:
            line += f" It has a {other} {snapshot.setups[other]} setup."
            if obstacle(snapshot.instrument, other, snapshot.day):
                line += " Shorting it overnight needs its futures lot: add it on the Data page."
            elif not brief.asked and other is snapshot.leading_side:
                line += " One lot of that is too large for this book."
        return line
    against = objection(snapshot, brief.forecast, side)
    if (own := snapshot.leading(side)) and own.is_saved:
        holds = "has it on its list" if own.is_rotation else "holds today"
        return f"Your setup {own.name} {holds}{f', but {against}' if against else ''}."
    above, below, move = ("above", "below", "rise") if is_long else ("below", "above", "fall")
    volume = snapshot.indicators["volume_ratio"]
    on_volume = f" on {volume:.1f} times usual volume" if volume else ""
    seen = {
        BuiltIn.SQUEEZE: f"The bands were unusually tight, and it closed {above} them{on_volume}",
        BuiltIn.BREAKOUT: f"It closed {above} its 20-day {'high' if is_long else 'low'}{on_volume}",
        BuiltIn.PULLBACK: f"It is back {below} its 20-day EMA ({rsi}); longer averages still show a {move}",
        BuiltIn.OVERSOLD: f"It is oversold at {rsi}",
        BuiltIn.OVERBOUGHT: f"It is overbought at {rsi}",
        BuiltIn.TREND: f"It holds {above} its averages, in a strong trend ({adx})",
    }[BuiltIn(setup)]
    if against:
        return f"{seen}, but {against}."
    with_trend = trend == ("up" if is_long else "down") and setup not in (BuiltIn.TREND, BuiltIn.PULLBACK)
    return f"{seen}{f', with the {trend}trend' if with_trend else ''}."


def _model_lines(forecast: Forecast) -> tuple[str, ...]:
    """None for a model that has shown no skill, which is given no weight."""
    if not (forecast.is_fitted and forecast.has_skill):
        return ()
    return (f"The model gives {forecast.p_up:.0%} for a rise in 5 days. It is {forecast.direction_record}.",)


def _against_the_market(base_rate: BaseRate, edge: Edge, side: Side) -> str:
    could_be_chance = edge.mean.low <= 0 <= edge.mean.high and not edge.is_nil
    doubt = ", though that could be chance" if could_be_chance else ""
    still = ", but still a clear loser" if edge.mean.mean > 0 and base_rate.clearly_loses else doubt
    return f"{edge.in_words(side)}{still}"


def _memory_line(brief: Brief, side: Side) -> str:
    recall = brief.recall
    base_rate = brief.base_rate(side)
    if not recall.is_on:
        return "Memory is off, so no past trade was weighed."
    if side not in recall.base_rates or (base_rate and base_rate.is_of_other_setups):
        line = "No setup today, so there are no similar trades to compare."
    elif base_rate is None:
        line = "It remembers no similar trade yet, so the evidence is thin."
    else:
        if base_rate.is_thin:
            judgement = "too few to lean on"
        elif edge := base_rate.deciding_edge:
            judgement = _against_the_market(base_rate, edge, side)
        elif base_rate.loses:
            judgement = "a clear loser" if base_rate.clearly_loses else "no edge after charges"
        elif base_rate.clearly_pays:
            judgement = "more than luck would give"
        else:
            judgement = "good, but it could be luck" if base_rate.mean_r.mean >= WORTH_NOTING_R else "about break-even"
        nearest = "".join(f" [{memory.id}]" for memory in recall.with_role(Role.PRECEDENT)[:2])
        line = (
            f"{formats.count(base_rate.count, 'similar trade')} averaged {formats.r_multiple(base_rate.mean_r.mean)}: "
            f"{judgement}{nearest}."
        )
    for memory in recall.with_role(Role.LAST_LIKE_THIS):
        last = Outcome.of(memory)
        result = f"made {last.gain}" if last.net is None else f"{made_or_lost(last.net)} ({last.gain})"
        line += f" Your last trade like this, in {memory.symbol}, {result} [{memory.id}]."
    return line


def _risk(brief: Brief, plan: PricedPlan) -> str:
    move = brief.forecast.daily_move
    line = f"The stop is {float(plan.risk / plan.entry):.1%} away; a typical day moves {move:.1%}."
    if plan.style == "wide":
        line += " It is set wide because wilder days are forecast."
    elif plan.style == "quick":
        line += " It is set tight because the usual stop would not allow one lot."
    if {"stop", "size"} & {each.category for each in brief.recall.cautions.weak}:
        line += " You have rated the stops or sizes as off lately, so check these."
    if plan.contract.product is Product.FUTURES:
        line += " Futures are leveraged; rolling to the next month is not counted."
    return line


def _citation(item: Recalled, brief: Brief, plan: PricedPlan) -> Citation:
    memory_id = item.memory.id
    base_rate = brief.base_rate(plan.side)
    if item.role is Role.RULE:
        binds = brief.size(plan).rule == memory_id
        if Rule.of(item.memory).limit is Limit.VIX and brief.snapshot.vix is None:
            return Citation(memory_id, False, "It cannot be checked: India VIX has no price for this day.")
        return Citation(memory_id, binds, "It caps the size." if binds else "The plan is already within it.")
    if item.role in (Role.NOTE, Role.OBSERVATION):
        return Citation(memory_id, item.memory.symbol is not None, "Worth reading.")
    if item.memory.kind is MemoryKind.OUTCOME and Outcome.of(item.memory).is_set_apart:
        return Citation(memory_id, False, "It was an unfair test, so it is left out of the setup's record.")
    if base_rate and base_rate.is_of_other_setups and item.role is Role.PRECEDENT:
        return Citation(memory_id, False, "A similar market, but today has no setup.")
    if base_rate and item.memory.number in base_rate.members:
        among = formats.number(base_rate.count, 0)
        return Citation(memory_id, True, f"One of {among} similar trades.")
    if item.role is Role.LAST_LIKE_THIS:
        return Citation(memory_id, True, "The same idea as today's.")
    return Citation(memory_id, False, "Background only: it is not one of today's similar trades.")


def argue(brief: Brief) -> Argument:
    side = brief.side
    plan = plan_for(brief, side)
    return Argument(
        advises=_advises(brief, side),
        plan=plan,
        evidence=(_chart_line(brief, side), *_model_lines(brief.forecast), _memory_line(brief, side)),
        risk=_risk(brief, plan),
        citations=tuple(_citation(item, brief, plan) for item in brief.recall.memories),
        analyst=NAME,
    )
