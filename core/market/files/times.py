"""Times of day as files spell them, after a date or in a column of their own."""

import math
import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from core.market.candles import Floats

DAY = 86_400  # seconds
IST_OFFSET = 19_800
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


def split(text: str) -> tuple[str, Clock | None]:
    """A date and time, in lower case, as the date's text and the time, if it has one."""
    text = DOTTED.sub(r" \1:\2:\3", text)
    found = CLOCK.fullmatch(text) if ":" in text else None
    clock = _clock(found)
    if found is None or clock is None:
        return text, None
    return f"{found['day']} {found['year'] or ''}", clock


def _alone(cell: str) -> Clock:
    text = " ".join(cell[:100].lower().split())
    if FRACTION_OF_A_DAY.fullmatch(text):
        return Clock(round(float(text) * DAY) % DAY)
    if digits := WITHOUT_COLONS.fullmatch(text):
        hour, minute, second, half = digits.groups("")
        text = f"{hour}:{minute}:{second or '00'}{half}"
    return _clock(CLOCK.match(text)) or NO_CLOCK


def parse(cells: "pd.Series[str]") -> tuple[Floats, Floats]:
    """A column of times as seconds into the day and seconds ahead of UTC, each NaN where it is not given.

    A date before the time is ignored, since a spreadsheet puts a time on some dummy day.
    """
    codes, unique = pd.factorize(cells)
    seconds, offsets = np.array([_alone(cell) for cell in unique.tolist()], float).reshape(-1, 2)[codes].T
    return seconds, offsets
