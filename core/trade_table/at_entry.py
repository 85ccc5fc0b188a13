"""Whether a condition held when each trade was entered."""

import numpy as np

from core.market.breadth_and_strength import StoredMarket
from core.market.candles import Floats
from core.market.index_and_vix import newest_on
from core.technicals import conditions
from core.technicals.conditions.nodes import Call, Node, Series
from core.trade_table.table import TradeTable


def _reads_the_share(node: Node) -> bool:
    """As against only other series, such as NIFTY's."""
    if isinstance(node, Series):
        return False
    return isinstance(node, Call) or any(map(_reads_the_share, node.parts))


def held(table: TradeTable, when: str) -> Floats:
    """For each row, at the last close before its entry: 1, 0, or NaN where the stored prices cannot say."""
    condition, market = conditions.stored(when), StoredMarket(table.store)
    sources = condition.sources(market)
    symbols = table.rows["symbol"].to_numpy()
    if condition.other_series and not _reads_the_share(condition.node):
        symbols = np.full(len(symbols), min(condition.other_series))
    eves = table.rows["entry_date"].to_numpy().astype("M8[D]") - np.timedelta64(1, "D")
    found = np.full(len(symbols), np.nan)
    for symbol in set(symbols):
        if candles := market.candles(symbol):
            its = (symbols == symbol) & ~np.isnat(eves)
            found[its] = newest_on(eves[its], candles.days, condition.values_in(candles, sources))
    return found
