"""Accounts, each with its own clock, limits and rates."""

import json
import re
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import StrEnum

from pydantic import TypeAdapter

from core.base import formats
from core.base.errors import Refusal, RefusalCode
from core.base.money import Price, from_paise, positive_amount, to_paise
from core.market import series
from core.store.connection import Row, Store, marks
from core.trading.charges import Broker, Costs
from core.trading.trade import LIVE

DEFAULT_CAPITAL = Decimal(5_000_000)
MOST_SLIPPAGE_BPS = 500
MOST_BROKERAGE_PERCENT, MOST_CARRY_PERCENT, MOST_FEE = Decimal("2.5"), Decimal(50), Decimal(1_000_000)
DELETED = "deleted"  # the kind of a row that stays only because records which cannot be removed refer to it
SETTINGS = ("is_capital_stated", "has_default_capital", "slippage_bps", "risk_percent", "open_risk_percent")
_BROKER = TypeAdapter(Broker)


class BookKind(StrEnum):
    LIVE = "live"  # follows the newest final candle
    PRACTICE = "practice"  # has a start and a clock
    TRADEBOOK = "tradebook"  # a real book: a broker's fills, and the plans that they join


@dataclass(frozen=True)
class Book:
    """An account with its own trades, limits and rates. `capital` is the rupees that it started with."""

    name: str
    kind: BookKind
    capital: Decimal
    is_capital_stated: bool
    slippage_bps: float
    risk_percent: float  # of equity, on one trade
    open_risk_percent: float  # of equity, on all working trades together
    broker: Broker
    start: date | None
    clock: date | None
    has_default_capital: bool = False  # an earlier release gave a broker's book ₹50 lakh, and called that stated

    @property
    def is_capital_known(self) -> bool:
        """Whether the trader has given it."""
        return self.is_capital_stated and not self.has_default_capital

    @property
    def is_practice(self) -> bool:
        return self.kind is BookKind.PRACTICE

    @property
    def is_tradebook(self) -> bool:
        return self.kind is BookKind.TRADEBOOK

    @property
    def costs(self) -> Costs:
        return Costs(self.broker, self.slippage_bps)

    def require_paper(self) -> None:
        if self.is_tradebook:
            raise Refusal(
                f"That is for paper trades, and {self.name} is a real book. "
                "To correct a fill there, undo it or its file.",
                RefusalCode.WRONG_STATE,
            )


_BOOK = TypeAdapter(Book)


def _book(row: Row) -> Book:
    return _BOOK.validate_python(dict(row, capital=from_paise(row["capital"]), broker=json.loads(row["broker"])))


def every(store: Store) -> list[Book]:
    """The trader's books, oldest first: not the study's, and none that was deleted."""
    sql = f"SELECT * FROM books WHERE kind IN ({marks(list(BookKind))}) ORDER BY rowid"
    return [_book(row) for row in store.rows(sql, *BookKind)]


def find(store: Store, name: str) -> Book | None:
    return next((book for book in every(store) if book.name.lower() == name.strip().lower()), None)


def get(store: Store, name: str) -> Book:
    if book := find(store, name):
        return book
    if store.value("SELECT 1 FROM books WHERE name = ? AND kind = ?", name, DELETED):
        raise Refusal("That trade's book has been deleted.")
    have = ", ".join(book.name for book in every(store))
    raise Refusal(f"There is no book named {name[:40]!r}. This profile has: {have}.", RefusalCode.NOT_FOUND)


def _check(book: Book) -> None:
    if not 0 <= book.slippage_bps <= MOST_SLIPPAGE_BPS:
        raise Refusal(f"Slippage must be from 0 to {MOST_SLIPPAGE_BPS} basis points, not {book.slippage_bps:g}.")
    for what, percent in (("Risk a trade", book.risk_percent), ("Total open risk", book.open_risk_percent)):
        if not 0 < percent <= 100:
            raise Refusal(f"{what} must be above 0% and up to 100% of the book, not {percent:g}%.")
    for name, rate in vars(book.broker).items():
        percent_limit = MOST_CARRY_PERCENT if name == "carry_percent" else MOST_BROKERAGE_PERCENT
        most = percent_limit if name.endswith("percent") else MOST_FEE
        if rate is not None and not (rate.is_finite() and 0 <= rate <= most):
            raise Refusal(f"The broker's {name.replace('_', ' ')} must be from 0 to {most}, not {rate}.")


def save(store: Store, book: Book) -> None:
    """Its capital, limits and rates."""
    _check(book)
    row = {name: getattr(book, name) for name in SETTINGS}
    row |= {"capital": to_paise(book.capital), "broker": _BROKER.dump_json(book.broker).decode()}
    store.run(f"UPDATE books SET ({', '.join(row)}) = ({marks(list(row))}) WHERE name = ?", *row.values(), book.name)


def _check_start(store: Store, start: date) -> None:
    span = series.span(store)
    if span is None:
        raise Refusal("A practice book needs prices, and this profile has none. Import some first.")
    if not span[0] <= start <= span[1]:
        first, last = map(formats.day, span)
        raise Refusal(f"{formats.day(start)} is outside the stored prices. Choose a day from {first} to {last}.")


def _free_name(store: Store, given: str, own: Book | None = None) -> str:
    name = given.strip()
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9 _-]{0,39}", name):
        raise Refusal(f"{name[:40]!r} cannot name a book. Use up to 40 letters, digits, spaces, - and _.")
    if find(store, name) not in (None, own):
        raise Refusal(f"There is already a book named {name!r}. Choose another name.", RefusalCode.EXISTS)
    return name


def create(store: Store, name: str, start: date | None, capital: Price, slippage_bps: float = 0) -> Book:
    """A practice book, or with no start a tradebook. It takes the live book's limits and rates."""
    amount = positive_amount(capital, "capital")
    with store.write():
        name = _free_name(store, name)
        if start:
            _check_start(store, start)
        kind, day = BookKind.PRACTICE if start else BookKind.TRADEBOOK, start and start.isoformat()
        store.insert("books", {"name": name, "kind": kind, "capital": 0, "start": day, "clock": day})
        own = replace(get(store, LIVE), name=name, capital=amount, is_capital_stated=True, slippage_bps=slippage_bps)
        save(store, own)
    return get(store, name)


def _move(store: Store, old: str, new: str) -> None:
    """Follows the name into every table with a foreign key to books, and every memory whose details have a book."""
    store.run("PRAGMA defer_foreign_keys = ON")  # until this transaction ends
    store.run("UPDATE books SET name = ? WHERE name = ?", new, old)
    references = """SELECT tables.name, keys."from" FROM sqlite_master tables, pragma_foreign_key_list(tables.name) keys
                    WHERE tables.type = 'table' AND keys."table" = 'books' COLLATE NOCASE"""
    for table, column in store.rows(references):
        store.run(f'UPDATE "{table}" SET "{column}" = ? WHERE "{column}" = ? COLLATE NOCASE', new, old)
    sql = """UPDATE memories SET details = json_set(details, '$.book', ?)
             WHERE json_extract(details, '$.book') = ? COLLATE NOCASE"""
    store.run(sql, new, old)


def rename(store: Store, book: Book, name: str) -> Book:
    """Call inside a transaction."""
    name = _free_name(store, name, own=book)
    _move(store, book.name, name)
    store.run("UPDATE meta SET value = ? WHERE key = 'open_book' AND value = ?", name, book.name)
    return get(store, name)


def mark_deleted(store: Store, book: Book) -> None:
    """Hides it under a name that no trader can give, which frees its own. Call inside a transaction."""
    hidden = f"(deleted {store.value('SELECT count(*) + 1 FROM books WHERE kind = ?', DELETED)})"
    _move(store, book.name, hidden)
    store.run("UPDATE books SET kind = ? WHERE name = ?", DELETED, hidden)
    store.run("DELETE FROM meta WHERE key = 'open_book' AND value = ?", book.name)


def blind_key(book: Book) -> str:
    """Where its blind practice is stored. By its start too, so that another book of its name is not taken for it."""
    return f"blind {book.name} {book.start}"


def is_blind(store: Store, book: Book) -> bool:
    """Whether its share is still hidden from the trader."""
    session = store.meta(blind_key(book)) if book.is_practice else None
    return bool(session and not json.loads(session)["ended_on"])


def set_clock(store: Store, name: str, day: date) -> None:
    store.run("UPDATE books SET clock = max(clock, ?) WHERE name = ?", day.isoformat(), name)
