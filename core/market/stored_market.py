"""The stored series, as a condition reads them."""

from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache

from core.market import panel, series, standings
from core.market.candles import Candles
from core.market.standings import Standings
from core.store.connection import Store


@dataclass(frozen=True)
class _Prices:
    revision: str
    last: date | None
    store: Store = field(compare=False)


@lru_cache(maxsize=2)
def _standings(prices: _Prices) -> Standings | None:
    if not panel.has_enough_shares(prices.store):
        return None
    whole = panel.load(prices.store, series.symbols(prices.store))
    return standings.of(whole.through(prices.last) if prices.last else whole)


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
        return _standings(_Prices(series.revisions(self.store), self.last, self.store))
