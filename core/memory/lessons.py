"""The lesson of a closed trade: its result, how much of that was the handling, and how little one result proves."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import StrEnum

from pydantic import BaseModel

from core.base import formats
from core.base.side import Side
from core.memory import confounders, handling_words, observations, precedent_rows, records
from core.memory.records import Memory, MemoryKind, MemoryStatus, Provenance
from core.memory.thesis import Thesis
from core.store.connection import Store
from core.technicals.definitions import Setup
from core.technicals.regime import Regime
from core.trading import departures, handling_rows, plan_rows, predictions
from core.trading.excursions import Excursion
from core.trading.handling import Act, Handling
from core.trading.predictions import Prediction
from core.trading.trade import ExitReason, Origin, Trade, TradeKind

FREE_FROM = 1000  # times its cost: no share that was paid for gains so much
UNTOUCHED = Handling()


class Attribution(StrEnum):
    """Whether the thesis or luck explains a result."""

    THESIS_HELD = "thesis held"
    THESIS_FAILED = "thesis failed"
    GAVE_BACK = "gave back a gain"
    GOOD_LUCK = "good luck"
    BAD_LUCK = "bad luck"
    NOISE = "noise"
    UNKNOWN = "no thesis"
    HANDLING = "plan changed"


EXPLANATIONS = {
    Attribution.THESIS_HELD: "The price moved your way, and further than it usually does in that time.",
    Attribution.THESIS_FAILED: "The price moved against the idea, and further than it usually does in that time.",
    Attribution.GAVE_BACK: "The idea worked at first: the trade was at least 1 R ahead before it turned.",
    Attribution.GOOD_LUCK: "One overnight gap made most of the gain, so this is more luck than skill.",
    Attribution.BAD_LUCK: "An overnight gap made the loss much larger than planned: bad luck more than a bad idea.",
    Attribution.NOISE: ("The price often moves that far in that time, so this may be luck either way."),
    Attribution.HANDLING: "Judge the idea by what its plan did, and your handling by the difference.",
    Attribution.UNKNOWN: "No reason for the trade is on record, so skill cannot be told from luck.",
}
NOT_A_RULE = "One result is not a rule."
AMBIGUOUS = "That candle does not show which level came first, so the stop was assumed to."
PRICE_CAVEATS = {
    Origin.CONTRADICTED: "A price you gave lies outside that day's candle. It counts in P&L, but in no setup's record.",
    Origin.UNCONFIRMED: "Unconfirmed: that day's candle has not arrived to check your price against.",
    Origin.CONFIRMED: "You chose a price yourself, so it counts in P&L but in no setup's record.",
    Origin.BROKER: "From your tradebook. It counts in P&L, but in no setup's record.",
}


class Outcome(BaseModel, frozen=True):
    """The facts of a lesson. Pages and prompts read these, never the lesson's text."""

    side: Side
    setup: Setup | None
    regime: Regime | None
    decided_on: date
    r: float | None  # None where no stop is known
    change: float  # the net result, as a share of what was entered
    exit_reason: ExitReason
    days_held: int
    reading: Attribution
    unconfirmed: bool
    is_set_apart: bool
    note: str
    net: Decimal | None = None  # rupees; None in a lesson that an earlier release wrote
    completed_on: date | None = None  # if it tells of an untouched plan that ended after the trade
    text_at_exit: str = ""  # and what it said until then
    story_lines: int = 0  # how many of its last lines tell the whole trade, under the trader's own lead
    later_notes: tuple[str, ...] = ()  # on a position's other lots

    @classmethod
    def of(cls, memory: Memory) -> "Outcome":
        return cls.model_validate_json(memory.details)

    @property
    def notes(self) -> str:
        return "\n".join(dict.fromkeys(filter(None, [self.note, *self.later_notes])))

    @property
    def idea(self) -> str:
        return f"{self.side} {self.setup}" if self.setup else f"{self.side} with no setup"

    @property
    def gain(self) -> str:
        if self.r is None and self.change > FREE_FROM:
            return "on shares that cost nothing"
        return formats.percent(self.change, 1, signed=True) if self.r is None else formats.r_multiple(self.r)

    @property
    def result(self) -> str:
        return f"{self.gain} in {formats.count(self.days_held, 'day')}, {self.exit_reason.label}"


def lesson_parts(lesson: Memory) -> tuple[str, str, str]:
    """Its headline, the rest of its lead, and the story of the whole trade where that is told apart."""
    headline, *lines = lesson.text.split("\n")
    story_lines = 0 if lesson.status is MemoryStatus.DELETED else Outcome.of(lesson).story_lines
    story_from = len(lines) - story_lines
    return headline, "\n".join(lines[:story_from]), "\n".join(lines[story_from:])


def as_known_on(memory: Memory, day: date) -> Memory:
    """A lesson without what its untouched plan did after that day. Any other memory is as it is."""
    if memory.kind is not MemoryKind.OUTCOME or memory.status is MemoryStatus.DELETED:
        return memory
    if memory.provenance not in (Provenance.TRADED, Provenance.MANUAL):
        return memory
    outcome = Outcome.of(memory)
    return replace(memory, text=outcome.text_at_exit) if outcome.completed_on and outcome.completed_on > day else memory


def _reading(trade: Trade, thesis: Thesis | None, moved: Excursion, handling: Handling) -> Attribution:
    assert trade.entry and trade.gross_pnl is not None
    if handling.interventions and not (handling.price and handling.price.cost == 0):
        return Attribution.HANDLING
    if thesis is None or thesis.daily_move is None or trade.risk is None:
        return Attribution.UNKNOWN
    gain, risk = float(trade.gross_pnl / trade.entry.value), float(trade.risk / trade.entry.value)
    usual = thesis.daily_move * math.sqrt(trade.days_held)
    return attribution(gain, risk, usual, trade.realised > 0, trade.exit_reason, moved.best, moved.best_gap)


def attribution(
    gain: float, risk: float, usual: float, has_won: bool, reason: ExitReason | None, best: float, best_gap: float
) -> Attribution:
    """The moves are shares of what was entered: `gain` is before charges, and `usual` is for the time held."""
    if reason is ExitReason.GAP_STOP and gain < -1.25 * risk:
        return Attribution.BAD_LUCK
    if has_won and best_gap > max(gain, risk) / 2:
        return Attribution.GOOD_LUCK
    if not has_won and best >= risk:
        return Attribution.GAVE_BACK
    # A gain that the charges turned into a loss proves nothing either.
    if abs(gain) < usual or (gain > 0 and not has_won):
        return Attribution.NOISE
    return Attribution.THESIS_HELD if gain > 0 else Attribution.THESIS_FAILED


def _outcome(trade: Trade, thesis: Thesis | None, moved: Excursion, handling: Handling = UNTOUCHED) -> Outcome:
    assert trade.entry and trade.exit_reason
    return Outcome(
        side=trade.side,
        setup=trade.setup,
        regime=thesis.regime if thesis else None,
        decided_on=trade.decided_on,
        r=trade.r,
        change=float(trade.realised / trade.invested),
        exit_reason=trade.exit_reason,
        days_held=trade.days_held,
        reading=_reading(trade, thesis, moved, handling),
        unconfirmed=trade.is_unconfirmed,
        is_set_apart=bool(thesis and confounders.holds_back(thesis.confounders)),
        note=trade.note,
        net=trade.realised,
        later_notes=tuple(lot.note for lot in trade.lots[1:] if lot.note),
    )


def plan_in_words(stop: Decimal | float, target: Decimal | float | None, hold: int) -> str:
    levels = f"{formats.number(target) if target else 'a gain'} before {formats.number(stop)}"
    return f"Expected: {levels}, within {formats.count(hold, 'day')}."


def _expected(trade: Trade, thesis: Thesis | None) -> str:
    """The plan as it was first made."""
    plan = trade.first_plan or trade
    stop = trade.first_plan.stop if trade.first_plan else trade.risk_stop
    if not (plan.hold and stop):
        return f"Expected: a stop at {formats.number(stop)}." if stop else ""
    line = plan_in_words(stop, plan.target, plan.hold)
    if thesis and thesis.analyst:
        verdict = f"advised it with {thesis.confidence} confidence" if thesis.advised else "did not advise it"
        line += f" {'Groq' if thesis.analyst == 'groq' else 'The Desk'} {verdict}."
    return line


def fill_in_words(price: Decimal | float, day: date) -> str:
    return f"{formats.number(price)} on {formats.day(day)}"


def way_out_in_words(parts: int, average: Decimal | float, last: str) -> str:
    return (
        f"out in {parts} parts averaging {formats.number(average)}, the last at {last}"
        if parts > 1
        else f"out at {last}"
    )


def _in_and_out(trade: Trade) -> str:
    assert trade.entry and trade.exit and trade.exit_price is not None
    if len({(lot.contract, lot.side) for lot in trade.lots}) > 1:  # whose prices have no average
        return f"in on {formats.day(trade.entry.day)}, out on {formats.day(trade.exit.day)}"
    way_out = way_out_in_words(len(trade.exits), trade.exit_price, fill_in_words(trade.exit.price, trade.exit.day))
    if len(trade.lots) > 1:
        price, first_day = formats.number(trade.entry.price), formats.day(trade.entry.day)
        return f"in {len(trade.lots)} parts from {first_day}, averaging {price}, {way_out}"
    return f"in at {fill_in_words(trade.entry.price, trade.entry.day)}, {way_out}"


def result_in_words(
    outcome: Outcome,
    net: Decimal | float,
    in_and_out: str,
    moved_stop: Decimal | float | None,
    charges: Decimal | float,
    dividends: Decimal | float,
) -> str:
    moved = f" The stop had moved to {formats.number(moved_stop)}." if moved_stop else ""
    received = f" and {formats.rupees(dividends, signed=True)} of dividends" if dividends else ""
    return (
        f"Happened: {in_and_out}, {outcome.exit_reason.label}.{moved} "
        f"Net {'gain' if net > 0 else 'loss'} {formats.rupees(net if net > 0 else -net)} ({outcome.gain}) "
        f"after {formats.rupees(charges)} of charges{received}."
    )


def _happened(trade: Trade, outcome: Outcome) -> str:
    moved_stop = trade.stop if trade.stop != trade.risk_stop else None
    return result_in_words(
        outcome, trade.realised, _in_and_out(trade), moved_stop, trade.charges.total, trade.dividends
    )


def heading(traded_as: str, outcome: Outcome) -> str:
    market = f" ({outcome.regime})" if outcome.regime else ""
    return f"{traded_as} {outcome.idea}, on the chart of {formats.day(outcome.decided_on)}{market}."


def _own_words(trade: Trade) -> list[str]:
    written = [*(("reason for a change", each.reason) for each in trade.amendments), ("reason", trade.remark)]
    written += [("note", note) for note in dict.fromkeys(lot.note for lot in trade.lots)]
    return [f"Your {what}: {words}" for what, words in written if words]


def in_short(trade: Trade, outcome: Outcome) -> list[str]:
    """The lines of a lesson that are worth quoting."""
    return [heading(trade.traded_as, outcome), _happened(trade, outcome), *_own_words(trade)]


def _opening(
    trade: Trade, outcome: Outcome, handling: Handling, times: Mapping[Act, int], strayed: Sequence[str]
) -> list[str]:
    """Of one of the trader's own: the result in rupees, and the plan beside the handling."""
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
        guessed = "That is how the candles ended your plan. If you left otherwise, give your own exit."
        lines.append(guessed if is_guessed else "You followed the plan, so this result is the plan's own.")
    return lines


def _text(trade: Trade, thesis: Thesis | None, outcome: Outcome, said: Prediction | None = None) -> str:
    """One paragraph. In the lesson of a trader's own trade it follows a blank line, and the Desk folds it away."""
    lines = [heading(trade.traded_as, outcome)]
    if trade.kind is TradeKind.SHADOW:
        lines.append("This is a plan that you skipped, changed or did not trade. It used no money.")
    lines.append(_expected(trade, thesis))
    lines.append(_happened(trade, outcome))
    lines.append(f"{EXPLANATIONS[outcome.reading]} {NOT_A_RULE}")
    lines.append(confounders.in_words(thesis.confounders if thesis else ()))
    if said:
        lines.append(said.grade(trade.realised))
    if trade.ambiguous:
        lines.append(AMBIGUOUS)
    origins = {fill.origin for fill in trade.fills}
    lines.append(next((caveat for origin, caveat in PRICE_CAVEATS.items() if origin in origins), ""))
    return "\n".join(filter(None, lines))


def _written(
    store: Store, trade: Trade, thesis: Thesis | None, outcome: Outcome, handling: Handling
) -> tuple[str, Outcome]:
    assert trade.exit
    rest = _text(trade, thesis, outcome, None if trade.kind is TradeKind.IMPORTED else predictions.of(store, trade.id))
    if not trade.is_own:
        return rest, outcome
    outcome = outcome.model_copy(update={"story_lines": len(rest.split("\n"))})
    times = {act: handling_rows.times_so_far(store, trade, act) for act in handling.acts}
    is_real = trade.kind is TradeKind.IMPORTED
    strayed = [each.text for each in departures.of(trade, plan_rows.first_day(store, trade.book))] if is_real else []

    def text(known: Handling) -> str:
        lead = filter(None, [*_opening(trade, outcome, known, times, strayed), *_own_words(trade)])
        return "\n".join([*lead, "", rest])

    if handling.known_on and handling.known_on > trade.exit.day:
        later = {"completed_on": handling.known_on, "text_at_exit": text(handling.as_of(trade.exit.day))}
        return text(handling), outcome.model_copy(update=later)
    return text(handling), outcome


def _provenance(trade: Trade) -> Provenance:
    if not trade.is_own:
        return Provenance.REPLAYED if trade.kind is TradeKind.REPLAYED else Provenance.SHADOW
    if trade.kind is TradeKind.IMPORTED:
        return Provenance.IMPORTED
    return Provenance.TRADED if all(fill.origin is Origin.CANDLE for fill in trade.fills) else Provenance.MANUAL


def _count_anew(store: Store, lesson: Memory, trade: Trade, provenance: Provenance, thesis: Thesis | None) -> None:
    """For a trade whose result or setup has changed since its lesson was written."""
    observations.touch(store, lesson.number)
    precedent_rows.remove(store, [lesson.number])
    precedent_rows.add(store, {lesson.number: precedent_rows.as_row(trade, provenance, thesis)})
    observations.touch(store, lesson.number)
    store.run("UPDATE memories SET provenance = ? WHERE id = ?", provenance, lesson.number)
    store.run("UPDATE syntheses SET state = 'waiting', text = '', sources = '[]' WHERE memory_id = ?", lesson.number)
    if lesson.status is MemoryStatus.WITHDRAWN:
        records.set_status(store, lesson.number, MemoryStatus.ACTIVE)


@dataclass(frozen=True)
class NewLesson:
    """A lesson's rows, which can be made before its trade has an id."""

    memory: dict[str, object]
    precedent: dict[str, object]


def _as_new(trade: Trade, thesis: Thesis | None, text: str, outcome: Outcome) -> NewLesson:
    assert trade.exit
    provenance = _provenance(trade)
    memory = records.as_row(
        MemoryKind.OUTCOME,
        provenance,
        text,
        outcome,
        known_on=trade.known_on,
        symbol=trade.symbol,
        regime=outcome.regime,
    )
    return NewLesson(memory, precedent_rows.as_row(trade, provenance, thesis))


def add(store: Store, by_trade: Mapping[int, NewLesson]) -> range:
    """Returns their numbers."""
    numbers = records.add_many(store, [new.memory | {"trade_id": trade} for trade, new in by_trade.items()])
    precedent_rows.add(store, dict(zip(numbers, (new.precedent for new in by_trade.values()), strict=True)))
    observations.touch(store, numbers.start, numbers.stop - 1)
    store.run(
        "INSERT INTO syntheses (memory_id, state) "
        "SELECT id, 'waiting' FROM memories WHERE id >= ? AND provenance IN (?, ?)",
        *(numbers.start, Provenance.TRADED, Provenance.MANUAL),
    )
    return numbers


def ask_for_reflection(store: Store, trade_id: int) -> None:
    """For a broker's position that the trader closed or wrote on. A year's history is not reflected on unasked."""
    if lesson := records.lesson_of(store, trade_id):
        store.run("INSERT OR IGNORE INTO syntheses (memory_id, state) VALUES (?, 'waiting')", lesson.number)


def write_new(store: Store, closed: Sequence[tuple[Trade, Thesis | None, Excursion, Handling]]) -> None:
    """For stored trades that have no lesson yet."""
    by_trade = {}
    for trade, thesis, moved, handling in closed:
        text, outcome = _written(store, trade, thesis, _outcome(trade, thesis, moved, handling), handling)
        by_trade[trade.id] = _as_new(trade, thesis, text, outcome)
    add(store, by_trade)


def write(store: Store, trade: Trade, thesis: Thesis | None, moved: Excursion, handling: Handling = UNTOUCHED) -> None:
    """Call inside the transaction that closes the trade, or that later changes its prices, note or handling."""
    assert trade.exit
    earlier = records.lesson_of(store, trade.id)
    if earlier is None:
        write_new(store, [(trade, thesis, moved, handling)])
    elif earlier.status is not MemoryStatus.DELETED:
        outcome = _outcome(trade, thesis, moved, handling)
        before = Outcome.of(earlier)
        facts = [(each.change, each.setup, each.regime, each.r is None) for each in (before, outcome)]
        is_same_result = facts[0] == facts[1] and earlier.known_on == trade.exit.day
        if not is_same_result or earlier.status is MemoryStatus.WITHDRAWN:
            _count_anew(store, earlier, trade, _provenance(trade), thesis)
        elif Attribution.HANDLING not in (before.reading, outcome.reading):
            # The reading stands, though the candles may have been revised since.
            outcome = outcome.model_copy(update={"reading": before.reading})
        text, outcome = _written(store, trade, thesis, outcome, handling)
        if (text, outcome) != (earlier.text, before):
            records.revise(store, earlier.number, text, outcome, trade.exit.day)
