"""NSE's hours. The candles are the calendar, so nothing here knows a holiday."""

from datetime import date, datetime, time, timedelta, timezone

import numpy as np

IST = timezone(timedelta(hours=5, minutes=30), "IST")
OPENS = time(9, 15)
FINAL = time(16, 0)
ONE_DAY = timedelta(days=1)
TRADING_YEAR = 252  # trading days
EPOCH_WEEKDAY = 3  # NumPy's day 0 was a Thursday. Adding 3 makes weeks start on Monday.
LONGEST_HOLIDAY = 2  # weekdays in a row


def now() -> datetime:
    return datetime.now(IST)


def last_final_day(moment: datetime) -> date:
    """The latest date whose candle can be complete."""
    local = moment.astimezone(IST)
    return local.date() if local.time() >= FINAL else local.date() - ONE_DAY


def first_open_after(moment: datetime) -> date:
    """The earliest date whose opening price is still unknown."""
    local = moment.astimezone(IST)
    return local.date() if local.time() < OPENS else local.date() + ONE_DAY


def weekdays_between(earlier: date, later: date) -> int:
    """Both ends are left out."""
    return max(int(np.busday_count(earlier + ONE_DAY, later)), 0)


def is_stale(newest: date, last_close: date) -> bool:
    """Whether more weekdays lack a candle than a holiday explains."""
    return weekdays_between(newest, last_close + ONE_DAY) > LONGEST_HOLIDAY


def monday_of(day: date) -> date:
    return day - timedelta(day.weekday())
