"""Everything causal about a series, computed once, and the view of it that ends on a date."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.base import formats
from core.base.errors import Refusal, RefusalCode
from core.base.money import rounded
from core.base.side import Side
from core.market.candles import Candles, Floats, Mask
from core.market.index_and_vix import Backdrop
from core.market.instruments import VIX, Instrument
from core.market.missing_days import Gap
from core.market.overnight_jumps import PriceJump
from core.market.panel import Member
from core.models import caveats, features
from core.models.forecast import LEAST_HISTORY, Drivers, Forecast, Forecaster
from core.technicals import conditions, indicators, sentiment, setups
from core.technicals.conditions import Market
from core.technicals.definitions import Definition, Setup
from core.technicals.plan import Value
from core.technicals.regime import Regime, Regimes


class TooLittleHistory(Refusal):
    """There are candles, but not enough to analyse."""

    code = RefusalCode.TOO_LITTLE_DATA


@dataclass(frozen=True)
class Snapshot:
    """The market at one close. Indicators and mood parts that cannot be known are None."""

    instrument: Instrument
    day: date
    close: Decimal
    change: float
    indicators: Mapping[str, float | None]
    mood: Mapping[str, float | None]
    holding: tuple[Definition, ...]  # the setups that hold, the foremost first
    regime: Regime
    state: tuple[float, ...]
    vix: float | None
    levels: Mapping[Value, float | None] = field(default_factory=dict)  # what the plans of those setups read

    @property
    def symbol(self) -> str:
        return self.instrument.symbol

    def __getitem__(self, name: str) -> float:
        """A price indicator; all are known once there is enough history to analyse."""
        return self.indicators[name] or 0.0

    def leading(self, side: Side) -> Definition | None:
        """The setup that a trade on this side would be judged as."""
        return next((each for each in self.holding if each.side is side), None)

    @property
    def setups(self) -> Mapping[Side, Setup]:
        """The label of the leading setup on each side that has one."""
        return {each.side: each.label for each in reversed(self.holding)}

    @property
    def leading_side(self) -> Side:
        """The side of the foremost setup or, with none, of the trend."""
        if self.holding:
            return self.holding[0].side
        return Side.SHORT if self.regime.trend == "down" else Side.LONG

    def led_by(self, name: str, side: Side | None = None) -> "Snapshot":
        """With that setup foremost. Refused if it does not hold."""
        for each in self.holding:
            if name.strip().casefold() in (each.name.casefold(), setups.title(each).casefold()) and side in (
                None,
                each.side,
            ):
                return replace(self, holding=tuple(dict.fromkeys((each, *self.holding))))
        others = formats.some_of([setups.title(each) for each in self.holding], 8)
        instead = f"These do: {others}." if others else "No setup does."
        raise Refusal(f"{name} does not hold for {self.symbol} on {formats.day(self.day)}. {instead}")


class Timeline:
    _rank: indicators.Ranking = staticmethod(indicators.trailing_rank)

    def __init__(
        self,
        member: Member,
        market: Backdrop,
        model_cache: Path,
        saved: Sequence[Definition] = (),
        others: Market = conditions.NO_MARKET,
    ) -> None:
        """`saved` are the trader's setups, and `others` the series that a condition may read."""
        self.saved = tuple(saved)
        self.others = others
        self._masks: dict[str, tuple[object, Mask]] = {}
        self.instrument, self.candles = member.instrument, member.candles
        self.actions, self.gaps, self.jumps = member.actions, member.gaps, member.jumps
        self.dividends = tuple((day, Decimal(str(rupees))) for day, rupees in member.dividends.items())
        self.indicators = indicators.compute(self.candles)
        self.vix = market.close_on(VIX, self.candles.days)
        self._market = market
        self._model_cache = model_cache

    @cached_property
    def mood(self) -> dict[str, Floats]:
        return sentiment.parts(self.instrument.symbol, self.candles, self.indicators, self._market, self._rank)

    @cached_property
    def regimes(self) -> Regimes:
        return Regimes(self.candles, self.indicators, sentiment.score(self.mood), self._rank)

    @cached_property
    def forecaster(self) -> Forecaster:
        return Forecaster(self.candles, features.build(self.candles, self.indicators, self.vix), self._model_cache)

    @cached_property
    def _built_in(self) -> dict[Definition, Mask]:
        evaluator = conditions.Evaluator(self.candles)
        return {each: each.condition.holds(evaluator) for each in setups.BUILT_IN}

    def holds(self, text: str) -> Mask:
        """At each close. Never, while a series that the condition reads is not stored."""
        condition = conditions.stored(text)
        sources = condition.sources(self.others)
        kept = self._masks.get(text)
        if kept is None or kept[0] != sources:
            kept = self._masks[text] = sources, condition.holds_in(self.candles, sources)
        return kept[1]

    def levels_of(self, holding: Sequence[Definition], index: int) -> dict[Value, float | None]:
        """What these setups' plans read from the chart, at one close."""
        read = {value: conditions.value(value.text) for setup in holding for value in setup.plan.values}
        return {
            value: _known(formula.values_in(self.candles, formula.sources(self.others))[index])
            for value, formula in read.items()
        }

    def held_on(self, text: str, day: date) -> bool:
        """At the last close up to `day`."""
        count = self.candles.count_through(day)
        return bool(count and self.holds(text)[count - 1])

    @property
    def setup_days(self) -> dict[Definition, Mask]:
        """Where each setup holds: the trader's own first, then the built-in ones in their order."""
        return {each: self.holds(each.when) for each in self.saved} | self._built_in

    def holding_at(self, index: int) -> list[Definition]:
        return [setup for setup, holds in self.setup_days.items() if holds[index]]

    def leading(self, side: Side, *, saved: bool = True) -> NDArray[np.str_]:
        """The label of each day's foremost setup on one side, or an empty string."""
        masks = {
            each: mask for each, mask in (self.setup_days if saved else self._built_in).items() if each.side is side
        }
        return np.select(list(masks.values()), [str(each.label) for each in masks], default="")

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


class LastCloseOnly(Timeline):
    """For a scan of many series. It ranks no earlier close, and knows only the built-in setups."""

    _rank = staticmethod(indicators.last_rank)

    def holding_at(self, index: int) -> list[Definition]:
        evaluator = conditions.Evaluator(self.candles)
        return [setup for setup in setups.BUILT_IN if setup.condition.holds_at(evaluator, index)]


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

    def snapshot(self, listed_by: Sequence[Definition] = ()) -> Snapshot:
        """`listed_by` are rotations that have it on their list, which no one series can tell."""
        line, index = self._timeline, self._index
        close = line.candles.close
        holding = (*listed_by, *line.holding_at(index))
        return Snapshot(
            instrument=line.instrument,
            day=self.day,
            close=rounded(float(close[index])),
            change=float(close[index] / close[index - 1] - 1),
            indicators={name: _known(values[index]) for name, values in line.indicators.items()},
            mood={name: _known(values[index]) for name, values in line.mood.items()},
            holding=holding,
            levels=line.levels_of(holding, index),
            vix=_known(line.vix[index]),
            regime=line.regimes.at(index),
            state=tuple(line.regimes.states[index].tolist()),
        )

    def forecast(self, *, with_models: bool = True) -> Forecast:
        return self._timeline.forecaster.at(self._index) if with_models else Forecast.without_models(self.candles)

    def chance_of_a_rise(self) -> float:
        return self._timeline.forecaster.chance_of_a_rise(self._index)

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
    """The candles, with their ATR and each side's foremost setup."""
    columns = {"atr_14": line.indicators["atr_14"]} | {f"{side}_setup": line.leading(side) for side in Side}
    return line.candles[span].to_frame().assign(**{name: column[span] for name, column in columns.items()})


def _known(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
