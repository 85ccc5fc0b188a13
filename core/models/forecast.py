"""Walk-forward forecasts: refitted each January, so a date has one answer whenever it is asked."""

import math
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from core import formats, intervals
from core.market.candles import Days, Floats
from core.models import cache
from core.models.features import HORIZON, Table

LEAST_HISTORY = 200
RECORD_YEARS = 5
LEAST_RECORD = 60
OUTPUTS = ("p_up", "variance", "p10", "p90", "base_rate", "har")


@dataclass(frozen=True)
class Record:
    """How earlier forecasts turned out, on days that their models had not seen."""

    days: int
    brier_skill: float
    direction_has_skill: bool
    qlike_over_har: float
    coverage: float

    @property
    def direction_in_words(self) -> str:
        verdict = "better" if self.direction_has_skill else "no better"
        return f"{verdict} than the base rate over {formats.count(self.days, 'day')}"


@dataclass(frozen=True)
class Forecast:
    """For the next five candles. `p10` and `p90` bound the log return."""

    p_up: float
    variance: float
    p10: float
    p90: float
    base_rate: float
    trained_through: date
    record: Record | None

    @property
    def daily_move(self) -> float:
        return math.sqrt(self.variance)

    @property
    def has_skill(self) -> bool:
        return self.record is not None and self.record.direction_has_skill

    @property
    def direction_record(self) -> str:
        return self.record.direction_in_words if self.record else "too new to have a record"

    def price_range(self, close: float) -> tuple[float, float]:
        return close * math.exp(self.p10), close * math.exp(self.p90)


def qlike(outcome: Floats, forecast: Floats) -> float:
    miss = outcome / forecast
    return float(np.mean(miss - np.log(miss) - 1))


class Forecaster:
    """Fits a year's models the first time that a day in it is asked for."""

    def __init__(self, days: Days, table: Table, cache_folder: Path) -> None:
        self._days, self._table, self._folder = days, table, cache_folder
        self._years = days.astype("datetime64[Y]")
        # The candle at whose close each day's models were fitted: last year's last, or the first possible.
        self._fitted_at = np.maximum(np.searchsorted(self._years, self._years) - 1, LEAST_HISTORY - 1)
        self._out = {name: np.full(len(days), np.nan) for name in OUTPUTS}
        self._ready: set[int] = set()

    def _predict(self, first: int, last: int) -> None:
        for fitted_at in set(self._fitted_at[first : last + 1].tolist()) - self._ready:
            models = cache.fitted(self._table.known_at(fitted_at), self._folder)
            served = np.flatnonzero(self._fitted_at == fitted_at)
            span = slice(max(served[0], LEAST_HISTORY - 1), served[-1] + 1)
            rows = self._table[span]
            variance = models.volatility.predict(rows)
            low, high = (quantile * np.sqrt(HORIZON * variance) for quantile in models.volatility.quantiles)
            direction = models.direction
            results = direction.predict(rows), variance, low, high, direction.base_rate
            for name, values in zip(OUTPUTS, (*results, models.volatility.baseline(rows)), strict=True):
                self._out[name][span] = values
            self._ready.add(fitted_at)

    def _record(self, span: slice) -> Record | None:
        if span.stop - span.start < LEAST_RECORD:
            return None
        rows = self._table[span]
        p_up, variance, p10, p90, base_rate, har = (self._out[name][span] for name in OUTPUTS)
        rose = rows.future_return > 0
        base_error = (base_rate - rose) ** 2
        gain = intervals.mean_of(base_error - (p_up - rose) ** 2, self._days[span])
        return Record(
            days=len(rose),
            brier_skill=gain.mean / float(base_error.mean()),
            direction_has_skill=gain.low > 0,
            qlike_over_har=qlike(rows.future_variance, variance) / max(qlike(rows.future_variance, har), 1e-12),
            coverage=float(np.mean((p10 <= rows.future_return) & (rows.future_return <= p90))),
        )

    def at(self, index: int) -> Forecast:
        since = self._years[index] - np.timedelta64(RECORD_YEARS, "Y")
        first = max(int(np.searchsorted(self._years, since)), LEAST_HISTORY - 1)
        self._predict(first, index)
        p_up, variance, p10, p90, base_rate, _ = (float(self._out[name][index]) for name in OUTPUTS)
        trained_through = self._days[self._fitted_at[index]].item()
        record = self._record(slice(first, index - HORIZON + 1))
        return Forecast(p_up, variance, p10, p90, base_rate, trained_through, record)

    def since(self, first: int) -> pd.DataFrame:
        first = max(first, LEAST_HISTORY - 1)
        self._predict(first, len(self._days) - 1)
        return pd.DataFrame({"date": self._days[first:]} | {name: self._out[name][first:] for name in OUTPUTS[:4]})
