"""Dates and times as files spell them, turned into IST."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.base.errors import Refusal

DAY, IST_OFFSET = 86_400, 19_800  # seconds
MIDNIGHT_IST_IN_UTC = DAY - IST_OFFSET
FIRST_YEAR, LAST_YEAR = 1970, 2099
EPOCH, EXCEL_EPOCH = date(1970, 1, 1).toordinal(), 25_569
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\bof\b")
SHORT_DATE = re.compile(r"^\s*(\d\d)[-/.](\d\d)[-/.](\d\d)(?!\d)")
CLOCK = re.compile(
    r"(?P<day>.*?)[ t,_]*(?P<hour>\d{1,2}):(?P<minute>\d\d)(:(?P<second>\d\d)([.,]\d+)?)? ?(?P<half>[ap]\.?m\.?)? ?"
    r"(?P<zone>z|utc|gmt|ist|asia/kolkata)? ?((?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?( ?\(.*\)| ist| utc)?"
    r"( (?P<year>\d{4}))?"
)


class DateOrder(StrEnum):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"


class AmbiguousDates(Refusal):
    """The trader must say whether the day or the month comes first."""


@dataclass(frozen=True)
class Stamps:
    """Seconds since 1970 on an IST clock, NaN where a cell is no date."""

    seconds: NDArray[np.float64]
    order: DateOrder | None  # if the column itself settles it
    notices: list[str]


def _days(year: int, month: int, day: int) -> float:
    if year < 100:
        year += 1900 if year >= FIRST_YEAR % 100 else 2000
    try:
        return date(year, month, day).toordinal() - EPOCH if FIRST_YEAR <= year <= LAST_YEAR else np.nan
    except ValueError:
        return np.nan


@lru_cache(maxsize=20_000)
def _day(text: str) -> tuple[float, float]:
    """Days since 1970, read with the day first and with the month first."""
    parts = re.findall(r"[0-9]+|[a-z]+", WEEKDAY.sub(" ", text))
    if len(parts) == 1 and len(digits := parts[0]) == 8 and digits.isdigit():
        if not np.isnan(compact := _days(int(digits[:4]) or 1, int(digits[4:6]), int(digits[6:]))) and digits[0] != "0":
            return compact, compact
        parts = [digits[:2], digits[2:4], digits[4:]]
    numbers = [part for part in parts if part.isdigit()]
    if len(parts) != 3 or len(numbers) < 2 or any(len(number) not in (1, 2, 4) for number in numbers):
        return np.nan, np.nan
    if len(numbers) == 2:
        word = next(part for part in parts if not part.isdigit())
        month = next((at for at, name in enumerate(MONTHS, 1) if len(word) >= 3 and name.startswith(word)), 0)
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        return (_days(int(year), month, int(day)),) * 2
    first, second, third = map(int, numbers)
    if len(numbers[0]) == 4:
        return (_days(first, second, third),) * 2
    return _days(third, second, first), _days(third, first, second)


def _stamp(cell: str) -> tuple[float, float, float, float]:
    """The day in either order, the seconds into it, and the seconds ahead of UTC (NaN if no zone is given)."""
    text = " ".join(unicodedata.normalize("NFKC", cell[:100]).lower().strip("'\"=\ufeff\u200b ").split())
    if number := re.fullmatch(r"([0-9]{5}|[0-9]{9,19})([.,][0-9]+)?", text):
        value = float(number[0].replace(",", "."))
        if len(number[1]) == 5:
            days, seconds = divmod(round((value - EXCEL_EPOCH) * DAY), DAY)
            return (days, days, seconds, np.nan) if 0 <= days < 47_000 else (np.nan,) * 4
        while value > 4e9:  # milliseconds or finer
            value /= 1000
        days, seconds = divmod(round(value), DAY)
        return days, days, seconds, 0
    text = re.sub(r" (\d\d?)\.(\d\d)\.(\d\d)$", r" \1:\2:\3", text) if " " in text else text
    clock = CLOCK.fullmatch(text) if ":" in text else None
    if clock is None:
        return *_day(text.removesuffix(".0") if len(text) == 10 else text), 0, np.nan
    hour, minute, offset = int(clock["hour"]), int(clock["minute"]), np.nan
    if hour > 23 or minute > 59:
        return (np.nan,) * 4
    if clock["half"]:
        hour = hour % 12 + 12 * clock["half"].startswith("p")
    if clock["sign"]:
        offset = int(f"{clock['sign']}1") * (int(clock["hours"]) * 3600 + int(clock["minutes"] or 0) * 60)
    elif clock["zone"]:
        offset = 0 if clock["zone"] in ("z", "utc", "gmt") else IST_OFFSET
    day = f"{clock['day']} {clock['year']}" if clock["year"] else clock["day"]
    return *_day(day), hour * 3600 + minute * 60 + int(clock["second"] or 0), offset


def _looks_like_utc(times: NDArray[np.float64]) -> bool:
    """Midnight IST is 18:30 the day before in UTC, and NSE's session is 03:45 to 10:00."""
    if not len(times):
        return False
    return bool((times == MIDNIGHT_IST_IN_UTC).all() or (times.min() == 13_500 and np.median(times) < 33_300))


def with_times(days: "pd.Series[str]", times: "pd.Series[str] | None") -> "pd.Series[str]":
    """Joins a separate column of times, as 09:15, 091500 or a spreadsheet's time on some dummy day."""
    if times is None:
        return days
    times = times.str.strip().str.replace(r"^(\d\d?)(\d\d)(\d\d)$", r"\1:\2:\3", regex=True)
    times = times.str.replace(r"^(\d\d?)\.?(\d\d)$", r"\1:\2", regex=True).str.replace(
        r"^[-/\d]{8,}[ T]", "", regex=True
    )
    has_time = times.str.match(r"\d\d?:\d\d")
    bare_days = days.str.replace(r"[ T]00:00(:00)?$", "", regex=True)
    return (bare_days + " " + times).where(has_time & ~bare_days.str.contains(":"), days)


def _is_in_order(days: NDArray[np.float64]) -> bool:
    steps = np.diff(days[np.isfinite(days)])
    return bool((steps >= 0).all() or (steps <= 0).all())


def _unswapped(days: NDArray[np.float64]) -> NDArray[np.float64] | None:
    """A spreadsheet set to the other convention swaps day and month wherever it can, and leaves the 13th on alone."""
    if _is_in_order(days):
        return None
    swaps = {}
    for value in np.unique(days[np.isfinite(days)]).tolist():
        day = date.fromordinal(int(value) + EPOCH)
        swaps[value] = _days(day.year, day.day, day.month) if day.day <= 12 else value
    swapped = pd.Series(days).map(swaps).to_numpy(float)
    return swapped if (swapped != days)[np.isfinite(days)].sum() >= 3 and _is_in_order(swapped) else None


def _has_the_year_first(spellings: list[str]) -> bool:
    """24-01-15, 24-01-16, 24-01-17 are days in a row, not one day in three years."""
    triples = [found.groups() for cell in spellings[:500] if (found := SHORT_DATE.match(cell))]
    first, _, last = ({triple[place] for triple in triples} for place in range(3))
    return len(last) >= 3 and len(first) * 3 <= len(last)


def parse(name: str, cells: "pd.Series[str]", order: DateOrder | None, *, is_series: bool = True) -> Stamps:
    """Day against month is decided from the whole column; `order` settles only what that leaves open.

    The days of a series follow one another, which is a further clue. Those of a tradebook need not.
    """
    codes, unique = pd.factorize(cells)
    spellings, notices = unique.tolist(), []
    if is_series and _has_the_year_first(spellings):
        spellings = [SHORT_DATE.sub(r"20\1-\2-\3", cell) for cell in spellings]
        notices.append("Its dates were read with the year first.")
    parts: NDArray[np.float64] = np.fromiter(map(_stamp, spellings), np.dtype((float, 4)), len(spellings))
    day_first, month_first, seconds, offset = parts.T
    lead = int(np.isfinite(day_first).sum() - np.isfinite(month_first).sum())
    settled = None if not lead else DateOrder.DAY_FIRST if lead > 0 else DateOrder.MONTH_FIRST
    differ = np.isfinite(day_first + month_first) & (day_first != month_first)
    if differ.any() and not (settled or order):
        raise AmbiguousDates(
            f"{name}: {spellings[int(differ.argmax())]!r} could have the day or the month first, and no other row "
            "settles it. Say which: dmy or mdy (on the command line, --dates)."
        )
    days = month_first if (settled or order) is DateOrder.MONTH_FIRST else day_first
    if is_series and (mended := _unswapped(days)) is not None:
        days = mended
        notices.append("A spreadsheet had swapped day and month up to the 12th. They were swapped back, into order.")
    if is_utc := _looks_like_utc(seconds[np.isfinite(days) & np.isnan(offset)]):
        notices.append("Its times have no zone but fit UTC, so they were moved to IST.")
    offset = np.nan_to_num(offset, nan=0 if is_utc else IST_OFFSET)
    return Stamps((days * DAY + seconds - offset + IST_OFFSET)[codes], settled, notices)
