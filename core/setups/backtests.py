"""Whether a setup works: its trades after charges, against the same exit plan without its condition."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum

import numpy as np
import pandas as pd

from core.base import intervals
from core.base.errors import Refusal
from core.market.candles import Floats
from core.market.overnight_jumps import PriceJump
from core.replay import seal_and_tries
from core.replay.as_trades import ENDINGS
from core.replay.seal_and_tries import Looks
from core.setups import control
from core.setups.control import ControlKind, Mean, Sample
from core.setups.universe import Scope, Universe
from core.technicals.definitions import Definition
from core.technicals.plan import Plan
from core.trading import array_fills
from core.trading.array_results import Results
from core.trading.array_trades import Fills
from core.workspace import Workspace

CONTROL_DAYS_A_CELL = 20_000


class SetupVerdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    UNCLEAR = "unclear"


@dataclass(frozen=True, eq=False)
class Backtest:
    """The means are None when there is no trade."""

    setup: Definition
    universe: Universe
    trades: pd.DataFrame  # by date of signal; money in rupees, and `control` is the control's R for that trade
    days_held: int  # on which the condition held, counting each instrument
    days_covered: int
    open_r: Floats  # of each trade that was still running at the last date, at its last close
    jumps: list[PriceJump]  # unanswered, and met by a trade
    over_missing_days: int  # trades that were open on a day that their series lacks
    tries: int
    looks: Looks  # before this test
    mean_r: Mean | None = None
    control: ControlKind = ControlKind.ANY_DAY  # the one that the verdict is against
    edges: dict[ControlKind, Mean] | None = None
    last_third: Mean | None = None  # the edge on the sealed dates alone, once they are revealed
    every_day: Sample | None = None  # the control's trades

    @property
    def edge(self) -> Mean | None:
        return self.edges[self.control] if self.edges else None

    @property
    def was_seen(self) -> bool:
        """Whether its results on the sealed dates had been shown before this test."""
        return self.looks.was_seen(self.setup)

    @property
    def is_thin(self) -> bool:
        months = len(np.unique(self.trades["signal_date"].to_numpy().astype("datetime64[M]")))
        return intervals.is_thin(len(self.trades), months) or self.edge is None or self.edge.low is None

    @property
    def verdict(self) -> SetupVerdict:
        edge = self.edge
        if self.is_thin or edge is None or edge.low is None or edge.high is None:
            return SetupVerdict.UNCLEAR
        return SetupVerdict.BETTER if edge.low > 0 else SetupVerdict.WORSE if edge.high < 0 else SetupVerdict.UNCLEAR


def _table(universe: Universe, fills: Fills, results: Results, controls: np.ndarray) -> pd.DataFrame:
    panel = universe.panel
    prices = {"entry": fills.entry_price, "exit": fills.exit_price, "stop": fills.stop, "target": fills.target}
    money = prices | {"charges": results.charges, "net": results.net}
    columns = {
        "row": fills.signal,
        "symbol": pd.Categorical.from_codes(panel.owner[fills.signal], pd.Index(panel.symbols.tolist())),
        "signal_date": panel.days[fills.signal],
        "entry_date": panel.days[fills.entry],
        "exit_date": panel.days[fills.seen_through],
        "ending": pd.Categorical.from_codes(fills.ending, pd.Index([str(ENDINGS[code]) for code in sorted(ENDINGS)])),
        "quantity": fills.quantity.astype(int),
        **{name: np.where(np.isfinite(paise), paise / 100, np.nan) for name, paise in money.items()},
        "r": results.r,
        "control": controls,
    }
    return pd.DataFrame(columns).sort_values(["signal_date", "row"], ignore_index=True)


def jumps_met(universe: Universe, fills: Fills) -> list[PriceJump]:
    """Each that a trade went through, or was closed just before."""
    met_through = fills.seen_through + (fills.ending == array_fills.AT_LAST_PRICE)
    return [jump for row, jump in universe.panel.jumps.items() if ((fills.entry < row) & (row <= met_through)).any()]


def backtest(workspace: Workspace, setup: Definition, scope: Scope) -> Backtest:
    """Counts as a try. Refused if there are no candles in the scope, or a series that it reads is not stored."""
    universe = Universe.of(workspace, scope)
    panel, trader = universe.panel, universe.trader(setup.side)
    signals = universe.signals(workspace, setup)
    fills = universe.fills(workspace, setup, signals)
    ended = fills[fills.has_ended]
    results = universe.results(setup.side, ended)
    looks = Looks.of(workspace.store)
    seal_and_tries.record(workspace.store, [setup], saw_sealed_dates=universe.shows_sealed_dates)
    counted = Backtest(
        setup,
        universe,
        trades=_table(universe, ended, results, results.r),
        days_held=int((universe.holds(workspace, setup.when) & universe.covers).sum()),
        days_covered=int(universe.covers.sum()),
        open_r=universe.results(setup.side, trader.at_last_price(fills[fills.is_open])).r,
        jumps=jumps_met(universe, ended),
        over_missing_days=int((panel.gaps_so_far[ended.seen_through] > panel.gaps_so_far[ended.signal]).sum()),
        tries=seal_and_tries.count(workspace.store),
        looks=looks,
    )
    if not len(ended.signal):
        return counted

    trades, everything = Sample(ended.signal, results.r), universe.every_day(workspace, setup)
    block = control.block_days((panel.days[ended.seen_through] - panel.days[ended.signal]).astype(float))
    judge = control.fitting(panel, signals, trades, everything)
    edges = {kind: control.edge_over(panel, trades, everything, kind, block) for kind in {ControlKind.ANY_DAY, judge}}
    last_third = None
    if universe.sealed_from:
        late, late_days = (sample.since(panel, np.datetime64(universe.sealed_from)) for sample in (trades, everything))
        last_third = control.edge_over(panel, late, late_days, judge, block) if len(late.rows) else None
    return replace(
        counted,
        trades=_table(universe, ended, results, control.matched(panel, trades, everything, judge)),
        mean_r=control.mean_of(panel, trades, block),
        control=judge,
        edges=edges,
        last_third=last_third,
        every_day=everything,
    )


def is_opened_for(workspace: Workspace, setup: Definition) -> bool:
    """Whether the trader has had its results on the sealed dates shown, by a test, an experiment or a study."""
    seal_and_tries.seal(workspace.store)
    return Looks.of(workspace.store).was_opened_for(setup)


def signal_days(workspace: Workspace, setup: Definition, symbols: Sequence[str] = ()) -> list[tuple[str, date]]:
    """Every close on which the condition holds, by symbol and then date. No outcome is seen, so nothing is sealed."""
    universe = Universe.of(workspace, Scope(tuple(symbols), is_revealed=True, is_every_share=True))
    rows = np.flatnonzero(universe.holds(workspace, setup.when) & universe.covers)
    panel = universe.panel
    return list(zip(panel.symbols[panel.owner[rows]].tolist(), panel.days[rows].tolist(), strict=True))


@dataclass(frozen=True)
class Cell:
    """One exit plan's result on a setup's signals. The means are NaN when there is no trade."""

    plan: Plan
    trades: int
    mean_r: float
    edge: float


def try_exits(
    workspace: Workspace, tested: Backtest, plans: Sequence[Plan], *, is_revealed: bool = False
) -> list[Cell]:
    """The same signals under other exit plans. Each one's control is drawn from a sample of days.

    Plans that are much alike have much the same luck, so together they count as only a few tries.
    They see the sealed dates only if the test did and they are revealed too, since each would be another look.
    """
    if tested.setup.is_rotation:
        raise Refusal(f"{tested.setup.name} is a rotation, which is judged as an account and not trade by trade.")
    universe = tested.universe if is_revealed else tested.universe.sealed()
    signals = universe.signals(workspace, tested.setup)
    variants = [replace(tested.setup, plan=plan) for plan in plans]
    months = universe.panel.days.astype("datetime64[M]").view("i8")
    cells, monthly_edges = [], []
    for setup in variants:
        fills = universe.fills(workspace, setup, signals)
        ended = fills[fills.has_ended]
        trades = Sample(ended.signal, universe.results(setup.side, ended).r)
        sample = universe.every_day(workspace, setup, CONTROL_DAYS_A_CELL)
        controls = pd.Series(control.matched(universe.panel, trades, sample, tested.control))
        mean_r = float(pd.Series(trades.r).mean())
        cells.append(Cell(setup.plan, len(trades.r), mean_r, mean_r - float(controls.mean())))
        monthly_edges.append((pd.Series(trades.r) - controls).groupby(months[trades.rows]).sum())
    weight = seal_and_tries.independent_tries(pd.concat(monthly_edges, axis=1).fillna(0).to_numpy()) / len(variants)
    seal_and_tries.record(workspace.store, variants, saw_sealed_dates=universe.shows_sealed_dates, weight=weight)
    return cells
