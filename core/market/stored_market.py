"""The stored series, as a condition reads them."""

from dataclasses import dataclass
from datetime import date

from core.base.caches import by_revision
from core.market import panel, series, standings
from core.market.candles import Candles
from core.market.standings import Standings
from core.store.connection import Store


@by_revision(lambda store, _: series.revisions(store), most=2)
def _standings(store: Store, last: date | None) -> Standings | None:
    if not panel.has_enough_shares(store):
        return None
    whole = panel.load(store, series.symbols(store))
    return standings.of(whole.through(last) if last else whole)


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
