"""A book's trades as candles settle them. A trade closes and gets its lesson in one transaction."""

import json
from decimal import Decimal
from typing import Any

from core.market import series
from core.market.actions import PriceJump
from core.market.candles import Candles
from core.memory import lessons
from core.memory.lessons import Thesis
from core.trading import books, fills, trade_rows
from core.trading.books import Book, Funds
from core.trading.trade import LIVE, Trade, TradeStatus
from core.workspace import Workspace


def visible_candles(workspace: Workspace, book: Book, symbol: str) -> Candles:
    return workspace.timeline(symbol).candles.through(workspace.last_close(book))


def _candles_for(workspace: Workspace, book: Book, trade: Trade) -> Candles:
    return workspace.timeline(trade.symbol).trusted_after(trade.priced_on).through(workspace.last_close(book))


def held_up_by(workspace: Workspace, book: Book, trade: Trade) -> PriceJump | None:
    """The jump that a working trade waits at until the trader says whether it was a split."""
    jump = workspace.timeline(trade.symbol).jump_after(trade.priced_on) if trade.is_working else None
    return jump if jump and jump.day <= workspace.last_close(book) else None


def thesis_of(workspace: Workspace, trade: Trade) -> Thesis | None:
    evidence = trade_rows.decision(workspace.store, trade.id).get("evidence", "null")
    return None if evidence == "null" else Thesis.model_validate_json(evidence)


def decision_records(workspace: Workspace, trade: Trade) -> dict[str, Any]:
    """Evidence, constraints, action and counterfactual, as they were when the order was placed."""
    return {part: json.loads(body) for part, body in trade_rows.decision(workspace.store, trade.id).items()}


def save(workspace: Workspace, trade: Trade) -> Trade:
    """Call inside a transaction."""
    trade_rows.update(workspace.store, trade)
    if trade.status is TradeStatus.CLOSED:
        lessons.write(workspace.store, trade, thesis_of(workspace, trade), series.load(workspace.store, trade.symbol))
    return trade


def _changes(workspace: Workspace, name: str) -> list[Trade]:
    book, changed = books.get(workspace.store, name), []
    for trade in trade_rows.unsettled(workspace.store, book.name):
        if series.revision(workspace.store, trade.symbol) is None:  # removed while a price was unconfirmed
            continue
        candles = _candles_for(workspace, book, trade)
        settled = fills.follow(fills.confirm(trade, candles), candles, book.slippage_bps)
        if settled != trade:
            changed.append(settled)
    return changed


def settle(workspace: Workspace, book: str = LIVE) -> list[Trade]:
    """Shows each working trade the candles that it has not seen, and returns those that changed."""
    if not _changes(workspace, book):  # the usual case, which needs no write lock
        return []
    with workspace.store.write():
        return [save(workspace, trade) for trade in _changes(workspace, book)]


def settle_all(workspace: Workspace) -> None:
    for book in books.every(workspace.store):
        settle(workspace, book.name)


def list_trades(workspace: Workspace, book: str = LIVE) -> list[Trade]:
    settle(workspace, book)
    return trade_rows.in_book(workspace.store, books.get(workspace.store, book).name)


def get_trade(workspace: Workspace, trade_id: int) -> Trade:
    return trade_rows.get(workspace.store, trade_id)


def last_price(workspace: Workspace, book: Book, trade: Trade) -> Decimal:
    """The newest close, unless the trade was entered by hand after it."""
    candle = _candles_for(workspace, book, trade).at(-1)
    return trade.cost if trade.entry and trade.entry.day > candle.day else candle.close


def funds(workspace: Workspace, book: Book, trades: list[Trade]) -> Funds:
    return books.funds(book.capital, trades, lambda trade: last_price(workspace, book, trade))
