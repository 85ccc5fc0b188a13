"""Reads price files into candles, and says what it left out. It stores nothing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from itertools import chain, islice

import numpy as np
import pandas as pd

from core.errors import Refusal
from core.market import sound
from core.market.candles import COLUMNS, Candles
from core.market.files import columns, dates, naming, numbers
from core.market.files.columns import PRICES, Header, NoHeader
from core.market.files.dates import DateOrder
from core.market.files.sheets import Allowance, PriceFile, Sheet, sheets_in
from core.market.instruments import canonical
from core.market.sound import Sifting

CHUNK = 5_000
MOST_ROWS = 5_000_000
SHARE_SERIES = ("EQ", "", "BE", "BZ", "SM", "ST", "SZ")  # best first
UNNAMED = ""


@dataclass(frozen=True)
class Reading:
    """One sheet. `left_out` maps each reason to its row numbers."""

    source: str
    layout: str
    candles: dict[str, Candles]
    left_out: dict[str, list[int]]
    notices: list[str]


def _cells(sheet: Sheet, header: Header, rows: Iterator[list[str]]) -> pd.DataFrame:
    """The wanted columns as text, with each row's number and its count of cells."""
    width, wanted = len(header.cells), sorted({at for layout in header.layouts for at in layout.places.values()})
    first, parts = header.rows_above_data + 1, []
    while chunk := list(islice(rows, CHUNK)):
        lengths = np.fromiter(map(len, chunk), int, len(chunk))
        for at in np.flatnonzero(lengths != width).tolist():
            if not "".join(chunk[at][width:]).strip():
                lengths[at] = min(lengths[at], width)
            chunk[at] = chunk[at] + [""] * (width - len(chunk[at]))
        part = pd.DataFrame({at: pd.array([row[at] for row in chunk], "str") for at in wanted})
        parts.append(part.assign(row=np.arange(first, first + len(chunk)), length=lengths))
        first += len(chunk)
        if first > MOST_ROWS:
            raise Refusal(f"{sheet.name} has over {MOST_ROWS:,} rows, which is the limit. Import it in parts.")
    if not parts:
        raise Refusal(f"{sheet.name} has a header but no rows of prices.")
    return pd.concat(parts, ignore_index=True)


def _check_shape(sheet: Sheet, cells: pd.DataFrame, is_data: "pd.Series[bool]", width: int, sifting: Sifting) -> None:
    """A row with too many or too few cells would put its values under the wrong headings."""
    if not sheet.separator or not is_data.any():
        return
    lengths, last = cells["length"], cells.iloc[-1]
    usual = min(int(lengths[is_data].mode().max()), width)
    looks_like_data = is_data.iloc[-1] or str(last.iloc[0])[:1].isdigit()
    if sheet.ends_abruptly and last["length"] < usual and looks_like_data:
        raise Refusal(f"{sheet.name} row {last['row']}: the file is truncated in mid-row. Download it again.")
    # A row may leave off an empty last cell, or be a date alone.
    ragged = is_data & ((lengths > width) | ((lengths < usual - 1) & (lengths > 2)))
    if ragged.any():
        bad = cells.loc[ragged].iloc[0]
        raise sifting.refusal(bad["row"], f"it has {bad['length']} cells, but the header has {width}")


def _values(sheet: Sheet, cells: pd.DataFrame, width: int, order: DateOrder | None, sifting: Sifting) -> pd.DataFrame:
    """Text becomes numbers. Titles, totals and blank rows go; a row of prices that cannot be read refuses the file."""
    when = (
        cells["date"] + " " + cells["time"]
        if "time" in cells and cells["time"].str.contains(":").any()
        else cells["date"]
    )
    stamps = dates.parse(sheet.name, when, order)
    sifting.notices += [stamps.notice] if stamps.notice else []
    dated = pd.Series(stamps.seconds).notna()
    _check_shape(sheet, cells, dated, width, sifting)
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
    return sifting.drop(frame, frame["seconds"].isna(), "it has no date: a heading, a note or a total")


def _symbol_or_blank(spelling: str) -> str:
    with suppress(Refusal):
        return canonical(spelling)
    return UNNAMED


def _named(frame: pd.DataFrame, sifting: Sifting) -> pd.DataFrame:
    if "symbol" not in frame:
        return frame.assign(symbol=UNNAMED)
    names = {spelling: _symbol_or_blank(spelling) for spelling in frame["symbol"].unique()}
    frame = frame.assign(symbol=frame["symbol"].map(names))
    found = set(names.values()) - {UNNAMED}
    if len(found) <= 1 and not any(spelling.strip() and not name and found for spelling, name in names.items()):
        return frame.assign(symbol=next(iter(found), UNNAMED))
    return sifting.drop(frame, frame["symbol"] == UNNAMED, "its symbol is missing or not a symbol")


def _shares_first(frame: pd.DataFrame, sifting: Sifting) -> pd.DataFrame:
    """One symbol can have shares, bonds, block deals and futures on one day."""
    if "expiry" in frame:
        frame = sifting.drop(frame, frame["expiry"].str.contains(r"\d"), "it is a future or an option")
    if "series" not in frame:
        return frame
    series = frame["series"].str.strip().str.upper()
    ranks = {name: rank for rank, name in enumerate(dict.fromkeys([*SHARE_SERIES, *sorted(series.unique())]))}
    rank = series.map(ranks).astype(int)
    best_ever = rank.groupby(frame["symbol"]).transform("min")
    best_that_day = rank.groupby([frame["symbol"], frame["seconds"]]).transform("min")
    is_other = (rank > best_that_day) | ((rank >= len(SHARE_SERIES)) & (rank > best_ever))
    return sifting.drop(frame, is_other, "the symbol has a better series, such as EQ")


def _chosen(frame: pd.DataFrame, sheet: Sheet, symbol: str | None) -> pd.DataFrame:
    """`symbol` names a sheet of one instrument, and picks from a sheet of many."""
    found = frame["symbol"].unique()
    if len(found) > 1:
        return frame.loc[frame["symbol"] == symbol] if symbol else frame
    name = symbol or found[0] or next(filter(None, map(naming.symbol_from, sheet.titles)), None)
    if name is None:
        raise Refusal(f"{sheet.name} does not say which instrument it holds. Give the symbol (--symbol).")
    return frame.assign(symbol=name)


def _read_sheet(sheet: Sheet, symbol: str | None, order: DateOrder | None, last_close: date) -> Reading:
    head = list(islice(sheet.rows, columns.HEADER_WITHIN))
    header, sifting = columns.find_header(sheet.name, head), Sifting(sheet.name)
    cells, frames = _cells(sheet, header, chain(head[header.rows_above_data :], sheet.rows)), []
    for layout in header.layouts:
        own = pd.DataFrame({name: cells[at] for name, at in layout.places.items()}).join(cells[["row", "length"]])
        frame = _values(sheet, own, len(header.cells), order, sifting)
        frames.append(frame.assign(symbol=layout.ticker) if layout.ticker else frame)
    frame = _named(pd.concat(frames, ignore_index=True), sifting)
    if frame.empty:
        raise Refusal(f"{sheet.name} has a header but no rows of prices.")
    # One bad row in an exchange's file of thousands of symbols should not keep out the rest.
    is_one_instrument = frame["symbol"].nunique() == 1
    frame = _chosen(frame, sheet, symbol)
    frame = sound.possible(_shares_first(frame, sifting), sifting, strict=is_one_instrument)
    frame = sound.final(sound.without_repeats(frame, sifting), sifting, last_close)
    candles = sound.by_symbol(sound.daily(frame, sifting))
    if not candles and sifting.left_out and (is_one_instrument or not symbol):
        reason, rows = max(sifting.left_out.items(), key=lambda item: len(item[1]))
        raise Refusal(f"{sheet.name} has no row that can be used. In row {rows[0]}, for one, {reason}.")
    left_out = {reason: sorted(set(rows)) for reason, rows in sifting.left_out.items()}
    return Reading(sheet.name, str(header), candles, left_out, list(dict.fromkeys(sifting.notices)))


def read(files: Sequence[PriceFile], symbol: str | None, order: DateOrder | None, last_close: date) -> list[Reading]:
    allowance, readings = Allowance(), []
    symbol = canonical(symbol) if symbol else None
    for file in files:
        allowance.spend(file.name, len(file.content))
    for file in files:
        found, passed_over = [], []
        for sheet in sheets_in(file, allowance):
            try:
                found.append(_read_sheet(sheet, symbol, order, last_close))
            except NoHeader as refusal:
                if not sheet.is_optional:
                    raise
                passed_over.append(refusal)
        if not found:
            raise passed_over[0] if passed_over else Refusal(f"{file.name} is empty.")
        found[0].notices.extend(f"Passed over: {refusal}" for refusal in passed_over)
        readings += found
    if not any(reading.candles for reading in readings):
        raise Refusal(f"{files[0].name}{' and the rest have' if files[1:] else ' has'} no prices for {symbol}.")
    return readings
