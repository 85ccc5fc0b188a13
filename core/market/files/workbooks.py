"""The cells of an Excel workbook, as text. Cells that have formatting but no value cost nothing."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum

from core.base.errors import Refusal

MOST_CELLS = 10_000_000  # more than a full table of 200 MB has
EXACT_BELOW = 2**53
# The column and row of a cell that is not written as <c r="A1" s="2"/>, and so may have a value.
FILLED_CELL = re.compile(rb"""r=["']([A-Z]{1,3})(\d{1,7})["'][^/>]*+>(?!</)""")


@dataclass(frozen=True)
class Tab:
    """One sheet of a workbook. `rows` starts at the sheet's first row."""

    title: str
    rows: Iterator[list[str]]
    is_the_only_one: bool


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number


def check_extent(name: str, archive: zipfile.ZipFile) -> None:
    """Refuses an xlsx with a value far from its table, since calamine would lay out every cell in between."""
    for member in archive.infolist():
        if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename):
            continue
        columns: set[bytes] = set()
        last_row = 0
        with archive.open(member) as xml:
            while piece := xml.read(2**20):
                if cells := FILLED_CELL.findall(piece + xml.readline(200)):
                    columns.update(column for column, _ in cells)
                    last_row = max(last_row, int(cells[-1][1]))
        last_column = max(columns, key=_column_number, default=b"A")
        if _column_number(last_column) * last_row > MOST_CELLS:
            raise Refusal(
                f"{name} has values as far out as column {last_column.decode()} and row {last_row:,}, past the limit "
                f"of {MOST_CELLS:,} cells. Delete the stray ones, or copy the table alone into a new file."
            )


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except PasswordError:
        raise Refusal(f"{name} needs a password. Open it in a spreadsheet and save it without one.") from None
    except CalamineError:
        raise Refusal(f"{name} is a damaged workbook. Open it in a spreadsheet and save it again.") from None


def _text(cell: object) -> str:
    """A workbook keeps whole numbers, such as a trade's id, as floats."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < EXACT_BELOW:
        return str(int(cell))
    return str(cell)


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    if sheet.start is None:
        return
    blank = [""] * sheet.width
    for cells in sheet.iter_rows():
        yield blank if cells == blank else [_text(cell) for cell in cells]


def tabs_in(name: str, content: bytes) -> Iterator[Tab]:
    """Each worksheet of an xlsx or xls file. Refuses one that is damaged or needs a password."""
    with _reading(name):
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    titles = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    for title in titles:
        with _reading(name):
            sheet = workbook.get_sheet_by_name(title)
        yield Tab(title, _rows(sheet), len(titles) == 1)
