"""The indicators that TA-Lib lacks and that no formula can state."""

import numpy as np
import pandas as pd
import talib

from core.market.candles import Floats
from core.technicals import indicators


def supertrend(high: Floats, low: Floats, close: Floats, period: int, multiple: float) -> Floats:
    """A band that trails the price from below until a close breaks it, and then from above. It starts above."""
    reach = multiple * talib.ATR(high, low, close, period)
    middle = (high + low) / 2
    line = [np.nan] * min(period, len(close))
    upper, lower, before, is_rising = np.inf, -np.inf, np.nan, False
    bars = ((middle + reach)[period:].tolist(), (middle - reach)[period:].tolist(), close[period:].tolist())
    for top, bottom, last in zip(*bars, strict=True):
        if top < upper or before > upper:
            upper = top
        if bottom > lower or before < lower:
            lower = bottom
        is_rising = last >= lower if is_rising else last > upper
        line.append(lower if is_rising else upper)
        before = last
    return np.array(line)


def heikin_ashi_open(opening: Floats, high: Floats, low: Floats, close: Floats) -> Floats:
    """The middle of the body of the Heikin-Ashi candle before."""
    closes = (opening + high + low + close) / 4
    starts = np.concatenate([(opening[:1] + close[:1]) / 2, closes[:-1]])
    return pd.Series(starts).ewm(alpha=0.5, adjust=False).mean().to_numpy()


def wilder_average(values: Floats, period: int) -> Floats:
    if len(values) < period:
        return np.full(len(values), np.nan)
    seeded = np.concatenate([np.full(period - 1, np.nan), [values[:period].mean()], values[period:]])
    return pd.Series(seeded).ewm(alpha=1 / period, adjust=False).mean().to_numpy()


def percent_rank(values: Floats, period: int) -> Floats:
    return indicators.trailing_rank(values, period) * 100


def streak(holds: Floats, period: int) -> Floats:
    """How many bars in a row it has held, ending with this one, up to `period`."""
    place = np.arange(1, len(holds) + 1)
    last_miss = np.maximum.accumulate(np.where(holds > 0, 0, place))
    run: Floats = np.minimum(place - last_miss, period).astype(float)
    return run
