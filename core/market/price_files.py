"""Reads a plain CSV of daily candles."""

import csv
import io
import math
from datetime import date

import pandas as pd

from core import formats
from core.errors import Refusal
from core.market.candles import COLUMNS, Candles

NEEDED = ("date", "open", "high", "low", "close")


def _candle(cells: dict[str, str]) -> tuple[date, list[float]]:
    try:
        day = date.fromisoformat(cells.get("date", ""))
    except ValueError:
        raise ValueError(f"{cells.get('date', '')[:30]!r} is not a date like 2024-03-05") from None
    values = []
    for name in COLUMNS:
        text = cells.get(name, "")
        try:
            value = math.nan if name == "volume" and not text else float(text)
        except ValueError:
            raise ValueError(f"{name} {text[:30]!r} is not a number") from None
        if name != "volume" and not 0.01 <= value < 1e9:
            raise ValueError(f"{name} {text[:30]} is not a price")
        values.append(value)
    opening, high, low, close, _ = values
    if high < low:
        raise ValueError(f"high {formats.number(high)} is below low {formats.number(low)}")
    if not low <= min(opening, close) <= max(opening, close) <= high:
        raise ValueError("the open or the close lies outside the day's range")
    return day, values


def read(name: str, content: bytes) -> Candles:
    try:
        header, *rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=None))) or [[]]
    except (UnicodeError, csv.Error):
        raise Refusal(f"{name} is not a UTF-8 text file. Save it as CSV.") from None
    columns = [cell.strip().lower() for cell in header]
    if missing := [column for column in NEEDED if column not in columns]:
        raise Refusal(f"{name} has no {missing[0]} column. Its first row must name {', '.join(NEEDED)}.")
    found: dict[date, list[float]] = {}
    for number, row in enumerate(rows, 2):
        if any(row):
            try:
                day, values = _candle(dict(zip(columns, map(str.strip, row), strict=False)))
                if found.setdefault(day, values) is not values:
                    raise ValueError(f"{day} appears twice")
            except ValueError as error:
                raise Refusal(f"{name} row {number}: {error}. Fix or remove the row.") from None
    if not found:
        raise Refusal(f"{name} has no rows of prices.")
    frame = pd.DataFrame(found.values(), columns=list(COLUMNS)).assign(date=pd.to_datetime(list(found)))
    return Candles.from_frame(frame.sort_values("date"))
