"""The periods that a question names. A quarter is a calendar one, unless it is named with its financial year."""

import calendar
import re
from collections.abc import Callable
from datetime import date, timedelta

from core.base import clock, financial_years
from core.base.clock import ONE_DAY
from core.language import vocabulary
from core.language.asking.text import Text

Period = tuple[date, date]
MONTHS = {
    name.lower(): at for names in (calendar.month_name, calendar.month_abbr) for at, name in enumerate(names) if name
}
MONTHS["sept"] = 9
MONTH = "|".join(MONTHS)
WEEKDAYS = [name.lower() for name in calendar.day_name]
YEAR = r"(?:19[7-9]|20\d)\d"
ORDINAL = "(?: (?:st|nd|rd|th))?"
LAST, THIS = "last|previous|past|prev|pichle|pichla|pichli", "this|current|is|iss|ongoing"
FINANCIAL = "financial year|fiscal year|fin year|fiscal|fy"
UNITS = {"day": "days?|din|dino", "week": vocabulary.WEEKS, "month": vocabulary.MONTHS, "year": "years?|saal"}
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
CALENDAR_UNITS = {"month": "month|mahine|mahina", "quarter": "quarter|timahi", "year": "(?:calendar )?year|saal"}


def _months(first: int, count: int) -> Period:
    """`first` counts months from the year 0."""
    start, after = (date(month // 12, month % 12 + 1, 1) for month in (first, first + count))
    return start, after - ONE_DAY


def _back(today: date, count: int, unit: str) -> Period | None:
    if not 0 < count <= 2000 // {"day": 1, "week": 1, "month": 4, "year": 50}[unit]:
        return None
    if unit in ("day", "week"):
        return today - timedelta(count * (7 if unit == "week" else 1)), today
    first, last = _months(today.year * 12 + today.month - 1 - count * MONTHS_IN[unit], 1)
    return first.replace(day=min(today.day, last.day)), today


def _year(digits: str) -> int:
    return int(digits) + (2000 if len(digits) == 2 else 0)


def _financial(found: re.Match[str]) -> Period | None:
    """A financial year, or a quarter of one. FY25 is the year that ends in 2025."""
    first, _, second = re.sub(r"[/ ]", "-", found["years"]).partition("-")
    if second and _year(second) != _year(first) + 1:
        return None
    start = _year(first) if second else _year(first) - 1
    if quarter := found.groupdict().get("quarter"):
        return _months(start * 12 + 3 * int(quarter), 3)
    return financial_years.span(start)


def _day(year: str | None, month: int, day: int, today: date) -> Period | None:
    """With no year, the latest such day."""
    try:
        found = date(_year(year) if year else today.year - ((month, day) > (today.month, today.day)), month, day)
    except ValueError:
        return None
    return found, found


def _month(name: str, year: int | None, today: date) -> Period:
    month = MONTHS[name]
    return _months((year or today.year - (month > today.month)) * 12 + month - 1, 1)


def _readers(today: date) -> dict[str, Callable[[re.Match[str]], Period | None]]:
    now, monday, financial = today.year * 12 + today.month - 1, clock.monday_of(today), financial_years.of(today)
    years = r"(?P<years>(?:20)?\d\d(?:[-/ ](?:20)?\d\d)?)"
    spelt = rf"(?:(?:{FINANCIAL}) ?{years})"
    readers: dict[str, Callable[[re.Match[str]], Period | None]] = {
        rf"q(?P<quarter>[1-4]) (?:of )?{spelt}": _financial,
        rf"q([1-4]) (?:of )?({YEAR})": lambda m: _months(int(m[2]) * 12 + 3 * int(m[1]) - 3, 3),
        spelt: _financial,
        rf"(?P<years>{YEAR}[-/](?:20)?\d\d)(?: (?:{FINANCIAL}))?": _financial,
        rf"(?:{THIS}) (?:{FINANCIAL})": lambda _: financial_years.span(financial),
        rf"(?:{LAST}) (?:{FINANCIAL})": lambda _: financial_years.span(financial - 1),
        r"(\d{4})-(\d\d)-(\d\d)": lambda m: _day(m[1], int(m[2]), int(m[3]), today),
        r"(\d\d?)[-/](\d\d?)[-/]((?:20)?\d\d)": lambda m: _day(m[3], int(m[2]), int(m[1]), today),
        rf"(\d\d?){ORDINAL} (?:of )?({MONTH})(?: ({YEAR}))?": lambda m: _day(m[3], MONTHS[m[2]], int(m[1]), today),
        rf"({MONTH}) (\d\d?){ORDINAL} ({YEAR})": lambda m: _day(m[3], MONTHS[m[1]], int(m[2]), today),
        # "March 25" may be a day or a year, so it is not read.
        rf"({MONTH}) (1?\d|3[01]|2\d(?= (?:st|nd|rd|th))){ORDINAL}": lambda m: _day(
            None, MONTHS[m[1]], int(m[2]), today
        ),
        rf"({MONTH}) (?:of )?({YEAR})": lambda m: _month(m[1], int(m[2]), today),
        rf"({MONTH}) (?:of )?(?:({LAST})|{THIS}) (?:year|saal)": lambda m: _month(m[1], today.year - bool(m[2]), today),
        rf"(?:({LAST})|{THIS}) (?:year|saal) (?:ke |in )?({MONTH})": lambda m: _month(
            m[2], today.year - bool(m[1]), today
        ),
        rf"(?:last |this )?((?!may (?:i|be|have))(?:{MONTH}))": lambda m: _month(m[1], None, today),
    }
    for unit, spellings in UNITS.items():
        readers[rf"(?:{LAST}|recent) (\d{{1,4}}) (?:{spellings})"] = lambda m, unit=unit: _back(today, int(m[1]), unit)  # type: ignore[misc]
    readers["(?:past|the last) (week|month|year)"] = lambda m: _back(today, 1, m[1])
    readers["(?:last|past) fortnight"] = lambda _: _back(today, 2, "week")
    for unit, spellings in CALENDAR_UNITS.items():
        size = MONTHS_IN[unit]
        readers[rf"(?:({LAST})|(?!is (?:month|year|quarter))(?:{THIS})) (?:{spellings})"] = lambda m, size=size: (
            _months((now // size - bool(m[1])) * size, size)
        )  # type: ignore[misc]
    return readers | {
        "ytd|year to date": lambda _: _months(today.year * 12, 12),
        "mtd|month to date": lambda _: _months(now, 1),
        rf"(?:({LAST})|{THIS}) (?:week|hafte|hafta)": lambda m: (
            monday - timedelta(7 * bool(m[1])),
            monday + timedelta(6 - 7 * bool(m[1])),
        ),
        rf"(?:({LAST})|this) ({'|'.join(WEEKDAYS)})": lambda m: _weekday(m, today),
        "today|aaj(?! tak)": lambda _: (today, today),
        "yesterday": lambda _: (today - ONE_DAY, today - ONE_DAY),
        rf"(?:(?:calendar )?year |cy )?({YEAR})": lambda m: _months(int(m[1]) * 12, 12),
    }


def _period(text: Text, number: str) -> Period | None:
    mention = text.mentions[int(number)]
    return mention.value if mention.trait == "period" else None  # type: ignore[return-value]


def _has_year(text: Text, number: str) -> bool:
    return re.search(r"\d{4}|year|saal|fy|week|month|today", text.mentions[int(number)].words) is not None


def _in_year(day: date, year: int) -> date:
    """The last day of a month stays its last."""
    last = calendar.monthrange(year, day.month)[1]
    return date(year, day.month, last if (day + ONE_DAY).day == 1 else min(day.day, last))


def _between(text: Text, found: re.Match[str]) -> Period | None:
    """An end with no year takes it from the other, as in "July to September 2025" and "October 2024 to March"."""
    first, last = _period(text, found["first"]), _period(text, found["last"])
    if not (first and last):
        return None
    start, end = first[0], last[1]
    crosses_new_year = (start.month, start.day) > (end.month, end.day)
    if not _has_year(text, found["first"]):
        start = _in_year(start, end.year - crosses_new_year)
    elif not _has_year(text, found["last"]):
        end = _in_year(end, start.year + crosses_new_year)
    return (start, end) if start <= end else None


def _weekday(found: re.Match[str], today: date) -> Period:
    """ "Last Friday" is the latest one before today, and "this Friday" is this week's."""
    weekday = WEEKDAYS.index(found[2])
    day = today - timedelta((today.weekday() - weekday - 1) % 7 + 1 if found[1] else today.weekday() - weekday)
    return day, day


def mark(text: Text, today: date) -> None:
    """Turns each period into a mention."""
    text.replace(r"fy(\d\d(?:\d\d)?)", r"fy \1")
    for number, ordinal in enumerate(("first|1 st", "second|2 nd", "third|3 rd", "fourth|4 th"), 1):
        text.replace(f"(?:{ordinal}) quarter", f"q{number}")
    for pattern, read in _readers(today).items():
        text.mention(pattern, "period", read)
    first, last = r"@(?P<first>\d+)", r"@(?P<last>\d+)"
    for pattern in (
        f"between {first} and {last}",
        f"(?<!compare )(?<!compared )(?:from )?{first} (?:to|till|until|through|se) {last}(?: tak)?",
    ):
        text.mention(pattern, "period", lambda found: _between(text, found))
    ends: dict[str, Callable[[Period], Period]] = {
        f"since (?:the )?(?:(?:start|beginning) of )?{first}": lambda span: (span[0], today),
        f"(?:from )?{first} (?:onwards?|se (?:ab|aaj) tak|se|(?:till|to|until) (?:now|date))": lambda span: (
            span[0],
            today,
        ),
        f"before {first}": lambda span: (date.min, span[0] - ONE_DAY),
        f"(?:until|till|up to|upto) {first}": lambda span: (date.min, span[1]),
        f"after {first}": lambda span: (span[1] + ONE_DAY, today),
    }
    for pattern, end in ends.items():
        text.mention(pattern, "period", lambda m, end=end: (span := _period(text, m["first"])) and end(span))
