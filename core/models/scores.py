"""How forecasts turned out, on days that their models had not seen."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.base import formats, intervals
from core.base.intervals import Estimate
from core.market.candles import Days, Floats
from core.models.features import LEAST_VARIANCE

LEAST_DAYS = 60
USEFUL_SKILL = 0.01  # among many instruments, some pass a test of significance with less by chance
BANDS = 5


@dataclass(frozen=True)
class TrackRecord:
    days: int
    brier_skill: float
    direction_has_skill: bool
    qlike_over_har: float
    volatility_has_skill: bool
    coverage: float
    is_flat: bool

    @property
    def direction_in_words(self) -> str:
        verdict = "better" if self.direction_has_skill else "no better"
        return f"{verdict} than a guess from past averages, over {formats.count(self.days, 'day')}"

    @property
    def volatility_in_words(self) -> str:
        if self.is_flat:
            return "not scored, since the price has hardly moved"
        gain = 1 - self.qlike_over_har
        days = formats.count(self.days, "day")
        chance = ", which could be chance" if gain > 0 and not self.volatility_has_skill else ""
        return f"{abs(gain):.0%} {'less' if gain > 0 else 'more'} error than the textbook HAR model over {days}{chance}"


def qlike(outcome: Floats, forecast: Floats) -> Floats:
    """Each day's loss."""
    miss: Floats = outcome / forecast
    return miss - np.log(miss) - 1


def record(days: Days, rows: Mapping[str, Floats]) -> TrackRecord | None:
    """`rows` are a forecaster's outputs with the `future_return` and `future_variance` that followed."""
    if len(days) < LEAST_DAYS:
        return None
    moved = rows["future_return"]
    base_error = (rows["base_rate"] - (moved > 0)) ** 2
    gain = intervals.mean_of(base_error - (rows["p_up"] - (moved > 0)) ** 2, days)
    skill = gain.mean / float(base_error.mean())
    ours, hars = (qlike(rows["future_variance"], rows[name]) for name in ("variance", "har"))
    return TrackRecord(
        days=len(days),
        brier_skill=skill,
        direction_has_skill=gain.low > 0 and skill >= USEFUL_SKILL,
        qlike_over_har=float((ours.mean() + 1e-9) / (hars.mean() + 1e-9)),
        volatility_has_skill=intervals.mean_of(hars - ours, days).low > 0,
        is_flat=bool(np.mean(rows["future_variance"] <= LEAST_VARIANCE) > 0.5),
        coverage=float(np.mean((rows["p10"] <= moved) & (moved <= rows["p90"]))),
    )


@dataclass(frozen=True)
class Band:
    """Days with like forecasts: what was said, and what came of it."""

    days: int
    said: float
    happened: Estimate


def calibration(days: Days, said: Floats, happened: Floats) -> list[Band]:
    """In fifths, from the lowest forecasts to the highest."""
    bands = np.array_split(np.argsort(said, kind="stable"), BANDS)
    return [Band(len(rows), float(said[rows].mean()), intervals.mean_of(happened[rows], days[rows])) for rows in bands]
