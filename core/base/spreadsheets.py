"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal

Cell = str | int | float | Decimal | date | None
READ_AS_FORMULA = re.compile(r"[\s\x00-\x1f]*[=+\-@\uff1d\uff0b\uff0d\uff20]")


def as_csv(head: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    """CSV has no way to mark text, so text that a spreadsheet would run gets an apostrophe first."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(head)
    for row in rows:
        writer.writerow(f"'{cell}" if isinstance(cell, str) and READ_AS_FORMULA.match(cell) else cell for cell in row)
    return out.getvalue().encode("utf-8-sig")  # without the mark, Excel reads ₹ and Hindi as Windows-1252
