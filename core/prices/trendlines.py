"""The lines that a trader draws on a share's chart. They belong to the share, and so show in every book."""

import math
import uuid
from dataclasses import dataclass
from datetime import date

from pydantic import TypeAdapter

from core.base.errors import Refusal
from core.market import series
from core.market.candles import Candles
from core.store.connection import Store
from core.trading import books
from core.trading.books import Book
from core.workspace import Workspace

Point = tuple[date, float]


@dataclass(frozen=True)
class _Kept:
    id: str
    ends: tuple[Point, Point]  # each price as a multiple of its day's close, so that it follows a split
    drawn_on: date  # the last close that its book could see
    blind: str | None  # the key of the blind practice in which it was drawn


_KEPT = TypeAdapter(list[_Kept])


def _read(store: Store, symbol: str) -> list[_Kept]:
    return _KEPT.validate_json(store.meta(f"trendlines {symbol}") or "[]")


def _save(store: Store, symbol: str, lines: list[_Kept]) -> None:
    store.set_meta(f"trendlines {symbol}", _KEPT.dump_json(lines).decode() if lines else None)


def _close_on(candles: Candles, day: date) -> float | None:
    index = candles.count_through(day) - 1
    return float(candles.close[index]) if index >= 0 and candles.day(index) == day else None


def _blind_key(store: Store, book: Book) -> str | None:
    return books.blind_key(book) if books.is_blind(store, book) else None


def add_trendline(workspace: Workspace, symbol: str, book: Book, one: Point, other: Point) -> None:
    """Refused unless it joins prices on two candles that the book has seen."""
    store, last_close = workspace.store, workspace.last_close(book)
    seen = series.cached(store, symbol).through(last_close)
    ends = []
    for day, price in sorted((one, other)):
        close = _close_on(seen, day)
        if close is None or one[0] == other[0] or not 0 < price < math.inf:
            raise Refusal("A trendline joins prices on two different candles, up to the book's date.")
        ends.append((day, price / close))
    line = _Kept(uuid.uuid4().hex, (ends[0], ends[1]), last_close, _blind_key(store, book))
    with store.write():
        _save(store, symbol, [*_read(store, symbol), line])


def remove_trendline(workspace: Workspace, symbol: str, line_id: str) -> None:
    """From every book. One that has gone already is no error."""
    with workspace.store.write():
        _save(workspace.store, symbol, [line for line in _read(workspace.store, symbol) if line.id != line_id])


def list_trendlines(workspace: Workspace, symbol: str, book: Book) -> dict[str, list[Point]]:
    """The two ends of each, at today's prices and by id, of those drawn by the book's date.

    While a blind practice lasts, it sees only its own, and no other book sees those: either would name the share.
    """
    store = workspace.store
    kept = [line for line in _read(store, symbol) if line.drawn_on <= workspace.last_close(book)]
    if not kept:
        return {}
    if own := _blind_key(store, book):
        kept = [line for line in kept if line.blind == own]
    else:
        hidden = {_blind_key(store, other) for other in books.every(store)} - {None}
        kept = [line for line in kept if line.blind not in hidden]
    candles, found = series.cached(store, symbol), {}
    for line in kept:
        ends = [(day, times * close) for day, times in line.ends if (close := _close_on(candles, day))]
        if len(ends) == len(line.ends):  # or its candles have since been removed
            found[line.id] = ends
    return found
