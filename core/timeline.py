"""Everything causal about a series, computed once, and the view of it that ends on a date."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import pandas as pd

from core.base import formats
from core.base.errors import Refusal
from core.base.money import rounded
from core.base.side import Side
from core.market.backdrop import Backdrop
from core.market.candles import Candles
from core.market.corporate_actions import Action, ActionKind, PriceJump, unexplained_jumps
from core.market.instruments import VIX, Instrument
from core.market.missing_days import Gap
from core.models import caveats, features, sentiment
from core.models.forecast import LEAST_HISTORY, Drivers, Forecast, Forecaster
from core.technicals import indicators, setups
from core.technicals.regime import Regime, Regimes
from core.technicals.setups import Setup

PRECEDENCE = list(Setup)


class TooLittleHistory(Refusal):
    """There are candles, but not enough to analyse."""


@dataclass(frozen=True)
class Snapshot:
    """The market at one close. Indicators and mood parts that cannot be known are None."""

    instrument: Instrument
    day: date
    close: Decimal
    change: float
    indicators: Mapping[str, float | None]
    mood: Mapping[str, float | None]
    setups: Mapping[Side, Setup]
    regime: Regime
    state: tuple[float, ...]
    vix: float | None

    @property
    def symbol(self) -> str:
        return self.instrument.symbol

    def __getitem__(self, name: str) -> float:
        """A price indicator; all are known once there is enough history to analyse."""
        return self.indicators[name] or 0.0

    @property
    def leading_side(self) -> Side:
        """The side of the foremost setup or, with none, of the trend."""
        if self.setups:
            return min(self.setups, key=lambda side: PRECEDENCE.index(self.setups[side]))
        return Side.SHORT if self.regime.trend == "down" else Side.LONG


class Timeline:
    def __init__(
        self,
        instrument: Instrument,
        candles: Candles,
        market: Backdrop,
        model_cache: Path,
        known: Sequence[Action] = (),
        gaps: Sequence[Gap] = (),
    ) -> None:
        self.gaps = list(gaps)
        self.instrument, self.candles = instrument, candles
        self.jumps = unexplained_jumps(instrument, candles, known)
        self.dividends = tuple((a.day, Decimal(str(a.amount))) for a in known if a.kind is ActionKind.DIVIDEND)
        self.indicators = indicators.compute(candles)
        self.vix = market.close_on(VIX, candles.days)
        self.mood = sentiment.parts(instrument.symbol, candles, self.indicators, market)
        self.regimes = Regimes(candles, self.indicators, sentiment.score(self.mood))
        self.setups = {side: setups.detect(candles, self.indicators, side) for side in Side}
        self.forecaster = Forecaster(candles, features.build(candles, self.indicators, self.vix), model_cache)

    def jump_after(self, day: date) -> PriceJump | None:
        return next((jump for jump in self.jumps if jump.day > day), None)

    def obstacle_after(self, priced_on: date, seen_through: date | None = None) -> PriceJump | Gap | None:
        """What a trade must wait at: a jump since it was priced, or a missing day that it has yet to pass."""
        gap = next((gap for gap in self.gaps if gap.days[-1] > (seen_through or priced_on)), None)
        found = [each for each in (gap, self.jump_after(priced_on)) if each]
        return min(found, key=lambda each: each.day, default=None)

    def trusted_after(self, priced_on: date, seen_through: date | None = None) -> Candles:
        """The candles that such a trade may meet: those before its obstacle."""
        obstacle = self.obstacle_after(priced_on, seen_through)
        return self.candles.through(obstacle.day - timedelta(days=1)) if obstacle else self.candles

    def vix_by(self, day: date) -> float | None:
        """At the last candle up to `day`."""
        return _known(self.vix[self.candles.count_through(day) - 1])

    def as_of(self, day: date) -> "History":
        have = self.candles.count_through(day)
        if have < LEAST_HISTORY:
            enough = len(self.candles) >= LEAST_HISTORY
            first = f"Choose {formats.day(self.candles.day(LEAST_HISTORY - 1))} or later" if enough else None
            raise TooLittleHistory(
                f"{self.instrument.symbol} has {formats.count(have, 'candle')} up to {formats.day(day)}, and an "
                f"analysis needs {LEAST_HISTORY}. {first or f'Import {LEAST_HISTORY - have} more'}."
            )
        return History(self, have - 1)


@dataclass(frozen=True)
class History:
    """A series up to one close. The stages reach candles and models only through this."""

    _timeline: Timeline
    _index: int

    @property
    def day(self) -> date:
        return self._timeline.candles.day(self._index)

    @property
    def instrument(self) -> Instrument:
        return self._timeline.instrument

    @property
    def atr(self) -> float:
        return float(self._timeline.indicators["atr_14"][self._index])

    @property
    def candles(self) -> Candles:
        return self._timeline.candles[: self._index + 1]

    @property
    def recent_jump(self) -> PriceJump | None:
        """An unexplained jump that is still inside the indicators' windows."""
        line = self._timeline
        jump = line.jump_after(line.candles.day(max(self._index - LEAST_HISTORY, 0)))
        return jump if jump and jump.day <= self.day else None

    def snapshot(self) -> Snapshot:
        line, index = self._timeline, self._index
        close = line.candles.close
        return Snapshot(
            instrument=line.instrument,
            day=self.day,
            close=rounded(float(close[index])),
            change=float(close[index] / close[index - 1] - 1),
            indicators={name: _known(values[index]) for name, values in line.indicators.items()},
            mood={name: _known(values[index]) for name, values in line.mood.items()},
            setups={side: Setup(names[index]) for side, names in line.setups.items() if names[index]},
            vix=_known(line.vix[index]),
            regime=line.regimes.at(index),
            state=tuple(line.regimes.states[index].tolist()),
        )

    def forecast(self) -> Forecast:
        return self._timeline.forecaster.at(self._index)

    def daily_move(self) -> float:
        return math.sqrt(self._timeline.forecaster.variance_at(self._index))

    def drivers(self) -> Drivers:
        return self._timeline.forecaster.drivers(self._index)

    def caveats(self) -> tuple[str, ...]:
        return caveats.of(self.candles, math.isfinite(self._timeline.vix[self._index]))

    def graded_forecasts(self, since: date) -> pd.DataFrame:
        line = self._timeline
        return line.forecaster.graded(
            line.candles.count_through(max(since, line.candles.day(0)) - timedelta(days=1)), self._index
        )

    def chart(self, candles: int) -> pd.DataFrame:
        return chart_rows(self._timeline, slice(max(self._index + 1 - candles, 0), self._index + 1))


def chart_rows(line: Timeline, span: slice) -> pd.DataFrame:
    columns = line.indicators | {f"{side}_setup": names for side, names in line.setups.items()}
    return pd.concat(
        [line.candles[span].to_frame(), pd.DataFrame({name: row[span] for name, row in columns.items()})], axis=1
    )


def _known(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
