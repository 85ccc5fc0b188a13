"""The mean squared daily return of the next five candles: a log-linear model that LightGBM corrects."""

import numpy as np
from pydantic import BaseModel

from core import boosting
from core.market.candles import Floats
from core.models.features import HORIZON, LEAST_VARIANCE, Table

# One series is too noisy to learn eleven weights from, so each starts from these and is held near them.
# benchmarks/scorecard.py fits them on 21 NSE series up to the end of 2014.
COMMON_WEIGHTS = np.array([0.08, 0.05, 0.43, 0.32, -0.23, -0.2, -0.11, -0.14, 0.27, 0.36, 0.33])
HOLD_NEAR = 3000  # as if that many rows had agreed with them
HALF_LIFE = 1500  # rows
RANGE_SHARE = 0.2  # of the target: ranges are less noisy than returns, but miss some of a jump
WILDEST = 12  # times the forecast; a wilder week counts as this while the weights are fitted
ROUNDS = 5


def _combined(features: Floats, weights: Floats | list[float]) -> Floats:
    """Not a matrix product, whose last digit can depend on how many rows are asked for."""
    total: Floats = (features * weights).sum(axis=1)
    return total


def fit_weights(centred: Floats, target: Floats, start: Floats, counts: Floats, hold_near: float) -> Floats:
    """Minimises QLIKE by Fisher scoring, with a penalty on the distance from `start`."""
    weighted = centred.T * counts
    inverse = np.linalg.inv(weighted @ centred + hold_near * np.eye(len(start)))
    weights = start
    level = np.log(np.average(target / np.exp(centred @ start), weights=counts))
    for _ in range(15):
        miss = np.minimum(target / np.exp(centred @ weights + level), WILDEST) - 1
        level += 0.8 * np.average(miss, weights=counts)
        weights = weights + 0.7 * inverse @ (weighted @ miss - hold_near * (weights - start))
    return weights


def target_of(rows: Table) -> Floats:
    scale = rows.future_variance.mean() / rows.future_range.mean()
    target: Floats = RANGE_SHARE * scale * rows.future_range + (1 - RANGE_SHARE) * rows.future_variance
    return target


class Line(BaseModel, frozen=True):
    """Log variance, as weights on features less their training means."""

    means: list[float]
    weights: list[float]
    level: float

    @classmethod
    def scaled(cls, features: Floats, weights: Floats, variance: Floats, counts: Floats) -> "Line":
        """So that the variance's mean ratio to it is one."""
        means = np.average(features, axis=0, weights=counts)
        scale = np.average(variance / np.exp((features - means) @ weights), weights=counts)
        return cls(means=means.tolist(), weights=weights.tolist(), level=float(np.log(scale)))

    def predict(self, features: Floats) -> Floats:
        return _combined(features - self.means, self.weights) + self.level


def fit_har(past: Table) -> Line:
    """The textbook model that the record is measured against."""
    centred = past.har - past.har.mean(axis=0)
    weights = (
        np.linalg.lstsq(centred, np.log(past.future_range), rcond=1e-6)[0] if centred.std() > 1e-6 else np.zeros(3)
    )
    return Line.scaled(past.har, weights, past.future_variance, np.ones(len(centred)))


class VolatilityModel(BaseModel, frozen=True):
    har: Line
    line: Line
    trees: str
    quantiles: tuple[float, float]

    @classmethod
    def fit(cls, past: Table) -> "VolatilityModel":
        counts = 0.5 ** (np.arange(len(past.swings))[::-1] / HALF_LIFE)
        variance = past.future_variance
        centred = past.swings - np.average(past.swings, axis=0, weights=counts)
        weights = fit_weights(centred, target_of(past), COMMON_WEIGHTS, counts, HOLD_NEAR)
        line = Line.scaled(past.swings, weights, variance, counts)
        start = line.predict(past.swings)
        standardised = past.future_return / np.sqrt(HORIZON * np.exp(start))
        low, high = np.quantile(standardised, [0.1, 0.9], weights=counts, method="inverted_cdf")
        trees = boosting.fit({"objective": "gamma"}, past.swings, variance, ROUNDS, start)
        return cls(har=fit_har(past), line=line, trees=trees, quantiles=(low, high))

    def predict(self, rows: Table) -> Floats:
        return _variance(self.line.predict(rows.swings) + boosting.correction(self.trees, rows.swings))

    def contributions(self, row: Table) -> Floats:
        """Each feature's part in the log variance of one row, against a usual day."""
        linear: Floats = (row.swings[0] - self.line.means) * self.line.weights
        return linear + boosting.contributions(self.trees, row.swings)

    def baseline(self, rows: Table) -> Floats:
        return _variance(self.har.predict(rows.har))


def _variance(log_variance: Floats) -> Floats:
    result: Floats = np.exp(log_variance.clip(np.log(LEAST_VARIANCE), 0))
    return result
