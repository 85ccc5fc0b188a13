"""Trades, their fills, tags and decision records in the store."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from pydantic import TypeAdapter

from core.base.errors import Refusal, RefusalCode
from core.base.grouping import grouped
from core.base.money import from_paise, to_paise
from core.store.connection import Row, Store, marks
from core.technicals.regime import Regime, as_stored
from core.trading.charges import Charges
from core.trading.tactics import Amendment, Tactics
from core.trading.trade import STUDY, CancelReason, Dividend, FirstPlan, Trade, TradeKind

SHADOW_IDS_FROM, REPLAY_IDS_FROM = 5_000_000, 10_000_000  # so that the trader's own trades count 1, 2, 3
NOT_REPLAYED = f"trade_id < {REPLAY_IDS_FROM}"  # the fills that are indexed by day
WORKING = "status IN ('pending', 'open')"
PRICES = ("reference", "stop", "first_stop", "target")
PLAIN = ("quantity", "hold", "days_waited", "days_held", "close_quantity", "anchor", "remark", "note")
TERMS = ("book", "symbol", "side", "product", "kind", "contract", "account")
TACTICS, AMENDMENTS = TypeAdapter(Tactics), TypeAdapter(tuple[Amendment, ...])
AS_JSON = ("tactics", "amendments", "payouts", "first_plan")
TRADE_JSON = TypeAdapter(Trade)
NO_TACTICS = Tactics()
FIRST_PLAN = TypeAdapter(FirstPlan)
PAYOUTS = TypeAdapter(tuple[Dividend, ...])


def next_id(store: Store, trade: Trade) -> int:
    low, high = (SHADOW_IDS_FROM, REPLAY_IDS_FROM) if trade.kind is TradeKind.SHADOW else (0, SHADOW_IDS_FROM)
    return int(store.value("SELECT max(id) FROM trades WHERE id > ? AND id < ?", low, high) or low) + 1


def tactics_json(tactics: Tactics) -> str:
    return "{}" if tactics == NO_TACTICS else TACTICS.dump_json(tactics, exclude_defaults=True).decode()


def ticket_of(order: Trade) -> str:
    """The same for the same order, so that one sent twice is one trade."""
    levels = order.reference, order.stop, order.target
    terms = [order.symbol, order.side, order.quantity, *levels, order.hold, order.status, order.seen_through]
    if order.tactics != NO_TACTICS:
        terms.append(tactics_json(order.tactics))
    return " ".join(map(str, terms))


def _progress(trade: Trade) -> dict[str, object]:
    """The columns that change as a trade works."""
    prices = {name: getattr(trade, name) and to_paise(getattr(trade, name)) for name in PRICES}
    plain = {name: getattr(trade, name) for name in (*PLAIN, "status", "exit_reason", "ambiguous", "is_unconfirmed")}
    market = {"setup": trade.setup or "", **as_stored(trade.regime)}
    return {
        **prices,
        **plain,
        **market,
        "cancel_reason": trade.cancel_reason,
        "is_contradicted": trade.is_contradicted,
        "decided_on": trade.decided_on.isoformat(),
        "first_plan": trade.first_plan and FIRST_PLAN.dump_json(trade.first_plan, exclude_defaults=True).decode(),
        "seen_through": trade.seen_through.isoformat(),
        "close_from": trade.close_from and trade.close_from.isoformat(),
        "tactics": tactics_json(trade.tactics),
        "amendments": AMENDMENTS.dump_json(trade.amendments, exclude_defaults=True).decode()
        if trade.amendments
        else "[]",
        "payouts": PAYOUTS.dump_json(trade.payouts).decode() if trade.payouts else "[]",
        "realised": to_paise(trade.realised),
    }


def _fill_rows(trade: Trade) -> Iterator[dict[str, object]]:
    for leg, fill in enumerate(trade.fills):
        lines = fill.charges.in_paise
        yield {
            "trade_id": trade.id,
            "leg": leg,
            "day": fill.day.isoformat(),
            "price": to_paise(fill.price),
            "filled": fill.quantity,
            "value": to_paise(fill.value),
            "origin": fill.origin.value,
            "charges": json.dumps(lines),
            "paid": sum(lines.values()),
            "gain": to_paise(fill.gain),
            "reason": fill.reason,
            "time": fill.time and fill.time.isoformat(),
        }


def _row(trade: Trade, ticket: str) -> dict[str, object]:
    terms = {name: getattr(trade, name) for name in ("id", *TERMS)}
    return terms | {"ticket": ticket, "margin": str(trade.margin)} | _progress(trade)


def insert_many(store: Store, by_ticket: Mapping[str, Trade]) -> None:
    """For trades that have their ids. A ticket is unique within a book, so that an order sent twice is kept once."""
    store.insert_many("trades", [_row(trade, ticket) for ticket, trade in by_ticket.items()])
    store.insert_many("fills", [row for trade in by_ticket.values() for row in _fill_rows(trade)])


class ReplayRow(NamedTuple):
    """The columns that differ between replayed trades, apart from those that their evidence gives."""

    symbol: str
    side: str
    product: str
    margin: str
    quantity: int
    reference: int
    stop: int
    first_stop: int
    target: int | None
    hold: int
    tactics: str
    decided_on: str
    seen_through: str
    days_waited: int
    days_held: int
    exit_reason: str
    ambiguous: int
    payouts: str
    realised: int
    anchor: float


class ReplayFill(NamedTuple):
    day: str
    price: int
    filled: int
    value: int
    charges: str
    paid: int
    gain: int
    reason: str | None


# A trade's row, its fills and its evidence, with no id yet. Plain tuples pass between processes quickest.
NewTrade = tuple[tuple[object, ...], list[tuple[object, ...]], str]
INSERT_REPLAY = f"""
    INSERT INTO trades (id, {", ".join(ReplayRow._fields)}, ticket, setup, trend, volatility, mood,
                        book, kind, status, amendments, is_unconfirmed, remark, note)
    VALUES (?, {marks(ReplayRow._fields)}, ?, ?, ?, ?, ?, '{STUDY}', 'replayed', 'closed', '[]', FALSE, '', '')"""
INSERT_REPLAY_FILL = f"""
    INSERT INTO fills (trade_id, leg, {", ".join(ReplayFill._fields)}, origin)
    VALUES (?, ?, {marks(ReplayFill._fields)}, 'candle')"""


def as_new(
    row: ReplayRow, fills: Sequence[ReplayFill], ticket: str, setup: str, regime: Regime, evidence: str
) -> NewTrade:
    return (*row, ticket, setup, *as_stored(regime).values()), list(map(tuple, fills)), evidence


def insert_replays(store: Store, trades: Sequence[NewTrade]) -> range:
    """Returns their ids."""
    first = max(store.value("SELECT max(id) FROM trades") or 0, REPLAY_IDS_FROM) + 1
    by_id, run_each = dict(enumerate(trades, first)), store.db.conn.executemany
    run_each(INSERT_REPLAY, ((number, *row) for number, (row, _, _) in by_id.items()))
    fills = ((number, leg, *fill) for number, (_, its, _) in by_id.items() for leg, fill in enumerate(its))
    run_each(INSERT_REPLAY_FILL, fills)
    records = ((number, evidence) for number, (_, _, evidence) in by_id.items())
    run_each("INSERT INTO decision_records VALUES (?, 'evidence', ?)", records)
    return range(first, first + len(trades))


def replayed_tickets(store: Store, symbol: str) -> set[str]:
    sql = "SELECT ticket FROM trades INDEXED BY trades_by_symbol WHERE symbol = ? AND status = 'closed' AND book = ?"
    return {ticket for (ticket,) in store.run(sql, symbol, STUDY)}


def insert(store: Store, trade: Trade, ticket: str, decision: dict[str, str]) -> Trade:
    """Returns it with its id."""
    trade = replace(trade, id=next_id(store, trade))
    insert_many(store, {ticket: trade})
    for part, body in decision.items():
        store.run("INSERT INTO decision_records VALUES (?, ?, ?)", trade.id, part, body)
    return trade


def update(store: Store, trade: Trade) -> None:
    columns = _progress(trade)
    assignments = ", ".join(f"{name} = ?" for name in columns)
    store.run(f"UPDATE trades SET {assignments} WHERE id = ?", *columns.values(), trade.id)
    store.run("DELETE FROM fills WHERE trade_id = ?", trade.id)
    store.insert_many("fills", list(_fill_rows(trade)))


def update_terms(store: Store, trade: Trade) -> None:
    """For a broker's trade, whose name or side other fills can change. Its lesson follows its symbol."""
    terms = trade.symbol, trade.side, trade.product, str(trade.margin), trade.contract, trade.account, trade.kind
    sql = f"UPDATE trades SET (symbol, side, product, margin, contract, account, kind) = ({marks(terms)}) WHERE id = ?"
    store.run(sql, *terms, trade.id)
    store.run("UPDATE memories SET symbol = ?1 WHERE trade_id = ?2 AND symbol != ?1", trade.symbol, trade.id)


def _fill(row: Row) -> dict[str, object]:
    fill = {name: row[name] for name in ("day", "origin", "reason", "time")}
    fill |= {name: from_paise(row[name]) for name in ("price", "value", "gain")}
    return fill | {"quantity": row["filled"], "charges": Charges.from_paise(json.loads(row["charges"]))}


def _trade(rows: Sequence[Row]) -> Trade:
    """From its row, which the join repeats for each fill."""
    stored = dict(zip(rows[0].keys(), rows[0], strict=True))
    fills = [_fill(row) for row in rows if row["leg"] is not None]
    stored |= {name: stored[name] and from_paise(stored[name]) for name in PRICES}
    stored |= {name: stored[name] and json.loads(stored[name]) for name in AS_JSON}
    stored["setup"] = stored["setup"] or None
    stored["regime"] = Regime.from_stored(stored["trend"], stored["volatility"], stored["mood"])
    return TRADE_JSON.validate_python(stored | {"entry": fills[0] if fills else None, "exits": fills[1:]})


def select(store: Store, where: str, *values: object) -> list[Trade]:
    """Oldest first. One statement, so that a trade and its fills are read from the same moment."""
    chosen = f"SELECT id FROM trades WHERE {where}"
    sql = f"SELECT * FROM trades LEFT JOIN fills ON trade_id = id WHERE id IN ({chosen}) ORDER BY id, leg"
    return [_trade(rows) for rows in grouped(store.rows(sql, *values), lambda row: row["id"]).values()]


def get(store: Store, trade_id: int) -> Trade:
    found = select(store, "id = ?", trade_id) if 0 < trade_id < 2**63 else []
    if not found:
        raise Refusal(
            f"There is no trade {trade_id} in this profile. The Trades page and `trade list` show the ids.",
            RefusalCode.NOT_FOUND,
        )
    return found[0]


def working(store: Store, book: str) -> list[Trade]:
    """Without shadows."""
    return select(store, f"book = ? AND {WORKING} AND kind != 'shadow'", book)


def unsettled(store: Store, book: str) -> list[Trade]:
    """The trades that a new candle could change."""
    unconfirmed = "SELECT id FROM trades WHERE book = ?1 AND is_unconfirmed"
    return select(store, f"book = ?1 AND {WORKING} UNION {unconfirmed}", book)


def working_in(store: Store, symbol: str) -> list[Trade]:
    """Without a broker's positions, which rest on no prices."""
    return [
        trade for trade in select(store, f"symbol = ? AND {WORKING}", symbol) if trade.kind is not TradeKind.IMPORTED
    ]


def realised(store: Store, book: str, but: Sequence[str] = ()) -> Decimal:
    """Over the trader's own trades, `but` those in some symbols."""
    left_out = f"AND symbol NOT IN ({marks(but)})" if but else ""
    sql = f"SELECT sum(realised) FROM trades WHERE book = ? AND kind != 'shadow' {left_out}"
    return from_paise(store.value(sql, book, *but) or 0)


def has_paid_dp(store: Store, trade: Trade, day: date) -> bool:
    """Whether another of the book's trades was charged DP for this scrip on this day."""
    sql = f"""SELECT 1 FROM fills CROSS JOIN trades ON id = trade_id
              WHERE day = ? AND {NOT_REPLAYED} AND book = ? AND symbol = ? AND id != ? AND kind != 'shadow'
              AND json_extract(charges, '$.dp')"""
    return bool(store.value(sql, day.isoformat(), trade.book, trade.symbol, trade.id))


def price_after(store: Store, trade: Trade, day: date) -> tuple[date, Decimal] | None:
    """The day and price of the book's latest fill in the same instrument, if there is one after `day`."""
    sql = """SELECT day, price FROM trades INDEXED BY trades_by_symbol CROSS JOIN fills ON id = trade_id
             WHERE day > ? AND book = ? AND symbol = ? AND kind != 'shadow' ORDER BY day DESC, id DESC, leg DESC"""
    latest = store.run(sql, day.isoformat(), trade.book, trade.symbol).fetchone()
    return (date.fromisoformat(latest[0]), from_paise(latest[1])) if latest and latest[1] else None


def by_ticket(store: Store, book: str, ticket: str) -> Trade | None:
    """A ticket that was cancelled or closed by hand may be placed again."""
    standing = "book = ? AND ticket = ? AND status != 'cancelled' AND exit_reason IS NOT 'manual'"
    return next(iter(select(store, standing, book, ticket)), None)


def free_ticket(store: Store, trade: Trade) -> None:
    """Call before a trade that had ended works again: its ticket may have been placed anew since."""
    store.run("UPDATE trades SET ticket = ticket || ' as ' || id WHERE id = ?", trade.id)


def decision(store: Store, trade_id: int) -> dict[str, str]:
    return dict(store.run("SELECT part, body FROM decision_records WHERE trade_id = ?", trade_id))


def tags(store: Store, trade_id: int) -> list[str]:
    return [tag for (tag,) in store.run("SELECT tag FROM tags WHERE trade_id = ? ORDER BY tag", trade_id)]


def set_tags(store: Store, trade_id: int, wanted: Collection[str], *, is_from_entry: bool = False) -> None:
    """A tag that stays keeps the record of whether it was set before the result was known."""
    store.run(f"DELETE FROM tags WHERE trade_id = ? AND tag NOT IN ({marks(list(wanted))})", trade_id, *wanted)
    for tag in wanted:
        store.run("INSERT OR IGNORE INTO tags VALUES (?, ?, ?)", trade_id, tag, is_from_entry)


def copy_tags_and_picture(store: Store, source: int, heir: int) -> None:
    """A picture that the heir has already stays."""
    store.run("INSERT OR IGNORE INTO tags SELECT ?, tag, is_from_entry FROM tags WHERE trade_id = ?", heir, source)
    store.run("INSERT OR IGNORE INTO pictures SELECT ?, kind, content FROM pictures WHERE trade_id = ?", heir, source)


def set_symbol(store: Store, trade_id: int, symbol: str) -> None:
    store.run("UPDATE trades SET symbol = ? WHERE id = ?", symbol, trade_id)


def set_ticket(store: Store, trade_id: int, ticket: str) -> None:
    store.run("UPDATE trades SET ticket = ? WHERE id = ?", ticket, trade_id)


def void_replays(store: Store, ids: Sequence[int], why: str) -> None:
    sql = """UPDATE trades SET status = 'cancelled', cancel_reason = ?, remark = ?
             WHERE id IN (SELECT value FROM json_each(?))"""
    store.run(sql, CancelReason.VOIDED, why, json.dumps(ids))


def cancel_book(store: Store, book: str) -> None:
    """Each trade stays as a cancelled row with no fills, since its decision record is kept as it was made."""
    for table in ("fills", "results", "tags", "handlings", "overrides", "pictures"):
        store.run(f"DELETE FROM {table} WHERE trade_id IN (SELECT id FROM trades WHERE book = ?)", book)
    sql = """UPDATE trades SET status = 'cancelled', cancel_reason = ?, remark = 'Its book was deleted.',
             realised = 0, payouts = '[]', exit_reason = NULL, close_from = NULL, close_quantity = NULL,
             is_unconfirmed = FALSE, is_contradicted = FALSE WHERE book = ?"""
    store.run(sql, CancelReason.BOOK_DELETED, book)
