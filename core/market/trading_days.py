"""NSE's calendar: its holidays and its weekend sessions."""

from datetime import date
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from core.base.clock import ONE_DAY
from core.market.candles import Days
from core.store.connection import Store

# Each date is month and day. A holiday is a weekday with no session at all, so Diwali's short one is not listed.
# Add each year from NSE's circular of the December before.
HOLIDAYS = {
    2000: "0126 0317 0320 0414 0421 0501 0815 0901 1002 1225",
    2001: "0126 0306 0405 0413 0501 0815 0822 1002 1026 1116 1130 1217 1225",
    2002: "0325 0329 0501 0815 0910 1002 1015 1106 1119 1225",
    2003: "0213 0314 0318 0414 0418 0501 0815 1002 1126 1225",
    2004: "0126 0202 0302 0409 0414 0426 1013 1022 1115 1126",
    2005: "0121 0126 0325 0414 0728 0815 0907 1012 1103 1104 1115",
    2006: "0111 0126 0209 0315 0406 0411 0414 0501 0815 1002 1024 1025 1225",
    2007: "0101 0126 0130 0216 0327 0406 0501 0502 0815 1002 1221 1225",
    2008: "0306 0320 0321 0414 0418 0501 0519 0815 0903 1002 1009 1030 1113 1127 1209 1225",
    2009: "0108 0126 0223 0310 0311 0403 0407 0410 0414 0430 0501 0921 0928 1002 1013 1019 1102 1225 1228",
    2010: "0101 0126 0212 0301 0324 0402 0414 0910 1117 1217",
    2011: "0126 0302 0412 0414 0422 0815 0831 0901 1006 1027 1107 1110 1206",
    2012: "0126 0220 0308 0405 0406 0501 0815 0820 0919 1002 1024 1114 1128 1225",
    2013: "0327 0329 0419 0424 0501 0809 0815 0909 1002 1016 1104 1115 1225",
    2014: "0227 0317 0408 0414 0418 0424 0501 0729 0815 0829 1002 1003 1006 1015 1024 1104 1106 1225",
    2015: "0126 0217 0306 0402 0403 0414 0501 0917 0925 1002 1022 1112 1125 1225",
    2016: "0126 0307 0324 0325 0414 0415 0419 0706 0815 0905 0913 1011 1012 1031 1114",
    2017: "0126 0224 0313 0404 0414 0501 0626 0815 0825 1002 1020 1225",
    2018: "0126 0213 0302 0329 0330 0501 0815 0822 0913 0920 1002 1018 1108 1123 1225",
    2019: "0304 0321 0417 0419 0429 0501 0605 0812 0815 0902 0910 1002 1008 1021 1028 1112 1225",
    2020: "0221 0310 0402 0406 0410 0414 0501 0525 1002 1116 1130 1225",
    2021: "0126 0311 0329 0402 0414 0421 0513 0721 0819 0910 1015 1105 1119",
    2022: "0126 0301 0318 0414 0415 0503 0809 0815 0831 1005 1026 1108",
    2023: "0126 0307 0330 0404 0407 0414 0501 0629 0815 0919 1002 1024 1114 1127 1225",
    2024: "0122 0126 0308 0325 0329 0411 0417 0501 0520 0617 0717 0815 1002 1115 1120 1225",
    2025: "0226 0314 0331 0410 0414 0418 0501 0815 0827 1002 1022 1105 1225",
    2026: "0115 0126 0303 0326 0331 0403 0414 0501 0528 0626 0914 1002 1020 1110 1124 1225",
}
WEEKEND_SESSIONS = {
    2003: "0322 1025 1115",
    2004: "0417 1009",
    2005: "0604 1126",
    2006: "0429 0625 1021",
    2009: "1017",
    2010: "0206",
    2012: "0107 0303 0428 0908",
    2013: "0511 1103",
    2014: "0322",
    2015: "0228",
    2016: "1030",
    2019: "1027",
    2020: "0201 1114",
    2023: "1112",
    2024: "0120 0302 0518",
    2025: "0201",
    2026: "0201 1108",
}
EVERY_YEAR = "0126 0414 0501 0815 1002 1225"  # all that is known of the years after the table
FIRST_KNOWN, LAST_KNOWN = date(min(HOLIDAYS), 1, 1), date(max(HOLIDAYS), 12, 31)


def _dates(table: dict[int, str]) -> list[date]:
    return [date(year, int(day[:2]), int(day[2:])) for year, days in table.items() for day in days.split()]


_LATER = dict.fromkeys(range(LAST_KNOWN.year + 1, 2100), EVERY_YEAR)
WEEKDAYS_OPEN = np.busdaycalendar(holidays=_dates(HOLIDAYS | _LATER))
WEEKENDS_OPEN = frozenset(_dates(WEEKEND_SESSIONS))
WHOLE_MARKET = ""  # the symbol under which the trader's holidays are stored

Holidays = frozenset[date]  # those that the trader has added to the table


def added_holidays(store: Store, symbol: str = WHOLE_MARKET) -> Holidays:
    """The days on which the trader has said that the market, or this one instrument, did not trade."""
    rows = store.run("SELECT day FROM days_without_trading WHERE symbol = ?", symbol)
    return frozenset(date.fromisoformat(day) for (day,) in rows)


@lru_cache(maxsize=8)
def _calendar(added: Holidays) -> np.busdaycalendar:
    return np.busdaycalendar(holidays=[*WEEKDAYS_OPEN.holidays.tolist(), *added])


def is_open(day: date, added: Holidays = frozenset()) -> bool:
    return day in WEEKENDS_OPEN or bool(np.is_busday(day, busdaycal=_calendar(added)))


def next_after(day: date, added: Holidays = frozenset()) -> date:
    """The next session, be it on a weekend."""
    following = day + ONE_DAY
    while not is_open(following, added):
        following += ONE_DAY
    return following


def weekdays_open(first: date, last: date) -> Days:
    """The weekday sessions from `first` to `last`, both included."""
    days = np.arange(np.datetime64(first), np.datetime64(last + ONE_DAY))
    return days[np.is_busday(days, busdaycal=WEEKDAYS_OPEN)]


def count_between(earlier: date, later: date, added: Holidays = frozenset()) -> int:
    """Sessions, with both ends left out."""
    weekdays = max(int(np.busday_count(earlier + ONE_DAY, later, busdaycal=_calendar(added))), 0)
    return weekdays + sum(earlier < day < later for day in WEEKENDS_OPEN)


def on_or_before(day: date, added: Holidays = frozenset()) -> date:
    """The latest weekday session up to `day`."""
    return date.fromisoformat(str(np.busday_offset(day, 0, roll="backward", busdaycal=_calendar(added))))


def nth_from(first: date, count: int, added: Holidays = frozenset()) -> date:
    """The last of `count` weekday sessions that start on or after `first`."""
    return date.fromisoformat(str(np.busday_offset(first, count - 1, roll="forward", busdaycal=_calendar(added))))


def numbered(days: Days, added: Holidays = frozenset()) -> NDArray[np.int64]:
    """Each day's place among the weekday sessions. A day off has that of the session before it."""
    return np.busday_count(np.datetime64(FIRST_KNOWN), days + 1, busdaycal=_calendar(added)).astype(np.int64)
