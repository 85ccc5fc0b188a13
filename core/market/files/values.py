"""From the rows under a header to a frame of dates and numbers."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd

from core.base.errors import Refusal
from core.market.candle_checks import Sifting
from core.market.candles import COLUMNS
from core.market.files import dates, numbers
from core.market.files.columns import PRICES, Header
from core.market.files.dates import DateOrder
from core.market.files.sheets import Row, Sheet

CHUNK = 5_000
MOST_ROWS = 5_000_000
ACTION_ROW = "(?i)dividend|split|bonus"  # as in a table copied from a web page


def _text_of(chunk: list[Row], wanted: list[int], width: int) -> pd.DataFrame:
    rows = [cells for _, cells in chunk]
    lengths = np.fromiter(map(len, rows), int, len(rows))
    for at in np.flatnonzero(lengths > width).tolist():
        if not "".join(rows[at][width:]).strip():
            lengths[at] = width
    text = {at: pd.array([row[at] if at < len(row) else "" for row in rows], "str") for at in wanted}
    return pd.DataFrame(text).assign(row=np.array([number for number, _ in chunk]), length=lengths)


def text_cells(sheet: Sheet, header: Header, rows: Iterator[Row]) -> pd.DataFrame:
    """The wanted columns as text, with each row's number and its count of cells."""
    wanted = sorted({at for layout in header.layouts for at in layout.places.values()})
    parts = []
    while chunk := list(islice(rows, CHUNK)):
        part = _text_of(chunk, wanted, len(header.cells))
        days = part[header.layouts[0].places["date"]]
        if len(chunk) == CHUNK and not any(map(dates.is_date, days)):
            raise Refusal(
                f"{sheet.name} row {chunk[0][0]}: {days.iloc[0][:40]!r} is not a date, and the next "
                f"{CHUNK - 1:,} rows have none either. Fix or remove them."
            )
        parts.append(part)
        if len(parts) * CHUNK > MOST_ROWS:
            raise Refusal(f"{sheet.name} has over {MOST_ROWS:,} rows, which is the limit. Import it in parts.")
    if not parts:
        raise Refusal(f"{sheet.name} has a header but no rows of prices.")
    return pd.concat(parts, ignore_index=True)


def _check_shape(sheet: Sheet, cells: pd.DataFrame, is_data: "pd.Series[bool]", width: int, sifting: Sifting) -> None:
    """A row with too many or too few cells would put its values under the wrong headings."""
    if not sheet.separator or not is_data.any():
        return
    lengths = cells["length"]
    last = cells.iloc[-1]
    usual = min(int(lengths[is_data].mode().max()), width)
    looks_like_data = is_data.iloc[-1] or str(last.iloc[0])[:1].isdigit()
    if sheet.ends_abruptly and last["length"] < usual and looks_like_data:
        raise Refusal(f"{sheet.name} row {last['row']}: the file is truncated in mid-row. Download it again.")
    # A row may leave off an empty last cell, or be a date alone.
    ragged = is_data & ((lengths > width) | ((lengths < usual - 1) & (lengths > 2)))
    if ragged.any():
        bad = cells.loc[ragged].iloc[0]
        raise sifting.refusal(bad["row"], f"it has {bad['length']} cells, but the header has {width}")


def parse(
    sheet: Sheet, cells: pd.DataFrame, header: Header, order: DateOrder | None, sifting: Sifting
) -> tuple[pd.DataFrame, DateOrder | None]:
    """The frame, and the order of day and month if this sheet's own dates settle it.

    Titles, totals and blank rows go; a row of prices that cannot be read refuses the file.
    """
    is_action = cells["open"].str.contains(ACTION_ROW) | cells["high"].str.contains(ACTION_ROW)
    cells = sifting.drop(cells, is_action, "it announces a dividend or a split").reset_index(drop=True)
    stamps = dates.parse(sheet.name, cells["date"], order, clocks=cells.get("time"))
    sifting.notices += stamps.notices
    dated = pd.Series(stamps.seconds).notna()
    _check_shape(sheet, cells, dated, len(header.cells), sifting)
    mark = numbers.decimal_mark([cells[name] for name in PRICES], sheet.separator)
    if mark is None:
        raise Refusal(f"{sheet.name}: its prices, such as 1,234, could have decimals or thousands. Save two decimals.")
    frame = cells.drop(columns=["date", "time", "length", *COLUMNS], errors="ignore").assign(
        seconds=stamps.seconds, volume=np.nan
    )
    for name in (name for name in COLUMNS if name in cells):
        frame[name], unreadable = numbers.parse(cells[name], mark, multiples=name == "volume")
        if (unreadable & dated).any():
            bad = cells.loc[unreadable & dated].iloc[0]
            raise sifting.refusal(bad["row"], f"{name} {bad[name][:30]!r} is not a number")
    frame["volume"] *= header.volume_unit
    undated = cells.loc[~dated]
    has_prices = frame.loc[~dated, list(PRICES)].notna().all(axis=1)
    # A row of totals is labelled in words, or comes after the last date.
    is_inside = undated["row"] < cells.loc[dated, "row"].max()
    misdated = has_prices & (
        undated["date"].str.match(r"\W*\d") | (is_inside & (undated["date"] == "")) | (not dated.any())
    )
    if misdated.any():
        bad = undated.loc[misdated].iloc[0]
        raise sifting.refusal(bad["row"], f"{bad['date'][:40]!r} is not a date")
    blank = undated.index[(undated.drop(columns=["row", "length"]).map(str.strip) == "").all(axis=1)]
    frame = frame.drop(blank)
    return sifting.drop(frame, frame["seconds"].isna(), "it has no date: a heading, a note or a total"), stamps.order
