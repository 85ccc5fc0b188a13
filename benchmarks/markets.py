"""Simulated markets in which the truth is known: no edge at all, or one that depends on the regime."""

from pathlib import Path

import numpy as np
import pandas as pd

import core
from core.market import series, simulated
from core.market.candles import Candles, Floats
from core.technicals import indicators

CANDLES = 2500
MARKET_MOVE, OWN_MOVE = 0.009, 0.012  # which correlates instruments by about 0.36, like large NSE shares
PULL = 0.128  # of a day's volatility; about 0.3 R on a signal


def _planted(plain: Candles, returns: Floats, volatility: Floats) -> Floats:
    """Trends carry on while volatility is below its year's median, and turn back while it is above.

    Only what was known at the last close sets a day's drift, and the two regimes cancel out over all signals.
    """
    rank = indicators.trailing_rank(indicators.compute(plain)["atr_14"] / plain.close)
    pulls, moves, stretch = (PULL * np.nan_to_num(np.sign(0.5 - rank))).tolist(), returns.tolist(), 0.0
    for day in range(1, len(moves)):
        stretch = 0.96 * (stretch + moves[day - 1])  # the price over its 50-day exponential average
        moves[day] += pulls[day - 1] * volatility[day] * (1 if stretch > 0 else -1)
    return np.array(moves)


def _along(seed: list[int], returns: Floats, volatility: Floats) -> Candles:
    frame = simulated.candles_along(np.random.default_rng(seed), 1000, returns, volatility)
    return Candles.from_frame(frame.assign(date=pd.bdate_range(end="2025-12-31", periods=len(returns))))


def market(folder: Path, seed: int, instruments: int, *, edge: bool = False, length: int = CANDLES) -> core.Workspace:
    workspace, random = core.open_workspace(home=folder), np.random.default_rng(seed)
    common, common_volatility = simulated.swings(random, length, MARKET_MOVE)
    for number in range(instruments):
        own, own_volatility = simulated.swings(random, length, OWN_MOVE)
        volatility = np.hypot(common_volatility, own_volatility)
        returns = common + own - volatility**2 / 2  # so that the price itself has no drift
        candles = _along([seed, number], returns, volatility)
        if edge:
            candles = _along([seed, number], _planted(candles, returns, volatility), volatility)
        series.add(workspace.store, {f"SIM{number}": candles}, simulated.SOURCE, workspace.now())
        with workspace.store.write():
            series.set_lot(workspace.store, f"SIM{number}", 1)  # so that it can be sold short
    return workspace
