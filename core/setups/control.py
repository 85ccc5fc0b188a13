"""The control: what the same exit plan made without the condition, and a setup's edge over it."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from scipy.special import stdtr

from core.base import intervals
from core.market.candles import Floats
from core.market.panel import ENOUGH_SHARES, Panel, Rows

SHORTEST_BLOCK = 30  # calendar days
HOLDS_IN_A_BLOCK = 3
LEAST_BLOCKS = 4
NEARLY_ALL = 0.9


class ControlKind(StrEnum):
    ANY_DAY = "any_day"  # the same instrument, on any day
    SAME_DAY = "same_day"  # any instrument, on the same day


@dataclass(frozen=True)
class Mean:
    """A mean R with its 95% interval, whose ends are None when the dates are too few for one."""

    mean: float
    low: float | None = None
    high: float | None = None
    chance: float = 1  # of a mean this far above zero, were the truth zero


@dataclass(frozen=True)
class Sample:
    """Trades: the panel's row of each signal, and its R."""

    rows: Rows
    r: Floats

    def since(self, panel: Panel, day: np.datetime64) -> "Sample":
        is_later = panel.days[self.rows] >= day
        return Sample(self.rows[is_later], self.r[is_later])


def block_days(days_held: Floats) -> int:
    """Trades that overlap share their luck. Blocks of dates much longer than a trade are close to independent."""
    return max(SHORTEST_BLOCK, math.ceil(HOLDS_IN_A_BLOCK * np.quantile(days_held, 0.9)))


def with_interval(values: Floats, blocks: Rows, shared: Floats | None = None) -> Mean:
    mean = float(values.mean())
    variance, used = intervals.clustered_variance(values, blocks, shared)
    if used < LEAST_BLOCKS or len(values) < intervals.LEAST_FOR_AN_INTERVAL:
        return Mean(mean)
    variance = max(variance, 1e-12)  # Trades that all made the same would divide by zero.
    margin = intervals.margin_of(variance, used)
    return Mean(mean, mean - margin, mean + margin, float(stdtr(used - 1, -mean / math.sqrt(variance))))


def mean_of(panel: Panel, trades: Sample, block: int) -> Mean:
    return with_interval(trades.r, panel.day_number[trades.rows] // block)


def _groups(panel: Panel, rows: Rows, control: ControlKind) -> Rows:
    if control is ControlKind.ANY_DAY:
        return panel.owner[rows]
    return panel.day_number[rows]


def matched(panel: Panel, trades: Sample, everything: Sample, control: ControlKind) -> Floats:
    """For each trade, the control's mean R in its instrument or on its day. NaN where the control has no trade."""
    ours, theirs = _groups(panel, trades.rows, control), _groups(panel, everything.rows, control)
    size = int(ours.max(initial=0)) + 1
    counts = np.bincount(theirs, minlength=size)
    means: Floats = np.bincount(theirs, everything.r, size) / np.where(counts, counts, np.nan)
    # On a day with next to no other prices, such as an index's before the shares begin, a trade would meet only itself.
    is_alone = panel.count_on_the_day[trades.rows] < ENOUGH_SHARES // 2
    if control is ControlKind.SAME_DAY and is_alone.any():
        return np.where(is_alone, matched(panel, trades, everything, ControlKind.ANY_DAY), means[ours])
    return means[ours]


def edge_over(panel: Panel, trades: Sample, everything: Sample, control: ControlKind, block: int) -> Mean:
    """`everything` holds the trades too, so each has its match."""
    differences = trades.r - matched(panel, trades, everything, control)
    blocks = panel.day_number[trades.rows] // block
    if control is ControlKind.SAME_DAY:
        return with_interval(differences, blocks)
    # An instrument's mean is itself uncertain, and shares its luck with the trades: a good year lifts both.
    owner, size = panel.owner[everything.rows], len(panel.members)
    weight = np.bincount(panel.owner[trades.rows], minlength=size) / np.maximum(np.bincount(owner, minlength=size), 1)
    misses = (everything.r - matched(panel, everything, everything, control)) * weight[owner]
    by_block = np.bincount(panel.day_number[everything.rows] // block, misses).astype(float)
    return with_interval(differences, blocks, by_block)


def fitting(panel: Panel, signals: Rows, trades: Sample, everything: Sample) -> ControlKind:
    """The same day's market takes the market's luck out, but only if it has enough shares in it.

    A condition that holds in nearly all of them at once, such as one on NIFTY alone, picks days and not shares. Against
    the same day it would be set against itself.
    """
    days = panel.day_number[trades.rows]
    shares = np.bincount(panel.day_number[everything.rows])[days]
    picked = np.bincount(panel.day_number[signals])[days]
    is_wide = np.median(shares) >= ENOUGH_SHARES
    return (
        ControlKind.SAME_DAY if is_wide and np.mean(picked >= NEARLY_ALL * shares) < NEARLY_ALL else ControlKind.ANY_DAY
    )
