"""Reads a file of dated events, such as NSE's list of board meetings."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

import pandas as pd

from core.base.errors import Refusal
from core.market import company_names
from core.market.event_dates import Event
from core.market.files import dates, headings
from core.market.files.dates import DateOrder
from core.market.files.headings import HEADER_WITHIN, NoHeader, Vocabulary
from core.market.files.sheets import PriceFile, Row, Sheet, sheets_by_file
from core.market.instruments import canonical

MOST_ROWS = 50_000
VOCABULARY = Vocabulary(
    {
        "date": "date meetingdate boardmeetingdate eventdate resultdate resultsdate exdate day when",
        "title": "event eventname purpose title name what description details kind type eventtype",
        "symbol": f"{headings.SYMBOL_NAMES} instrument stock scrip",
        "company": f"{headings.COMPANY_NAMES} scripname security share",
    }
)
NEEDED = {"date", "title"}
WHOLE_MARKET = ("", "-", "*", "all", "market", "whole market", "any", "n/a", "none")
REMARK = re.compile(r"[*#©]|(source|notes?|disclaimer|total|generated|downloaded)\b|[a-z ]+:", re.IGNORECASE)


def _score(cells: list[str]) -> int:
    found = VOCABULARY.places(cells)
    return len(found) if found.keys() >= NEEDED else 0


def _cell(cells: list[str], at: int) -> str:
    return cells[at].strip() if at < len(cells) else ""


def _places(header: list[str], body: list[Row], known: Collection[str]) -> dict[str, int]:
    """A column of shares is known by what it holds too, or its events would pass for the whole market's."""
    places = VOCABULARY.places(header)
    if places.keys() & {"symbol", "company"}:
        return places
    for at in range(min(len(header), HEADER_WITHIN)):
        names = [name for _, cells in body[:HEADER_WITHIN] if (name := _cell(cells, at))]
        shares = [name for name in names if company_names.known_symbol(name, known)]
        others = VOCABULARY.places([*header[:at], "", *header[at + 1 :]])
        if len(shares) > len(names) / 4 and others.keys() >= NEEDED:
            return others | {"company": at}
    return places


def _symbol(symbol: str, company: str, known: Collection[str]) -> str | None:
    """None for the whole market. A word in the symbol's column, or in capitals, is a symbol even without prices."""
    name = symbol or company
    if name.lower() in WHOLE_MARKET:
        return None
    if found := company_names.known_symbol(name, known):
        return found
    if len(name.split()) == 1 and (symbol or name.isupper()):
        return canonical(name)
    raise Refusal(f"{name[:60]!r} is not a company that TradeMind knows by name, so it needs its NSE symbol.")


def _is_remark(cells: list[str], title: str) -> bool:
    """Whether a row with no date is a line such as "Source: NSE", and not an event whose date is wrong."""
    first, *rest = filter(None, map(str.strip, cells))
    if first != title and not rest and not first[0].isdigit():
        return True
    return first == cells[0].strip() and REMARK.match(first) is not None


def in_sheet(sheet: Sheet, order: DateOrder | None, known: Collection[str]) -> Iterator[Event]:
    head = list(islice(sheet.rows, HEADER_WITHIN))
    top = headings.best_row([cells for _, cells in head], _score)
    if top is None:
        if sheet.is_optional:
            return
        raise NoHeader(f"{sheet.name} has no header that names a date and an event. A symbol column is optional.")
    _, header = head[top]
    rows = [*head[top + 1 :], *islice(sheet.rows, MOST_ROWS)]
    if len(rows) > MOST_ROWS:
        raise Refusal(f"{sheet.name} has over {MOST_ROWS:,} rows, the limit for events. Import it in parts.")
    body = [(number, cells) for number, cells in rows if cells != header]
    places = _places(header, body, known)
    spelt = pd.Series([_cell(cells, places["date"]) for _, cells in body], dtype=str)
    stamps: list[float] = dates.parse(sheet.name, spelt, order, is_series=False).seconds.tolist()
    for (number, cells), seconds in zip(body, stamps, strict=True):
        said = {meaning: _cell(cells, at) for meaning, at in places.items()}
        try:
            if math.isnan(seconds):
                if _is_remark(cells, said["title"]):
                    continue
                raise Refusal(f"{said['date'][:30]!r} is not a date.")
            if not said["title"]:
                raise Refusal("it names no event.")
            symbol = _symbol(said.get("symbol", ""), said.get("company", ""), known)
        except Refusal as cause:
            raise Refusal(f"{sheet.name} row {number}: {cause} Fix or remove the row.") from None
        yield Event(dates.moment(seconds).date(), said["title"], symbol)


def read(files: Sequence[PriceFile], order: DateOrder | None, known: Collection[str]) -> list[Event]:
    """Every event in the files, or a refusal that names the row at fault. `known` are the trader's symbols."""
    events: list[Event] = []
    for file, sheets in sheets_by_file(files, _score):
        found = [event for sheet in sheets for event in in_sheet(sheet, order, known)]
        if not found:
            raise Refusal(f"{file.name} holds no events.")
        events += found
    return events
