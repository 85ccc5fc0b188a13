"""Every result, to the paisa, as market + pick + handling - charges.

`handling` is what a trade made less what its untouched plan made, before charges. `market` is what the same rupees
would have made in the index, from close to close on the same days: the plan's days, where there is a plan. `pick` is
what remains, dividends included.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.base.side import Side
from core.market import series
from core.market.candles import Candles, Floats
from core.market.index_and_vix import INDICES, newest_on
from core.market.instruments import NIFTY
from core.store.connection import Store
from core.trade_table.table import TradeTable
from core.trading import trade_columns

AMOUNTS = ["net", "market", "pick", "handling", "charges"]


@dataclass(frozen=True)
class Parts:
    """Rupees. Where the market's part cannot be known, it stays in `pick`."""

    net: float
    market: float | None  # None if it is known for none of the positions
    pick: float
    handling: float
    charges: float
    together: float  # how much of `pick` is from positions whose market and pick cannot be told apart
    is_pending: bool  # some handling is not in it, since a trade or its untouched plan has yet to end

    @property
    def steps(self) -> dict[str, float]:
        """By their names on the screen, and adding up to `net`. Handling is there only if there was any."""
        steps: dict[str, float] = {}
        if self.market is not None:
            steps |= {"The market": self.market, "Your pick": round(self.pick - self.together, 2)}
        if self.market is None or self.together:
            steps["Market and pick" if self.market is None else "Could not be split"] = self.together
        if self.handling:
            steps["Your handling"] = self.handling
        return steps | {"Charges": -self.charges}


def index_of(store: Store) -> str | None:
    """The symbol that stands for the market, if it has prices."""
    return next((symbol for symbol in INDICES if series.revision(store, symbol) is not None), None)


def index_name(store: Store) -> str:
    """What a sentence calls it. The demo's is made up, and is not called NIFTY."""
    symbol = index_of(store) or NIFTY
    return "NIFTY" if symbol == NIFTY else symbol


def _closes(index: Candles, days: "pd.Series[pd.Timestamp]") -> Floats:
    """NaN on a day that the index's prices do not reach."""
    wanted = days.to_numpy().astype("M8[D]")
    return np.where(wanted <= index.days[-1], newest_on(wanted, index.days, index.close), np.nan)


def _stakes(table: TradeTable, lots: pd.DataFrame) -> pd.DataFrame:
    """A row for each exit, and for what is still held: the `rupees` that were in it `since` one day `until` another."""
    fills = table.fills[table.fills.index.isin(lots.index)]
    exits = fills[fills["leg"] > 0]
    held = lots[lots["status"] == "open"]
    left = held["entered"] - exits["cost"].groupby("id").sum().reindex(held.index, fill_value=0)
    sold = pd.DataFrame({"rupees": exits["cost"], "until": exits["day"]})
    stakes = pd.concat([sold, pd.DataFrame({"rupees": left, "until": held["valued_on"]})])
    return stakes.assign(since=lots["entry_date"].reindex(stakes.index))


def _market(table: TradeTable, lots: pd.DataFrame, planned: pd.Index) -> Floats:
    """For each of `lots`. NaN for a whole position, unless it is known for every lot in it."""
    symbol = index_of(table.store)
    index = series.cached(table.store, symbol) if symbol else None
    if not index:
        return np.full(len(lots), np.nan)
    of_plans = trade_columns.plan_stakes(table.store, table.book)
    stakes = pd.concat([_stakes(table, lots.drop(planned)), of_plans[of_plans.index.isin(planned)]])
    made = stakes["rupees"].to_numpy() * (_closes(index, stakes["until"]) / _closes(index, stakes["since"]) - 1)
    market = np.bincount(lots.index.get_indexer(stakes.index), made, len(lots))
    market = market * np.where(lots["side"] == Side.LONG, 1, -1)
    is_unknown = np.isnan(market) | (lots["product"] == trade_columns.PRODUCTS.index("options"))
    return np.where(lots["position"].isin(lots["position"][is_unknown]), np.nan, market.round(2))


def of_lots(table: TradeTable, *, with_plans: bool = True) -> pd.DataFrame:
    """For each of the trader's own lots that has entered: its `position`, the `AMOUNTS` and `is_pending`.

    `market` is NaN for an option and without the index's prices, and `pick` then holds both. Without the untouched
    plans, which may end later, each is split as it was at its exit: over its own days, with no handling.
    """
    lots = table.lots[table.lots["status"].isin(["open", "closed"]) & ~table.lots["is_shadow"]]
    plans = trade_columns.plans(table.store, table.book)
    of_plan = plans["plan_gross"].reindex(lots.index).where((lots["status"] == "closed") & with_plans)
    before_charges = lots["net_pnl"] + lots["charges"]
    handling = (before_charges - of_plan).fillna(0).round(2)
    market = _market(table, lots, of_plan.dropna().index)
    parts = {
        "position": lots["position"],
        "net": lots["net_pnl"],
        "market": market,
        "pick": (before_charges - handling - np.nan_to_num(market)).round(2),
        "handling": handling,
        "charges": lots["charges"],
        "is_pending": lots.index.isin(plans.index) & of_plan.isna(),
    }
    return pd.DataFrame(parts, lots.index)


def of_positions(table: TradeTable) -> pd.DataFrame:
    """The sums of `of_lots`, by position."""
    lots = of_lots(table).groupby("position")
    sums = lots[AMOUNTS].sum(min_count=1).round(2)
    return sums.assign(is_pending=lots["is_pending"].any()).rename_axis("id")


def total(parts: pd.DataFrame) -> Parts:
    """Of some rows from `of_lots` or `of_positions`."""
    sums = {name: round(float(parts[name].sum()), 2) for name in AMOUNTS}
    is_together = parts["market"].isna()
    return Parts(
        net=sums["net"],
        market=None if is_together.all() else sums["market"],
        pick=sums["pick"],
        handling=sums["handling"],
        charges=sums["charges"],
        together=round(float(parts["pick"][is_together].sum()), 2),
        is_pending=bool(parts["is_pending"].any()),
    )
