"""An account on 200 shares over 16 years: its speed beside vectorbt's, and that the two agree."""

import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

import core
from benchmarks.measure import MARKET, ROOT, Result, in_a_new_process, peak_megabytes, real_universe, seconds
from core.accounts import curves
from core.setups import NO_EXITS, AccountRules, Definition, Period, Picking, Plan, Scope, account_verdict
from core.setups.universe import Universe, read_by

LOOK_BACK, KEEP = 252, 20
TEN_LAKH = AccountRules(Decimal(1_000_000))
# When cash runs short, vectorbt fills the smallest order first and an account the best ranked. With twice as many
# positions as the rotation keeps, it never does.
FRICTIONLESS = replace(TEN_LAKH, positions=2 * KEEP, slippage_bps=0, volume_percent=100)
ROTATION = Definition(
    "rotation", core.Side.LONG, "close > 0", NO_EXITS, picking=Picking(f"change({LOOK_BACK})", Period.MONTHLY, KEEP)
)
PERIODS = {"2015 to 2020": (date(2015, 1, 1), date(2020, 12, 31)), "2021 on": (date(2021, 1, 1), date.max)}


def _one_account(workspace: core.Workspace, universe: Universe, rules: AccountRules) -> float:
    """What it ended with, in rupees."""
    runs = account_verdict.runs_of(universe, ROTATION, rules, read_by(workspace, ROTATION))
    return float(curves.of_trades(runs.own().trades).equity[-1]) / 100


def _in_vectorbt(universe: Universe, positions: int, fees: float) -> Callable[[], float]:
    """The same rotation, chosen here with pandas, and traded there with shared cash and whole shares."""
    sys.path.append(str(ROOT / ".venv" / "peer"))  # where run.py installs it
    import vectorbt

    panel = universe.panel
    rows = panel.candles.to_frame().assign(share=panel.owner)
    rows["change"] = rows.groupby("share")["close"].pct_change(LOOK_BACK)
    wide = rows.pivot(index="date", columns="share")
    opens, closes, changes = (pd.DataFrame(wide[name]) for name in ("open", "close", "change"))
    months = pd.DatetimeIndex(closes.index).to_period("M")
    targets, held = np.full(closes.shape, np.nan), list[int]()
    for first in np.flatnonzero(months[1:] != months[:-1]) + 1:
        best = list(changes.iloc[first - 1].dropna().nlargest(KEEP).index)
        targets[first, [share for share in held if share not in best]] = 0
        held = [share for share in held if share in best]
        bought = [share for share in best if share not in held][: positions - len(held)]
        targets[first, bought] = 1 / positions
        held += bought

    def run() -> float:
        portfolio = vectorbt.Portfolio.from_orders(
            closes.ffill(),
            targets,
            size_type="targetpercent",
            price=opens.bfill(),
            val_price=closes.ffill().shift(),
            fees=fees,
            size_granularity=1,
            init_cash=float(TEN_LAKH.capital),
            cash_sharing=True,
            call_seq="auto",
            freq="D",
        )
        return float(portfolio.value().iloc[-1])

    return run


def _whole_answers(home: Path, symbols: tuple[str, ...]) -> tuple[float, float, float]:
    """In a new process, once the prices are read: the seconds for a busy setup and a rotation, and the megabytes."""
    workspace, periods = core.open_workspace(home=home), count(100)

    def answer(setup: Definition) -> None:
        universe = core.setups.backtest(workspace, setup, Scope(symbols, is_revealed=True)).universe
        core.setups.try_account(workspace, setup, universe, TEN_LAKH)

    def of_a_dip() -> None:
        answer(Definition("dip", core.Side.LONG, f"close > sma(close, {next(periods)}) and rsi(2) < 10", Plan()))

    def of_a_rotation() -> None:
        answer(replace(ROTATION, picking=replace(ROTATION.picking, rank_by=f"change({next(periods)})")))

    of_a_dip()
    return seconds(of_a_dip, 3), seconds(of_a_rotation, 3), peak_megabytes(os.getpid())


def _the_preset(folder: Path) -> None:
    workspace = real_universe(folder)
    assert workspace
    core.import_files(workspace, core.files_at([MARKET / "NIFTY50.csv"]))
    setup = core.setups.get_setup(workspace, "momentum rotation")
    for name, (first, last) in PERIODS.items():
        universe = core.setups.backtest(workspace, setup, Scope((), first, last)).universe
        found = core.setups.try_account(workspace, setup, universe, TEN_LAKH)
        assert found and found.luck and found.nifty
        starts, random = [found.curve.cagr, *found.luck.other_starts], found.luck.random
        print(
            f"The momentum rotation, {name}: {found.curve.cagr:.1%} a year ({np.mean(starts):.1%} over {len(starts)} "
            f"starts), worst fall {found.curve.max_drawdown:.0%}; members {found.members.cagr:.1%}; "
            f"NIFTY {found.nifty.cagr:.1%}; random {random.min():.0%} to {random.max():.0%}; {found.verdict()}."
        )


def measure(folder: Path, b: float) -> Iterator[Result]:
    workspace = real_universe(folder / "longest", 200)
    if workspace is None:
        return
    dip, rotation, megabytes = in_a_new_process(_whole_answers, workspace.home, ())
    yield Result("The whole answer for a dip, with its random accounts", dip / b, 40, "B")
    yield Result("The whole answer for a rotation", rotation / b, 40, "B")
    yield Result("Their peak memory", megabytes, 1500, "MB")
    few = in_a_new_process(_whole_answers, workspace.home, tuple(core.symbols(workspace)[::10]))
    yield Result("Ten times the shares, for the worse of the two", max(dip / few[0], rotation / few[1]), 12, "x")

    universe = Universe.of(workspace, Scope(is_revealed=True))
    ours = _one_account(workspace, replace(universe, with_charges=False), FRICTIONLESS)
    theirs = _in_vectorbt(universe, FRICTIONLESS.positions, fees=0)()
    print(f"With no charges, ₹10 lakh became ₹{ours:,.0f} here and ₹{theirs:,.0f} in vectorbt.")
    yield Result("The two differ in growth a year by", abs((ours / theirs) ** (1 / 16) - 1) * 100, 0.1, "%")
    ours, theirs = (
        seconds(lambda: _one_account(workspace, universe, TEN_LAKH), 5),
        seconds(_in_vectorbt(universe, TEN_LAKH.positions, fees=0.0022), 5),
    )
    print(f"One account took {ours:.3f} s, and vectorbt {theirs:.3f} s.")
    yield Result("One account with charges, over vectorbt", ours / theirs, 0.5, "x")
    _the_preset(folder / "whole")
