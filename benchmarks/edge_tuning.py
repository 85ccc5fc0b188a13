"""Ways to pick signals by remembered edge, tried on the 200 most traded shares from 2015 to 2020 alone.

The signals are the built-in long setups under the usual plan, traded on arrays and without models.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

import core
from benchmarks.measure import Result, real_universe
from core.base import intervals
from core.base.intervals import ENOUGH
from core.lab.leads import lead
from core.market import panel as panels
from core.market import standings
from core.market.candles import Floats
from core.technicals import setups
from core.technicals.definitions import ExitPlan
from core.technicals.regime import NEAR
from core.trading import array_trades
from core.trading.market_results import Control

FIRST, LAST = date(2015, 1, 1), date(2020, 12, 31)
STATE = ["rsi", "stretch", "adx", "volatility", "mood"]


@dataclass(frozen=True)
class Variant:
    remembers: str = "edge"
    near: float = NEAR
    parts: tuple[str, ...] = tuple(STATE)
    above: float = 0  # the mean that a signal needs to be kept
    vetoes_clear_losers: bool = False  # whose raw R lost beyond chance


VARIANTS = {
    "Raw R": Variant("r"),
    "Edge": Variant(),
    **{f"Edge, near within {near}": Variant(near=near) for near in (0.4, 0.8, 1.0)},
    "Edge, any distance": Variant(near=99),
    "Edge, unless raw R clearly lost": Variant(vetoes_clear_losers=True),
    "Edge above 0.03 R": Variant(above=0.03),
    "Edge, near in RSI, ADX and volatility rank": Variant(parts=("rsi", "adx", "volatility")),
    "Edge, also near in relative strength": Variant(parts=(*STATE, "strength")),
    "Edge, also near in ATR over price": Variant(parts=(*STATE, "swing")),
    "Edge, also near in both": Variant(parts=(*STATE, "strength", "swing")),
    "Edge, near in those two alone": Variant(parts=("strength", "swing")),
}


def signals(workspace: core.Workspace) -> pd.DataFrame:
    panel = panels.load(workspace.store, core.symbols(workspace))
    trader, plan, ranks = array_trades.trader(panel, core.Side.LONG), ExitPlan(), standings.of(panel)
    columns = []
    for symbol in panel.symbols.tolist():
        line = workspace.timeline(symbol)
        strength = np.nan_to_num((ranks.rs_rank(line.candles) - 50) / 30)
        swing = np.log(line.indicators["atr_14"] / line.candles.close / 0.03) / 0.35
        leading = line.leading(core.Side.LONG)
        columns.append(
            pd.DataFrame(line.regimes.states, columns=STATE).assign(strength=strength, swing=swing, setup=leading)
        )
    rows = pd.concat(columns, ignore_index=True).assign(day=panel.days)
    counts = (
        panel.market() & trader.can_plan & (panel.days >= np.datetime64(FIRST)) & (panel.days <= np.datetime64(LAST))
    )
    found = []
    for name in setups.BUILT_IN_NAMES:
        holds = np.flatnonzero(counts & (rows["setup"] == name).to_numpy())
        fills = array_trades.one_at_a_time(trader.fills(holds, plan, LAST))
        ended = fills[fills.has_ended]
        found.append(rows.iloc[ended.signal].assign(r=trader.results(ended).r, ended=panel.days[ended.seen_through]))
    table = pd.concat(found)
    market = pd.DataFrame(
        [
            (day, *vars(each).values())
            for day, each in Control(panel, workspace.market).by_day(core.Side.LONG, plan, LAST).items()
        ],
        columns=["day", "market", "known"],
    ).astype({"day": "M8[s]", "known": "M8[s]"})
    table = table.merge(market, on="day")
    return table.assign(edge=table["r"] - table["market"], known=table[["known", "ended"]].max(axis=1))


def kept(variant: Variant, table: pd.DataFrame) -> Floats:
    """A signal with too few precedents is kept."""
    found = np.ones(len(table))
    for _, group in table.sort_values("known").groupby("setup"):
        states = group[list(variant.parts)].to_numpy().T.copy()
        values, r, days = (group[name].to_numpy() for name in (variant.remembers, "r", "day"))
        known_by = np.searchsorted(group["known"].to_numpy(), days, "right")
        for at, (row, count) in enumerate(zip(group.index, known_by, strict=True)):
            apart = ((states[:, :count] - states[:, at, None]) ** 2).mean(axis=0)
            like = np.flatnonzero(apart <= variant.near**2)
            if len(like) >= ENOUGH:
                is_vetoed = variant.vetoes_clear_losers and intervals.mean_of(r[like], days[like]).high < 0
                found[row] = values[like].mean() > variant.above and not is_vetoed
    return found


def measure(folder: Path, b: float) -> Iterator[Result]:
    if (workspace := real_universe(folder)) is None:
        return
    table = signals(workspace)
    for name, variant in VARIANTS.items():
        keeps = pd.Series(kept(variant, table))
        over = ((keeps - keeps.groupby(table["day"]).transform("mean")) * table["r"]).groupby(table["day"]).sum()
        made = table["r"][keeps > 0].mean()
        print(f"| {name} | {keeps.mean():.0%} | {lead(over.to_numpy(), 0)} | {made:+.3f} |", flush=True)
    print(f"All {len(table):,} signals made {table['r'].mean():+.3f} R.")
    yield from ()
