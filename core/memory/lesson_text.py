"""A lesson's own text, which is searched, quoted and sent to Hindsight. `core.reflection` says what it means."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal

from core.base import formats
from core.memory import confounders, handling_words
from core.memory.confounders import Confounder
from core.memory.outcomes import Outcome
from core.memory.thesis import Thesis
from core.trading.handling import Act, Handling
from core.trading.predictions import Prediction
from core.trading.trade import Origin, Trade, TradeKind

GUESSED_EXIT = "That is how the candles ended your plan. If you left otherwise, give your own exit."
AMBIGUOUS = "That candle does not show which level came first, so the stop was assumed to."
PRICE_CAVEATS = {
    Origin.CONTRADICTED: "A price you gave lies outside that day's candle. It counts in P&L, but in no setup's record.",
    Origin.UNCONFIRMED: "Unconfirmed: that day's candle has not arrived to check your price against.",
    Origin.CONFIRMED: "You chose a price yourself, so it counts in P&L but in no setup's record.",
    Origin.BROKER: "From your tradebook. It counts in P&L, but in no setup's record.",
}


def _expected(trade: Trade, thesis: Thesis | None) -> str:
    """The plan as it was first made."""
    plan = trade.first_plan or trade
    stop = trade.first_plan.stop if trade.first_plan else trade.risk_stop
    if not (plan.hold and stop):
        return f"Expected: a stop at {formats.number(stop)}." if stop else ""
    levels = f"{formats.number(plan.target) if plan.target else 'a gain'} before {formats.number(stop)}"
    line = f"Expected: {levels}, within {formats.count(plan.hold, 'day')}."
    if thesis and thesis.analyst:
        verdict = f"advised it with {thesis.confidence} confidence" if thesis.advised else "did not advise it"
        line += f" {'Groq' if thesis.analyst == 'groq' else 'The Desk'} {verdict}."
    return line


def fill_in_words(price: Decimal, day: date) -> str:
    return f"{formats.number(price)} on {formats.day(day)}"


def _in_and_out(trade: Trade) -> str:
    assert trade.entry and trade.exit and trade.exit_price is not None
    if len({(lot.contract, lot.side) for lot in trade.lots}) > 1:  # whose prices have no average
        return f"in on {formats.day(trade.entry.day)}, out on {formats.day(trade.exit.day)}"
    last = fill_in_words(trade.exit.price, trade.exit.day)
    way_out = f"out at {last}"
    if len(trade.exits) > 1:
        way_out = f"out in {len(trade.exits)} parts averaging {formats.number(trade.exit_price)}, the last at {last}"
    if len(trade.lots) > 1:
        price, first_day = formats.number(trade.entry.price), formats.day(trade.entry.day)
        return f"in {len(trade.lots)} parts from {first_day}, averaging {price}, {way_out}"
    return f"in at {fill_in_words(trade.entry.price, trade.entry.day)}, {way_out}"


def _happened(trade: Trade, outcome: Outcome) -> str:
    moved = (
        f" The stop had moved to {formats.number(trade.stop)}." if trade.stop and trade.stop != trade.risk_stop else ""
    )
    received = f" and {formats.rupees(trade.dividends, signed=True)} of dividends" if trade.dividends else ""
    return (
        f"Happened: {_in_and_out(trade)}, {outcome.exit_reason.label}.{moved} "
        f"Net {'gain' if trade.realised > 0 else 'loss'} {formats.rupees(abs(trade.realised))} ({outcome.gain}) "
        f"after {formats.rupees(trade.charges.total)} of charges{received}."
    )


def _heading(traded_as: str, outcome: Outcome) -> str:
    market = f" ({outcome.regime})" if outcome.regime else ""
    return f"{traded_as} {outcome.idea}, on the chart of {formats.day(outcome.decided_on)}{market}."


def of_a_replay(symbol: str, outcome: Outcome, unfair: Sequence[Confounder]) -> str:
    """A market has a hundred thousand, so their prices are left to `story`, which is worked out when one is read."""
    lines = _heading(symbol, outcome), f"Happened: {outcome.result}.", confounders.in_words(unfair)
    return "\n".join(filter(None, lines))


def own_words(trade: Trade) -> list[str]:
    """What was written on it after its order."""
    written = [
        *(("reason for a change", each.reason) for each in trade.amendments),
        ("reason for closing", trade.remark),
    ]
    written += [("note", note) for note in dict.fromkeys(lot.note for lot in trade.lots)]
    return [f"Your {what}: {words}" for what, words in written if words]


def in_short(trade: Trade, outcome: Outcome) -> list[str]:
    """The lines of a lesson that are worth quoting."""
    return [_heading(trade.traded_as, outcome), _happened(trade, outcome), *own_words(trade)]


def lead(
    trade: Trade, outcome: Outcome, handling: Handling, times: Mapping[Act, int], strayed: Sequence[str]
) -> list[str]:
    """Of one of the trader's own: the result in rupees, the plan beside the handling, and their words."""
    held = formats.count(trade.days_held, "day")
    result = f"You {handling_words.made_or_lost(trade.realised)} on {trade.traded_as} ({outcome.gain}) in {held}"
    lines = [
        f"{result}: {outcome.exit_reason.label}.",
        *strayed,
        *handling_words.lines(handling),
        handling_words.how_often(times),
    ]
    if trade.first_plan and not handling.interventions and not strayed:
        is_guessed = trade.fills[0].origin is not Origin.CANDLE and trade.fills[-1].origin is Origin.CANDLE
        lines.append(GUESSED_EXIT if is_guessed else "You kept to your plan.")
    return list(filter(None, [*lines, *own_words(trade)]))


def story(trade: Trade, thesis: Thesis | None, outcome: Outcome, said: Prediction | None = None) -> str:
    """What was expected and what happened. In the lesson of a trader's own trade it follows the `lead`."""
    lines = [_heading(trade.traded_as, outcome)]
    if trade.kind is TradeKind.SHADOW:
        lines.append("This is a plan that you skipped, changed or did not trade. It used no money.")
    if trade.kind is TradeKind.REPLAYED:
        lines.append(f"This is a replayed signal, in a made-up quantity of {formats.number(trade.quantity, 0)}.")
    lines.append(_expected(trade, thesis))
    lines.append(_happened(trade, outcome))
    lines.append(confounders.in_words(thesis.confounders if thesis else ()))
    if said:
        lines.append(said.grade(trade.realised))
    if trade.ambiguous:
        lines.append(AMBIGUOUS)
    origins = {fill.origin for fill in trade.fills}
    lines.append(next((caveat for origin, caveat in PRICE_CAVEATS.items() if origin in origins), ""))
    return "\n".join(filter(None, lines))
