"""Overnight jumps that look like a split or bonus which the prices do not include."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from core.base import formats
from core.base.caches import by_revision
from core.market import corporate_actions, series
from core.market.candles import Candles
from core.market.corporate_actions import Action, ActionState
from core.market.instruments import Instrument, InstrumentKind
from core.store.connection import Store

# What earlier prices are divided by: a 1:1 bonus is 2, a 1:2 bonus 1.5, a split of ten rupees into two is 5.
FORWARD = (4 / 3, 1.5, 5 / 3, 2, 2.5, 3, 4, 5, 6, 8, 10, 20, 25, 50, 100)
COMMON_RATIOS = (*FORWARD, *(1 / ratio for ratio in FORWARD if ratio >= 2))
NEAR_A_RATIO = 0.06  # the market also moves on the day
BEYOND_ANY_CRASH = 1.9


@dataclass(frozen=True)
class PriceJump:
    """A move from one close to the next open that no known action explains, and the ratio that it resembles."""

    symbol: str
    day: date
    since: date  # the candle before
    before: float
    after: float
    ratio: float

    @property
    def may_be_demerger(self) -> bool:
        return self.after < self.before

    def __str__(self) -> str:
        when = "overnight on" if (self.day - self.since).days < 7 else f"between {formats.day(self.since)} and"
        return (
            f"{self.symbol} went from {formats.number(self.before)} to {formats.number(self.after)} {when} "
            f"{formats.day(self.day)}, like a split or bonus that divides earlier prices by {self.ratio:.4g}."
        )


def common_ratio(measured: float, tolerance: float) -> float | None:
    nearest = min(COMMON_RATIOS, key=lambda ratio: abs(math.log(measured / ratio)))
    return nearest if abs(math.log(measured / nearest)) <= tolerance else None


def shows(measured: float, ratio: float) -> bool:
    """Whether a change in price is nearer to a split's ratio than to no change."""
    return abs(math.log(measured / ratio)) < abs(math.log(measured))


def unexplained_jumps(instrument: Instrument, candles: Candles, known: Sequence[Action]) -> list[PriceJump]:
    if instrument.kind not in (InstrumentKind.SHARE, InstrumentKind.ETF):
        return []
    answered = {action.day for action in known if action.state is ActionState.REAL_MOVE}
    before = candles.close[:-1]
    after = candles.open[1:]
    jumps = []
    # Under a rupee, one tick can halve a price.
    for at in np.flatnonzero((np.abs(np.log(before / after)) > 0.2) & (np.maximum(before, after) >= 1)).tolist():
        measured = float(before[at] / after[at])
        day = candles.day(at + 1)
        ratio = common_ratio(measured, NEAR_A_RATIO)
        if ratio is None and max(measured, 1 / measured) > BEYOND_ANY_CRASH:
            ratio = float(f"{measured:.2g}")
        # After a split the whole day trades near the new price; a crash keeps moving or comes back.
        is_calm = candles.high[at + 1] / candles.low[at + 1] < 1.15
        if ratio and day not in answered and (is_calm or not 1 / 1.6 < ratio < 1.6):
            jumps.append(PriceJump(instrument.symbol, day, candles.day(at), float(before[at]), float(after[at]), ratio))
    return jumps


def gap_at(candles: Candles, day: date) -> float | None:
    """The last close before `day` over the first open from it, if the candles span it."""
    at = int(np.searchsorted(candles.days, np.datetime64(day)))
    return float(candles.close[at - 1] / candles.open[at]) if 0 < at < len(candles) else None


@by_revision(series.revision, most=4096)
def jumps_in(store: Store, symbol: str) -> list[PriceJump]:
    """Those of a stored series that the trader has yet to answer."""
    return unexplained_jumps(
        series.instrument(store, symbol), series.cached(store, symbol), corporate_actions.of(store, symbol)
    )
