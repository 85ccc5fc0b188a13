"""Walk-forward forecasts: refitted each January, so a date has one answer whenever it is asked."""

import math
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import BaseModel

from core.base.clock import TRADING_YEAR
from core.market.candles import Candles, Floats
from core.models import baselines, features, scores
from core.models.direction import DirectionModel
from core.models.features import HORIZON, Table
from core.models.scores import TrackRecord
from core.models.volatility import VolatilityModel
from core.store import cache_files

LEAST_HISTORY = 200
RECORD_YEARS = 5
OUTPUTS = ("p_up", "variance", "p10", "p90", "base_rate", "har")
MOST_DRIVERS = 3
FITS_AT_ONCE = 2
MONTH = 22  # candles
NORMAL_P90 = 1.2816


class Models(BaseModel, frozen=True):
    direction: DirectionModel
    volatility: VolatilityModel


def fitted_models(past: Table, folder: Path) -> Models:
    path = folder / cache_files.digest(cache_files.code_version("models").encode() + past.to_bytes())
    # LightGBM can abort the process on a damaged model, so it is only handed a whole one.
    if kept := cache_files.read(path):
        return Models.model_validate_json(kept)
    models = Models(direction=DirectionModel.fit(past), volatility=VolatilityModel.fit(past))
    cache_files.write(path, models.model_dump_json())
    return models


def recent_variances(candles: Candles) -> Floats:
    """At each close, the mean squared daily return of the last month."""
    squares = np.maximum(features.daily_returns(candles) ** 2, features.LEAST_VARIANCE)
    return pd.Series(squares).rolling(MONTH).mean().to_numpy()


@dataclass(frozen=True)
class Forecast:
    """For the next five candles. `p10` and `p90` bound the log return."""

    p_up: float
    variance: float
    p10: float
    p90: float
    base_rate: float
    usual_variance: float  # the last year's
    trained_through: date
    record: TrackRecord | None
    is_fitted: bool = True

    @classmethod
    def without_models(cls, candles: Candles) -> "Forecast":
        """An even chance and the last month's volatility, for when the signals are too many to fit models for."""
        squares = np.maximum(features.daily_returns(candles[-251:])[1:] ** 2, features.LEAST_VARIANCE)
        variance = float(squares[-MONTH:].mean())
        reach = NORMAL_P90 * math.sqrt(HORIZON * variance)
        return cls(0.5, variance, -reach, reach, 0.5, float(squares.mean()), candles.day(-1), None, is_fitted=False)

    @property
    def daily_move(self) -> float:
        return math.sqrt(self.variance)

    @property
    def usual_move(self) -> float:
        return math.sqrt(self.usual_variance)

    @property
    def has_skill(self) -> bool:
        return self.record is not None and self.record.direction_has_skill

    @property
    def direction_record(self) -> str:
        return self.record.direction_in_words if self.record else "too new to have a record"

    def price_range(self, close: float) -> tuple[float, float]:
        return close * math.exp(self.p10), close * math.exp(self.p90)


@dataclass(frozen=True)
class Drivers:
    """What moved a forecast most: by how much the chance of a rise, and by what share the daily move."""

    direction: dict[str, float]
    volatility: dict[str, float]


def _largest(names: Sequence[str], parts: Floats) -> dict[str, float]:
    named: dict[str, float] = defaultdict(float)
    for name, part in zip(names, parts.tolist(), strict=True):
        named[name] += part
    return {
        name: named[name] for name in sorted(named, key=lambda name: -abs(named[name]))[:MOST_DRIVERS] if named[name]
    }


class Forecaster:
    """Fits a year's models the first time that a day in it is asked for."""

    def __init__(self, candles: Candles, table: Table, cache_folder: Path) -> None:
        self._days, self._table, self._folder = candles.days, table, cache_folder
        self._returns = features.daily_returns(candles)
        self._years = candles.days.astype("datetime64[Y]")
        # The candle at whose close each day's models were fitted: last year's last, or the first possible.
        self._fitted_at = np.maximum(np.searchsorted(self._years, self._years) - 1, LEAST_HISTORY - 1)
        self._out = {name: np.full(len(candles), np.nan) for name in OUTPUTS}
        self._months = candles.days.astype("datetime64[M]")
        self._ready: set[int] = set()
        self._chances: dict[int, Floats] = {}

    def _models(self, fitted_at: int) -> Models:
        return fitted_models(self._table.known_at(fitted_at), self._folder)

    def _predict(self, first: int, last: int) -> None:
        wanted = sorted(set(self._fitted_at[first : last + 1].tolist()) - self._ready)
        # LightGBM lets other threads run while it fits, and each year's models stand alone.
        with ThreadPoolExecutor(FITS_AT_ONCE) as fitting:
            fitted = list(fitting.map(self._models, wanted))
        for fitted_at, models in zip(wanted, fitted, strict=True):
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

    def _with_outcomes(self, span: slice) -> dict[str, Floats]:
        outcomes = {name: getattr(self._table, name)[span] for name in ("future_return", "future_variance")}
        return {name: self._out[name][span] for name in OUTPUTS} | outcomes

    def at(self, index: int) -> Forecast:
        since = self._years[index] - np.timedelta64(RECORD_YEARS, "Y")
        first = max(int(np.searchsorted(self._years, since)), LEAST_HISTORY - 1)
        self._predict(first, index)
        p_up, variance, p10, p90, base_rate, _ = (float(self._out[name][index]) for name in OUTPUTS)
        usual = float(np.mean(self._returns[: index + 1][-TRADING_YEAR:] ** 2))
        graded = slice(first, index - HORIZON + 1)
        record = scores.record(self._months[graded], self._with_outcomes(graded))
        return Forecast(p_up, variance, p10, p90, base_rate, usual, self._days[self._fitted_at[index]].item(), record)

    def variance_at(self, index: int) -> float:
        """Without the record, which needs the earlier years' models."""
        self._predict(index, index)
        return float(self._out["variance"][index])

    def variances_at(self, rows: NDArray[np.intp]) -> Floats:
        """Likewise, for rows in rising order."""
        if len(rows):
            self._predict(rows[0], rows[-1])
        return self._out["variance"][rows]

    def chance_of_a_rise(self, index: int) -> float:
        """As `at` gives it, from the direction model alone."""
        fitted_at = int(self._fitted_at[index])
        if fitted_at not in self._chances:
            model = DirectionModel.fit(self._table.known_at(fitted_at))
            self._chances[fitted_at] = model.predict(self._table[fitted_at : fitted_at + 367])
        return float(self._chances[fitted_at][index - fitted_at])

    def drivers(self, index: int) -> Drivers:
        models = self._models(int(self._fitted_at[index]))
        row = self._table[index : index + 1]
        swings = _largest(features.SWING_NAMES, models.volatility.contributions(row))
        direction = _largest(features.TREND_NAMES, models.direction.contributions(row))
        return Drivers(direction, {name: math.expm1(part / 2) for name, part in swings.items()})

    def since(self, first: int) -> pd.DataFrame:
        first = max(first, LEAST_HISTORY - 1)
        self._predict(first, len(self._days) - 1)
        return pd.DataFrame({"date": self._days[first:]} | {name: self._out[name][first:] for name in OUTPUTS[:4]})

    def graded(self, first: int, today: int) -> pd.DataFrame:
        """Each forecast from `first` whose outcome was known by candle `today`, beside the baselines'."""
        span = slice(max(first, LEAST_HISTORY - 1), today - HORIZON + 1)
        self._predict(span.start, span.stop - 1)
        garch, fitted = np.zeros(len(self._days))[span], self._fitted_at[span]
        for fitted_at in np.unique(fitted).tolist():
            garch[fitted == fitted_at] = baselines.garch(self._returns, fitted_at)[span][fitted == fitted_at]
        others = {"date": self._days[span], "garch": garch, "ewma": baselines.ewma(self._returns)[span]}
        return pd.DataFrame(others | self._with_outcomes(span))
