"""The market's mood, read from prices and not from news."""

import numpy as np

from core.market.candles import Candles, Floats
from core.market.index_and_vix import Backdrop
from core.market.instruments import VIX
from core.technicals.indicators import Indicators, Ranking, earlier, mean_volume, traded_volume

BEARISH_BELOW, BULLISH_ABOVE = 0.35, 0.65  # of the score


def parts(symbol: str, candles: Candles, values: Indicators, market: Backdrop, rank: Ranking) -> dict[str, Floats]:
    """Each part against its own last year, from 0 (fearful) to 1 (confident), or NaN where unknown."""
    volume = traded_volume(candles)
    on_up_days = volume * (candles.close > earlier(candles.close))
    pressure = mean_volume(on_up_days) / mean_volume(volume)
    index = None if symbol == market.index_symbol else market.index_symbol
    relative = candles.close / market.close_on(index, candles.days)
    return {
        "India VIX": rank(-market.close_on(VIX, candles.days)),
        "trend": rank(candles.close / values["sma_50"]),
        "breadth": rank(market.breadth_on(candles.days)),
        "volume pressure": rank(pressure),
        "relative strength": rank(relative / earlier(relative, 20)),
    }


def score(mood_parts: dict[str, Floats]) -> Floats:
    ranks = np.array(list(mood_parts.values()))
    known = np.isfinite(ranks).sum(axis=0)
    mean: Floats = np.nansum(ranks, axis=0) / np.where(known, known, np.nan)
    return mean
