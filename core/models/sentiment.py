"""The market's mood, read from prices and not from news."""

import pandas as pd

from core.indicators import Indicators, earlier, traded_volume, trailing_rank
from core.market.candles import Candles, Floats


def parts(candles: Candles, values: Indicators, vix: Floats) -> dict[str, Floats]:
    """Each part against its own last year, from 0 (fearful) to 1 (confident), or NaN where unknown."""
    volume = pd.Series(traded_volume(candles))
    on_up_days = volume * (candles.close > earlier(candles.close))
    pressure = on_up_days.rolling(20, min_periods=10).sum() / volume.rolling(20, min_periods=10).sum()
    return {
        "trend": trailing_rank(candles.close / values["sma_50"]),
        "volume pressure": trailing_rank(pressure.to_numpy()),
        "India VIX": trailing_rank(-vix),
    }


def score(mood_parts: dict[str, Floats]) -> Floats:
    return pd.DataFrame(mood_parts).mean(axis=1).to_numpy()
