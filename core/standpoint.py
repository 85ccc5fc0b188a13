"""Where an analysis stands: its date, what it may see, and the money behind it."""

from dataclasses import dataclass
from datetime import date

from core import clock, formats, ledger
from core.errors import Refusal
from core.market import series
from core.memory import records
from core.memory.records import Memory
from core.timeline import History
from core.trading import books
from core.trading.accounts import UNTOUCHED, Funds
from core.trading.books import Book
from core.trading.trade import Trade
from core.workspace import Workspace


@dataclass(frozen=True)
class Standpoint:
    book: Book | None
    history: History
    source: str
    age: int  # days from the newest candle to the book's date
    is_stale: bool
    today: date  # the book's date
    funds: Funds
    trade: Trade | None  # one that is working in this instrument, or that ended on this candle
    lesson: Memory | None


def standpoint(workspace: Workspace, symbol: str, book_name: str, as_of: date | None) -> Standpoint:
    """With `as_of` there is no book, and sizes are for an untouched one of the default capital."""
    if as_of and as_of > workspace.today:
        raise Refusal(f"{formats.day(as_of)} is in the future. Choose a date up to {formats.day(workspace.today)}.")
    timeline = workspace.timeline(symbol)
    symbol = timeline.instrument.symbol
    book = None if as_of else books.get(workspace.store, book_name)
    history = timeline.as_of(min(as_of or date.max, workspace.last_close(book)))
    day = history.day
    today = workspace.date_in(book) if book else as_of or day
    is_stale = clock.is_stale(day, min(today, workspace.last_close(book)))
    trades = ledger.list_trades(workspace, book.name, symbol=symbol, since=day) if book else []
    current = [t for t in trades if t.is_working or (t.exit and t.exit.day >= day)]
    trade = max(current, key=lambda t: (t.is_working, t.id), default=None)
    return Standpoint(
        book=book,
        history=history,
        source=series.source_on(workspace.store, symbol, day),
        age=(today - day).days,
        is_stale=is_stale,
        today=today,
        funds=ledger.funds(workspace, book) if book else UNTOUCHED,
        trade=trade,
        lesson=records.lesson_of(workspace.store, trade.id) if trade else None,
    )
