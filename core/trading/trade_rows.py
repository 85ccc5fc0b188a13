"""Trades, their fills and their decision records in the store."""

import json
from collections import defaultdict
from dataclasses import replace
from datetime import date
from decimal import Decimal

from core.errors import Refusal
from core.money import from_paise, to_paise
from core.side import Side
from core.store.connection import Row, Store
from core.trading.charges import Charges
from core.trading.contracts import Product
from core.trading.trade import STUDY, ExitReason, Fill, Origin, Trade, TradeStatus

ENTRY, EXIT = 0, 1
REPLAY_IDS_FROM = 10_000_000  # so that the trader's own trades count 1, 2, 3


def _next_id(store: Store, book: str) -> int:
    low, high = (REPLAY_IDS_FROM, 2**62) if book == STUDY else (0, REPLAY_IDS_FROM)
    return int(store.value("SELECT max(id) FROM trades WHERE id > ? AND id < ?", low, high) or low) + 1


def _progress(trade: Trade) -> dict[str, object]:
    """The columns that change as a trade works."""
    return {name: to_paise(getattr(trade, name)) for name in ("reference", "stop", "target")} | {
        "quantity": trade.quantity,
        "status": trade.status,
        "seen_through": trade.seen_through.isoformat(),
        "days_held": trade.days_held,
        "close_from": trade.close_from and trade.close_from.isoformat(),
        "exit_reason": trade.exit_reason,
        "ambiguous": trade.ambiguous,
        "remark": trade.remark,
        "note": trade.note,
    }


def _save_fills(store: Store, trade: Trade) -> None:
    for leg, fill in enumerate(trade.fills):
        lines = json.dumps({name: to_paise(amount) for name, amount in fill.charges.lines.items() if amount})
        values = trade.id, leg, fill.day.isoformat(), to_paise(fill.price), trade.quantity, fill.origin, lines
        store.run("INSERT OR REPLACE INTO fills VALUES (?, ?, ?, ?, ?, ?, ?)", *values)


def insert(store: Store, trade: Trade, ticket: str, decision: dict[str, str]) -> Trade:
    """`ticket` is unique within a book, so that an order sent twice is kept once."""
    terms = {name: getattr(trade, name) for name in ("book", "symbol", "side", "product", "hold")}
    placed = {"ticket": ticket, "margin": str(trade.margin), "decided_on": trade.decided_on.isoformat()}
    trade = replace(trade, id=_next_id(store, trade.book))
    store.insert("trades", {"id": trade.id} | terms | placed | _progress(trade))
    _save_fills(store, trade)
    for part, body in decision.items():
        store.run("INSERT INTO decision_records VALUES (?, ?, ?)", trade.id, part, body)
    return trade


def update(store: Store, trade: Trade) -> None:
    columns = _progress(trade)
    assignments = ", ".join(f"{name} = ?" for name in columns)
    store.run(f"UPDATE trades SET {assignments} WHERE id = ?", *columns.values(), trade.id)
    _save_fills(store, trade)


def _fill(row: Row) -> Fill:
    paid = Charges(**{name: from_paise(paise) for name, paise in json.loads(row["charges"]).items()})
    return Fill(date.fromisoformat(row["day"]), from_paise(row["price"]), Origin(row["origin"]), paid)


def _trade(row: Row, legs: dict[int, Fill]) -> Trade:
    return Trade(
        **{name: row[name] for name in ("id", "book", "symbol", "quantity", "hold", "days_held", "remark", "note")},
        side=Side(row["side"]),
        product=Product(row["product"]),
        margin=Decimal(row["margin"]),
        reference=from_paise(row["reference"]),
        stop=from_paise(row["stop"]),
        target=from_paise(row["target"]),
        decided_on=date.fromisoformat(row["decided_on"]),
        seen_through=date.fromisoformat(row["seen_through"]),
        status=TradeStatus(row["status"]),
        entry=legs.get(ENTRY),
        exit=legs.get(EXIT),
        close_from=row["close_from"] and date.fromisoformat(row["close_from"]),
        exit_reason=row["exit_reason"] and ExitReason(row["exit_reason"]),
        ambiguous=bool(row["ambiguous"]),
    )


def _select(store: Store, where: str, *values: object) -> list[Trade]:
    # One statement, so that a trade and its fills are read from the same moment.
    rows = store.rows(
        f"""SELECT trades.*, leg, day, price, origin, charges FROM trades LEFT JOIN fills ON trade_id = id
            WHERE {where} ORDER BY id""",
        *values,
    )
    legs: dict[int, dict[int, Fill]] = defaultdict(dict)
    for row in rows:
        if row["leg"] is not None:
            legs[row["id"]][row["leg"]] = _fill(row)
    return [_trade(row, legs[number]) for number, row in {row["id"]: row for row in rows}.items()]


def get(store: Store, trade_id: int) -> Trade:
    found = _select(store, "id = ?", trade_id) if 0 < trade_id < 2**63 else []
    if not found:
        raise Refusal(f"There is no trade {trade_id} in this profile. The Trades page and `trade list` show the ids.")
    return found[0]


def in_book(store: Store, book: str) -> list[Trade]:
    return _select(store, "book = ?", book)


def unsettled(store: Store, book: str) -> list[Trade]:
    """The trades that a new candle could change."""
    waiting = "SELECT 1 FROM fills f WHERE f.trade_id = id AND f.origin = 'unconfirmed'"
    return _select(store, f"book = ? AND (status IN ('pending', 'open') OR EXISTS ({waiting}))", book)


def working_in(store: Store, symbol: str) -> list[Trade]:
    return _select(store, "symbol = ? AND status IN ('pending', 'open')", symbol)


def by_ticket(store: Store, book: str, ticket: str) -> Trade | None:
    """A ticket that was cancelled or closed by hand may be placed again."""
    standing = "book = ? AND ticket = ? AND status != 'cancelled' AND exit_reason IS NOT 'manual'"
    return next(iter(_select(store, standing, book, ticket)), None)


def decision(store: Store, trade_id: int) -> dict[str, str]:
    return dict(store.run("SELECT part, body FROM decision_records WHERE trade_id = ?", trade_id))
