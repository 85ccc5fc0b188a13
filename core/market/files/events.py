"""Reads a file of dated events, such as NSE's list of board meetings."""

import math
import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import islice

import pandas as pd

from core.base.errors import Refusal
from core.market.calendar import Event
from core.market.files import dates
from core.market.files.columns import HEADER_WITHIN
from core.market.files.dates import DateOrder
from core.market.files.sheets import Allowance, PriceFile, Sheet, sheets_in
from core.market.instruments import canonical

MOST_ROWS = 50_000
NAMES = {
    "date": ("date", "meetingdate", "boardmeetingdate", "eventdate", "resultdate", "exdate", "day", "when"),
    "title": ("event", "purpose", "title", "name", "what", "description", "details", "kind", "type"),
    "symbol": ("symbol", "ticker", "nsesymbol", "instrument", "stock", "scrip"),
}
WHOLE_MARKET = ("", "-", "*", "all", "market", "any")


def _places(cells: list[str]) -> dict[str, int]:
    plain = [re.sub(r"\(.*?\)|[\W_]", "", cell[:80].lower()) for cell in cells[:200]]
    found = {meaning: next((name for name in names if name in plain), None) for meaning, names in NAMES.items()}
    return {meaning: plain.index(name) for meaning, name in found.items() if name}


def _events_in(sheet: Sheet, order: DateOrder | None) -> Iterator[Event]:
    rows = list(islice(sheet.rows, MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise Refusal(f"{sheet.name} has over {MOST_ROWS:,} rows, the limit for events. Import it in parts.")
    top = next((at for at, row in enumerate(rows[:HEADER_WITHIN]) if _places(row).keys() >= {"date", "title"}), None)
    if top is None:
        if sheet.is_optional:
            return
        raise Refusal(f"{sheet.name} has no header that names a date and an event. A symbol column is optional.")
    places = _places(rows[top])
    body = {
        number: {meaning: row[at].strip() if at < len(row) else "" for meaning, at in places.items()}
        for number, row in enumerate(rows[top + 1 :], top + 2)
        if "".join(row).strip() and row != rows[top]
    }
    spelt = pd.Series([cells["date"] for cells in body.values()], dtype=str)
    stamps: list[float] = dates.parse(sheet.name, spelt, order, is_series=False).seconds.tolist() if body else []
    for (number, cells), seconds in zip(body.items(), stamps, strict=True):
        try:
            if math.isnan(seconds) or not cells["title"]:
                raise Refusal(f"{cells['date'][:30]!r} is not a date." if math.isnan(seconds) else "it names no event.")
            symbol = None if cells.get("symbol", "").lower() in WHOLE_MARKET else canonical(cells["symbol"])
        except Refusal as cause:
            raise Refusal(f"{sheet.name} row {number}: {cause} Fix or remove the row.") from None
        yield Event(date(1970, 1, 1) + timedelta(seconds=seconds), cells["title"], symbol)


def read(files: Sequence[PriceFile], order: DateOrder | None) -> list[Event]:
    allowance, events = Allowance(), list[Event]()
    for file in files:
        allowance.spend(file.name, len(file.content))
        sheets = sheets_in(file, allowance, lambda cells: len(_places(cells)))
        if not (found := [event for sheet in sheets for event in _events_in(sheet, order)]):
            raise Refusal(f"{file.name} holds no events.")
        events += found
    return events
