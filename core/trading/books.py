"""Paper accounts, each with its own clock."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from core import formats
from core.errors import Refusal
from core.market import series
from core.money import ZERO, from_paise, positive_amount, to_paise
from core.store.connection import Row, Store
from core.trading.trade import Trade

DEFAULT_CAPITAL = Decimal(5_000_000)
MOST_SLIPPAGE_BPS = 500


@dataclass(frozen=True)
class Book:
    """A practice book has a start and a clock. The live book follows the newest final candle."""

    name: str
    capital: Decimal
    slippage_bps: float
    start: date | None
    clock: date | None

    @property
    def is_practice(self) -> bool:
        return self.clock is not None


@dataclass(frozen=True)
class Funds:
    equity: Decimal
    free_cash: Decimal


def funds(capital: Decimal, trades: Iterable[Trade], last_price: Callable[[Trade], Decimal]) -> Funds:
    cash, blocked, unrealised = capital, ZERO, ZERO
    for trade in trades:
        cash += (trade.gross_pnl or ZERO) - trade.charges.total
        blocked += trade.blocked
        if trade.entry and not trade.exit:
            unrealised += trade.gain_at(last_price(trade))
    return Funds(equity=cash + unrealised, free_cash=cash - blocked)


def _book(row: Row) -> Book:
    start, clock = (row[name] and date.fromisoformat(row[name]) for name in ("start", "clock"))
    return Book(row["name"], from_paise(row["capital"]), row["slippage_bps"], start, clock)


def every(store: Store) -> list[Book]:
    return [_book(row) for row in store.rows("SELECT * FROM books WHERE kind != 'study' ORDER BY rowid")]


def get(store: Store, name: str) -> Book:
    books = every(store)
    for book in books:
        if book.name.lower() == name.strip().lower():
            return book
    raise Refusal(f"There is no book named {name[:40]!r}. This profile has: {', '.join(b.name for b in books)}.")


def create(store: Store, name: str, start: date, capital: Decimal | float | str, slippage_bps: float) -> Book:
    name, paise = name.strip(), to_paise(positive_amount(capital, "capital"))
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9 _-]{0,39}", name):
        raise Refusal(f"{name[:40]!r} cannot name a book. Use up to 40 letters, digits, spaces, - and _.")
    if not 0 <= slippage_bps <= MOST_SLIPPAGE_BPS:
        raise Refusal(f"Slippage must be from 0 to {MOST_SLIPPAGE_BPS} basis points, not {slippage_bps:g}.")
    with store.write():
        span = series.span(store)
        if span is None:
            raise Refusal("A practice book needs prices, and this profile has none. Import some first.")
        if not span[0] <= start <= span[1]:
            first, last = map(formats.day, span)
            raise Refusal(f"{formats.day(start)} is outside the stored prices. Choose a day from {first} to {last}.")
        if store.value("SELECT 1 FROM books WHERE name = ?", name):
            raise Refusal(f"There is already a book named {name!r}. Choose another name.")
        day = start.isoformat()
        store.run("INSERT INTO books VALUES (?, 'practice', ?, ?, ?, ?)", name, paise, slippage_bps, day, day)
    return get(store, name)


def set_clock(store: Store, name: str, day: date) -> None:
    store.run("UPDATE books SET clock = max(clock, ?) WHERE name = ?", day.isoformat(), name)
