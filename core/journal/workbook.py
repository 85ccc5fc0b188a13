"""An Excel workbook, built in memory. Left to itself, openpyxl puts each sheet in a temporary file first."""

import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.utils import get_column_letter
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter

from core.base.spreadsheets import Cell

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
Sheet = tuple[Sequence[str], Iterable[Sequence[Cell]]]  # its headings and its rows


class _FromMemory(ExcelWriter):
    _archive: ZipFile

    def write_worksheet(self, ws: Any) -> None:
        ws.close()
        ws._drawing = SpreadsheetDrawing()
        ws._rels = ws._writer._rels
        self._archive.writestr(ws.path[1:], ws._writer.read())
        self.manifest.append(ws)


def _text(sheet: Any, words: str) -> object:
    cell = WriteOnlyCell(sheet, NOT_IN_XML.sub(" ", words))
    cell.data_type = "s"  # openpyxl takes a leading = for a formula
    return cell


def _fill(sheet: Any, head: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    sheet.freeze_panes = "C2"
    for number, name in enumerate(head, 1):
        sheet.column_dimensions[get_column_letter(number)].width = max(len(name) + 2, 12)
    sheet._writer = WorksheetWriter(sheet, io.BytesIO())
    sheet._writer.write_top()
    sheet.append(head)
    for row in rows:
        sheet.append([_text(sheet, value) if isinstance(value, str) else value for value in row])


def as_xlsx(sheets: Mapping[str, Sheet]) -> bytes:
    """`sheets` are by title. Text is always a text cell, and never a formula."""
    workbook = Workbook(write_only=True)
    for title, (head, rows) in sheets.items():
        _fill(workbook.create_sheet(title), head, rows)
    out = io.BytesIO()
    _FromMemory(workbook, ZipFile(out, "w", ZIP_DEFLATED)).save()
    return out.getvalue()
