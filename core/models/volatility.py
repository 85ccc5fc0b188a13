"""The mean squared daily return of the next five candles: a linear model that LightGBM corrects."""

import numpy as np
from pydantic import BaseModel

from core.market.candles import Floats
from core.models import boosting
from core.models.features import HORIZON, Table

LEAST_VIX_ROWS = 250


class Line(BaseModel, frozen=True):
    """Least squares on log range variance, scaled so that the target's mean ratio to it is one."""

    weights: list[float]
    intercept: float

    @classmethod
    def fit(cls, features: Floats, future_range: Floats, future_variance: Floats) -> "Line":
        centred = features - features.mean(axis=0)
        # The small ridge keeps the nearly equal long windows of a short history from blowing up.
        gram = centred.T @ centred + np.eye(features.shape[1])
        weights = np.linalg.solve(gram, centred.T @ np.log(future_range))
        scale = np.mean(future_variance / np.exp(features @ weights))
        return cls(weights=weights.tolist(), intercept=float(np.log(scale)))

    def predict(self, features: Floats) -> Floats:
        # Not a matrix product, whose last digit can depend on how many rows are asked for.
        log_variance: Floats = (features * self.weights).sum(axis=1) + self.intercept
        return log_variance


def _with_vix(rows: Table) -> Floats:
    return np.column_stack([rows.ranges, rows.log_vix])


def _start(rows: Table, plain: Line, informed: Line | None) -> Floats:
    start = plain.predict(rows.ranges)
    return np.where(np.isnan(rows.log_vix), start, informed.predict(_with_vix(rows))) if informed else start


def _tree_features(rows: Table) -> Floats:
    return np.column_stack([rows.ranges[:, :4] - rows.ranges[:, 1:5], rows.trend[:, 1:3], rows.trend[:, -1]])


class VolatilityModel(BaseModel, frozen=True):
    har: Line
    plain: Line
    informed: Line | None
    trees: str
    quantiles: tuple[float, float]

    @classmethod
    def fit(cls, past: Table) -> "VolatilityModel":
        ranges, variance = past.future_range, past.future_variance
        plain = Line.fit(past.ranges, ranges, variance)
        known = ~np.isnan(past.log_vix)
        enough = known.sum() >= LEAST_VIX_ROWS
        informed = Line.fit(_with_vix(past)[known], ranges[known], variance[known]) if enough else None
        start = _start(past, plain, informed)
        low, high = np.quantile(past.future_return / np.sqrt(HORIZON * np.exp(start)), [0.1, 0.9])
        return cls(
            har=Line.fit(past.ranges[:, :3], ranges, variance),
            plain=plain,
            informed=informed,
            trees=boosting.fit("gamma", _tree_features(past), variance, start, rounds=10),
            quantiles=(low, high),
        )

    def predict(self, rows: Table) -> Floats:
        start = _start(rows, self.plain, self.informed)
        return np.exp(start + boosting.correction(self.trees, _tree_features(rows)))

    def baseline(self, rows: Table) -> Floats:
        """HAR: the standard that the record is measured against."""
        return np.exp(self.har.predict(rows.ranges[:, :3]))
