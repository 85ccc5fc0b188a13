"""An instrument's signals through its history, traded on the same fast engine as a setup test.

Memory is off while it decides, and every signal is followed whether advised or not. The results then do not depend
on the order in which instruments are walked, and a setup that once lost can still clear its name.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import compress

import numpy as np

from core.analyst import rules_analyst
from core.base.money import rounded
from core.base.side import Side
from core.market.candles import Floats, Mask
from core.market.panel import Member, Panel, Rows
from core.memory.thesis import Thesis
from core.models import forecast
from core.models.forecast import LEAST_HISTORY
from core.replay import as_trades
from core.technicals.definitions import Definition, Setup
from core.technicals.plan import Plan
from core.timeline import Timeline
from core.trading import array_trades, plans
from core.trading.array_trades import Fills, Trader
from core.trading.contracts import obstacle
from core.trading.trade import Trade

Ended = Mapping[tuple[Side, Setup], Mapping[date, date]]  # for each setup, the exit of each signal's trade


@dataclass(frozen=True)
class Replay:
    """One signal, and what the built-in analyst's plan for it went on to do. No decision may read `trade`."""

    day: date
    setup: Definition
    evidence: Thesis
    trade: Trade | None  # None if it never entered, or is still running


@dataclass(frozen=True)
class Walk:
    """One instrument, in a history that runs to `last`."""

    line: Timeline
    last: date
    with_models: bool
    with_charges: bool = True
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
        """Where each of the built-in plans is the one that rules_analyst.plan_for picks."""
        trader, line = self.trader(side), self.line
        is_wilder = rules_analyst.are_wilder(moves, line.candles.close[rows], line.indicators["atr_14"][rows])
        is_left, chosen = np.ones(len(rows), bool), {}
        for style in rules_analyst.STYLES_BY_CHOICE:
            plan = plans.STYLES[style]
            is_allowed = is_left & (is_wilder & self.with_models if style == "wide" else True)
            chosen[plan] = is_allowed & (trader.lots_that_fit(rows, trader.levels(rows, plan)) >= 1)
            is_left &= ~chosen[plan]
        chosen[plans.STYLES["swing"]] |= is_left
        return chosen

    def _evidence(self, row: int, setup: Definition, daily_move: float) -> Thesis:
        line = self.line
        return Thesis(
            symbol=line.instrument.symbol,
            close=rounded(float(line.candles.close[row])),
            setup=setup.label,
            regime=line.regimes.at(row),
            state=tuple(line.regimes.states[row].tolist()),
            atr=float(line.indicators["atr_14"][row]),
            daily_move=daily_move,
        )

    def _replays(self, setup: Definition, rows: Rows, ended: Mapping[date, date]) -> Iterator[Replay]:
        trader, days = self.trader(setup.side), self.line.candles.days
        moves = self._daily_moves(rows)
        choices = {setup.plan: np.ones(len(rows), bool)} if setup.is_saved else self._plans(setup.side, rows, moves)
        followed: dict[Plan, tuple[Rows, Fills]] = {}
        busy_through = np.zeros(len(rows), int)
        for plan, is_its in choices.items():
            if is_its.any():
                fills = trader.fills(rows[is_its], plan, self.last, self.line.others)
                followed[plan] = np.flatnonzero(is_its), fills
                busy_through[is_its] = fills.busy_through
        is_known = np.isin(days[rows], np.array(list(ended), "M8[D]"))
        exits = [ended[day] for day in days[rows[is_known]].tolist()]
        busy_through[is_known] = days.searchsorted(np.array(exits, "M8[D]"))
        is_new = np.zeros(len(rows), bool)
        is_new[array_trades.one_at_a_time(rows, busy_through)] = True
        is_new &= ~is_known
        for plan, (places, fills) in followed.items():
            fills, places = fills[is_new[places]], places[is_new[places]]
            rows_taken, has_ended = fills.signal.tolist(), fills.has_ended.tolist()
            evidence = [
                self._evidence(row, setup, move) for row, move in zip(rows_taken, moves[places].tolist(), strict=True)
            ]
            of_ended = list(compress(evidence, has_ended))
            trades = as_trades.closed_trades(
                trader, fills[fills.has_ended], plan, of_ended, with_charges=self.with_charges
            )
            for day, known, is_closed in zip(days[fills.signal].tolist(), evidence, has_ended, strict=True):
                yield Replay(day, setup, known, next(trades) if is_closed else None)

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
        found = list[Replay]()
        for setup in wanted:
            if not obstacle(self.line.instrument, setup.side, candles.day(-1)):
                signals = np.flatnonzero(self._holds(setup) & counts)
                found += self._replays(setup, signals, (ended or {}).get((setup.side, setup.label), {}))
        return sorted(found, key=lambda replay: (replay.day, replay.setup.side))
