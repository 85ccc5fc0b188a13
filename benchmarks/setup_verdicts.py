"""How often a setup test says "better" on simulated markets, with no edge and with one planted."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import core
from benchmarks.measure import Result
from core.market import series, simulated, trading_days
from core.market.candles import Candles
from core.setups import Backtest, Definition, Plan, Scope

MARKETS, DAYS = 40, 2400
MARKED = "volume > 100000000"
PLANTED_A_DAY = 0.085  # of a day's volatility, for ten days; it comes to an edge of 0.2 R over the control
IDEAS = (
    (MARKED, Plan()),
    ("close > highest(high, 20)[1]", Plan(stop=3, target=None, hold=60, trail=3)),
    ("rsi(2) < 10 and close > sma(close, 200)", Plan()),
    ("rsi(14) < 35", Plan(stop=4, target=None, hold=60)),
)


def market(folder: Path, seed: int, shares: int, planted: float = 0) -> core.Workspace:
    """Shares that move together. Two markets in three drift, one up and one down. Random days have a huge volume."""
    workspace = core.open_workspace(home=folder / f"{seed} {shares} {planted}")
    random = np.random.default_rng(seed)
    days = trading_days.weekdays_open(pd.Timestamp("2016-01-01").date(), pd.Timestamp("2025-12-31").date())[:DAYS]
    common, common_volatility = simulated.swings(random, DAYS, 0.009)
    for share in range(shares):
        own, own_volatility = simulated.swings(random, DAYS, 0.013)
        volatility = np.hypot(common_volatility, own_volatility)
        is_marked = random.random(DAYS) < 0.03
        is_after_a_mark = np.convolve(is_marked, [0, *[1] * 10])[:DAYS] > 0
        returns = common + own + (0, 0.0008, -0.0004)[seed % 3] + planted * volatility * is_after_a_mark
        frame = simulated.candles_along(random, 1000, returns, volatility)
        frame = frame.assign(date=days, volume=np.where(is_marked, 2e8, 1e6))
        series.add(workspace.store, {f"SHARE{share}": Candles.from_frame(frame)}, "simulated", workspace.now())
    return workspace


def tested(workspace: core.Workspace, when: str, plan: Plan) -> Backtest:
    return core.setups.backtest(workspace, Definition("idea", core.Side.LONG, when, plan), Scope())


def measure(folder: Path, b: float) -> Iterator[Result]:
    for shares in (10, 40):
        better = np.zeros(len(IDEAS))
        for seed in range(MARKETS):
            workspace = market(folder, seed, shares)
            better += [tested(workspace, *idea).verdict == "better" for idea in IDEAS]
        for (when, _), count in zip(IDEAS, better, strict=True):
            yield Result(f"{shares} shares, no edge: {when[:30]}", count, 2, "")
        found = [tested(market(folder, seed, shares, PLANTED_A_DAY), *IDEAS[0]) for seed in range(MARKETS)]
        print(f"The planted edge measures {np.mean([each.edge.mean for each in found if each.edge]):.3f} R.")
        times = sum(each.verdict == "better" for each in found)
        yield Result(f"{shares} shares, a planted edge", times, np.inf, "", least=32)
