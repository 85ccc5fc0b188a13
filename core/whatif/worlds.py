"""Possible candles: an instrument's own past days, gaps and ranges too, rescaled to its forecast volatility."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.market.candles import Candles, Days, Floats
from core.models import features

WORLDS = 5000
POOL = 750  # the latest candles, from which days are drawn
WARM_UP, DRIFT_LASTS, FADES_IN = 100, 10, 20  # candles; the last is a half-life
WILDEST = 12  # ordinary days; beyond this a past candle is likelier a fault in the data than a move


@dataclass(frozen=True)
class Paths:
    last_close: float
    open: Floats
    high: Floats
    low: Floats
    close: Floats


def draw(candles: Candles, days_ahead: int, seed: int) -> tuple[Days, Floats]:
    """Which past day each world relives on each day, and each world's luck with the drift, as a standard normal.

    Every instrument relives the same dates, which keeps how they move together. More days leave the first unchanged.
    """
    pool = candles.days[1:][-POOL:]
    dates, luck = (np.random.default_rng([seed, stream]) for stream in range(2))
    return pool[(dates.random((days_ahead, WORLDS)) * len(pool)).astype(int)], luck.standard_normal(WORLDS)


def _relived(candles: Candles, drawn: Days) -> tuple[Floats, NDArray[np.intp]]:
    """Each drawn date's open, high, low and close against the close before, in logs; and each world's column in that.

    Over those dates the closes have mean 0 and variance 1. On one with no candle the price stands still.
    """
    dates = drawn.view("i8")
    first = dates.min()
    is_drawn = np.bincount((dates - first).ravel()) > 0
    recent = candles[max(candles.count_through(drawn.min().item()) - WARM_UP, 0) :]
    usual = features.expected_move(features.variances(recent)[1])[1:]
    moves = np.log(np.array([recent.open, recent.high, recent.low, recent.close])[:, 1:] / recent.close[:-1])
    offsets = recent.days[1:].view("i8") - first
    inside = (offsets >= 0) & (offsets < len(is_drawn))
    by_date = np.zeros((4, len(is_drawn)))
    by_date[:, offsets[inside]] = np.clip(moves / usual, -WILDEST, WILDEST)[:, inside]
    shapes = by_date[:, is_drawn] - by_date[3, is_drawn].mean()
    return shapes / max(float(shapes[3].std()), 1e-6), (np.cumsum(is_drawn) - 1).take(dates - first)


def paths(candles: Candles, drawn: Days, daily_move: float, drift: Floats | float = 0) -> Paths:
    """`drift` is each world's expected daily return, for as long as precedents were held.

    Past the five days that were forecast, the daily move fades toward that of the last year.
    """
    shapes, chosen = _relived(candles, drawn)
    last, usual = float(candles.at(-1).close), float(np.sqrt(np.mean(features.daily_returns(candles[-251:]) ** 2)))
    opening, high, low, close = (np.empty(drawn.shape) for _ in range(4))
    paise = np.full(drawn.shape[1], last * 100)
    growth = np.exp(drift)
    for day, relived in enumerate(chosen):  # a row at a time stays in the processor's cache
        faded = 0.5 ** (max(day + 1 - features.HORIZON, 0) / FADES_IN)
        steps = np.exp(shapes * (usual + faded * (daily_move - usual)))
        before = paise * (growth if day < DRIFT_LASTS else 1) / steps[3].mean()
        for prices, step in zip((opening, high, low, close), steps, strict=True):
            paise = before * step.take(relived)
            np.divide(np.maximum(np.rint(paise), 1), 100, out=prices[day])
    return Paths(last, opening, high, low, close)
