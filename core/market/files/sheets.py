"""From a file's bytes to rows of text, whatever the container, encoding or separator."""

import codecs
import csv
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from core.base.errors import Refusal
from core.market.files import columns

MOST_BYTES = 200 * 10**6
MOST_FILES = 10_000
LONGEST_LINE = 100_000
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".zip")
SEPARATORS = ",;\t| "
MARKS = ((codecs.BOM_UTF32_LE, "utf-32"), (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"))
OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls or a password-protected workbook. Save it as .xlsx or CSV",
    b"%PDF": "a PDF. Download it as CSV",
    b"\x1f\x8b": "gzipped. Unpack it first",
}
Score = Callable[[list[str]], int]  # how much a row looks like the header, which tells the separator
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, ValueError)


@dataclass(frozen=True)
class PriceFile:
    name: str
    content: bytes = field(repr=False)


@dataclass(frozen=True)
class Sheet:
    name: str  # for messages
    titles: tuple[str, ...]  # what might name its instrument, best first
    rows: Iterator[list[str]]
    separator: str = ""
    ends_abruptly: bool = False  # no line end after the last row
    is_optional: bool = False  # one of several sheets in a workbook


class Allowance:
    """How much one import may still unpack."""

    def __init__(self) -> None:
        self._bytes, self._files = MOST_BYTES, MOST_FILES

    def spend(self, name: str, size: int, files: int = 1) -> None:
        self._bytes, self._files = self._bytes - size, self._files - files
        if self._bytes < 0 or self._files < 0:
            raise Refusal(
                f"{name} takes this import past its limit of {MOST_BYTES // 10**6} MB, unpacked, and "
                f"{MOST_FILES:,} files. Import it in parts."
            )


def is_wanted(path: str) -> bool:
    """Leaves out what operating systems and Excel drop into folders."""
    parts = PurePosixPath(path).parts
    return path.lower().endswith(SUFFIXES) and not any(part.startswith((".", "~$", "__MACOSX")) for part in parts)


def _encoding(name: str, content: bytes) -> str:
    for mark, encoding in MARKS:
        if content.startswith(mark):
            return encoding
    head = content[:2000]
    for encoding, zeros, letters in (("utf-16-le", head[1::2], head[::2]), ("utf-16-be", head[::2], head[1::2])):
        if zeros.count(0) > 0.8 * len(zeros) and letters.count(0) < 0.1 * len(letters):
            return encoding
    if len(re.findall(rb"[\x00-\x08\x0e-\x19]", head)) > len(head) / 100:
        raise Refusal(f"{name} is binary data, not a table. Choose a CSV, TSV, xlsx or zip file.")
    try:
        content.decode("utf-8")
    except UnicodeError:
        return "cp1252"
    return "utf-8-sig"


def _csv_rows(name: str, lines: Iterator[str], separator: str) -> Iterator[list[str]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        yield from reader
    except csv.Error:
        raise Refusal(f"{name} row {reader.line_num}: a quotation mark is never closed. Fix the row.") from None


def _text_sheet(name: str, title: str, content: bytes, score: Score) -> Sheet:
    encoding = _encoding(name, content)

    def lines() -> Iterator[str]:
        text = io.TextIOWrapper(io.BytesIO(content), encoding, errors="replace")
        for line in iter(lambda: text.readline(LONGEST_LINE), ""):
            if len(line) == LONGEST_LINE:
                raise Refusal(f"{name} has a line of over {LONGEST_LINE:,} characters, so it is not a table.")
            yield line

    head = list(islice(lines(), columns.HEADER_WITHIN))
    if not "".join(head).strip():
        raise Refusal(f"{name} is empty.")
    if re.match(r"\s*<(!doctype|html|\?xml)", head[0], re.IGNORECASE):
        raise Refusal(f"{name} is a web page, not a table. The download probably failed; try it again.")
    separator = max(SEPARATORS, key=lambda each: max(map(score, _csv_rows(name, iter(head), each))))
    ends_abruptly = not content[-4:].rstrip(b"\0 ").endswith((b"\n", b"\r"))
    return Sheet(name, (title,), _csv_rows(name, lines(), separator), separator, ends_abruptly)


@contextmanager
def _reading_workbook(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception:  # openpyxl passes on whatever its parsers raise
        raise Refusal(f"{name} is a damaged workbook. Open it in a spreadsheet and save it again.") from None


def _workbook_sheets(name: str, title: str, content: bytes) -> Iterator[Sheet]:
    import openpyxl

    def text_of(cells: Iterator[tuple[object, ...]]) -> Iterator[list[str]]:
        while True:
            with _reading_workbook(name):
                batch = list(islice(cells, 1000))
            if not batch:
                return
            yield from (["" if cell is None else str(cell) for cell in row] for row in batch)

    with _reading_workbook(name):
        worksheets: list[Any] = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets
    for worksheet in worksheets:
        worksheet.reset_dimensions()  # some writers state a size of one cell
        rows = text_of(worksheet.iter_rows(values_only=True))
        if len(worksheets) == 1:
            yield Sheet(name, (title, worksheet.title), rows)
        else:
            yield Sheet(f"{name}, sheet {worksheet.title}", (worksheet.title, title), rows, is_optional=True)


def _archive_sheets(
    name: str, title: str, content: bytes, allowance: Allowance, score: Score, depth: int
) -> Iterator[Sheet]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except DAMAGE:
        raise Refusal(f"{name} is a truncated or damaged zip or workbook. Download it again.") from None
    if "xl/workbook.xml" in archive.namelist():
        allowance.spend(name, sum(member.file_size for member in archive.infolist()) - len(content), files=0)
        yield from _workbook_sheets(name, title, content)
        return
    members = [member for member in archive.infolist() if is_wanted(member.filename)]
    if not members or depth > 1:
        raise Refusal(f"{name} holds no CSV, TSV or xlsx file{' within two levels of zip' if members else ''}.")
    allowance.spend(name, sum(member.file_size for member in members) - len(content), len(members))
    for member in members:
        try:
            with archive.open(member) as packed:
                inner = packed.read(member.file_size + 1)  # never more than it declared
        except (RuntimeError, *DAMAGE):
            raise Refusal(f"{name}: {member.filename} is damaged or needs a password. Unpack it first.") from None
        yield from sheets_in(PriceFile(f"{name}/{member.filename}", inner), allowance, score, depth + 1)


def sheets_in(file: PriceFile, allowance: Allowance, score: Score = columns.score, depth: int = 0) -> Iterator[Sheet]:
    """The format is told from the content, since names lie."""
    title = re.sub(r"\.(csv|tsv|txt|xlsx?|zip)$", "", PurePosixPath(file.name).name, flags=re.IGNORECASE)
    for signature, what in OTHER_FORMATS.items():
        if file.content.startswith(signature):
            raise Refusal(f"{file.name} is {what}.")
    if file.content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        yield from _archive_sheets(file.name, title, file.content, allowance, score, depth)
    else:
        yield _text_sheet(file.name, title, file.content, score)
