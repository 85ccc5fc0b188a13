"""Dated events that can move a price, and futures expiries."""

from calendar import THURSDAY, TUESDAY, monthrange
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from core.base import formats
from core.base.clock import ONE_DAY
from core.market.instruments import ETFS, in_force
from core.store.connection import Store

EXPIRY = "futures expiry"
EXPIRY_WEEKDAYS = [(date.min, THURSDAY), (date(2025, 9, 1), TUESDAY)]  # the month's last; a holiday brings it forward


@dataclass(frozen=True)
class Event:
    day: date
    title: str
    symbol: str | None = None  # None for the whole market
    id: int = 0

    def __str__(self) -> str:
        return f"{self.title} on {formats.day(self.day)}"


def expiries(first: date, last: date) -> list[date]:
    found = []
    for month in range(first.year * 12 + first.month - 1, last.year * 12 + last.month):
        year, number = month // 12, month % 12 + 1
        end = date(year, number, monthrange(year, number)[1])
        found.append(end - timedelta((end.weekday() - in_force(EXPIRY_WEEKDAYS, end)) % 7))
    return [day for day in found if first <= day <= last]


def select(store: Store, where: str, *values: object) -> list[Event]:
    rows = store.run(f"SELECT day, title, symbol, id FROM events WHERE {where} ORDER BY day, symbol, id", *values)
    return [Event(date.fromisoformat(day), title, symbol or None, number) for day, title, symbol, number in rows]


def add(store: Store, event: Event) -> bool:
    """False if it is there already."""
    sql = "INSERT OR IGNORE INTO events (day, title, symbol) VALUES (?, ?, ?)"
    return bool(store.run(sql, event.day.isoformat(), event.title, event.symbol or "").rowcount)


def within(store: Store, symbol: str, first: date, candles: int, *, is_future: bool) -> list[Event]:
    """From `first`, for so many trading days, its own first. Holidays are unknown, so a day is added for every ten."""
    last = date.fromisoformat(str(np.busday_offset(first, candles - 1 + candles // 10, roll="forward")))
    tracked = next((index for index, etf in ETFS.items() if etf == symbol), symbol)
    where = "day BETWEEN ? AND ? AND symbol IN ('', ?, ?)"
    # Results given after yesterday's close move the first open.
    found = select(store, where, (first - ONE_DAY).isoformat(), last.isoformat(), symbol, tracked)
    expiring = [Event(day, EXPIRY, symbol) for day in expiries(first, last) if is_future]
    return sorted([*found, *expiring], key=lambda event: (event.symbol is None, event.day))
