"""The market's mood, read from prices and not from news."""

import numpy as np
import pandas as pd

from core.market.backdrop import Backdrop
from core.market.candles import Candles, Floats
from core.market.instruments import VIX
from core.technicals.indicators import Indicators, earlier, traded_volume, trailing_rank


def parts(symbol: str, candles: Candles, values: Indicators, market: Backdrop) -> dict[str, Floats]:
    """Each part against its own last year, from 0 (fearful) to 1 (confident), or NaN where unknown."""
    volume = pd.Series(traded_volume(candles))
    on_up_days = volume * (candles.close > earlier(candles.close))
    pressure = on_up_days.rolling(20, min_periods=10).sum() / volume.rolling(20, min_periods=10).sum()
    index = None if symbol == market.index_symbol else market.index_symbol
    relative = candles.close / market.close_on(index, candles.days)
    return {
        "India VIX": trailing_rank(-market.close_on(VIX, candles.days)),
        "trend": trailing_rank(candles.close / values["sma_50"]),
        "breadth": trailing_rank(market.breadth_on(candles.days)),
        "volume pressure": trailing_rank(pressure.to_numpy()),
        "relative strength": trailing_rank(relative / earlier(relative, 20)),
    }


def score(mood_parts: dict[str, Floats]) -> Floats:
    ranks = np.array(list(mood_parts.values()))
    known = np.isfinite(ranks).sum(axis=0)
    mean: Floats = np.nansum(ranks, axis=0) / np.where(known, known, np.nan)
    return mean
