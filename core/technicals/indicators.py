"""Indicators for a whole series at once. Each value uses only its own candle and earlier ones."""

from collections.abc import Callable

import numpy as np
import talib

from core.base.clock import TRADING_YEAR
from core.market.candles import Candles, Floats

Indicators = dict[str, Floats]
Ranking = Callable[[Floats], Floats]
FEWEST_TO_RANK = 60
VOLUME_DAYS, FEWEST_VOLUMES = 20, 10


def compute(candles: Candles) -> Indicators:
    high, low, close = candles.high, candles.low, candles.close
    macd, signal, histogram = talib.MACD(close, 12, 26, 9)
    upper, middle, lower = talib.BBANDS(close, 20, 2, 2)
    volume = traded_volume(candles)
    return {
        "rsi_14": talib.RSI(close, 14),
        "sma_20": middle,
        "sma_50": talib.SMA(close, 50),
        "sma_200": talib.SMA(close, 200),
        "ema_20": talib.EMA(close, 20),
        "macd": macd,
        "macd_signal": signal,
        "macd_hist": histogram,
        "bb_upper": upper,
        "bb_lower": lower,
        "atr_14": talib.ATR(high, low, close, 14),
        "adx_14": talib.ADX(high, low, close, 14),
        "volume_ratio": volume / mean_volume(volume),
    }


def traded_volume(candles: Candles) -> Floats:
    """Vendors write zero for volume that they do not have."""
    return np.where(candles.volume > 0, candles.volume, np.nan)


def mean_volume(volume: Floats) -> Floats:
    """Over 20 days, of which at least 10 are known. As pandas' rolling mean, without its overhead."""
    if not len(volume):
        return volume
    is_known, window = np.isfinite(volume), np.ones(VOLUME_DAYS)
    total, known = (np.convolve(each, window)[: len(volume)] for each in (np.where(is_known, volume, 0), is_known))
    mean: Floats = total / np.where(known >= FEWEST_VOLUMES, known, np.nan)
    return mean


def trailing_rank(values: Floats, window: int = TRADING_YEAR) -> Floats:
    """Where each value stands among the last `window`, from 0 to 1."""
    # As pandas' rolling rank, without the overhead that a scan would pay seven times for each share.
    values = np.where(np.isfinite(values), values, np.nan)
    if np.isnan(values).all():
        return values
    padded = np.concatenate([np.full(window - 1, np.nan), values])
    windows = np.lib.stride_tricks.sliding_window_view(padded, len(values))
    # One comparison at a time, so that the second takes the first one's memory.
    below = (windows < values).view(np.uint8).sum(axis=0, dtype=np.min_scalar_type(window))
    level = (windows == values).view(np.uint8).sum(axis=0, dtype=np.min_scalar_type(window))
    so_far = np.concatenate([[0], np.cumsum(np.isfinite(padded))])
    known = so_far[window:] - so_far[:-window]
    is_ranked = (known >= min(window, FEWEST_TO_RANK)) & (level > 0)
    ranks: Floats = (below + (level + 1.0) / 2) / np.where(is_ranked, known, np.nan)
    return ranks


def last_rank(values: Floats) -> Floats:
    """As `trailing_rank` at the last value, and NaN before it."""
    ranks, year = np.full(len(values), np.nan), values[-TRADING_YEAR:]
    year = year[np.isfinite(year)]
    if len(year) >= FEWEST_TO_RANK and np.isfinite(values[-1]):
        below, level = np.count_nonzero(year < values[-1]), np.count_nonzero(year == values[-1])
        ranks[-1] = (below + (level + 1) / 2) / len(year)
    return ranks


def earlier(values: Floats, days: int = 1) -> Floats:
    """The values of `days` candles before, or after if that is negative."""
    unknown = np.full(min(abs(days), len(values)), np.nan)
    if days < 0:
        return np.concatenate([values[len(unknown) :], unknown])
    return np.concatenate([unknown, values[: len(values) - len(unknown)]])


def ratio(top: Floats, bottom: Floats) -> Floats:
    """Missing, not infinite, where the bottom is zero."""
    return top / np.where(bottom > 0, bottom, np.nan)
