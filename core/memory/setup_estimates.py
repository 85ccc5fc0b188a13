"""What is believed of each setup, side and regime: a Beta for the win rate and a normal for mean R."""

import math
from dataclasses import dataclass
from datetime import date

import numpy as np
import scipy

from core.base import intervals
from core.base.intervals import Estimate
from core.base.side import Side
from core.memory.setup_outcomes import SetupOutcomes
from core.memory.similar_rows import Rows, are_in, regimes_of
from core.store.connection import Store
from core.technicals.definitions import Setup
from core.technicals.regime import BroadRegime

POOL_WORTH = 40  # trades: how firmly a regime starts from the setup's record in the others
USUAL_VARIANCE = 1.2**2  # of one trade's R
STEPS = 40


@dataclass(frozen=True)
class Belief:
    side: Side
    setup: Setup
    regime: BroadRegime
    count: int
    set_apart: int
    won: Estimate
    mean_r: Estimate

    @property
    def name(self) -> str:
        return f"{self.side} {self.setup}, {self.regime}"

    @property
    def is_thin(self) -> bool:
        return intervals.is_thin(self.count, self.won.months)


def _worth(rows: Rows) -> tuple[float, int]:
    """How many independent trades these are as good as, and their number of months."""
    if not len(rows):
        return 0, 0
    variance, months = intervals.variance_of_mean(rows["r"], rows["decided_on"])
    return (min(float(rows["r"].var(ddof=1)) / variance, len(rows)) if 0 < variance < math.inf else 1), months


def _belief(side: Side, setup: Setup, regime: BroadRegime, outcomes: SetupOutcomes) -> Belief:
    fair = outcomes.counted
    own = fair[are_in(fair, regime)]
    pool = fair[~are_in(fair, regime)]
    # The pool itself starts from even odds and no edge.
    pool_won = ((pool["r"] > 0).sum() + POOL_WORTH / 2) / (len(pool) + POOL_WORTH)
    pool_r = pool["r"].sum() / (len(pool) + POOL_WORTH)
    worth, months = _worth(own)
    each, total = worth / max(len(own), 1), POOL_WORTH + worth
    wins = float(POOL_WORTH * pool_won + each * (own["r"] > 0).sum())
    mean, margin = float(POOL_WORTH * pool_r + each * own["r"].sum()) / total, 1.96 * math.sqrt(USUAL_VARIANCE / total)
    low, high = scipy.special.betaincinv(wins, total - wins, [0.025, 0.975]).tolist()
    won = Estimate(wins / total, low, high, months, len(own))
    mean_r = Estimate(mean, mean - margin, mean + margin, months, len(own))
    return Belief(
        side, setup, regime, len(own), int(outcomes.in_market(regime).rows["is_set_apart"].sum()), won, mean_r
    )


def of(store: Store, side: Side, setup: Setup, regime: BroadRegime, day: date, set_aside: frozenset[int]) -> Belief:
    return _belief(side, setup, regime, SetupOutcomes.of(store, side, setup, day, set_aside))


def of_setup(store: Store, side: Side, setup: Setup, day: date, set_aside: frozenset[int]) -> list[Belief]:
    """One for each regime in which it has been traded."""
    outcomes = SetupOutcomes.of(store, side, setup, day, set_aside)
    return [_belief(side, setup, regime, outcomes) for regime in regimes_of(outcomes.rows)]


def path(store: Store, now: Belief, day: date, set_aside: frozenset[int]) -> dict[date, Belief]:
    """The belief as it stood on days spread over its history, each from what was known by then."""
    outcomes = SetupOutcomes.of(store, now.side, now.setup, day, set_aside)
    days = np.unique(outcomes.in_market(now.regime).rows["known_on"])
    chosen = {*days[:: len(days) // STEPS + 1].tolist(), *days[-1:].tolist()}
    return {then: _belief(now.side, now.setup, now.regime, outcomes.as_of(then)) for then in sorted(chosen)}
