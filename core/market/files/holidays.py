"""Reads NSE's list of trading holidays, as saved from its site or its circular."""

import re
from collections import Counter
from dataclasses import replace
from datetime import date

from core.base import formats
from core.base.errors import Refusal
from core.market.files import dates
from core.market.files.dates import DateOrder
from core.market.files.list_table import ListTable

OTHER_CALENDAR = re.compile("clearing|settlement", re.IGNORECASE)  # NSE trades on some of those holidays
SHORT_SESSION = re.compile("muhurat|la[xk](sh)?mi", re.IGNORECASE)
WEEKDAY = re.compile(r"(mon|tues|wednes|thurs|fri|satur|sun)day", re.IGNORECASE)
MOST_IN_A_YEAR = 30


def _trading_holidays(table: ListTable) -> ListTable:
    """The rows before any heading that starts the clearing holidays."""
    if OTHER_CALENDAR.search(table.preamble) and "trading" not in table.preamble.lower():
        raise Refusal(f"{table.name} lists clearing holidays, on some of which NSE trades. Use its trading holidays.")
    rows = []
    for number, cells in table.rows:
        if any(map(dates.is_date, cells)):
            rows.append((number, cells))
        elif OTHER_CALENDAR.search(" ".join(cells)):
            break
        elif re.match(r"\d+\W*$|\d+[-/ ]", cells[0].strip()):
            raise table.fault(number, "it has no date that can be read")
    return replace(table, rows=rows)


def read(table: ListTable, order: DateOrder | None) -> list[date]:
    """Diwali's day is left out, since NSE holds a short session on it."""
    table = _trading_holidays(table)
    with_dates = Counter(at for _, cells in table.rows for at, cell in enumerate(cells) if dates.is_date(cell))
    if not with_dates:
        raise Refusal(f"{table.name} lists no holidays.")
    [(column, _)] = with_dates.most_common(1)
    found = set()
    for (number, cells), day in zip(table.rows, table.days(column, order), strict=True):
        named = next((cell.strip() for cell in cells if WEEKDAY.fullmatch(cell.strip())), f"{day:%A}")
        if named.title() != f"{day:%A}":
            raise table.fault(number, f"{formats.day(day)} is a {day:%A}, not a {named.title()}")
        if not SHORT_SESSION.search(" ".join(cells)):
            found.add(day)
    if max(Counter(day.year for day in found).values(), default=0) > MOST_IN_A_YEAR:
        raise Refusal(f"{table.name} has over {MOST_IN_A_YEAR} days in one year, so it is no list of holidays.")
    return sorted(found)
