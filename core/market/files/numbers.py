"""Numbers as people write them: 1,23,456.70, 1.234,50, ₹1,200 or 4.2M."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.market.candles import Floats, Mask

BLANKS = ("", "-", "--", "\u2013", "\u2014", "null", "nan", "na", "n/a", "n.a.", "#n/a", "none", "nil")
DRESSING = "₹|\\$|€|\\?|^rs\\.?|inr|rs\\.?$|shares$|/-$|[\\s'\u2019\"=\u00a0\u202f\u200b\ufeff]"
MULTIPLES = {"k": 1e3, "l": 1e5, "lakh": 1e5, "m": 1e6, "cr": 1e7, "b": 1e9}
SUFFIX = f"({'|'.join(MULTIPLES)})$"
# Each can only be read with that decimal mark.
PROOF_OF_COMMA = r",(?:\d{1,2}|\d{4,})$|\.\d{3},|^(?:0|\d{4,}),\d+$"
PROOF_OF_POINT = r"\.(?:\d{1,2}|\d{4,})$|,\d{3}\.|^(?:0|\d{4,})\.\d+$"
WELL_FORMED = r"[+-]?((\d+|\d{1,3}(,\d{2,3})*,\d{3})(\.\d*)?|\.\d+)(e[+-]?\d{1,3})?"
SAMPLE = 5000


def _tidy(cells: "pd.Series[str]") -> "pd.Series[str]":
    if not cells.str.isascii().all():
        cells = cells.str.normalize("NFKC")
    return cells.str.lower().str.strip().str.replace(DRESSING, "", regex=True).str.replace("\N{MINUS SIGN}", "-")


def decimal_mark(prices: list["pd.Series[str]"], separator: str) -> str | None:
    """Decided once, from all the price columns. None where 1,234 or 1.234 could be either."""
    sample = pd.concat([column.iloc[:: len(column) // SAMPLE + 1] for column in prices], ignore_index=True)
    if separator != ";" and not pc.any(pc.match_substring(pa.array(sample), ",")).as_py():
        return "."
    cells = _tidy(sample)
    commas = int(cells.str.contains(PROOF_OF_COMMA).sum())
    points = int(cells.str.contains(PROOF_OF_POINT).sum())
    if commas or points:
        return "," if commas > points else "."
    return None if separator == ";" and cells.str.contains(r"\d[.,]\d{3}$").any() else "."


def _floats(cells: "pd.Series[str]") -> Floats:
    """NaN for an empty cell. Raises ValueError unless the rest are plain numbers."""
    text = pa.array(cells)
    values: Floats = pc.if_else(pc.equal(text, ""), None, text).cast(pa.float64()).to_numpy(zero_copy_only=False)
    return values


def parse(cells: "pd.Series[str]", mark: str, *, multiples: bool = False) -> tuple[Floats, Mask]:
    """The values, NaN where blank or unreadable, and which cells are unreadable."""
    if mark == ".":
        with suppress(ValueError):  # a column of plain numbers needs none of the work below
            values = _floats(cells)
            return np.where(np.isinf(values), np.nan, values), np.isinf(values)
    cells = _tidy(cells)
    blank = cells.isin(BLANKS).to_numpy()
    scale = np.ones(len(cells))
    if multiples:
        for suffix, multiple in MULTIPLES.items():
            scale[cells.str.endswith(suffix).to_numpy()] = multiple
        cells = cells.str.replace(SUFFIX, "", regex=True)
    if mark == ",":
        cells = cells.str.replace(".", "_").str.replace(",", ".").str.replace("_", ",")
    readable = cells.str.fullmatch(WELL_FORMED.replace(r"\d", "[0-9]"))
    digits = cells.str.replace(",", "").str.lstrip("+").where(readable)
    values = _floats(digits) * scale
    values = np.where(np.isinf(values), np.nan, values)
    return np.where(scale > 1, values.round(), values), np.isnan(values) & ~blank
