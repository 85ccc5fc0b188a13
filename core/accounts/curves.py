"""What an account, or anything to set beside it, was worth at each close."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd

from core.accounts.candidates import Candidates
from core.base.grouping import counting_up
from core.base.money import to_paise
from core.market.candles import Days, Floats

DAYS_A_YEAR = 365.25
LARGEST_EXPONENT = 700  # a large gain in a few days would overflow a float


def yearly(times: float, first: date, last: date) -> float:
    """The growth a year, as a fraction, of money that became so many times itself."""
    if times <= 0:
        return -1
    return float(np.expm1(min(np.log(times) * DAYS_A_YEAR / (last - first).days, LARGEST_EXPONENT)))


@dataclass(frozen=True)
class Wait:
    """From a high until it was passed, or until the last date if it never was."""

    since: date
    until: date
    is_over: bool


@dataclass(frozen=True, eq=False)
class Curve:
    """In rupees. The first value is the capital."""

    days: Days
    equity: Floats

    @property
    def first(self) -> date:
        return date.fromisoformat(str(self.days[0]))

    @property
    def last(self) -> date:
        return date.fromisoformat(str(self.days[-1]))

    @property
    def years(self) -> float:
        return (self.last - self.first).days / DAYS_A_YEAR

    @property
    def end(self) -> float:
        return float(self.equity[-1])

    @property
    def lost_on(self) -> date | None:
        """The first close at which nothing was left, as shorts can bring about."""
        days = self.days[self.equity <= 0]
        return date.fromisoformat(str(days[0])) if len(days) else None

    @property
    def cagr(self) -> float:
        return yearly(self.end / self.equity[0], self.first, self.last)

    @cached_property
    def drawdowns(self) -> Floats:
        """How far each close is below the highest so far, as a positive fraction."""
        return np.minimum(1 - self.equity / np.maximum.accumulate(self.equity), 1)

    @property
    def max_drawdown(self) -> float:
        return float(self.drawdowns.max())

    @property
    def longest_wait(self) -> Wait | None:
        """For a new high. None if it never fell."""
        highs = np.flatnonzero(self.drawdowns == 0)
        untils = np.append(highs[1:], len(self.days) - 1)
        fell = np.append(np.diff(highs) > 1, highs[-1] < untils[-1])
        if not fell.any():
            return None
        longest = int(np.argmax((self.days[untils] - self.days[highs]).astype(int) * fell))
        return Wait(self.days[highs[longest]].item(), self.days[untils[longest]].item(), longest < len(highs) - 1)

    def changes(self, unit: str) -> "pd.Series[float]":
        """As fractions, for each month ("M") or year ("Y"). The first and the last may be parts of one."""
        ends = pd.Series(self.equity[1:]).groupby(pd.DatetimeIndex(self.days[1:]).to_period(unit)).last()
        return ends / ends.shift(fill_value=self.equity[0]) - 1


@dataclass(frozen=True)
class Daily:
    """An account at each close of the sessions, in paise."""

    equity: Floats
    invested: Floats
    exposed: Floats  # what was held at the close before, and what was bought that day


def of_trades(trades: Candidates) -> Daily:
    """Every open trade is at its close."""
    sessions, fills, flows = trades.trading.sessions, trades.fills, trades.flows
    length = len(sessions.days)
    days_held = trades.exit_day - trades.entry_day
    trade = np.repeat(np.arange(len(trades)), days_held)
    day = trades.entry_day[trade] + counting_up(days_held)
    held = fills.quantity[trade] - fills.part_quantity[trade] * (day >= trades.part_day[trade])
    close = sessions.closes[day, trades.owner[trade]]

    def by_day(days: np.ndarray, amounts: Floats) -> Floats:
        return np.bincount(days, amounts, length).astype(float)

    unrealised = by_day(day, trades.trading.trader.side.sign * (close - fills.entry_price[trade]) * held)
    realised = (
        by_day(trades.entry_day, flows.entry)
        + by_day(trades.part_day, flows.part)
        + by_day(trades.exit_day, flows.last)
    )
    invested = by_day(day, close * held)
    invested[-1] = (sessions.closes[-1, trades.owner] * (fills.quantity - fills.part_quantity))[fills.is_open].sum()
    exposed = np.append(0, invested[:-1]) + by_day(trades.entry_day, fills.entry_price * fills.quantity)
    return Daily(to_paise(trades.trading.rules.capital) + np.cumsum(realised) + unrealised, invested, exposed)
