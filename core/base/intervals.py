"""When evidence is thin, 95% intervals for results that move together, and the allowance for many tries."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import scipy
from numpy.typing import NDArray

from core.base import formats

ENOUGH, ENOUGH_MONTHS = 30, 10
LUCKY = 0.025  # the chance that one try with no edge has its whole interval above zero
LEAST_FOR_AN_INTERVAL = 10  # results
NO_INTERVAL = "too few to judge"


def is_thin(count: int, months: int) -> bool:
    """Whether so many results, spread over so many calendar months, are too few to lean on."""
    return count < ENOUGH or months < ENOUGH_MONTHS


@dataclass(frozen=True)
class Estimate:
    """A mean and its interval. With one month of data the interval is unbounded."""

    mean: float
    low: float
    high: float
    months: int
    count: int = ENOUGH  # of the results behind it

    @property
    def has_interval(self) -> bool:
        """From a handful of results, or from one or two months, the interval is not worth showing."""
        return self.count >= LEAST_FOR_AN_INTERVAL and self.months > 2

    def ends(self, written: Callable[[float], str] = formats.signed) -> str:
        """The interval, as in "-0.10 to +0.35"."""
        return formats.between(self.low, self.high, written)

    def in_brackets(self, written: Callable[[float], str] = formats.signed) -> str:
        """To follow a figure, as in " (-0.10 to +0.35)". Empty if it is not worth showing."""
        return f" ({self.ends(written)})" if self.has_interval else ""


def clustered_variance(
    values: NDArray[np.float64], blocks: NDArray[np.integer], shared: NDArray[np.float64] | None = None
) -> tuple[float, int]:
    """The variance of a mean, when values in one block share their luck. Also returns the number of blocks used.

    `shared` is each block's part in the error of an estimate that was subtracted from the values.
    """
    count = len(values)
    used = int(np.count_nonzero(np.bincount(blocks)))
    if used < 2:
        return math.inf, used
    misses = values - values.sum() / count
    totals = np.bincount(blocks, misses) if shared is None else np.bincount(blocks, misses, len(shared)) - shared
    clustered = float(totals @ totals) / count**2 * used / (used - 1)
    # Blocks can cancel out by chance; never claim more than independent results would give.
    return max(clustered, float((misses * misses).sum()) / (count - 1) / count), used


@lru_cache(maxsize=4096)
def _standard_errors(blocks: int, tries: int) -> float:
    return float(scipy.special.stdtrit(max(blocks - 1, 1), (1 - LUCKY) ** (1 / tries)))


def margin_of(variance: float, blocks: int, tries: int = 1) -> float:
    """Half the width of the 95% interval, from so many independent blocks or results. More tries widen it."""
    return _standard_errors(blocks, tries) * math.sqrt(variance)


def variance_of_mean(values: NDArray[np.float64], days: NDArray[np.datetime64]) -> tuple[float, int]:
    """Clustered by calendar month. Also returns the number of months."""
    month = days.astype("datetime64[M]", copy=False).view("i8")
    return clustered_variance(values, month - month.min())


def _mean(mean: float, variance: float, months: int, count: int) -> Estimate:
    margin = margin_of(variance, months)
    return Estimate(mean, mean - margin, mean + margin, months, count)


def _share(share: float, variance: float, months: int, count: int) -> Estimate:
    """Wilson's interval on the number of independent results that these are worth."""
    worth = share * (1 - share) / variance if 0 < variance < math.inf else months
    weight = 1.96**2 / max(worth, 1)
    centre = (share + weight / 2) / (1 + weight)
    margin = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return Estimate(share, max(centre - margin, 0), min(centre + margin, 1), months, count)


def mean_of(values: NDArray[np.float64], days: NDArray[np.datetime64]) -> Estimate:
    return _mean(float(values.sum()) / len(values), *variance_of_mean(values, days), len(values))


def share_of(hits: NDArray[np.bool_], days: NDArray[np.datetime64]) -> Estimate:
    return _share(int(np.count_nonzero(hits)) / len(hits), *variance_of_mean(hits.astype(float), days), len(hits))


def of_groups(values: np.ndarray, months: NDArray[np.integer], groups: NDArray[np.integer]) -> dict[int, Estimate]:
    """`mean_of` or, for a mask, `share_of`, for hundreds of groups at once. Months and groups are numbered from 0."""
    if not len(values):
        return {}
    shape = groups.max() + 1, months.max() + 1
    cells = groups * shape[1] + months
    in_cells, sums = (np.bincount(cells, each, math.prod(shape)).reshape(shape) for each in (None, values))
    counts, used = in_cells.sum(axis=1), np.count_nonzero(in_cells, axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        means = sums.sum(axis=1) / counts
        clustered = np.square(sums - in_cells * means[:, None]).sum(axis=1) / counts**2 * used / (used - 1)
        independent = np.bincount(groups, np.square(values - means[groups])) / (counts - 1) / counts
    variances = np.where(used < 2, np.inf, np.maximum(clustered, independent))
    estimate = _share if values.dtype == bool else _mean
    rows = zip(means.tolist(), variances.tolist(), used.tolist(), counts.tolist(), strict=True)
    return {group: estimate(*row) for group, row in enumerate(rows) if counts[group]}


def chance_among(tries: int, chance_for_one: float = LUCKY) -> float:
    """The chance that at least one of so many unrelated tries looks good by luck. For related tries it is less."""
    return 1 - (1 - chance_for_one) ** tries
