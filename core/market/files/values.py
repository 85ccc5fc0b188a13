"""From the rows under a header to a frame of dates and numbers."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from core.base.errors import Refusal
from core.market.candle_checks import Sifting
from core.market.candles import COLUMNS, Floats, Mask
from core.market.files import dates, numbers
from core.market.files.columns import PRICES, Header, PriceColumns
from core.market.files.dates import DateOrder
from core.market.files.limits import Allowance
from core.market.files.sheets import Row, Sheet

CHUNK = 1_000
MOST_ROWS = 5_000_000
ACTION_ROW = "(?i)dividend|split|bonus"  # as in a table copied from a web page


@dataclass(frozen=True)
class Body:
    """The rows under a header: the wanted columns as text, by place, and each row's number and count of cells.

    It is not a frame, since pandas' cost for each call is most of the cost of a small file.
    """

    text: "dict[int, pd.Series[str]]"
    numbers: NDArray[np.int64]
    lengths: NDArray[np.int64]

    def __getitem__(self, rows: Mask) -> "Body":
        text = {at: cells[rows].reset_index(drop=True) for at, cells in self.text.items()}
        return Body(text, self.numbers[rows], self.lengths[rows])


def _even_out(rows: list[list[str]], width: int, needed: int) -> NDArray[np.int64]:
    """Pads short rows to `needed` cells. Returns each one's own length, without empty cells beyond the header."""
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    for at in np.flatnonzero(lengths > width).tolist():
        if not "".join(rows[at][width:]).strip():
            lengths[at] = width
    for at in np.flatnonzero(lengths < needed).tolist():
        rows[at] = rows[at] + [""] * (needed - len(rows[at]))
    return lengths


def read_body(sheet: Sheet, header: Header, rows: Iterator[Row], allowance: Allowance) -> Body:
    """Refuses a sheet with no rows, too many, or a thousand on end that have no date."""
    pieces: dict[int, list[pa.Array]] = {at: [] for layout in header.layouts for at in layout.places.values()}
    needed = max(pieces) + 1
    date_at = header.layouts[0].places["date"]
    row_numbers, lengths = [], []
    while chunk := list(islice(rows, CHUNK)):
        table = [cells for _, cells in chunk]
        row_numbers.append(np.array([number for number, _ in chunk]))
        lengths.append(_even_out(table, len(header.cells), needed))
        allowance.pass_over(sheet.name, 0, int(np.maximum(needed - lengths[-1], 0).sum()))
        if len(chunk) == CHUNK and not any(dates.is_date(cells[date_at]) for cells in table):
            raise Refusal(
                f"{sheet.name} row {chunk[0][0]}: {table[0][date_at][:40]!r} is not a date, and the next "
                f"{CHUNK - 1:,} rows have none either. Fix or remove them."
            )
        if len(lengths) * CHUNK > MOST_ROWS:
            raise Refusal(f"{sheet.name} has over {MOST_ROWS:,} rows, which is the limit. Import it in parts.")
        for at, column in pieces.items():
            column.append(pa.array([cells[at] for cells in table], pa.large_string()))
    if not lengths:
        raise Refusal(f"{sheet.name} has a header but no rows of prices.")
    text = {at: pd.Series(pa.chunked_array(column), dtype="str") for at, column in pieces.items()}
    return Body(text, np.concatenate(row_numbers), np.concatenate(lengths))


def _without_actions(body: Body, layout: PriceColumns, sifting: Sifting) -> Body:
    opens, highs = (body.text[layout.places[name]] for name in ("open", "high"))
    is_action = opens.str.contains(ACTION_ROW).to_numpy() | highs.str.contains(ACTION_ROW).to_numpy()
    sifting.leave_out(body.numbers[is_action], "it announces a dividend or a split")
    return body[~is_action] if is_action.any() else body


def _check_shape(sheet: Sheet, body: Body, last_date: str, dated: Mask, width: int, sifting: Sifting) -> None:
    """A row with too many or too few cells would put its values under the wrong headings."""
    lengths = body.lengths
    counts = np.bincount(lengths[dated])
    usual = min(np.flatnonzero(counts == counts.max())[-1], width)
    looks_like_data = dated[-1] or last_date[:1].isdigit()
    if sheet.ends_abruptly and lengths[-1] < usual and looks_like_data:
        raise Refusal(f"{sheet.name} row {body.numbers[-1]}: the file is truncated in mid-row. Download it again.")
    # A row may leave off an empty last cell, or be a date alone.
    ragged = dated & ((lengths > width) | ((lengths < usual - 1) & (lengths > 2)))
    if ragged.any():
        bad = ragged.argmax()
        raise sifting.refusal(body.numbers[bad], f"it has {lengths[bad]} cells, but the header has {width}")


def _amounts(sheet: Sheet, body: Body, layout: PriceColumns, dated: Mask, sifting: Sifting) -> dict[str, Floats]:
    cells = {name: body.text[at] for name, at in layout.places.items() if name in COLUMNS}
    mark = numbers.decimal_mark([cells[name] for name in PRICES], sheet.separator)
    if mark is None:
        raise Refusal(f"{sheet.name}: its prices, such as 1,234, could have decimals or thousands. Save two decimals.")
    amounts = {name: np.full(len(dated), np.nan) for name in COLUMNS}
    for name, column in cells.items():
        amounts[name], unreadable = numbers.parse(column, mark, multiples=name == "volume")
        if (unreadable & dated).any():
            bad = int((unreadable & dated).argmax())
            raise sifting.refusal(body.numbers[bad], f"{name} {column.iloc[bad][:30]!r} is not a number")
    return amounts


def _sift_undated(body: Body, layout: PriceColumns, dated: Mask, has_prices: Mask, sifting: Sifting) -> None:
    """A row of totals is labelled in words, or comes after the last date. Any other row of prices needs a date."""
    spelt = body.text[layout.places["date"]]
    is_inside = body.numbers < body.numbers[dated].max(initial=0)
    wants_a_date = spelt.str.match(r"\W*\d").to_numpy() | (is_inside & (spelt == "").to_numpy()) | (not dated.any())
    misdated = ~dated & has_prices & wants_a_date
    if misdated.any():
        bad = int(misdated.argmax())
        raise sifting.refusal(body.numbers[bad], f"{spelt.iloc[bad][:40]!r} is not a date")
    is_filled = np.any([body.text[at].str.strip() != "" for at in layout.places.values()], axis=0)
    sifting.leave_out(body.numbers[~dated & is_filled], "it has no date: a heading, a note or a total")


def parse(
    sheet: Sheet, body: Body, header: Header, layout: PriceColumns, order: DateOrder | None, sifting: Sifting
) -> tuple[pd.DataFrame, DateOrder | None]:
    """One layout's frame, and the order of day and month if this sheet's own dates settle it.

    Titles and totals go; a row of prices that cannot be read refuses the file.
    """
    body = _without_actions(body, layout, sifting)
    cells = {name: body.text[at] for name, at in layout.places.items()}
    stamps = dates.parse(sheet.name, cells["date"], order, clocks=cells.get("time"))
    sifting.notices += stamps.notices
    dated = np.isfinite(stamps.seconds)
    if sheet.separator and dated.any():
        _check_shape(sheet, body, cells["date"].iloc[-1], dated, len(header.cells), sifting)
    amounts = _amounts(sheet, body, layout, dated, sifting)
    amounts["volume"] *= header.volume_unit
    labels = {name: column for name, column in cells.items() if name not in ("date", "time", *COLUMNS)}
    frame = pd.DataFrame({"row": body.numbers, "seconds": stamps.seconds, **amounts, **labels})
    if dated.all():
        return frame, stamps.order
    has_prices = np.isfinite(sum(amounts[name] for name in PRICES))
    _sift_undated(body, layout, dated, has_prices, sifting)
    return frame.loc[dated], stamps.order
