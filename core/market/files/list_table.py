"""One of NSE's lists as rows of text, with refusals that name the row."""

import math
from dataclasses import dataclass
from datetime import date

import pandas as pd

from core.base.errors import Refusal
from core.market.files import dates
from core.market.files.dates import DateOrder
from core.market.files.sheets import Row
from core.market.instruments import canonical


@dataclass(frozen=True)
class ListTable:
    name: str
    preamble: str  # its name, and whatever stands above its first row
    header: list[str]  # empty if it has none
    rows: list[Row]

    def fault(self, number: int, cause: str) -> Refusal:
        return Refusal(f"{self.name} row {number}: {cause}. Fix or remove the row.")

    def column(self, at: int) -> list[str]:
        """A negative place counts from the end of each row."""
        return [cells[at].strip() if -len(cells) <= at < len(cells) else "" for _, cells in self.rows]

    def symbols(self, at: int) -> list[str]:
        found = []
        for (number, _), spelling in zip(self.rows, self.column(at), strict=True):
            try:
                found.append(canonical(spelling))
            except Refusal:
                raise self.fault(number, f"{spelling[:30]!r} is not a symbol") from None
        return found

    def days(self, at: int, order: DateOrder | None) -> list[date]:
        spelt = self.column(at)
        stamps = dates.parse(self.name, pd.Series(spelt, dtype=str), order, is_series=False).seconds.tolist()
        for (number, _), cell, seconds in zip(self.rows, spelt, stamps, strict=True):
            if math.isnan(seconds):
                raise self.fault(number, f"{cell[:30]!r} is not a date")
        return [dates.moment(seconds).date() for seconds in stamps]
