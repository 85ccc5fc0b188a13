"""What is believed about a setup's drift: how far the price goes its way each day, in ATRs, before charges."""

import math
from dataclasses import dataclass

import numpy as np

from core.base import intervals
from core.market.candles import Days, Floats

# Before any evidence: no edge, give or take about 0.12 R on a usual plan.
PRIOR_SPREAD = 0.03
LEAST_MONTHS = 3


@dataclass(frozen=True)
class Drift:
    """A normal belief."""

    mean: float = 0
    spread: float = PRIOR_SPREAD


def believed(gains: Floats, days_held: Floats, decided_on: Days) -> Drift:
    """Total gain over total time, which stops and targets do not bias, weighed against the prior."""
    seen = float(gains.sum() / days_held.sum())
    variance, months = intervals.variance_of_mean(gains - seen * days_held, decided_on)
    if months < LEAST_MONTHS:
        return Drift()
    # A few precedents can agree by chance, and no day is steadier than about half an ATR.
    variance = max(variance / float(np.mean(days_held)) ** 2, 0.25 / float(days_held.sum()))
    weight = PRIOR_SPREAD**2 / (PRIOR_SPREAD**2 + variance)
    return Drift(weight * seen, math.sqrt(weight * variance))
