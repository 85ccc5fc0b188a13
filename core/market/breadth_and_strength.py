"""How each day's market stood: its breadth, and the moves against which a share's relative strength is ranked."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
import talib

from core.base.caches import by_revision
from core.base.clock import TRADING_YEAR
from core.market import panel, series, survivors
from core.market.candles import Candles, Days, Floats
from core.market.panel import ENOUGH_SHARES, MARKET_SIZE, Panel
from core.store.connection import Store


def _change(close: Floats, days: int) -> Floats:
    change = np.full(len(close), np.nan)
    change[days:] = close[days:] / close[: max(len(close) - days, 0)]
    return change


def _over_average(close: Floats, days: int) -> Floats:
    stretch: Floats = close - (talib.SMA(close, days) if days > 1 else close)
    return stretch


class Standings:
    """Figures are percentages, and NaN on a day when too few of the market's shares have one."""

    def __init__(self, panel: Panel, whole: Panel | None = None, files: Path | None = None) -> None:
        """`whole` is the panel that it was cut from, if it was, and `files` is where the rank is kept."""
        self.panel, self.files = panel, files
        self.is_whole, self.bias = whole in (None, panel), survivors.of(whole or panel)
        self._rows = np.flatnonzero(panel.market())
        self._days, self._day_of = np.unique(panel.days[self._rows], return_inverse=True)
        self._seat = pd.Series(self._day_of).groupby(self._day_of).cumcount().to_numpy()
        self._table = lru_cache(maxsize=8)(self._tabulated)

    def _tabulated(self, measure: Callable[[Floats, int], Floats], period: int) -> Floats:
        """A row for each day and a column for each share in its market. The last row is for days that have none."""
        table = np.full((len(self._days) + 1, MARKET_SIZE), np.nan)
        values = np.concatenate([measure(member.candles.close, period) for member in self.panel.members])
        table[self._day_of, self._seat] = values[self._rows]
        return table

    def _on(self, table: Floats, days: Days) -> Floats:
        rows = np.searchsorted(self._days, days)
        return table[np.where(np.searchsorted(self._days, days, "right") > rows, rows, -1)]

    @staticmethod
    def _percent(hits: Floats, among: Floats) -> Floats:
        known = np.isfinite(among).sum(axis=1)
        percent: Floats = 100 * hits / np.where(known >= ENOUGH_SHARES, known, np.nan)
        return percent

    @property
    def last_day(self) -> date:
        """The latest on which there was a market, or date.min."""
        return self._days[-1].item() if len(self._days) else date.min

    def size_on(self, days: Days) -> list[int]:
        """How many shares the market had."""
        sizes: list[int] = np.isfinite(self._on(self._table(_change, 0), days)).sum(axis=1).tolist()
        return sizes

    def breadth(self, candles: Candles, period: int) -> Floats:
        """On each of these candles' days, how many of the market's shares closed above their average."""
        stretches = self._on(self._table(_over_average, period), candles.days)
        return self._percent((stretches > 0).sum(axis=1), stretches)

    def rs_rank(self, candles: Candles, period: int = TRADING_YEAR, first: int = 0) -> Floats:
        """At each close from `first`, how many of the market's shares had risen less over the period.

        It need not be one of them.
        """
        own = _change(candles.close, period)[first:]
        others = self._on(self._table(_change, period), candles.days[first:])
        return np.where(np.isnan(own), np.nan, self._percent((others < own[:, None]).sum(axis=1), others))


def rank_files(store: Store) -> Path:
    """How the names of a profile's cached ranks begin."""
    return store.path.parent.parent / "models" / f"rank-{store.path.stem}"


@by_revision(lambda store, _: (series.revisions(store), rank_files(store)), most=2)
def _standings(store: Store, last: date | None) -> Standings | None:
    if not panel.has_enough_shares(store):
        return None
    whole = panel.load(store, series.symbols(store))
    return Standings(whole.through(last) if last else whole, whole, rank_files(store))


@dataclass(frozen=True)
class StoredMarket:
    """Each answer is the same object for as long as the prices behind it are unchanged."""

    store: Store
    last: date | None = None  # for checking that nothing rests on a later day

    def candles(self, symbol: str) -> Candles | None:
        found = series.cached(self.store, symbol)
        if self.last:
            found = found.through(self.last)
        return found if len(found) else None

    def standings(self) -> Standings | None:
        return _standings(self.store, self.last)
