"""A tradebook has one lesson a position, once it has closed. It is filed under the position's first lot."""

from collections.abc import Sequence
from dataclasses import replace

from core.memory import corrections, lessons, records, thesis
from core.memory.records import Memory, MemoryStatus
from core.store.connection import Store
from core.trading import handling_rows, held_handling, joined_lots, trade_queries, trade_rows
from core.trading.handling import Handling
from core.trading.trade import Trade, TradeKind


def _positions(store: Store, book: str, symbol: str) -> list[list[Trade]]:
    return joined_lots.by_position(trade_queries.lots_in(store, book, symbol).values())


def _lots_with(store: Store, lot: Trade) -> list[Trade]:
    """Those of a broker's lot's position, itself included."""
    every = _positions(store, lot.book, lot.underlying)
    return next((lots for lots in every if any(each.id == lot.id for each in lots)), [lot])


def told_of(store: Store, trade: Trade) -> Trade:
    """What a trade's lesson tells of: the trade or, for a broker's lot, its whole position."""
    return joined_lots.joined(_lots_with(store, trade)) if trade.kind is TradeKind.IMPORTED else trade


def handling_of(store: Store, lots: Sequence[Trade]) -> Handling:
    """A broker's lot has one only if the trader gave it a stop or a target."""
    handlings = [((lot.stop or lot.target) and handling_rows.of(store, lot.id)) or Handling() for lot in lots]
    return held_handling.of_position(lots, handlings)


def _without_deleted_words(lot: Trade, lesson: Memory | None) -> Trade:
    return replace(lot, note="", remark="") if lesson and lesson.status is MemoryStatus.DELETED else lot


def _write(store: Store, positions: Sequence[Sequence[Trade]], *, is_in_doubt: bool) -> None:
    written = records.lessons_of(store, [lot.id for lots in positions for lot in lots])
    new, folded = [], {}
    for lots in positions:
        whole = joined_lots.joined([_without_deleted_words(lot, written.get(lot.id)) for lot in lots])
        has_one = whole.exit is not None and not is_in_doubt
        earlier = [written[lot.id] for lot in lots if lot.id in written]
        for lesson in earlier:
            if lesson.status is not MemoryStatus.WITHDRAWN and not (has_one and lesson.trade_id == whole.id):
                corrections.withdraw(store, lesson)
        if not has_one:
            continue
        evidence = thesis.from_json(trade_rows.decision(store, whole.id).get("evidence", "null"))
        facts = whole, evidence, handling_of(store, lots)
        if whole.id in written:
            lessons.write(store, *facts)
        else:
            new.append(facts)
        if earlier:
            folded[whole.id] = earlier
    lessons.write_new(store, new)
    for number, lesson in records.lessons_of(store, list(folded)).items():
        corrections.carry_wrong_mark(store, folded[number], lesson)


def write_all(store: Store, book: str, symbol: str, lots: Sequence[Trade] = ()) -> None:
    """For an instrument whose lots have been matched anew. They are read unless given. Call inside a transaction."""
    positions = joined_lots.by_position(lots) if lots else _positions(store, book, symbol)
    _write(store, positions, is_in_doubt=symbol in trade_queries.symbols_in_doubt(store, book))


def write_for(store: Store, lot: Trade) -> None:
    """After the trader has changed a stored lot's note, stop or setup. Call inside a transaction."""
    is_in_doubt = lot.underlying in trade_queries.symbols_in_doubt(store, lot.book)
    _write(store, [_lots_with(store, lot)], is_in_doubt=is_in_doubt)
