"""A plan's prices, for one signal or for thousands: the one place where distances become levels.

Prices are in paise, multiplied by the side's sign, so that every trade reads as a long.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.base.side import Side
from core.market.candles import Floats, Mask
from core.technicals.plan import EntryKind, InR, Level, Percent, Plan, Value
from core.trading.array_fills import whole

FURTHEST = 0.9  # of the price, so that no level reaches zero


@dataclass(frozen=True)
class Chart:
    """What levels are set from, at each signal's close. Only `close` has the side's sign."""

    side: Side
    close: Floats
    atr: Floats
    tick: Floats
    values: Mapping[Value, Floats]


@dataclass(frozen=True)
class Levels:
    """A stop or a target that the plan lacks is infinite."""

    entry: Floats  # the close, where it stands in for the next open
    stop: Floats
    target: Floats
    first_target: Floats

    @property
    def are_usable(self) -> Mask:
        """Not where a value is unknown, or lies on the wrong side of the entry."""
        usable: Mask = (self.stop < self.entry) & (self.entry < self.target) & (self.entry < self.first_target)
        return usable


def _price(level: Level, chart: Chart, start: Floats, direction: int, risk: Floats | float = 0) -> Floats:
    """On the tick. `direction` is 1 towards a gain, and -1 towards a loss."""
    size = np.abs(start)
    match level:
        case Value():
            value = chart.values[level]
            return np.where(value >= chart.tick, chart.side.sign * whole(value / chart.tick) * chart.tick, np.nan)
        case Percent(percent):
            distance = size * percent / 100
        case InR(r):
            distance = np.multiply(risk, r)
        case _:
            distance = np.minimum(level * chart.atr, size * FURTHEST)
    # Flat or wild prices must still give levels that are apart from the start and above zero.
    distance = np.maximum(distance, 2 * chart.tick)
    if direction * chart.side.sign < 0:
        distance = np.minimum(distance, size * FURTHEST)
    on_tick = whole((start + direction * distance) / chart.tick) * chart.tick
    is_usable = (on_tick * start > 0) & (direction * (on_tick - start) > 0)
    return np.where(is_usable, on_tick, whole(start + direction * size / 2))


def of(plan: Plan, chart: Chart) -> Levels:
    entry = chart.close
    if plan.entry_at:
        is_a_stop = plan.entry is EntryKind.STOP
        level = _price(plan.entry_at, chart, chart.close, 1 if is_a_stop else -1)
        # A level that the close has passed already would give a risk that the trade never has. A broker takes
        # a trigger only beyond the last price.
        entry = np.maximum(level, chart.close + chart.tick) if is_a_stop else np.minimum(level, chart.close)
    none = np.full(len(entry), np.inf)
    stop = _price(plan.stop, chart, entry, -1) if plan.stop else -none
    target = _price(plan.target, chart, entry, 1, entry - stop) if plan.target else none
    if not plan.first_target:
        return Levels(entry, stop, target, none)
    first_target = _price(plan.first_target, chart, entry, 1, entry - stop)
    return Levels(entry, stop, target, np.where(first_target >= target, np.inf, first_target))
