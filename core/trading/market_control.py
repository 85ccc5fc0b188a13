"""What an exit plan made in the whole market on each day. A trade's edge is its own R less that of its day."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from core.base.side import Side
from core.market.candles import Days, Floats, Mask
from core.market.panel import ENOUGH_SHARES, MARKET_SIZE, Panel
from core.technicals.conditions import Market
from core.technicals.plan import Plan
from core.trading import array_results, array_trades


@dataclass(frozen=True)
class DayResult:
    """The mean R of a plan over one day's market, and the close at which that became known."""

    r: float
    known_on: date


@dataclass(frozen=True)
class Control:
    """Which shares are the market, and how their trades are made."""

    panel: Panel
    others: Market  # what a plan's conditions and values read
    size: int = MARKET_SIZE
    with_charges: bool = True

    @cached_property
    def is_member(self) -> Mask:
        return self.panel.market(self.size)

    @cached_property
    def _sessions(self) -> Days:
        """The days on which there is a market."""
        counts = np.bincount(self.panel.day_number[self.is_member])
        days: Days = self.panel.days.min() + np.flatnonzero(counts)
        return days

    @property
    def is_a_market(self) -> bool:
        """Whether it ever has enough shares."""
        return bool(self.is_member.any())

    def members(self, symbol: str) -> set[date]:
        """The days on which a share was in the market."""
        return set(self.panel.days_of(symbol, self.is_member).tolist())

    def by_day(
        self, side: Side, plan: Plan, last: date = date.max, first: date = date.min, only: Collection[date] = ()
    ) -> dict[date, DayResult]:
        """For each signal day from `first` whose holding time had passed by `last`, or `only` for some of them.

        A trade that had not ended by then, as in a suspended or locked share, counts at its last price by then. So
        none is left out, and nothing later can move a mean.
        """
        panel = self.panel
        sessions = self._sessions[(self._sessions >= np.datetime64(first)) & (self._sessions <= np.datetime64(last))]
        if len(sessions) <= plan.hold:
            return {}
        signal_days, known_on = sessions[: -plan.hold], sessions[plan.hold :]
        trader = array_trades.trader(panel, side)
        wanted = np.intersect1d(signal_days, np.array(list(only), "M8[D]")) if only else signal_days
        is_wanted = np.isin(panel.days.view("i8"), wanted.view("i8"))  # which is far quicker for integers
        signals = np.flatnonzero(self.is_member & trader.can_plan & is_wanted)
        its_day = np.searchsorted(signal_days, panel.days[signals])
        last_rows = panel.rows_by(signals, known_on[its_day])
        has_ended, results = [], []
        for fills in trader.fills_in_parts(signals, plan, last_rows, self.others):
            closed = trader.at_last_price(fills)
            has_ended.append(closed.has_ended)
            results.append(array_results.results(trader, closed[closed.has_ended], with_charges=self.with_charges).r)
        its_day = its_day[np.concatenate(has_ended)]
        counts = np.bincount(its_day, minlength=len(signal_days))
        means: Floats = np.bincount(its_day, np.concatenate(results), len(signal_days)) / np.maximum(counts, 1)
        # A market of just enough shares still has a result on a day when some of them could not be traded.
        return {
            day: DayResult(mean, known)
            for day, mean, known, count in zip(
                signal_days.tolist(), means.tolist(), known_on.tolist(), counts, strict=True
            )
            if count >= ENOUGH_SHARES // 2
        }
