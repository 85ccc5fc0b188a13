"""Keeping the lesson of a closed trade, and keeping it in step with that trade."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from core.memory import lesson_text, observations, outcomes, records, similar_rows
from core.memory.outcomes import Outcome
from core.memory.records import Memory, MemoryKind, MemoryStatus, Provenance
from core.memory.thesis import Thesis
from core.store.connection import Store, Values
from core.trading import departures, handling_rows, plan_rows, predictions
from core.trading.handling import Handling
from core.trading.handling_rows import UNTOUCHED
from core.trading.trade import Origin, Trade, TradeKind

NewLesson = tuple[Values, Values]  # its rows as a memory and as a precedent, which need no trade's id yet


def as_known_on(memory: Memory, day: date) -> Memory:
    """A lesson without what its untouched plan did after that day. Any other memory is as it is."""
    if memory.kind is not MemoryKind.OUTCOME or memory.status is MemoryStatus.DELETED:
        return memory
    if memory.provenance not in (Provenance.TRADED, Provenance.MANUAL):
        return memory
    outcome = Outcome.of(memory)
    return replace(memory, text=outcome.text_at_exit) if outcome.completed_on and outcome.completed_on > day else memory


def _written(
    store: Store, trade: Trade, thesis: Thesis | None, outcome: Outcome, handling: Handling
) -> tuple[str, Outcome]:
    assert trade.exit
    if trade.kind is TradeKind.REPLAYED:
        return lesson_text.of_a_replay(trade.symbol, outcome, thesis.confounders if thesis else ()), outcome
    said = None if trade.kind is TradeKind.IMPORTED else predictions.of(store, trade.id)
    story = lesson_text.story(trade, thesis, outcome, said)
    if not trade.is_own:
        return story, outcome
    times = {act: handling_rows.times_so_far(store, trade, act) for act in handling.acts}
    is_real = trade.kind is TradeKind.IMPORTED
    strayed = [each.text for each in departures.of(trade, plan_rows.first_day(store, trade.book))] if is_real else []

    def text(known: Handling) -> str:
        return "\n".join([*lesson_text.lead(trade, outcome, known, times, strayed), "", story])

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
    similar_rows.remove(store, [lesson.number])
    similar_rows.add(store, {lesson.number: similar_rows.as_row(trade, provenance, thesis)})
    observations.touch(store, lesson.number)
    store.run("UPDATE memories SET provenance = ? WHERE id = ?", provenance, lesson.number)
    store.run("UPDATE syntheses SET state = 'waiting', text = '', sources = '[]' WHERE memory_id = ?", lesson.number)
    if lesson.status is MemoryStatus.WITHDRAWN:
        records.set_status(store, lesson.number, MemoryStatus.ACTIVE)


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
    return memory, similar_rows.as_row(trade, provenance, thesis)


def add(store: Store, by_trade: Mapping[int, NewLesson]) -> range:
    """Returns their numbers."""
    numbers = records.add_many(store, [memory for memory, _ in by_trade.values()], by_trade)
    similar_rows.add(store, dict(zip(numbers, (precedent for _, precedent in by_trade.values()), strict=True)))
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


def write_new(store: Store, closed: Sequence[tuple[Trade, Thesis | None, Handling]]) -> None:
    """For stored trades that have no lesson yet."""
    by_trade = {}
    for trade, thesis, handling in closed:
        text, outcome = _written(store, trade, thesis, outcomes.of_trade(trade, thesis), handling)
        by_trade[trade.id] = _as_new(trade, thesis, text, outcome)
    add(store, by_trade)


def write(store: Store, trade: Trade, thesis: Thesis | None, handling: Handling = UNTOUCHED) -> None:
    """Call inside the transaction that closes the trade, or that later changes its prices, note or handling."""
    assert trade.exit
    earlier = records.lesson_of(store, trade.id)
    if earlier is None:
        write_new(store, [(trade, thesis, handling)])
    elif earlier.status is not MemoryStatus.DELETED:
        outcome = outcomes.of_trade(trade, thesis)
        before = Outcome.of(earlier)
        facts = [(each.change, each.setup, each.regime, each.r is None) for each in (before, outcome)]
        is_same_result = facts[0] == facts[1] and earlier.known_on == trade.exit.day
        if not is_same_result or earlier.status is MemoryStatus.WITHDRAWN:
            _count_anew(store, earlier, trade, _provenance(trade), thesis)
        text, outcome = _written(store, trade, thesis, outcome, handling)
        if (text, outcome) != (earlier.text, before):
            records.revise(store, earlier.number, text, outcome, trade.exit.day)
