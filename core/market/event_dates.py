"""Dated events that can move a price, and futures expiries."""

from calendar import THURSDAY, TUESDAY, monthrange
from dataclasses import dataclass
from datetime import date, timedelta

from core.base import formats
from core.base.clock import ONE_DAY
from core.market import trading_days
from core.market.instruments import ETFS, in_force
from core.market.trading_days import Holidays
from core.store.connection import Store

EXPIRY = "futures expiry"
EXPIRY_WEEKDAYS = [(date.min, THURSDAY), (date(2025, 9, 1), TUESDAY)]  # the month's last


@dataclass(frozen=True)
class Event:
    day: date
    title: str
    symbol: str | None = None  # None for the whole market
    id: int = 0

    def __str__(self) -> str:
        return f"{self.title} on {formats.day(self.day)}"


def expiry(year: int, month: int, weekday: int | None = None, *, holidays: Holidays = frozenset()) -> date:
    """Of that month's futures, on NIFTY's weekday unless another is given. A holiday brings it forward."""
    end = date(year, month, monthrange(year, month)[1])
    if weekday is None:
        weekday = in_force(EXPIRY_WEEKDAYS, end)
    return trading_days.on_or_before(end - timedelta((end.weekday() - weekday) % 7), holidays)


def expiries(first: date, last: date, holidays: Holidays = frozenset()) -> list[date]:
    months = range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
    found = (expiry(month // 12, month % 12 + 1, holidays=holidays) for month in months)
    return [day for day in found if first <= day <= last]


def select(store: Store, where: str, *values: object) -> list[Event]:
    rows = store.run(f"SELECT day, title, symbol, id FROM events WHERE {where} ORDER BY day, symbol, id", *values)
    return [Event(date.fromisoformat(day), title, symbol or None, number) for day, title, symbol, number in rows]


def add(store: Store, event: Event) -> bool:
    """False if it is there already."""
    sql = "INSERT OR IGNORE INTO events (day, title, symbol) VALUES (?, ?, ?)"
    return bool(store.run(sql, event.day.isoformat(), event.title, event.symbol or "").rowcount)


def within(store: Store, symbol: str, first: date, candles: int, *, is_future: bool) -> list[Event]:
    """The events from `first`, for so many trading days: the instrument's own, and then the market's."""
    holidays = trading_days.added_holidays(store)
    last = trading_days.nth_from(first, candles, holidays)
    tracked = next((index for index, etf in ETFS.items() if etf == symbol), symbol)
    where = "day BETWEEN ? AND ? AND symbol IN ('', ?, ?)"
    # Results given after yesterday's close move the first open.
    found = select(store, where, (first - ONE_DAY).isoformat(), last.isoformat(), symbol, tracked)
    expiring = [Event(day, EXPIRY, symbol) for day in expiries(first, last, holidays) if is_future]
    return sorted([*found, *expiring], key=lambda event: (event.symbol is None, event.day))
