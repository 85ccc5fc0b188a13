"""When much of a book rests on one industry, whose shares tend to fall together."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from core.base import formats
from core.base.grouping import grouped
from core.base.money import ZERO
from core.base.side import Side
from core.market import industries
from core.store.connection import Store
from core.trading.contracts import Product
from core.trading.trade import Trade

CROWDED_ABOVE = 1 / 3  # of equity, in two shares or more
MOST_NAMED = 5


@dataclass(frozen=True)
class Crowd:
    industry: str
    side: Side
    symbols: list[str]
    share: float  # of equity, at cost

    def __str__(self) -> str:
        way = "in" if self.side is Side.LONG else "short in"
        named = formats.some_of(self.symbols, MOST_NAMED)
        return f"{formats.percent(self.share)} of your book is {way} {self.industry}: {named}."


def crowds(store: Store, trades: Sequence[Trade], equity: Decimal) -> list[Crowd]:
    """Among open trades and waiting orders, the largest first. A future counts at its whole value, an option not."""
    industry_of = industries.of(store, {trade.underlying for trade in trades})
    counted = (trade for trade in trades if trade.underlying in industry_of and trade.product is not Product.OPTIONS)
    found = []
    for (industry, side), alike in grouped(counted, lambda trade: (industry_of[trade.underlying], trade.side)).items():
        symbols = sorted({trade.underlying for trade in alike})
        share = float(sum((trade.open_cost for trade in alike), ZERO) / equity) if equity > 0 else 0
        if len(symbols) > 1 and share > CROWDED_ABOVE:
            found.append(Crowd(industry, side, symbols, share))
    return sorted(found, key=lambda crowd: -crowd.share)


def joined_by(store: Store, order: Trade, trades: Sequence[Trade], equity: Decimal) -> Crowd | None:
    """The crowd that an order would make or add to."""
    with_it = crowds(store, [*trades, order], equity)
    return next((crowd for crowd in with_it if order.underlying in crowd.symbols and crowd.side is order.side), None)
