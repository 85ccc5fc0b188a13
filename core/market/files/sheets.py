"""From a file's bytes to rows of text, whatever the container, encoding or separator."""

import codecs
import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import PurePosixPath

import charset_normalizer

from core.base.errors import Refusal
from core.market.files import workbooks
from core.market.files.allowance import Allowance
from core.market.files.headings import HEADER_WITHIN, MOST_COLUMNS, Score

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
    for tab in workbooks.tabs_in(name, content):
        rows = _filled_rows(name, tab.rows, allowance)
        if tab.is_the_only_one:
            yield Sheet(name, (title, tab.title), rows)
        else:
            yield Sheet(f"{name}, sheet {tab.title}", (tab.title, title), rows, is_optional=True)


def _archive_sheets(
    name: str, title: str, content: bytes, allowance: Allowance, score: Score, depth: int
) -> Iterator[Sheet]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        is_workbook = "xl/workbook.xml" in archive.namelist()
        if is_workbook:
            allowance.unpack(name, sum(member.file_size for member in archive.infolist()) - len(content), files=0)
            workbooks.check_extent(name, archive)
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
