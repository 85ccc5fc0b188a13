"""From a file's bytes to rows of text, whatever the container, encoding or separator."""

import codecs
import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import PurePosixPath

import charset_normalizer
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum

from core.base.errors import Refusal
from core.market.files.headings import HEADER_WITHIN, MOST_COLUMNS, Score
from core.market.files.limits import Allowance

LONGEST_LINE = 100_000
BLOCK = 16_384  # characters
USUAL_WIDTH = 100  # cells; a wider row may be mostly stray formatting
SUFFIXES = (".csv", ".tsv", ".txt", ".xls", ".xlsx", ".zip")
SEPARATORS = ",;\t| "
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
XLS = b"\xd0\xcf\x11\xe0"
OTHER_FORMATS = {b"%PDF": "a PDF. Download it as CSV", b"\x1f\x8b": "gzipped. Unpack it first"}
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)

Row = tuple[int, list[str]]  # its number in the file, from 1, and its cells

MOST_CELLS = 10_000_000  # more than a full table of 200 MB has
EXACT_BELOW = 2**53
# The column and row of a cell that is not written as <c r="A1" s="2"/>, and so may have a value.
FILLED_CELL = re.compile(rb"""r=["']([A-Z]{1,3})(\d{1,7})["'][^/>]*+>(?!</)""")


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number


def _check_extent(name: str, archive: zipfile.ZipFile) -> None:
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
def _workbook_faults(name: str) -> Iterator[None]:
    try:
        yield
    except PasswordError:
        raise Refusal(f"{name} needs a password. Open it in a spreadsheet and save it without one.") from None
    except CalamineError:
        raise Refusal(f"{name} is a damaged workbook. Open it in a spreadsheet and save it again.") from None


def _cell_text(cell: object) -> str:
    """A workbook keeps whole numbers, such as a trade's id, as floats."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < EXACT_BELOW:
        return str(int(cell))
    return str(cell)


def _workbook_rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    if sheet.start is None:
        return
    blank = [""] * sheet.width
    for cells in sheet.iter_rows():
        yield blank if cells == blank else [_cell_text(cell) for cell in cells]


@dataclass(frozen=True)
class PriceFile:
    """A file to import, whether of prices, events or a broker's trades: CSV, TSV, xlsx, xls or a zip of those.

    The format is told from `content`. `name` appears in messages, and gives the symbol of prices that name none.
    """

    name: str
    content: bytes = field(repr=False)


@dataclass(frozen=True)
class Sheet:
    """One table: a text file, or a sheet of a workbook. `rows` has no blank ones, and can be read once."""

    name: str  # for messages
    titles: tuple[str, ...]  # what might name its instrument, best first
    rows: Iterator[Row]
    separator: str = ""
    ends_abruptly: bool = False  # no line end after the last row
    is_optional: bool = False  # one of several sheets in a workbook


def is_wanted(path: str) -> bool:
    """Leaves out what operating systems and Excel drop into folders."""
    parts = PurePosixPath(path).parts
    return path.lower().endswith(SUFFIXES) and not any(part.startswith((".", "~$", "__MACOSX")) for part in parts)


def _filled_rows(name: str, rows: Iterable[list[str]], allowance: Allowance) -> Iterator[Row]:
    for number, cells in enumerate(rows, 1):
        if not "".join(cells).strip():
            allowance.pass_over(name, 1, len(cells))
            continue
        if len(cells) > USUAL_WIDTH:
            allowance.pass_over(name, 0, cells.count(""))
            if any(cells[MOST_COLUMNS:]):
                raise Refusal(
                    f"{name} row {number} has over {MOST_COLUMNS:,} columns, which is the limit. "
                    "Delete the columns that are not needed."
                )
        yield number, cells


def _encoding(name: str, content: bytes) -> str:
    matches = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=1, preemptive_behaviour=False)
    if not matches:
        raise Refusal(f"{name} is binary data or damaged text, not a table. Choose a CSV, TSV, Excel or zip file.")
    # They come best first, but in a short file the library ranks Windows-1252 above a UTF-8 rupee sign.
    return min(matches, key=lambda match: match.encoding != "utf_8").encoding


def _blocks(name: str, text: io.TextIOWrapper) -> Iterator[io.StringIO]:
    """Whole lines, many at a time, which is quicker than measuring each."""
    while block := text.read(BLOCK):
        rest_of_line = text.readline(LONGEST_LINE)
        if len(rest_of_line) == LONGEST_LINE:
            raise Refusal(f"{name} has a line of over {LONGEST_LINE:,} characters, so it is not a table.")
        yield io.StringIO(block + rest_of_line)


def _lines(name: str, content: bytes, encoding: str) -> Iterator[str]:
    return chain.from_iterable(_blocks(name, io.TextIOWrapper(io.BytesIO(content), encoding, errors="replace")))


def _csv_rows(name: str, lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        yield from reader
    except csv.Error:
        raise Refusal(f"{name} row {reader.line_num}: a quotation mark is never closed. Fix the row.") from None


def _separator(name: str, head: list[str], score: Score) -> str:
    """The one that gives the best header."""
    text = "".join(head)
    present = [separator for separator in SEPARATORS if separator in text]
    if len(present) == 1:
        return present[0]
    return max(present, key=lambda separator: max(map(score, _csv_rows(name, head, separator))), default=SEPARATORS[0])


def _text_sheet(name: str, title: str, content: bytes, allowance: Allowance, score: Score) -> Sheet:
    content = content.removeprefix(codecs.BOM_UTF8)
    encoding = _encoding(name, content)
    head = list(islice(_lines(name, content, encoding), HEADER_WITHIN))
    if not "".join(head).strip():
        raise Refusal(f"{name} is empty.")
    if re.match(r"\s*<(!doctype|html|\?xml)", head[0], re.IGNORECASE):
        raise Refusal(f"{name} is a web page, not a table. The download probably failed; try it again.")
    separator = _separator(name, head, score)
    rows = _csv_rows(name, _lines(name, content, encoding), separator)
    ends_abruptly = not content[-4:].rstrip(b"\0 ").endswith((b"\n", b"\r"))
    return Sheet(name, (title,), _filled_rows(name, rows, allowance), separator, ends_abruptly)


def _workbook_sheets(name: str, title: str, content: bytes, allowance: Allowance) -> Iterator[Sheet]:
    """Each worksheet of an xlsx or xls file. Cells that have formatting but no value cost nothing."""
    with _workbook_faults(name):
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    tabs = [tab.name for tab in workbook.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
    for tab in tabs:
        with _workbook_faults(name):
            cells = workbook.get_sheet_by_name(tab)
        rows = _filled_rows(name, _workbook_rows(cells), allowance)
        if len(tabs) == 1:
            yield Sheet(name, (title, tab), rows)
        else:
            yield Sheet(f"{name}, sheet {tab}", (tab, title), rows, is_optional=True)


def _archive_sheets(
    name: str, title: str, content: bytes, allowance: Allowance, score: Score, depth: int
) -> Iterator[Sheet]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        is_workbook = "xl/workbook.xml" in archive.namelist()
        if is_workbook:
            allowance.unpack(name, sum(member.file_size for member in archive.infolist()) - len(content), files=0)
            _check_extent(name, archive)
    except DAMAGE:
        raise Refusal(f"{name} is a truncated or damaged zip or workbook. Download it again.") from None
    if is_workbook:
        yield from _workbook_sheets(name, title, content, allowance)
        return
    members = [member for member in archive.infolist() if is_wanted(member.filename)]
    if not members:
        raise Refusal(f"{name} holds no CSV, TSV or Excel file.")
    if depth > 1:
        raise Refusal(f"{name} lies within two other zips. Unpack it first.")
    allowance.unpack(name, sum(member.file_size for member in members) - len(content), len(members))
    for member in members:
        try:
            with archive.open(member) as packed:
                inner = packed.read(member.file_size + 1)  # never more than it declared
        except DAMAGE:
            raise Refusal(f"{name}: {member.filename} is damaged or needs a password. Unpack it first.") from None
        yield from sheets_in(PriceFile(f"{name}/{member.filename}", inner), allowance, score, depth + 1)


def sheets_in(file: PriceFile, allowance: Allowance, score: Score, depth: int = 0) -> Iterator[Sheet]:
    """Every table in a file. The format is told from the content, since names lie, and the separator by `score`."""
    title = re.sub(r"\.(csv|tsv|txt|xlsx?|zip)$", "", PurePosixPath(file.name).name, flags=re.IGNORECASE)
    for signature, what in OTHER_FORMATS.items():
        if file.content.startswith(signature):
            raise Refusal(f"{file.name} is {what}.")
    if file.content.startswith(ZIP):
        yield from _archive_sheets(file.name, title, file.content, allowance, score, depth)
    elif file.content.startswith(XLS):
        yield from _workbook_sheets(file.name, title, file.content, allowance)
    else:
        yield _text_sheet(file.name, title, file.content, allowance, score)


def sheets_by_file(files: Iterable[PriceFile], score: Score) -> Iterator[tuple[PriceFile, Iterator[Sheet]]]:
    """Each file with its tables, all within the limits of one import."""
    allowance = Allowance()
    for file in files:
        allowance.spend(file.name, len(file.content))
        yield file, sheets_in(file, allowance, score)
