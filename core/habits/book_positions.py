"""A book's positions and entries, as habits are looked for in them."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd

from core.base.side import Side
from core.habits import on_candles
from core.market import trading_days
from core.trade_table import parts
from core.trade_table.table import TradeTable
from core.trading import trade_columns

# Where a file gives no times. An order follows the day's exits, unless those are of trades opened that same day.
CLOSE, EVENING, NIGHT = (np.timedelta64(int(hours * 3600), "s") for hours in (15.5, 22, 23))
OF_THE_LOT = ["position", "entry_date", "exit_date", "entered"]


@dataclass(frozen=True)
class Conduct:
    """Both tables are in the order of opening. Shares in doubt, and trades whose lesson is wrong, are in neither.

    A `result` is after charges, with what is still held at market, and a `lead` is that less what NIFTY made of the
    same rupees on the same days.
    """

    table: TradeTable

    @property
    def in_doubt(self) -> int:
        """How many positions are left out for that."""
        return int(self.table.rows["in_doubt"].sum())

    @cached_property
    def entries(self) -> pd.DataFrame:
        """A row a lot. Its `size` is its cost, or NaN for shares that cost nothing."""
        table, handled = self.table, self.table.handled
        lots = table.lots[[*OF_THE_LOT, "side", "product", "contract", "entry_time", "exit_time", "net_pnl"]]
        lots = lots.loc[handled.index]
        is_overnight = lots["exit_date"] > handled["ordered_on"]
        untimed_exit = lots["exit_date"] + np.where(is_overnight, CLOSE, NIGHT)
        market = parts.of_lots(table)["market"].reindex(lots.index)
        choices = trade_columns.choices(table.store, table.book)
        entries = handled.assign(
            **lots[OF_THE_LOT],
            sign=np.where(lots["side"] == Side.LONG, 1, -1),
            market=lots["product"].where(lots["contract"] != "", 0),  # shares, a broker's futures, or options
            order_price=handled["order_price"] / handled["scale"],  # these two as the stored candles now have them
            entry_price=table.fills["price"][table.fills["leg"] == 0].loc[lots.index] / handled["scale"],
            opened_at=lots["entry_time"].where(~handled["has_plan"]).fillna(handled["ordered_on"] + EVENING),
            closed_at=lots["exit_time"].fillna(untimed_exit),
            result=lots["net_pnl"],
            lead=lots["net_pnl"] - market.fillna(0),
            lacks_nifty=market.isna(),
            size=lots["entered"].where(lots["entered"] > 1),
            is_advised=lots.index.isin(choices.index[choices["was_advised"] == 1]),
            is_own_doing=~handled["has_plan"] | handled["is_touched"],
        )
        return entries.iloc[np.lexsort((entries.index, entries["opened_at"].to_numpy()))]

    @cached_property
    def positions(self) -> pd.DataFrame:
        """How each was entered is its first entry's, and its `size` is what was put in on its first day."""
        entries = self.entries
        first = entries.drop_duplicates("position").set_index("position", drop=False).rename_axis("id")
        lots = entries.groupby("position")
        rows = self.table.rows[["entered", "exit_date", "days_held"]].loc[first.index]
        is_first_day = entries["ordered_on"] == lots["ordered_on"].transform("first")
        opening = entries[is_first_day].groupby("position")[["size", "planned_risk"]].sum(min_count=1)
        # How long one is still held is known only as far as the book's fills go.
        last_fill = self.table.fills["day"].max()
        so_far = trading_days.numbered(np.array([last_fill], "M8[D]")) - trading_days.numbered(
            first["entry_date"].to_numpy("M8[D]")
        )
        is_closed = rows["exit_date"].notna()
        return first.assign(
            **{name: lots[name].sum() for name in ("result", "lead", "dp")},
            **{name: lots[name].any() for name in ("broke_rule", "is_own_doing", "has_levels")},
            size=opening["size"],
            planned_risk=opening["planned_risk"],
            entered=rows["entered"],
            exit_date=rows["exit_date"],
            closed_at=lots["closed_at"].max().where(is_closed),
            days_held=rows["days_held"].where(is_closed, so_far + 1),
            last_fill=last_fill,
        )

    @cached_property
    def days(self) -> pd.DataFrame:
        """See `on_candles.day_by_day`."""
        fills = self.table.fills[["position", "leg", "day", "price"]]
        sales = fills[fills.index.isin(self.entries.index) & (fills["leg"] > 0)]
        sales = sales.assign(price=sales["price"] / self.entries["scale"].loc[sales.index].to_numpy())
        return on_candles.day_by_day(self.table.store, self.positions, self.entries, sales)

    @property
    def known_on(self) -> date:
        """The last day on which any figure rests."""
        valued_on = self.table.lots["valued_on"]
        days = self.entries[["entry_date", "exit_date", "priced_on"]].assign(valued_on=valued_on)
        last: date = days.max().max().date()
        return last
