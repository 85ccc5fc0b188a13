"""What the rank's model reads, and what it tries to predict. Each is a share's place among that day's market."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import scipy
from numpy.typing import NDArray

from core.base.clock import TRADING_YEAR as YEAR
from core.market.candles import Floats, Mask

HORIZON = 5  # trading days
WEEK, MONTH, QUARTER, HALF = 5, 21, 63, 126
LOOK_BACK = YEAR + MONTH  # the most days that an input reads
TOP = 254  # a place runs from 0 to this, so that it fits a byte
Places = NDArray[np.uint8]


def _earlier(values: Floats, days: int) -> Floats:
    return pd.DataFrame(values).shift(days).to_numpy()


def _mean(values: Floats, days: int) -> Floats:
    """Unknown unless over half of the days are known."""
    totals, counts = np.nancumsum(values, axis=0), np.cumsum(np.isfinite(values), axis=0)
    totals[days:], counts[days:] = totals[days:] - totals[:-days], counts[days:] - counts[:-days]
    return np.where(2 * counts > days, totals / counts, np.nan)


def _spread(values: Floats, days: int) -> Floats:
    variance: Floats = _mean(values**2, days) - _mean(values, days) ** 2
    return np.sqrt(variance)


def _highest(values: Floats, days: int) -> Floats:
    known = np.where(np.isnan(values), -np.inf, values)
    highest: Floats = scipy.ndimage.maximum_filter1d(known, days, axis=0, mode="nearest", origin=(days - 1) // 2)
    return highest


class Prices:
    """A row for each day and a column for each share. Prices are logs, and a share with no candle keeps its close."""

    def __init__(
        self, opening: Floats, high: Floats, low: Floats, close: Floats, volume: Floats, is_member: Mask
    ) -> None:
        self.is_member = is_member
        self.open: Floats = np.log(opening)
        self.close: Floats = np.log(pd.DataFrame(close).ffill().to_numpy())
        self.range, self.turnover = np.log(high / low), close * volume
        self.place_in_range = np.divide(close - low, high - low, out=np.full(close.shape, np.nan), where=high > low)
        self.daily = self.change(1)
        self.overnight, self.session = self.open - _earlier(self.close, 1), self.close - self.open

    def change(self, days: int) -> Floats:
        return self.close - _earlier(self.close, days)

    @cached_property
    def market(self) -> Floats:
        """Its members' mean daily change, as one column."""
        return pd.DataFrame(self.daily).where(self.is_member).mean(axis=1).to_numpy()[:, None]

    @cached_property
    def beta(self) -> Floats:
        together = _mean(self.daily * self.market, HALF) - _mean(self.daily, HALF) * _mean(self.market, HALF)
        return together / _spread(self.market, HALF) ** 2

    @cached_property
    def swing(self) -> Floats:
        return _spread(self.daily, QUARTER)

    @property
    def ahead(self) -> Floats:
        """The only value that looks forward: the gain from the next open to the fifth close, as a fraction."""
        return np.expm1(_earlier(self.close, -HORIZON) - _earlier(self.open, -1))


@dataclass(frozen=True)
class Driver:
    """What a high and a low place mean, against the market's other shares."""

    high: str
    low: str


LAST_DAY = Driver("it beat most shares today", "it trailed most shares today")
LAST_WEEK = Driver("it has had a stronger week than most", "it has had a weaker week than most")
LAST_MONTH = Driver("it has had a stronger month than most", "it has had a weaker month than most")
MOMENTUM = Driver("it has led over the past year", "it has lagged over the past year")
SIX_MONTHS = Driver("it has led over six months", "it has lagged over six months")
YEARS_HIGH = Driver("it is nearer its 52-week high than most", "it is further below its 52-week high than most")
MONTHS_HIGH = Driver("it is nearer its month's high than most", "it is further below its month's high than most")
MONTHS_LOW = Driver("it is further above its month's low than most", "it is nearer its month's low than most")
VOLATILITY = Driver("it swings more than most", "it is calmer than most")
BETA = Driver("it exaggerates the market's moves", "it moves less than the market")
BIG_DAY = Driver("it had a very big up day this month", "it had no big up day this month")
TODAYS_RANGE = Driver("today's range was unusually wide", "today's range was unusually narrow")
VOLUME = Driver("its volume is up on its usual", "its volume is down on its usual")
SIZE = Driver("it is among the most traded", "it is among the less traded")
TODAYS_GAP = Driver("it opened stronger than most today", "it opened weaker than most today")
GAPS = Driver("it often gaps up", "it seldom gaps up")
SESSIONS = Driver("it tends to hold up through the day", "it tends to fade through the day")
TODAYS_CLOSE = Driver("it closed strongly today", "it closed weakly today")
UP_DAYS = Driver("it has had more up days than most", "it has had fewer up days than most")

INPUTS: tuple[tuple[Driver, Callable[[Prices], Floats]], ...] = (
    (LAST_DAY, lambda p: p.daily),
    (LAST_WEEK, lambda p: p.change(WEEK)),
    (LAST_WEEK, lambda p: p.change(WEEK) / p.swing),
    (LAST_WEEK, lambda p: _mean(p.daily - p.beta * p.market, WEEK) / p.swing),
    (LAST_WEEK, lambda p: (p.close - _mean(p.close, 2 * WEEK)) / p.swing),
    (LAST_MONTH, lambda p: p.change(MONTH)),
    (SIX_MONTHS, lambda p: p.change(HALF)),
    (MOMENTUM, lambda p: (p.change(YEAR) - p.change(MONTH)) / _spread(p.daily, YEAR)),
    (YEARS_HIGH, lambda p: p.close - _highest(p.close, YEAR)),
    (MONTHS_HIGH, lambda p: p.close - _highest(p.close, MONTH)),
    (MONTHS_LOW, lambda p: p.close + _highest(-p.close, MONTH)),
    (VOLATILITY, lambda p: _spread(p.daily, MONTH)),
    (VOLATILITY, lambda p: _spread(p.daily, YEAR)),
    (VOLATILITY, lambda p: _mean(p.range, MONTH)),
    (BETA, lambda p: p.beta),
    (BIG_DAY, lambda p: _highest(p.daily, MONTH)),
    (TODAYS_RANGE, lambda p: p.range / _mean(p.range, QUARTER)),
    (VOLUME, lambda p: p.turnover / _mean(p.turnover, QUARTER)),
    (VOLUME, lambda p: _mean(p.turnover, MONTH) / _mean(p.turnover, YEAR)),
    (SIZE, lambda p: _mean(p.turnover, QUARTER)),
    (TODAYS_GAP, lambda p: p.overnight),
    (GAPS, lambda p: _mean(p.overnight, MONTH)),
    (GAPS, lambda p: _mean(p.overnight, HALF)),
    (TODAYS_CLOSE, lambda p: p.session),
    (TODAYS_CLOSE, lambda p: p.place_in_range),
    (SESSIONS, lambda p: _mean(p.session, HALF)),
    (SESSIONS, lambda p: _mean(p.place_in_range, QUARTER)),
    (UP_DAYS, lambda p: _mean(np.where(np.isnan(p.daily), np.nan, p.daily > 0), YEAR)),
)


def places(values: Floats, is_member: Mask) -> Floats:
    """From 0 to 1 among each day's members, for each member's row. NaN where it is unknown."""
    # Single precision hides the last bits of a sum, which can differ with the columns that are stored.
    known = pd.DataFrame(np.where(is_member & np.isfinite(values), values, np.nan).astype(np.float32))
    counts = known.count(axis=1).to_numpy()[:, None]
    every_place: Floats = (known.rank(axis=1).to_numpy() - 0.5) / np.maximum(counts, 1)
    return every_place[is_member]


def of(prices: Prices, first: int) -> Places:
    """A row for each member on each day from `first`, and a column for each input. The unknown is in the middle."""
    with np.errstate(divide="ignore", invalid="ignore"):
        columns = [places(read(prices)[first:], prices.is_member[first:]) for _, read in INPUTS]
    table: Places = np.rint(TOP * np.nan_to_num(np.column_stack(columns), nan=0.5)).astype(np.uint8)
    return table
