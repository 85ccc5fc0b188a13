"""Which slippage each fill was made with, so that changing a book's slippage contradicts none of its trades."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

from core.base.money import PAISA
from core.base.side import Side
from core.paper import contradictions
from core.trading import books, fills, trade_queries, trade_rows
from core.trading.books import Book
from core.trading.trade import Origin, Trade
from core.workspace import Workspace

MOST_RECOVERED_BPS = 100  # a fill further than this from its candle is more likely to have come from another candle


def _with_slippage(trade: Trade, of_first_fills: list[float], later: float) -> Trade:
    assert trade.first_plan
    costs = replace(trade.first_plan.costs, slippage_bps=later, earlier_slippage=tuple(of_first_fills))
    return replace(trade, first_plan=replace(trade.first_plan, costs=costs))


def note_change(workspace: Workspace, book: Book) -> None:
    """Records that the book's new slippage is for its trades' later fills. Call inside a transaction."""
    for trade in trade_rows.unsettled(workspace.store, book.name):
        if trade.first_plan:
            made = max((leg + 1 for leg, fill in enumerate(trade.fills) if fill.origin is Origin.CANDLE), default=0)
            so_far = [trade.first_plan.costs.slippage_of(leg) for leg in range(made)]
            trade_rows.update(workspace.store, _with_slippage(trade, so_far, book.slippage_bps))


def _slippage_between(quoted: Decimal, paid: Decimal, *, buying: bool) -> float | None:
    """In basis points, or None if no figure that a trader would type turns the one price into the other."""
    bps = round(float(abs(paid / quoted - 1)) * 10_000 * 2) / 2
    is_exact = abs(fills.slipped(quoted, bps, buying=buying) - paid) <= PAISA
    return bps if is_exact and bps <= MOST_RECOVERED_BPS else None


def _recovered(workspace: Workspace, book: Book, trade: Trade) -> Trade:
    """One fill at a time, since an entry's price decides where a break-even stop goes."""
    found: list[float] = []
    for leg, fill in enumerate(trade.fills):
        unslipped = contradictions.run_again(workspace, book, _with_slippage(trade, found, 0))
        quoted = unslipped.fills[leg] if unslipped and unslipped.fills[leg:] else None
        if quoted is None or (quoted.day, quoted.reason) != (fill.day, fill.reason):
            break
        bps = _slippage_between(quoted.price, fill.price, buying=(leg == 0) == (trade.side is Side.LONG))
        if bps is None:
            break
        found.append(bps)
    return _with_slippage(trade, found, book.slippage_bps)


def recover(workspace: Workspace, symbol: str) -> None:
    """Format 1 kept only a book's latest slippage, so each fill's is read from its candle. Call in a transaction."""
    in_use = {book.name: book for book in books.every(workspace.store)}
    for trade in trade_queries.resting_on(workspace.store, symbol, date.min):
        book = in_use.get(trade.book)
        again = book and contradictions.run_again(workspace, book, trade)
        if book and again and [fill.price for fill in again.fills] != [fill.price for fill in trade.fills]:
            trade_rows.update(workspace.store, _recovered(workspace, book, trade))
