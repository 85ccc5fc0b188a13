"""Reads NSE's file of futures lots, which has a column for each contract month."""

import re
from contextlib import suppress
from datetime import date
from time import strptime

from core.market.files.list_table import ListTable
from core.market.futures_lots import LARGEST_LOT

# As NSE writes a month, and as a spreadsheet saves it again.
MONTH_FORMS = ("%b-%y", "%y-%b", "%b-%Y", "%B-%y", "%B-%Y", "%Y-%m-01", "%Y-%m-01-00:00:00", "01-%b-%y", "01-%m-%Y")
FUTURES_MONTHS = 3  # the later columns are those of long-dated options

Lots = dict[str, dict[date, int]]  # by symbol and contract month; 0 where a share's contracts have ended


def month_of(heading: str) -> date | None:
    spelling = re.sub(r"[\s/T]+(?=\d)", "-", heading.strip()[:30].title())
    for form in MONTH_FORMS:
        with suppress(ValueError):
            return date(*strptime(spelling, form)[:3])
    return None


def _lot(table: ListTable, number: int, cell: str) -> int:
    """0 for a month with no contract."""
    if cell in ("", "-"):
        return 0
    digits = re.sub(r"(?<=\d)[,.\s](?=\d{3}|\d{2},)|[.,]0{1,2}$", "", cell)
    if not re.fullmatch("[0-9]{1,9}", digits) or int(digits) > LARGEST_LOT:
        raise table.fault(number, f"{cell[:30]!r} is not a lot")
    return int(digits)


def read(table: ListTable, symbol_at: int) -> Lots:
    months = sorted((month, at) for at, heading in enumerate(table.header) if (month := month_of(heading)))
    lots: Lots = {}
    for month, at in months[:FUTURES_MONTHS]:
        for (number, _), symbol, cell in zip(table.rows, table.symbols(symbol_at), table.column(at), strict=True):
            lot = _lot(table, number, cell)
            if lot or symbol in lots:
                lots.setdefault(symbol, {})[month] = lot
    return lots
