"""An instrument's signals through its history, traded on the same fast engine as a setup test.

Memory is off while it decides, and every signal is followed whether advised or not. The results then do not depend
on the order in which instruments are walked, and a setup that once lost can still clear its name.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

import numpy as np

from core.analyst import built_in_analyst
from core.base.money import rounded
from core.base.side import Side
from core.market.candles import Floats, Mask
from core.market.panel import Member, Panel, Rows
from core.memory.confounders import Confounder
from core.memory.thesis import Thesis
from core.models import forecast
from core.models.forecast import LEAST_HISTORY
from core.replay import as_trades, learning
from core.replay.learning import Learned
from core.technicals.definitions import Definition, Setup
from core.technicals.plan import Plan
from core.timeline import Timeline
from core.trading import array_trades, plan_styles
from core.trading.array_trades import Fills, Trader
from core.trading.contracts import obstacle

Ended = Mapping[tuple[Side, Setup], Mapping[date, date]]  # for each setup, the exit of each signal's trade


@dataclass(frozen=True)
class Replay:
    """One signal, and what the built-in analyst's plan for it went on to do. No decision may read `trade`."""

    day: date
    setup: Definition
    trade: Learned | None  # None if it never entered, or is still running


@dataclass(frozen=True)
class Walk:
    """One instrument, in a history that runs to `last`."""

    line: Timeline
    last: date
    with_models: bool
    with_charges: bool = True
    events: Callable[[date, int, bool], tuple[Confounder, ...]] | None = None  # by signal day, hold and is_future
    _traders: dict[Side, Trader] = field(default_factory=dict)

    @cached_property
    def _panel(self) -> Panel:
        return Panel([Member(self.line.instrument, self.line.candles, self.line.actions)])

    def trader(self, side: Side) -> Trader:
        if side not in self._traders:
            self._traders[side] = Trader(self._panel, side)
        return self._traders[side]

    @cached_property
    def _foremost(self) -> dict[Side, np.ndarray]:
        return {side: self.line.leading(side, saved=False) for side in Side}

    def _holds(self, setup: Definition) -> Mask:
        """Of the built-in setups, only the foremost on each side counts. The trader's count whatever else holds."""
        return self.line.holds(setup.when) if setup.is_saved else self._foremost[setup.side] == setup.name

    def _daily_moves(self, rows: Rows) -> Floats:
        if self.with_models:
            return np.sqrt(self.line.forecaster.variances_at(rows))
        return np.sqrt(forecast.recent_variances(self.line.candles)[rows])

    def _plans(self, side: Side, rows: Rows, moves: Floats) -> dict[Plan, Mask]:
        """Where each of the built-in plans is the one that built_in_analyst.plan_for picks."""
        trader, line = self.trader(side), self.line
        is_wilder = plan_styles.are_wilder(moves, line.candles.close[rows], line.indicators["atr_14"][rows])
        is_left, chosen = np.ones(len(rows), bool), {}
        for style in built_in_analyst.STYLES_BY_CHOICE:
            plan = plan_styles.STYLES[style]
            is_allowed = is_left & (is_wilder & self.with_models if style == "wide" else True)
            chosen[plan] = is_allowed & (trader.lots_that_fit(rows, trader.levels(rows, plan)) >= 1)
            is_left &= ~chosen[plan]
        chosen[plan_styles.STYLES["swing"]] |= is_left
        return chosen

    def _learned(self, plan: Plan, fills: Fills, setups: Sequence[Definition], moves: Floats) -> Iterator[Learned]:
        """Of trades on one side that have all ended, each with its setup and the daily move expected at its signal."""
        line, rows, trader = self.line, fills.signal, self.trader(setups[0].side)
        trades = as_trades.closed_trades(trader, fills, plan, with_charges=self.with_charges)
        is_future = trader.contracts[0].product.is_future
        known = line.candles.close[rows], line.regimes.states[rows], line.indicators["atr_14"][rows], moves
        columns = trades, setups, line.regimes.of(rows), *(column.tolist() for column in known)
        for trade, setup, regime, close, state, atr, move in zip(*columns, strict=True):
            evidence = Thesis(
                symbol=line.instrument.symbol,
                close=rounded(close),
                setup=setup.label,
                regime=regime,
                state=tuple(state),
                atr=atr,
                daily_move=move,
                confounders=self.events(trade.decided_on, plan.hold, is_future) if self.events else (),
            )
            yield learning.written(trade, evidence)

    def _are_new(self, rows: Rows, busy_through: Rows, ended: Mapping[date, date]) -> Mask:
        """Which of one setup's signals are taken, and were not by an earlier walk."""
        days = self.line.candles.days
        is_known = np.isin(days[rows], np.array(list(ended), "M8[D]"))
        exits = [ended[day] for day in days[rows[is_known]].tolist()]
        busy_through[is_known] = days.searchsorted(np.array(exits, "M8[D]"))
        is_taken = np.zeros(len(rows), bool)
        is_taken[array_trades.one_at_a_time(rows, busy_through)] = True
        return is_taken & ~is_known

    def _replays(self, setups: Sequence[Definition], counts: Mask, ended: Ended) -> Iterator[Replay]:
        """Of one saved setup, or of one side's built-in ones, which share their plans and never share a day."""
        first, days = setups[0], self.line.candles.days
        holds = np.array([self._holds(setup) & counts for setup in setups])
        rows = np.flatnonzero(holds.any(axis=0))
        which, moves = holds[:, rows].argmax(axis=0), self._daily_moves(rows)
        choices = {first.plan: np.ones(len(rows), bool)} if first.is_saved else self._plans(first.side, rows, moves)
        followed: dict[Plan, tuple[Rows, Fills]] = {}
        busy_through, is_new = np.zeros(len(rows), int), np.zeros(len(rows), bool)
        for plan, is_its in choices.items():
            if is_its.any():
                fills = self.trader(first.side).fills(rows[is_its], plan, self.last, self.line.others)
                followed[plan] = np.flatnonzero(is_its), fills
                busy_through[is_its] = fills.busy_through
        for place, setup in enumerate(setups):
            its = which == place
            is_new[its] = self._are_new(rows[its], busy_through[its], ended.get((setup.side, setup.label), {}))
        for plan, (places, fills) in followed.items():
            fills, places = fills[is_new[places]], places[is_new[places]]
            closed = places[fills.has_ended]
            learned = self._learned(plan, fills[fills.has_ended], [setups[at] for at in which[closed]], moves[closed])
            for day, at, has_ended in zip(days[fills.signal].tolist(), which[places], fills.has_ended, strict=True):
                yield Replay(day, setups[at], next(learned) if has_ended else None)

    def replays(
        self, wanted: Sequence[Definition], counts: Mask | bool = True, ended: Ended | None = None
    ) -> list[Replay]:
        """Every signal of the `wanted` setups on the days that `counts` marks, oldest first.

        A setup gives one trade at a time on each side, as a trader would hold them. Those that an earlier walk `ended`
        are not returned again.
        """
        candles = self.line.candles
        rows = np.arange(len(candles))
        counts = counts & (rows >= LEAST_HISTORY - 1) & (rows < candles.count_through(self.last))
        groups = defaultdict[object, list[Definition]](list)
        for setup in wanted:
            if not obstacle(self.line.instrument, setup.side, candles.day(-1)):
                groups[setup if setup.is_saved else setup.side].append(setup)
        found = [replay for setups in groups.values() for replay in self._replays(setups, counts, ended or {})]
        return sorted(found, key=lambda replay: (replay.day, replay.setup.side))
