"""One arm's lead over another, and the range that chance allows."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from core.base import formats
from core.market.candles import Floats

BLOCK = 21  # trading days: longer than any built-in trade, so that trades which move together are drawn together
RESAMPLES = 5000


@dataclass(frozen=True)
class Lead:
    """Memory's net R less another arm's, over the same days, with its 95% interval."""

    r: float
    low: float
    high: float
    error: float

    def __str__(self) -> str:
        written = partial(formats.number, places=1, signed=True)
        return f"{written(self.r)}\N{NO-BREAK SPACE}R ({formats.between(self.low, self.high, written)})"


def lead(daily: Floats, seed: int, block: int = BLOCK) -> Lead:
    """A circular block bootstrap over dates. Whole dates are drawn, so instruments that move together stay together."""
    days = len(daily)
    total = float(daily.sum())
    length = max(min(block, days // 4), 1)
    running = np.concatenate([[0], daily, daily[:length]]).cumsum()
    blocks = running[length : length + days] - running[:days]
    count = -(-days // length)
    drawn = blocks[np.random.default_rng([seed, 2]).integers(days, size=(RESAMPLES, count))].sum(axis=1)
    # Scaled to the window's length, and widened by what blocks of one sample lose in variance.
    misses = (drawn - total * count * length / days) * np.sqrt(days / (count * length) * days / max(days - length, 1))
    low, high = (total + np.quantile(misses, [0.025, 0.975])).tolist()
    return Lead(total, low, high, float(misses.std()))
