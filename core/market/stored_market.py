"""The stored series, as a condition reads them."""

from dataclasses import dataclass
from datetime import date

from core.market import series
from core.market.candles import Candles
from core.store.connection import Store


@dataclass(frozen=True)
class StoredMarket:
    store: Store
    last: date | None = None  # for checking that nothing rests on a later day

    def candles(self, symbol: str) -> Candles | None:
        """The same object for as long as the series is unchanged."""
        found = series.cached(self.store, symbol)
        if self.last:
            found = found.through(self.last)
        return found if len(found) else None
