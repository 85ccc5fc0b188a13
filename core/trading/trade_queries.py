"""Finding and counting trades. Only this package holds SQL for their table."""

import json
from collections.abc import Sequence
from datetime import date
from typing import Any, TypedDict, Unpack

from core.base.side import Side
from core.store.connection import Store, marks
from core.trading import trade_rows
from core.trading.trade import STUDY, CancelReason, ExitReason, Trade, TradeKind, TradeStatus

OWN = (TradeKind.PAPER, TradeKind.PLAN, TradeKind.IMPORTED, TradeKind.PAST)
WORKING = (TradeStatus.PENDING, TradeStatus.OPEN)
NOT_CANCELLED = (*WORKING, TradeStatus.CLOSED)


class Wanted(TypedDict, total=False):
    """A trade must match every one that is given, and any member of a tuple. None matches all."""

    id: tuple[int, ...]
    book: str | tuple[str, ...]
    kind: TradeKind | tuple[TradeKind, ...]
    status: TradeStatus | tuple[TradeStatus, ...]
    symbol: str | None
    side: Side | None
    setup: str | None
    ticket: str
    exit_reason: ExitReason
    cancel_reason: CancelReason
    since: date | None  # leaves out those that had ended before it


def _where(wanted: Wanted) -> tuple[str, list[object]]:
    tests: list[str] = []
    values: list[object] = []
    for column, value in wanted.items():
        if isinstance(value, date):
            tests.append(f"({trade_rows.WORKING} OR seen_through >= ?)")
            values.append(value.isoformat())
        elif value is not None:
            allowed = value if isinstance(value, tuple) else (value,)
            # A symbol has far fewer trades than a book, and the plus keeps SQLite off the book's index.
            prefix = "+" if column == "book" and wanted.get("symbol") else ""
            tests.append(f"{prefix}{column} IN ({marks(allowed)})")
            values += allowed
    return " AND ".join(tests), values


def find(store: Store, **wanted: Unpack[Wanted]) -> list[Trade]:
    """Oldest first."""
    where, values = _where(wanted)
    return trade_rows.select(store, where, *values)


def latest(store: Store, limit: int, **wanted: Unpack[Wanted]) -> list[Trade]:
    """The latest to end first."""
    where, values = _where(wanted)
    page = f"SELECT id FROM trades WHERE {where} ORDER BY seen_through DESC, id DESC LIMIT ?"
    found = trade_rows.select(store, f"id IN ({page})", *values, limit)
    return sorted(found, key=lambda trade: (trade.seen_through, trade.id), reverse=True)


def without_a_stop(store: Store, **wanted: Unpack[Wanted]) -> list[int]:
    return [number for number, stop in distinct(store, "id", "stop", **wanted) if stop is None]


def count(store: Store, **wanted: Unpack[Wanted]) -> int:
    where, values = _where(wanted)
    return int(store.value(f"SELECT count(*) FROM trades WHERE {where}", *values))


def count_by_symbol(store: Store, **wanted: Unpack[Wanted]) -> dict[str, int]:
    where, values = _where(wanted)
    return dict(store.run(f"SELECT symbol, count(*) FROM trades WHERE {where} GROUP BY symbol", *values))


def distinct(store: Store, *columns: str, **wanted: Unpack[Wanted]) -> list[tuple[Any, ...]]:
    """A few columns as they are stored, which is far quicker than reading whole trades."""
    where, values = _where(wanted)
    return [tuple(row) for row in store.run(f"SELECT DISTINCT {', '.join(columns)} FROM trades WHERE {where}", *values)]


def ids(store: Store, **wanted: Unpack[Wanted]) -> list[int]:
    return [number for (number,) in distinct(store, "id", **wanted)]


def traded_series(store: Store) -> set[str]:
    """The stored series in which there is a trade of any kind."""
    sql = "SELECT symbol FROM series WHERE EXISTS (SELECT 1 FROM trades WHERE trades.symbol = series.symbol)"
    return {symbol for (symbol,) in store.run(sql)}


def _with_tickets(store: Store, book: str, symbol: str, test: str, *values: object) -> list[tuple[str, Trade]]:
    # An option's symbol is its underlying's, then a space and its terms.
    where = f"+book = ?1 AND (symbol = ?2 OR symbol BETWEEN ?2 || ' ' AND ?2 || '!') AND {test}"
    tickets = dict(store.run(f"SELECT id, ticket FROM trades WHERE {where}", book, symbol, *values))
    return [(tickets[trade.id], trade) for trade in trade_rows.select(store, where, book, symbol, *values)]


def lots_in(store: Store, book: str, symbol: str, since: date = date.min) -> dict[str, Trade]:
    """A broker's lots in a symbol and its options, by ticket, but not those cancelled, or ended before `since`."""
    test = f"kind = 'imported' AND status != 'cancelled' AND ({trade_rows.WORKING} OR seen_through >= ?3)"
    return dict(_with_tickets(store, book, symbol, test, since.isoformat()))


def cancelled_in(store: Store, book: str, symbol: str, start: str) -> list[tuple[str, Trade]]:
    """The cancelled ones whose ticket has this start, each after its ticket."""
    return _with_tickets(store, book, symbol, "status = 'cancelled' AND instr(ticket, ?3) = 1", start)


def has_levels_in(store: Store, book: str, symbol: str) -> bool:
    """Whether any of those trades, cancelled or not, has a plan or a change, or is held with a stop."""
    test = f"(amendments != '[]' OR first_plan NOT NULL OR {trade_rows.WORKING} AND first_stop)"
    return bool(_with_tickets(store, book, symbol, test))


def unsettled_in(store: Store, symbol: str) -> list[Trade]:
    """Those of any book that a new candle could change."""
    return trade_rows.select(store, f"symbol = ? AND ({trade_rows.WORKING} OR is_unconfirmed)", symbol)


def resting_on(store: Store, symbol: str, since: date) -> list[Trade]:
    """Those whose state a candle from that day on may have decided, and those that are contradicted already."""
    where = """symbol = ?1 AND first_plan NOT NULL AND kind NOT IN ('plan', 'imported')
               AND coalesce(cancel_reason, 'by_a_candle') = 'by_a_candle'
               AND (is_contradicted OR seen_through >= ?2
                    OR EXISTS (SELECT 1 FROM fills WHERE trade_id = id AND day >= ?2))"""
    return trade_rows.select(store, where, symbol, since.isoformat())


def plans_joined(store: Store, book: str) -> dict[int, int]:
    """For each of a real book's lots that joined a plan, that plan's id."""
    sql = """SELECT id, json_extract(first_plan, '$.id') AS plan FROM trades
             WHERE book = ? AND kind = 'imported' AND status != 'cancelled' AND plan"""
    return dict(store.run(sql, book))


def contradicted(store: Store) -> list[Trade]:
    return trade_rows.select(store, "is_contradicted")


def sold_on(store: Store, book: str, symbol: str, day: date) -> list[Trade]:
    """The trader's own trades with an exit on that day."""
    exits = f"SELECT trade_id FROM fills WHERE day = ? AND leg AND {trade_rows.NOT_REPLAYED}"
    where = f"book = ? AND symbol = ? AND kind != 'shadow' AND id IN ({exits})"
    return trade_rows.select(store, where, book, symbol, day.isoformat())


def last_loss(store: Store, by: date, **wanted: Unpack[Wanted]) -> tuple[date, str] | None:
    """The day and symbol of the latest of them that had closed at a loss by then."""
    where, values = _where(wanted)
    sql = f"""SELECT max(day) AS closed_on, symbol FROM trades JOIN fills ON trade_id = id
              WHERE {where} AND status = 'closed' AND realised < 0
              GROUP BY id HAVING closed_on <= ? ORDER BY closed_on DESC, id DESC LIMIT 1"""
    row = store.run(sql, *values, by.isoformat()).fetchone()
    return (date.fromisoformat(row[0]), row[1]) if row else None


def has_closed_between(store: Store, after: date, by: date, **wanted: Unpack[Wanted]) -> bool:
    where, values = _where(wanted)
    sql = f"""SELECT 1 FROM trades JOIN results ON trade_id = id
              WHERE {where} AND status = 'closed' AND exit_day > ? AND exit_day <= ? LIMIT 1"""
    return bool(store.value(sql, *values, after.isoformat(), by.isoformat()))


def count_entered(store: Store, first: date, last: date, **wanted: Unpack[Wanted]) -> int:
    where, values = _where(wanted)
    sql = f"""SELECT count(*) FROM fills CROSS JOIN trades ON id = trade_id
              WHERE {where} AND leg = 0 AND day BETWEEN ? AND ? AND {trade_rows.NOT_REPLAYED}"""
    return int(store.value(sql, *values, first.isoformat(), last.isoformat()))


def count_won(store: Store, lessons: Sequence[int]) -> int:
    """How many of these lessons are of a trade that made money."""
    sql = """SELECT count(*) FROM memories JOIN trades ON trades.id = trade_id
             WHERE memories.id IN (SELECT value FROM json_each(?)) AND realised > 0"""
    return int(store.value(sql, json.dumps(lessons)))


def count_not_adding_up(store: Store) -> int:
    """Trades whose result is not that of their fills and dividends. A sound store has none."""
    sql = """SELECT count(*) FROM trades WHERE realised != (SELECT total(gain - paid) FROM fills WHERE trade_id = id)
             + (SELECT total(round(json_extract(value, '$.amount') * 100)) FROM json_each(payouts))"""
    return int(store.value(sql))


def count_without_a_lesson(store: Store) -> int:
    """Closed trades with no lesson. A sound store has none. A broker's lots share their position's, once it ends."""
    sql = """SELECT count(*) FROM trades WHERE status = 'closed' AND kind != 'imported'
             AND id NOT IN (SELECT trade_id FROM memories WHERE kind = 'outcome' AND trade_id NOT NULL)"""
    return int(store.value(sql))


def with_lesson_set_aside(store: Store) -> list[int]:
    """The trades whose lesson is marked wrong or deleted."""
    sql = """SELECT trade_id FROM memories INDEXED BY memories_set_aside
             WHERE status != 'active' AND status != 'withdrawn' AND kind = 'outcome'"""
    return [number for (number,) in store.run(sql)]


def has_lessons_outside(store: Store, book: str, known_by: date) -> bool:
    """Whether a trade of the trader's own in any other book had its lesson by then."""
    sql = """SELECT 1 FROM trades JOIN memories ON memories.trade_id = trades.id
             WHERE trades.book != ? AND trades.kind NOT IN ('shadow', 'replayed')
             AND memories.kind = 'outcome' AND memories.status = 'active' AND memories.known_on <= ? LIMIT 1"""
    return bool(store.value(sql, book, known_by))


def replayed_lessons(store: Store) -> list[tuple[int, str, str, str, int, str]]:
    """Each one's number, symbol, side, setup, days to hold and day of decision, in the order of the symbols."""
    sql = """SELECT memory_id, precedents.symbol, precedents.side, precedents.setup, hold, precedents.decided_on
             FROM precedents JOIN memories ON memories.id = memory_id JOIN trades ON trades.id = trade_id
             WHERE precedents.provenance = 'replayed' ORDER BY precedents.symbol"""
    return store.run(sql).fetchall()


def corrections_to_carry(store: Store, symbol: str) -> dict[int, tuple[str, str]]:
    """For each trade that was replayed anew: the trader's last correction of its earlier lesson, and the reason."""
    sql = """SELECT new.id, change, reason FROM corrections
             JOIN memories ON memories.id = memory_id JOIN trades old ON old.id = trade_id
             JOIN trades new ON (new.book, new.ticket, new.seen_through) = (old.book, old.ticket, old.seen_through)
                  AND new.status != 'cancelled' AND new.exit_reason IS NOT 'manual'
             WHERE old.book = ? AND old.symbol = ? AND old.status = 'cancelled' AND change != 'edited'
             ORDER BY corrections.id"""
    return {number: (change, reason) for number, change, reason in store.rows(sql, STUDY, symbol)}


def symbols_in_doubt(store: Store, book: str) -> frozenset[str]:
    """Those whose number of shares may have changed unrecorded. Their results belong in no total, habit or lesson."""
    sql = """SELECT symbol FROM broker_questions
        WHERE book = ? AND json_extract(question, '$.about') = 'split' AND NOT json_extract(question, '$.is_assumed')"""
    return frozenset(symbol for (symbol,) in store.run(sql, book))
