"""A reflection's sentences. Each says what the facts show, and is left out where they show nothing."""

from dataclasses import replace

from core.base import formats
from core.base.side import Side
from core.habits import wording
from core.memory import handling_words, lesson_text
from core.memory.handling_words import DID, cost_or_saved, made_or_lost
from core.reflection.facts import Facts, Repeat
from core.trade_table.track_record import TrackRecord
from core.trading.contracts import Product
from core.trading.trade import ExitReason, Origin, Trade

FLAT = 0.0005  # a move that rounds to 0.0%
A_BIG_DAY = 0.01  # for the index
WORTH_SAYING = 0.02  # of the entry price
ALL_BUT = 0.9  # of a result, for one part to be called its cause
A_RIVAL = 0.25  # of the largest part, for one that pulled the other way
PARTS = {"The market": "the market", "Your pick": "your pick", "Your handling": "your handling", "Charges": "charges"}


def _went(name: str, move: float) -> str:
    if abs(move) < FLAT:
        return f"{name} was flat"
    return f"{name} {'rose' if move > 0 else 'fell'} {formats.percent(abs(move), 1)}"


def headline(trade: Trade) -> str:
    assert trade.exit_reason
    what = f"shorting {trade.traded_as}" if trade.side is Side.SHORT else f"on {trade.traded_as}"
    in_r = "" if trade.r is None else f" ({formats.r_multiple(trade.r)})"
    is_one_day = trade.fills[0].day == trade.fills[-1].day
    held = "within the day" if is_one_day else f"in {formats.count(trade.days_held, 'day')}"
    how = "" if trade.exit_reason is ExitReason.BROKER else f": {trade.exit_reason.label}"
    return f"You {made_or_lost(trade.realised)} {what}{in_r} {held}{how}."


def what_mattered(facts: Facts) -> str:
    net, steps = facts.parts.net, facts.parts.steps
    if net < 0 < net + facts.parts.charges:
        return f"It made {formats.rupees(net + facts.parts.charges)} before charges, and they turned it into a loss."
    with_it = {name: abs(amount) for name, amount in steps.items() if amount * net > 0}
    largest = max(with_it, key=with_it.__getitem__, default="")
    if largest not in PARTS:
        return ""
    how_much = "Most of the" if with_it[largest] > sum(with_it.values()) / 2 else "The largest part of the"
    if with_it[largest] > ALL_BUT * sum(with_it.values()):
        how_much = "The"
    said = f"{how_much} {'loss' if net < 0 else 'gain'} came from {PARTS[largest]}"
    against = {name: abs(amount) for name, amount in steps.items() if amount * net < 0 and name in PARTS}
    rival = max(against, key=against.__getitem__, default="")
    if not rival or against[rival] < A_RIVAL * with_it[largest]:
        return f"{said}."
    if rival == "Your handling":  # the other parts are then the plan's, and more than the trader made or lost
        did = "saved you from a larger loss" if net < 0 else "cost you a larger gain"
        return f"Your handling {did}, in which {PARTS[largest]} would have counted most."
    return f"{said}; {PARTS[rival]} {'made' if net < 0 else 'cost'} you {formats.rupees(against[rival])}."


def _over_the_trade(facts: Facts) -> str:
    trade, moved = facts.trade, facts.moves
    is_overnight = trade.fills[0].day < trade.fills[-1].day
    if trade.product is Product.OPTIONS:
        around = _went(trade.underlying, moved.underlying) if is_overnight and moved.underlying is not None else ""
        name = "the premium" if around else "The premium"
    else:
        has_index = is_overnight and moved.index is not None and not _is_the_index(facts)
        around = _went(facts.index, moved.index or 0) if has_index else ""
        name = f"{trade.underlying}'s future" if trade.contract else trade.underlying
    average = "average " if len(trade.fills) > 2 or len(trade.lots) > 1 else ""
    own = "" if moved.own is None else f"{_went(name, moved.own)} from your {average}entry to your {average}exit"
    if around:
        return f"While you held it {around}{f', and {own}' if own else ''}."
    return own and f"{own}."


def _is_the_index(facts: Facts) -> bool:
    return facts.trade.underlying in (facts.index, f"{facts.index}50")


def _last_day(facts: Facts) -> str:
    """Told where the market may have ended the trade, and for one that saw no other day."""
    trade, last = facts.trade, facts.moves.last_day
    if last is None or last.index is None:
        return ""
    both = _went(facts.index, last.index)
    if not _is_the_index(facts):
        both += f" and {_went(trade.underlying, last.share)}"
    if trade.fills[0].day == last.day:
        return f"Over that whole day, {both}."
    is_as_it_ended = trade.side.sign * last.index * facts.parts.net > 0
    if abs(last.index) < A_BIG_DAY or not is_as_it_ended:
        return ""
    is_stopped = trade.exit_reason in (ExitReason.STOP, ExitReason.GAP_STOP)
    return f"On {formats.day(last.day)}, the day {'you were stopped out' if is_stopped else 'it ended'}, {both}."


def _gap(trade: Trade) -> str:
    fill = trade.fills[-1]
    if fill.reason is not ExitReason.GAP_STOP or not trade.stop:
        return ""
    beyond = trade.side.sign * (trade.stop - fill.price) * fill.quantity
    levels = f"It opened past your stop of {formats.number(trade.stop)}, and filled at {formats.number(fill.price)}"
    return f"{levels}: {formats.rupees(beyond)} worse than the stop." if beyond >= 1 else ""


def _over_the_plan(facts: Facts) -> str:
    """The market's part is over the plan's days, so the move behind it is told too."""
    plan, move = facts.handling.plan, facts.moves.index_over_plan
    if plan is None or move is None or facts.parts.market is None:
        return ""
    return f"From your entry to {formats.day(plan.day)}, when your plan would have ended, {_went(facts.index, move)}."


def _costly_open(facts: Facts) -> str:
    trade, times = facts.trade, facts.risk_past_the_plan
    if times is None:
        return ""
    prices = f"You planned on {formats.number(trade.reference)} and got in at {formats.number(trade.cost)}"
    return f"{prices}, so you risked {times:.1f} times what you meant to."


def _in_parts(trade: Trade) -> str:
    first, last = trade.exits[0], trade.exits[-1]
    if len(trade.lots) > 1 or first.day == last.day:
        return ""
    part = f"{formats.number(first.quantity, 0)} of {formats.number(trade.quantity, 0)}"
    rest = "the rest" if len(trade.exits) == 2 else "the last"
    began, ended = (lesson_text.fill_in_words(fill.price, fill.day) for fill in (first, last))
    return f"You took {part} off at {began}, and {rest} at {ended}."


def what_happened(facts: Facts) -> str:
    trade = facts.trade
    of_the_market = [_over_the_trade(facts), _over_the_plan(facts), _last_day(facts)]
    return " ".join(filter(None, [*of_the_market, _costly_open(facts), _in_parts(trade), _gap(trade)]))


def _before_charges(facts: Facts) -> list[str]:
    """A change is priced after charges, and the waterfall's handling before them."""
    price, part = facts.handling.price, facts.parts.handling
    if price is None or formats.rupees(abs(price.cost)) == formats.rupees(abs(part)):
        return []
    return [f"That is after charges; before them, your handling came to {formats.gain(part)}."]


def conduct(facts: Facts) -> list[str]:
    """Whether the plan was kept, and what each departure from it came to."""
    trade = facts.trade
    said = [*(each.text for each in facts.departures), *handling_words.lines(facts.handling), *_before_charges(facts)]
    if facts.broke_a_rule:
        said.append("You overrode one of your rules on it.")
    if said or not facts.is_planned:
        return said
    if trade.fills[0].origin is not Origin.CANDLE and trade.fills[-1].origin is Origin.CANDLE:
        return [lesson_text.GUESSED_EXIT]
    return ["You kept to your plan."]


def _how_the_idea_went(facts: Facts) -> str:
    trade, best, worst = facts.trade, facts.moves.best, facts.moves.worst
    if best is None or worst is None:
        return ""
    entry = "your first entry" if len(trade.lots) > 1 else "your entry"
    ahead, behind = ("above", "below") if trade.side is Side.LONG else ("below", "above")
    if trade.realised > 0:
        if worst.gain > -WORTH_SAYING:
            return f"It never closed {behind} {entry} while you held it." if worst.gain >= 0 else ""
        return f"On the way it closed {formats.percent(-worst.gain, 1)} {behind} {entry}, on {formats.day(worst.day)}."
    if best.gain <= 0:
        return f"It never closed {ahead} {entry} while you held it."
    at_best = f"{formats.percent(best.gain, 1)} {ahead} {entry}, on {formats.day(best.day)}"
    if best.gain < max(WORTH_SAYING, abs(facts.moves.own or 0) / 2):
        return f"Its best close was {at_best}." if best.gain >= FLAT else ""
    return f"It did go your way for a time: it closed {at_best}."


def the_reason(facts: Facts) -> list[str]:
    """What the trader wrote, how the idea went, and their record with that kind of reason."""
    trade = facts.trade
    verb = "bought" if trade.side is Side.LONG else "shorted"
    because = f"You {verb} it because: {wording.quoted(facts.words)}." if facts.words else ""
    record = facts.reason_record
    is_the_first = record is None or (record.count == 1 and not record.left_out)
    return [f"{because} {_how_the_idea_went(facts)}".strip(), "" if is_the_first else str(record)]


def _repeat(repeat: Repeat, that: str) -> str:
    count = len(repeat.earlier)
    said = f"{that} is the {formats.ordinal(count + 1)} time you have {DID[repeat.act]}."
    if repeat.cost is None:
        return said
    before = "Last time" if count == 1 else f"On the {count} before"
    return f"{said} {before}, changing the plan {cost_or_saved(repeat.cost)}."


def in_this_share(facts: Facts) -> TrackRecord | None:
    """The earlier trades in it, unless those are a single winner."""
    record = facts.share_record
    return record if record and (record.count > 1 or record.lost) else None


def before(facts: Facts) -> list[str]:
    """Whether this has happened before."""
    that = "In this book, that" if facts.has_other_books else "That"
    said = [_repeat(repeat, that) for repeat in facts.repeats]
    for way in facts.ways_in:
        record = way.record
        if record.count + record.left_out > way.nth:
            record = replace(record, title=f"{record.title}, with those that followed before its exit")
        nth = formats.ordinal(way.nth)
        figures = f" {record}" if record.count > 1 and (record.net < 0 or record.ahead < 0) else ""
        said.append(f"{that} is the {nth} time you have {wording.done(way.habit)}.{figures}")
    if in_share := in_this_share(facts):
        said.append(str(in_share))
    return said


def caveat(facts: Facts) -> str:
    """Why the market has no part, where it has none."""
    trade = facts.trade
    if trade.product is Product.OPTIONS:
        return "An option does not move as the index does, so the market and your pick stay together."
    if facts.parts.market is None:
        return f"There are no {facts.index} prices for those days, so the market and your pick stay together."
    if trade.fills[0].day == trade.fills[-1].day and not facts.parts.market:
        return "The market's part runs from close to close, so a trade within one day has none."
    return ""


def the_market(facts: Facts) -> str:
    """What its part is."""
    days = "on your plan's days" if facts.handling.price else "on the same days"
    short = "short " if facts.trade.side is Side.SHORT else ""
    return f"The market is the same rupees {short}in {facts.index}, {days}."
