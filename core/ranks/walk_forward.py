"""The rank, walk-forward: each January's model is fitted on the years before, and ranks that year's days.

A year is kept in a file under a checksum of the prices up to its end, so a new day refits nothing.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core import boosting
from core.market.candles import COLUMNS, Days, Floats
from core.market.panel import Panel, Rows
from core.ranks import inputs
from core.ranks.inputs import Places, Prices
from core.store import cache_files

LEAST_DAYS = 100  # with outcomes, before a first model
EVERY = 3  # it learns from one day in so many, since neighbours say much the same
ROUNDS = 150
PARAMETERS = {
    "objective": "l2",
    "num_leaves": 15,
    "min_data_in_leaf": 500,
    "max_bin": 15,
    "feature_fraction": 0.3,
    "extra_trees": True,
}


@dataclass(frozen=True, eq=False)
class Year:
    """One row for each of the market's shares on each day, by day."""

    prices_key: str  # of all the prices up to its end
    model_key: str  # of those before its start
    trees: str  # empty if there was too little to learn from
    days: Days
    symbols: NDArray[np.str_]
    inputs: Places
    scores: Floats
    ranks: Floats  # from 0 to 100
    ahead: Floats  # what followed; NaN for the last days, whose outcome lies in the next year
    outcomes: Floats  # its place on the day, from 0 to 1

    @classmethod
    def read(cls, path: Path) -> "Year | None":
        """None if it is absent or damaged."""
        saved = cache_files.read_arrays(path)
        if set(saved) != {field.name for field in fields(cls)}:
            return None
        values: list[Any] = [
            saved[field.name].item() if field.type is str else saved[field.name] for field in fields(cls)
        ]
        return cls(*values)

    def write(self, path: Path) -> None:
        cache_files.write_arrays(path, **vars(self))


def path_of(stem: Path, size: int, year: int) -> Path:
    return stem.with_name(f"{stem.name}-{size}-{year}.npz")


def _fitted(earlier: list[Year]) -> str:
    tables, targets, days = [], [], 0
    for year in earlier:
        is_known = np.isfinite(year.outcomes)
        _, day = np.unique(year.days[is_known], return_inverse=True)
        rows = np.flatnonzero(is_known)[day % EVERY == 0]
        tables.append(year.inputs[rows])
        targets.append(year.outcomes[rows])
        days += day.max(initial=-1) + 1
    if days < LEAST_DAYS:
        return ""
    return boosting.fit(PARAMETERS, np.concatenate(tables).astype(np.float32), np.concatenate(targets), ROUNDS)


def _scores(trees: str, table: Places, kept: Year | None) -> Floats:
    """The rows that `kept` has scored already, with this model, are not scored again."""
    if not trees:
        return np.full(len(table), np.nan)
    if kept and np.array_equal(kept.inputs, table[: len(kept.inputs)]):
        new = table[len(kept.inputs) :]
        return np.append(kept.scores, boosting.correction(trees, new.astype(np.float32)) if len(new) else [])
    return boosting.correction(trees, table.astype(np.float32))


class Walk:
    """Through one panel's years, for a market of its `size` most traded shares."""

    def __init__(self, panel: Panel, size: int) -> None:
        self._panel, self._size, self._is_member = panel, size, panel.market(size)
        # Days on which a share that had been ranked by turnover traded. A later listing adds none before its own.
        has_a_market = np.bincount(panel.day_number[self._is_member], minlength=panel.day_number.max() + 1) > 0
        self._days: Days = panel.days.min() + np.flatnonzero(has_a_market)
        self._day_of: Rows = np.where(has_a_market, np.cumsum(has_a_market) - 1, -1)[panel.day_number]
        self._year_of = self._days.astype("datetime64[Y]").astype(int) + 1970

    @property
    def numbers(self) -> list[int]:
        return sorted(set(self._year_of.tolist()))

    @cached_property
    def _checksums(self) -> dict[int, str]:
        """For each year, of its members' candles and of every other candle that could be read for one."""
        panel, candles = self._panel, self._panel.candles
        names = np.array([1 + zlib.crc32(symbol.encode()) / 2**32 for symbol in panel.symbols.tolist()])
        prices = candles.open + 2 * candles.high + 3 * candles.low + 5 * candles.close
        marks = (prices + np.sqrt(np.nan_to_num(candles.volume))) * names[panel.owner] * (1 + self._is_member)
        by_day = np.bincount(self._day_of + 1, marks)[1:]
        return {year: cache_files.digest(by_day[self._year_of == year].tobytes()) for year in self.numbers}

    def _prices(self, number: int) -> tuple[Prices, int, Rows]:
        """The year and the days that it looks back on; the place of its first day; and each column's share."""
        panel = self._panel
        first, end = np.searchsorted(self._year_of, [number, number + 1]).tolist()
        start = max(first - inputs.LOOK_BACK, 0)
        rows = np.flatnonzero((self._day_of >= start) & (self._day_of < end))
        shares = np.flatnonzero(np.bincount(panel.owner[rows[self._is_member[rows]]]))
        rows = rows[np.isin(panel.owner[rows], shares, kind="table")]
        cells = self._day_of[rows] - start, np.searchsorted(shares, panel.owner[rows])

        def table(values: np.ndarray) -> Floats:
            wide = np.full((end - start, len(shares)), np.nan)
            wide[cells] = values[rows]
            return wide

        opening, high, low, close, volume = (table(getattr(panel.candles, name)) for name in COLUMNS)
        return Prices(opening, high, low, close, volume, table(self._is_member) == 1), first - start, shares

    def _year(self, number: int, keys: tuple[str, str], earlier: list[Year], kept: Year | None) -> Year:
        prices, first, shares = self._prices(number)
        is_member, table, ahead = prices.is_member[first:], inputs.of(prices, first), prices.ahead[first:]
        day, column = np.nonzero(is_member)
        trees = kept.trees if kept else _fitted(earlier)
        scores = _scores(trees, table, kept)
        by_day = pd.Series(scores).groupby(day)
        ranks = (100 * (by_day.rank() - 1) / (by_day.transform("size") - 1)).round(2).to_numpy()
        days, symbols = self._days[self._year_of == number][day], self._panel.symbols[shares[column]]
        return Year(
            *keys, trees, days, symbols, table, scores, ranks, ahead[is_member], inputs.places(ahead, is_member)
        )

    def years(self, stem: Path | None = None, *, saves: bool = True) -> Iterator[Year]:
        """Oldest first. `stem` starts the names of their files."""
        earlier: list[Year] = []
        model_key = cache_files.code_version("ranks")
        for number in self.numbers:
            path = stem and path_of(stem, self._size, number)
            prices_key = cache_files.digest((model_key + self._checksums[number]).encode())
            year = Year.read(path) if path else None
            if not (year and year.prices_key == prices_key):
                same_model = year if year and year.model_key == model_key else None
                year = self._year(number, (prices_key, model_key), earlier, same_model)
                if path and saves:
                    year.write(path)
            yield year
            earlier.append(year)
            model_key = prices_key
