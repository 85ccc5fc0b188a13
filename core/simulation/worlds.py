"""Possible candles: an instrument's own past days, gaps and ranges too, rescaled to its forecast volatility."""

from dataclasses import dataclass

import numpy as np

from core.market.candles import Candles, Days, Floats
from core.models import features

WORLDS = 5000
POOL = 750  # the latest candles, from which days are drawn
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


def _shapes(candles: Candles) -> Floats:
    """Open, high, low and close against the close before, in logs, scaled so that closes have mean 0 and variance 1."""
    usual = features.expected_move(features.variances(candles)[1])[1:]
    moves = np.log(np.array([candles.open, candles.high, candles.low, candles.close])[:, 1:] / candles.close[:-1])
    shapes = np.clip(moves / usual, -WILDEST, WILDEST)[:, -POOL:]
    shapes -= shapes[3].mean()
    result: Floats = shapes / max(float(shapes[3].std()), 1e-6)
    return result


def paths(candles: Candles, drawn: Days, daily_move: float, drift: Floats | float = 0) -> Paths:
    """`drift` is each world's expected daily return. On a drawn date with no candle the price stands still."""
    recent = candles[-2 * POOL :]
    logs = _shapes(recent) * daily_move
    steps = np.column_stack([np.exp(logs) / np.exp(logs[3]).mean(), np.ones(4)])
    dates = drawn.view("i8")
    first = dates.min()
    offsets, rows = recent.days[1:][-POOL:].view("i8") - first, np.full(dates.max() - first + 1, -1)
    inside = (offsets >= 0) & (offsets < len(rows))
    rows[offsets[inside]] = np.flatnonzero(inside)
    chosen, growth, last = rows.take(dates - first), np.exp(drift), float(candles.at(-1).close)
    opening, high, low, close = (np.empty(drawn.shape) for _ in range(4))
    paise = np.full(drawn.shape[1], last * 100)
    for day, relived in enumerate(chosen):  # a row at a time stays in the processor's cache
        before = paise * growth
        for prices, step in zip((opening, high, low, close), steps, strict=True):
            paise = before * step.take(relived)
            np.divide(np.maximum(np.rint(paise), 1), 100, out=prices[day])
    return Paths(last, opening, high, low, close)
