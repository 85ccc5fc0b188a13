"""Dates and times as files spell them, turned into IST."""

import math
import re
import unicodedata
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.base.errors import Refusal, RefusalCode
from core.market.candle_checks import DAY, SESSION_OPENS
from core.market.candles import EPOCH, Floats

IST_OFFSET = 19_800  # seconds
MIDNIGHT_IST_IN_UTC = DAY - IST_OFFSET
FIRST_YEAR, LAST_YEAR = 1970, 2099
EXCEL_EPOCH = 25_569  # Excel's number for 1 January 1970
REMEMBERED = 20_000  # dates, since a folder of files has the same ones again and again
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\bof\b")
SHORT_DATE = re.compile(r"^\s*(\d\d)[-/.](\d\d)[-/.](\d\d)(?!\d)")

CLOCK = re.compile(
    r"(?P<day>.*?)[ t,_]*(?P<hour>\d{1,2}):(?P<minute>\d\d)(:(?P<second>\d\d)([.,]\d+)?)? ?(?P<half>[ap]\.?m\.?)? ?"
    r"(?P<zone>z|utc|gmt|ist|asia/kolkata)? ?((?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?( ?\(.*\)| ist| utc)?"
    r"( (?P<year>\d{4}))?"
)
DOTTED = re.compile(r" (\d\d?)\.(\d\d)\.(\d\d)$")  # 15/01/2024 9.15.00
WITHOUT_COLONS = re.compile(r"(\d\d?)\.?(\d\d)(?:\.?(\d\d))?( ?[ap]m)?")  # 091500, 0915, 9.15
FRACTION_OF_A_DAY = re.compile(r"0\.\d+")  # a spreadsheet's time that has lost its format


class Clock(NamedTuple):
    """A time of day."""

    seconds: float
    offset: float = math.nan  # seconds ahead of UTC, if a zone is given


NO_CLOCK = Clock(math.nan)


def _clock(found: re.Match[str] | None) -> Clock | None:
    if found is None:
        return None
    hour, minute = int(found["hour"]), int(found["minute"])
    if hour > 23 or minute > 59:
        return None
    if found["half"]:
        hour = hour % 12 + (12 if found["half"].startswith("p") else 0)
    seconds = hour * 3600 + minute * 60 + int(found["second"] or 0)
    if found["sign"]:
        offset = int(found["hours"]) * 3600 + int(found["minutes"] or 0) * 60
        return Clock(seconds, offset if found["sign"] == "+" else -offset)
    if found["zone"]:
        return Clock(seconds, 0 if found["zone"] in ("z", "utc", "gmt") else IST_OFFSET)
    return Clock(seconds)


def _day_and_clock(text: str) -> tuple[str, Clock | None]:
    """A date and time, in lower case, as the date's text and the time, if it has one."""
    text = DOTTED.sub(r" \1:\2:\3", text)
    found = CLOCK.fullmatch(text) if ":" in text else None
    clock = _clock(found)
    if found is None or clock is None:
        return text, None
    return f"{found['day']} {found['year'] or ''}", clock


def _clock_alone(cell: str) -> Clock:
    text = " ".join(cell[:100].lower().split())
    if FRACTION_OF_A_DAY.fullmatch(text):
        return Clock(round(float(text) * DAY) % DAY)
    if digits := WITHOUT_COLONS.fullmatch(text):
        hour, minute, second, half = digits.groups("")
        text = f"{hour}:{minute}:{second or '00'}{half}"
    return _clock(CLOCK.match(text)) or NO_CLOCK


def _times_of_day(cells: "pd.Series[str]") -> tuple[Floats, Floats]:
    """A column of times as seconds into the day and seconds ahead of UTC, each NaN where it is not given.

    A date before the time is ignored, since a spreadsheet puts a time on some dummy day.
    """
    codes, unique = pd.factorize(cells)
    seconds, offsets = np.array([_clock_alone(cell) for cell in unique.tolist()], float).reshape(-1, 2)[codes].T
    return seconds, offsets


class DateOrder(StrEnum):
    """Whether 02/03/2024 is 2 March (`dmy`) or 3 February (`mdy`). It counts only where a file does not settle it."""

    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"


class AmbiguousDates(Refusal):
    """The trader must say whether the day or the month comes first. `doubt` is the message without its way out."""

    code = RefusalCode.NEEDS_AN_ANSWER

    def __init__(self, doubt: str) -> None:
        super().__init__(doubt)
        self.doubt = doubt

    def __str__(self) -> str:
        return f"{self.doubt} Say which: dmy or mdy (on the command line, --dates)."


class _Stamp(NamedTuple):
    """One cell. Days count from 1970, and are NaN where that order gives no date."""

    day_first: float
    month_first: float
    seconds: float = 0
    offset: float = math.nan  # seconds ahead of UTC, if a zone is given


NO_STAMP = _Stamp(math.nan, math.nan)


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


@lru_cache(maxsize=REMEMBERED)
def _day(text: str) -> tuple[float, float]:
    """Days since 1970, read with the day first and with the month first."""
    parts = re.findall(r"[0-9]+|[a-z]+", WEEKDAY.sub(" ", text))
    if len(parts) == 1 and re.fullmatch(r"[0-9]{8}", digits := parts[0]):
        year_first = _days(int(digits[:4]), int(digits[4:6]), int(digits[6:]))
        if not digits.startswith("0") and not math.isnan(year_first):
            return year_first, year_first
        parts = [digits[:2], digits[2:4], digits[4:]]
    numbers = [part for part in parts if part.isdigit()]
    if len(parts) != 3 or len(numbers) < 2 or any(len(number) not in (1, 2, 4) for number in numbers):
        return np.nan, np.nan
    if len(numbers) == 2:
        word = next(part for part in parts if not part.isdigit())
        month = next((at for at, name in enumerate(MONTHS, 1) if len(word) >= 3 and name.startswith(word)), 0)
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        named = _days(int(year), month, int(day))
        return named, named
    first, second, third = map(int, numbers)
    if len(numbers[0]) == 4:
        year_first = _days(first, second, third)
        return year_first, year_first
    return _days(third, second, first), _days(third, first, second)


def _excel_stamp(serial: float) -> _Stamp:
    days, seconds = divmod(round((serial - EXCEL_EPOCH) * DAY), DAY)
    return _Stamp(days, days, seconds) if 0 <= days <= _days(LAST_YEAR, 12, 31) else NO_STAMP


def _unix_stamp(value: float) -> _Stamp:
    while value > 4e9:  # milliseconds or finer
        value /= 1000
    days, seconds = divmod(round(value), DAY)
    return _Stamp(days, days, seconds, offset=0)


@lru_cache(maxsize=REMEMBERED)
def _stamp(cell: str) -> _Stamp:
    text = " ".join(unicodedata.normalize("NFKC", cell[:100]).lower().strip("'\"=\ufeff\u200b ").split())
    if number := re.fullmatch(r"([0-9]{5}|[0-9]{9,19})([.,][0-9]+)?", text):
        value = float(number[0].replace(",", "."))
        return _excel_stamp(value) if len(number[1]) == 5 else _unix_stamp(value)
    day, clock = _day_and_clock(re.sub(r"^([0-9]{8})\.0$", r"\1", text))
    day_first, month_first = _day(day)
    return _Stamp(day_first, month_first, clock.seconds, clock.offset) if clock else _Stamp(day_first, month_first)


def is_date(cell: str) -> bool:
    """Whether a cell reads as a date in either order."""
    stamp = _stamp(cell)
    return not (math.isnan(stamp.day_first) and math.isnan(stamp.month_first))


def moment(seconds: float) -> datetime:
    """One of `Stamps.seconds` as a time in IST, with no zone attached."""
    return datetime.fromordinal(EPOCH) + timedelta(seconds=seconds)


def _looks_like_utc(seconds: NDArray[np.float64]) -> bool:
    """Midnight IST is 18:30 the day before in UTC, and NSE's session is 03:45 to 10:00."""
    if not len(seconds):
        return False
    opens_in_utc = seconds.min() == SESSION_OPENS - IST_OFFSET and np.median(seconds) < SESSION_OPENS
    return bool(opens_in_utc or (seconds == MIDNIGHT_IST_IN_UTC).all())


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


def _days_in_order(
    name: str, spellings: list[str], stamps: NDArray[np.float64], order: DateOrder | None
) -> tuple[NDArray[np.float64], DateOrder | None]:
    """The days, and the order of day and month if they settle it themselves."""
    day_first, month_first, _, _ = stamps.T
    lead = int(np.isfinite(day_first).sum() - np.isfinite(month_first).sum())
    if lead > 0:
        return day_first, DateOrder.DAY_FIRST
    if lead < 0:
        return month_first, DateOrder.MONTH_FIRST
    differ = np.isfinite(day_first + month_first) & (day_first != month_first)
    if differ.any() and order is None:
        example = spellings[int(differ.argmax())]
        raise AmbiguousDates(f"{name}: {example!r} could have the day or the month first, and no other row settles it.")
    return month_first if order is DateOrder.MONTH_FIRST else day_first, None


def parse(
    name: str,
    cells: "pd.Series[str]",
    order: DateOrder | None,
    *,
    clocks: "pd.Series[str] | None" = None,
    is_series: bool = True,
) -> Stamps:
    """Day against month is decided from the whole column; `order` settles only what that leaves open.

    `clocks` is a separate column of times, which count over those in `cells`. The days of a series follow one
    another, which is a further clue. Those of a tradebook need not.
    """
    codes, unique = pd.factorize(cells)
    spellings: list[str] = unique.tolist()
    notices = []
    if is_series and _has_the_year_first(spellings):
        spellings = [SHORT_DATE.sub(r"20\1-\2-\3", cell) for cell in spellings]
        notices.append("Its dates were read with the year first.")
    stamps = np.fromiter(chain.from_iterable(map(_stamp, spellings)), float).reshape(-1, len(NO_STAMP))
    days, settled = _days_in_order(name, spellings, stamps, order)
    if is_series and (mended := _unswapped(days)) is not None:
        days = mended
        notices.append("A spreadsheet had swapped day and month up to the 12th. They were swapped back, into order.")
    days = days[codes]
    _, _, seconds, offset = stamps[codes].T
    if clocks is not None:
        own_seconds, own_offset = _times_of_day(clocks)
        has_own = own_seconds > 0  # midnight is what a file writes for no time
        days_in_ist = days + (seconds - np.nan_to_num(offset - IST_OFFSET)) // DAY
        days = np.where(has_own, days_in_ist, days)
        seconds = np.where(has_own, own_seconds, seconds)
        offset = np.where(has_own, own_offset, offset)
    is_utc = _looks_like_utc(seconds[np.isfinite(days) & np.isnan(offset)])
    if is_utc:
        notices.append("Its times have no zone but fit UTC, so they were moved to IST.")
    offset = np.nan_to_num(offset, nan=0 if is_utc else IST_OFFSET)
    return Stamps(days * DAY + seconds - offset + IST_OFFSET, settled, notices)
