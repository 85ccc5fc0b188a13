"""The market as a whole: India VIX, the index, and breadth over a fixed list of large shares."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd

from core.market import series
from core.market.candles import Candles, Days, Floats
from core.market.instruments import NIFTY, VIX
from core.store.connection import Store, marks

INDICES = (NIFTY, "SIM-INDEX")
# Fixed, so that importing some other symbol changes no instrument's mood.
LARGE_SHARES = (
    *("ASIANPAINT", "AXISBANK", "BAJFINANCE", "BHARTIARTL", "HCLTECH", "HDFCBANK", "HINDUNILVR", "ICICIBANK", "INFY"),
    *("ITC", "KOTAKBANK", "LT", "M&M", "MARUTI", "NTPC", "ONGC", "POWERGRID", "RELIANCE", "SBIN", "SUNPHARMA"),
    *("TATASTEEL", "TCS", "TITAN", "ULTRACEMCO", "WIPRO"),
)
SOURCES = (VIX, *INDICES, *LARGE_SHARES)
LEAST_SHARES = 5
LASTS = np.timedelta64(5, "D")


def newest_on(days: Days, known_days: Days, values: Floats) -> Floats:
    """The newest value on each day, unless it is too old to describe it."""
    if not len(known_days):
        return np.full(len(days), np.nan)
    newest = np.searchsorted(known_days, days, side="right") - 1
    return np.where((newest >= 0) & (days - known_days[newest] <= LASTS), values[newest], np.nan)


@dataclass(frozen=True, eq=False)
class Closes:
    """All that the backdrop needs of a series, and half the work to read."""

    days: Days
    close: Floats

    def through(self, day: date) -> "Closes":
        is_known = self.days <= np.datetime64(day)
        return Closes(self.days[is_known], self.close[is_known])


@dataclass(frozen=True, eq=False)
class Backdrop:
    stored: Mapping[str, Closes | Candles]

    @property
    def index_symbol(self) -> str | None:
        return next((symbol for symbol in INDICES if symbol in self.stored), None)

    def close_on(self, symbol: str | None, days: Days) -> Floats:
        candles = self.stored.get(symbol or "")
        return newest_on(days, candles.days, candles.close) if candles else np.full(len(days), np.nan)

    @cached_property
    def _breadth(self) -> tuple[Days, Floats, Floats]:
        """By day, how many shares were above their average, and how many had one; NaN where those are too few."""
        shares = [self.stored[symbol] for symbol in LARGE_SHARES if symbol in self.stored]
        days = np.unique(np.concatenate([np.array([], "datetime64[D]"), *(share.days for share in shares)]))
        above = np.zeros(len(days))
        known = np.zeros(len(days))
        for share in shares:
            stretch = newest_on(days, share.days, share.close - pd.Series(share.close).rolling(50).mean().to_numpy())
            above += stretch > 0
            known += np.isfinite(stretch)
        return days, above, np.where(known >= LEAST_SHARES, known, np.nan)

    def breadth_on(self, days: Days) -> Floats:
        """The share of the large shares that closed above their 50-day average."""
        known_days, above, known = self._breadth
        return newest_on(days, known_days, above / known)

    def shares_in_breadth_on(self, days: Days) -> Floats:
        """How many shares that rests on."""
        known_days, _, known = self._breadth
        return newest_on(days, known_days, known)


def revision(store: Store) -> tuple[tuple[str, str], ...]:
    return tuple(store.run(f"SELECT symbol, revision FROM series WHERE symbol IN ({marks(SOURCES)})", *SOURCES))


def load(store: Store) -> Backdrop:
    return Backdrop({symbol: Closes(*series.columns(store, symbol, ["close"])) for symbol, _ in revision(store)})
