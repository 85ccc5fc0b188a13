"""One arm's lead over another, and the range that chance allows."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.base import formats, intervals
from core.market.candles import Floats

BLOCK = 21  # trading days: longer than any built-in trade, so that trades which move together share a block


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


def lead(daily: Floats, block: int = BLOCK) -> Lead:
    """The sum of daily differences, with its interval clustered by blocks of days. A short run has shorter blocks."""
    days, total = len(daily), float(daily.sum())
    if days < 2:
        return Lead(total, total, total, 0)
    length = max(min(block, days // 4), 1)
    variance, blocks = intervals.clustered_variance(daily, np.arange(days) // length)
    margin = days * intervals.margin_of(variance, blocks)
    return Lead(total, total - margin, total + margin, days * math.sqrt(variance))
