"""A setup test's trades, cut by year, regime and instrument, and laid out for charts."""

from dataclasses import replace
from datetime import date
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.base import intervals
from core.market.candles import Candles
from core.setups.backtests import Backtest
from core.setups.control import ControlKind
from core.technicals import indicators
from core.technicals.plan import Plan
from core.technicals.regime import BroadRegime, Regimes, Trend, Volatility
from core.technicals.setups import EVERY_SHARE
from core.workspace import Workspace

ENOUGH = intervals.ENOUGH
CUTS = ("Year", "Trend", "Instrument")
REGIMES = [BroadRegime(trend, volatility) for trend in Trend for volatility in Volatility]
STOPS, TARGETS, HOLDS = (1, 1.5, 2, 3, 4), (1, 2, 3, 6, None), (3, 5, 10, 20, 60)


@lru_cache(maxsize=1000)
def _regimes(candles: Candles) -> NDArray[np.int8]:
    """Each day's place in REGIMES."""
    found = Regimes(candles, indicators.compute(candles), np.full(len(candles), np.nan))
    matches = [(found.trend == regime.trend) & (found.volatility == regime.volatility) for regime in REGIMES]
    places: NDArray[np.int8] = np.argmax(matches, axis=0).astype(np.int8)
    return places


def summary(trades: pd.DataFrame, groups: "pd.Series[str]") -> pd.DataFrame:
    """A row for each group, in R."""
    r = trades["r"]
    parts = trades.assign(won=r > 0, win=r.where(r > 0), loss=r.where(r <= 0), edge=r - trades["control"])
    means = {name: (name, "mean") for name in ("won", "win", "loss", "r", "control", "edge")}
    return parts.groupby(groups, observed=True).agg(trades=("r", "size"), **means)


def _controls_within(tested: Backtest, codes: NDArray[np.integer]) -> pd.DataFrame:
    """The trades, each against its instrument's days of the same code. A crash year is then no fault of the setup."""
    trades, every_day = tested.trades, tested.every_day
    if tested.control is ControlKind.SAME_DAY or every_day is None:
        return trades
    groups = tested.universe.panel.owner * 10_000 + codes
    means = pd.Series(every_day.r).groupby(groups[every_day.rows]).mean()
    return trades.assign(control=means.loc[groups[trades["row"]]].to_numpy())


def cut_by(tested: Backtest, cut: str | None) -> pd.DataFrame:
    """`cut` is one of CUTS, or None for all the trades together. The regime is the instrument's, at the signal."""
    trades, panel = tested.trades, tested.universe.panel
    if cut == "Trend":
        codes = np.concatenate([_regimes(member.candles) for member in panel.members])
        regimes = pd.Categorical.from_codes(codes[trades["row"]], pd.Index(map(str, REGIMES)))
        return summary(_controls_within(tested, codes), pd.Series(regimes))
    if cut == "Year":
        years = panel.days.astype("datetime64[Y]").view("i8")
        return summary(_controls_within(tested, years), trades["signal_date"].dt.year.astype(str))
    if cut == "Instrument":
        return summary(trades, trades["symbol"]).sort_values("trades", ascending=False, kind="stable")
    return summary(trades, pd.Series("All", trades.index))


def candles_with_marks(workspace: Workspace, tested: Backtest, symbol: str, first: date, last: date) -> pd.DataFrame:
    """One instrument's candles, with `holds`. None lies beyond the test's last date."""
    panel = tested.universe.panel
    is_shown = (panel.days >= np.datetime64(first)) & (panel.days <= np.datetime64(min(last, tested.universe.last)))
    is_shown &= panel.owner == panel.symbols.tolist().index(symbol)
    holds = tested.universe.holds(workspace, tested.setup.when)[is_shown]
    return panel.candles[is_shown].to_frame().assign(holds=holds & (tested.setup.when != EVERY_SHARE))


def exit_grid(plan: Plan, against: str) -> list[Plan]:
    """25 plans, stop by stop. `against` is "target" or "hold"."""
    if against == "target":
        return [replace(plan, stop=stop, target=target) for stop in STOPS for target in TARGETS]
    return [replace(plan, stop=stop, hold=hold) for stop in STOPS for hold in HOLDS]
