"""Setup tests on 200 shares over 16 years, beside vectorbt."""

import os
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd

import core
from benchmarks.measure import ROOT, Result, peak_megabytes, real_universe, seconds
from core.setups import Backtest, Definition, Plan, Scope, breakdown

BREAKOUT = Definition("breakout", core.Side.LONG, "close > highest(high, 20)[1]")
GRID = breakdown.exit_grid(Plan(), "target")
EVERY_DATE = Scope(is_revealed=True)


def _vectorbt(workspace: core.Workspace, tested: Backtest) -> float:
    """The same signals and grid, compiled and warm. It has no holding time, so an exit signal stands in for one."""
    sys.path.append(str(ROOT / ".venv" / "peer"))  # where run.py installs it
    import vectorbt

    panel, trader = tested.universe.panel, tested.universe.trader(core.Side.LONG)
    rows = panel.candles.to_frame().assign(
        share=panel.owner,
        holds=tested.universe.holds(workspace, BREAKOUT.when).astype(float),
        atr=trader.feeds.atr / trader.feeds.close,
    )
    wide = rows.pivot(index="date", columns="share")
    entries, atr = wide["holds"].shift(1) == 1, wide["atr"].shift(1)
    exits = entries.shift(10, fill_value=False) & ~entries
    prices = {name: pd.DataFrame(wide[name]) for name in ("open", "high", "low", "close")}

    def run(plans: list[Plan]) -> None:
        for plan in plans:
            assert isinstance(plan.stop, float | int) and isinstance(plan.target, float | int | None)  # in ATRs
            stops = {
                "sl_stop": atr * plan.stop,
                "tp_stop": atr * (plan.target or np.inf),
            }
            made = vectorbt.Portfolio.from_signals(
                entries=entries, exits=exits, price=prices["open"], fees=0.0011, freq="D", **prices, **stops
            )
            assert len(made.trades.records_arr["return"])

    run(GRID[:1])
    return seconds(lambda: run(GRID), 3)


def _changed_conditions(home: Path, symbols: tuple[str, ...]) -> tuple[float, float, float]:
    """In a new process: the seconds for a first test and for each changed condition, and the peak megabytes."""
    workspace, periods = core.open_workspace(home=home), count(40)

    def test() -> None:
        idea = Definition("idea", core.Side.LONG, f"close > sma(close, {next(periods)}) and rsi(2) < 10")
        core.setups.backtest(workspace, idea, Scope(symbols, is_revealed=True))

    return seconds(test), seconds(test, 5), peak_megabytes(os.getpid())


def _in_a_new_process(home: Path, symbols: tuple[str, ...]) -> tuple[float, float, float]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_changed_conditions, home, symbols).result()


def measure(folder: Path, b: float) -> Iterator[Result]:
    workspace = real_universe(folder, 200)
    if workspace is None:
        return
    first, changed, megabytes = _in_a_new_process(folder, ())
    yield Result("A changed condition on 200 shares, with its control", changed / b, 40, "B")
    yield Result("A first test there, reading the prices too", first / b, np.inf, "B")
    yield Result("Their peak memory", megabytes, 1500, "MB")
    first_of_few, changed_of_few, _ = _in_a_new_process(folder, tuple(core.symbols(workspace)[::10]))
    yield Result("Ten times the shares: a first test", first / first_of_few, 12, "x")
    yield Result("Ten times the shares: a changed condition", changed / changed_of_few, 12, "x")
    tested = core.setups.backtest(workspace, BREAKOUT, EVERY_DATE)
    ours = seconds(lambda: core.setups.try_exits(workspace, tested, GRID, is_revealed=True), 3)
    theirs = _vectorbt(workspace, tested)
    print(f"The grid took {ours:.2f} s, and vectorbt {theirs:.2f} s.")
    yield Result("25 exit plans with charges and controls, over vectorbt", ours / theirs, 0.5, "x")
