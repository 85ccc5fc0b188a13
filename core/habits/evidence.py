"""Whether a habit's cost is more than chance would explain."""

import numpy as np

from core.base import intervals
from core.habits.habit import HabitVerdict
from core.market.candles import Floats

# A wider stop loses a little more most times and is saved by a large rebound now and then. A short run without the
# rebound looks far steadier than it is, so the spread is never taken to be less than this many times the mean size.
LEAST_SPREAD = 1.5
TOO_FEW = 10  # with the least spread, fewer can never give a verdict


def _variance_of_mean(values: Floats) -> float:
    return max(float(values.std(ddof=1)), LEAST_SPREAD * float(np.abs(values).mean())) ** 2 / len(values)


def _beyond_chance(mean: float, variance: float, count: int) -> HabitVerdict:
    if abs(mean) <= intervals.margin_of(variance, count):
        return HabitVerdict.UNCLEAR
    return HabitVerdict.COSTLY if mean > 0 else HabitVerdict.HELPFUL


def against_zero(costs: Floats) -> HabitVerdict:
    """A time on which it changed nothing is evidence neither way."""
    costs = costs[np.abs(costs) >= 0.5]
    if len(costs) < TOO_FEW:
        return HabitVerdict.UNCLEAR
    return _beyond_chance(float(costs.mean()), _variance_of_mean(costs), len(costs))


def beside_others(results: Floats, others: Floats) -> HabitVerdict:
    """Costly if these lost and did worse than the others. A trader who loses on all has no one habit to blame."""
    if len(results) < TOO_FEW or len(others) < 2:
        return HabitVerdict.UNCLEAR
    variance = _variance_of_mean(results) + float(others.var(ddof=1)) / len(others)
    verdict = _beyond_chance(float(others.mean() - results.mean()), variance, min(len(results), len(others)))
    return verdict if (verdict is HabitVerdict.COSTLY) == (results.sum() < 0) else HabitVerdict.UNCLEAR
