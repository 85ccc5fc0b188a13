"""A book's trades as one table: a row a position, with its lots and fills underneath."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from core.base.grouping import grouped
from core.base.side import Side
from core.store.connection import Store
from core.technicals.definitions import name_of
from core.trade_table import positions, traits, valuation
from core.trading import books, joined_lots, trade_columns, trade_queries, trade_words
from core.trading.trade import Trade, joined_words


@dataclass(frozen=True)
class TradeTable:
    """Each part is read when it is first used. All are indexed by trade id, and amounts are rupees."""

    store: Store
    book: str
    _traits: dict[str, pd.Categorical] = field(default_factory=dict, repr=False, compare=False)

    @cached_property
    def _stored(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The lots and their fills, each with its position."""
        lots = trade_columns.trades(self.store, self.book)
        fills = trade_columns.fills(self.store, self.book)
        fills = fills[fills.index.isin(lots.index)]  # another window may have added a trade meanwhile
        lots["position"] = positions.of_lots(lots, fills)
        lot = lots.index.get_indexer(fills.index)
        is_long = (lots["side"] == Side.LONG).to_numpy()[lot]
        fills["position"] = lots["position"].to_numpy()[lot]
        fills["is_buy"] = is_long == (fills["leg"] == 0)
        fills["cost"] = fills["value"] - np.where(is_long, 1, -1) * fills["gain"]
        return lots, fills

    def _with_position(self, by_lot: pd.DataFrame) -> pd.DataFrame:
        return by_lot.assign(position=self._stored[0]["position"].loc[by_lot.index].to_numpy())

    @cached_property
    def in_doubt(self) -> frozenset[str]:
        """The symbols whose results wait for the trader's answer."""
        return trade_queries.symbols_in_doubt(self.store, self.book)

    @cached_property
    def lots(self) -> pd.DataFrame:
        """A row a trade, with its `position`, in the order of closing and with those that have not closed last.

        `gross` and `net_pnl` include what is `unrealised` in an open one. `net_pnl` is `gross` less `charges`, plus
        `dividends`.
        """
        lots, fills = self._stored
        is_entry = fills["leg"].to_numpy() == 0
        entries = fills.loc[is_entry, ["day", "time", "value"]].reindex(lots.index)
        lot, has_fills = lots.index.get_indexer(fills.index), entries["day"].notna()
        gains, charges = (np.bincount(lot, fills[name], len(lots)).round(2) for name in ("gain", "charges"))
        last_times = fills["time"].dropna().groupby("id").max().reindex(lots.index)
        lots = lots.assign(entry_date=lots["entry_date"].fillna(entries["day"]))
        through = books.get(self.store, self.book).clock or date.max
        valued = valuation.of_open_lots(self.store, lots, fills, through)
        valued = valued.reindex(lots.index)
        unrealised = valued["unrealised"].fillna(0)
        lots = lots.assign(
            setup=lots["setup"].map(name_of).astype("category"),
            entry_time=entries["time"],
            exit_time=last_times.where(last_times >= lots["exit_date"]),
            entered=lots["entered"].fillna(entries["value"]),
            charges=lots["charges"].fillna(pd.Series(charges, lots.index).where(has_fills)),
            dividends=self.dividends.groupby("id")["amount"].sum().round(2).reindex(lots.index, fill_value=0),
            unrealised=unrealised,
            valued_on=valued["valued_on"],
            gross=(gains + unrealised).round(2).where(has_fills),
            net_pnl=(lots["net_pnl"] + unrealised).round(2),
            in_doubt=lots["symbol"].isin(self.in_doubt),
        )
        return positions.in_order_of_closing(lots)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """A row a position, with the columns and order of `lots`, its ratios, and its number of `lots`.

        Its id is its first lot's, and `entered` the most that it held at once, at cost. A shadow and an unfilled order
        each have a row too.
        """
        return positions.with_ratios(positions.of(self.lots, self.fills))

    def joined(self, rows: pd.DataFrame) -> list[Trade]:
        """Each of those `rows` as one trade, with its `lots`. For a few, since each is read whole."""
        position_of: Any = self.lots["position"][self.lots["position"].isin(rows.index)].to_dict()
        lots = grouped(trade_queries.find(self.store, id=tuple(position_of)), lambda lot: position_of[lot.id])
        return [joined_lots.joined(lots[number]) for number in rows.index.tolist()]

    def words_on(self, rows: pd.DataFrame) -> dict[int, str]:
        """What the trader wrote on the lots of each of those `rows` that has any words."""
        position_of = self.lots["position"][self.lots["position"].isin(rows.index)]
        written: dict[int, str] = {}
        for lot, words in sorted(trade_words.on_trades(self.store, position_of.index.tolist()).items()):
            position = int(position_of[lot])
            written[position] = joined_words(written[position], words) if position in written else words
        return written

    def trait(self, name: str) -> pd.Categorical:
        """For each of `rows`: a stored column of text, or one of `traits.DERIVED`."""
        if name not in self._traits:
            derive = traits.DERIVED.get(name)
            self._traits[name] = derive(self.rows) if derive else pd.Categorical(self.rows[name])
        return self._traits[name]

    @cached_property
    def counted(self) -> "pd.Index[int]":
        """The trader's own lots that have entered, without those in doubt or whose lesson is wrong or deleted."""
        lots = self.lots
        is_left_out = lots["in_doubt"] | lots.index.isin(trade_queries.with_lesson_set_aside(self.store))
        return lots.index[lots["entry_date"].notna() & ~lots["is_shadow"] & ~is_left_out]

    @cached_property
    def handled(self) -> pd.DataFrame:
        """The `counted` lots in the order of ordering, with how each was entered and handled."""
        rows = trade_columns.handlings(self.store, self.book)
        turn = np.lexsort((rows.index, rows["ordered_on"].to_numpy()))
        return rows.iloc[turn[rows.index.isin(self.counted)[turn]]]

    @cached_property
    def tags(self) -> "pd.Series[str]":
        """A position appears once for each tag that any of its lots has."""
        tags = self._with_position(trade_columns.tags(self.store, self.book).to_frame()).drop_duplicates()
        return tags.set_index("position")["tag"].rename_axis("id")

    @property
    def fills(self) -> pd.DataFrame:
        """Of the trader's own lots, each with its `position`, whether it `is_buy`, and what its shares had `cost`."""
        return self._stored[1]

    @cached_property
    def dividends(self) -> pd.DataFrame:
        """Of the trader's own trades, by ex-date."""
        lots = self._stored[0]
        paid_to = lots.index[lots["has_dividends"] & ~lots["is_shadow"]]
        return self._with_position(trade_columns.dividends(self.store, paid_to.tolist()))

    @cached_property
    def sales(self) -> pd.DataFrame:
        """What each exit and each dividend realised: its `position`, `day`, `gross`, `charges`, `dividends` and `net`.

        An exit bears its own charges and its share of the entry's, so a closed trade's rows add up to its net P&L.
        """
        fills = self.fills
        is_entry = fills["leg"].to_numpy() == 0
        entries, exits = fills[is_entry], fills[~is_entry]
        entry_of = entries.index.get_indexer(exits.index)
        sold = exits["quantity"].to_numpy()
        sold_so_far = exits["quantity"].groupby("id").cumsum().to_numpy()
        a_share = (entries["charges"] / entries["quantity"]).to_numpy()[entry_of]
        charges = (
            exits["charges"].to_numpy() + (a_share * sold_so_far).round(2) - (a_share * (sold_so_far - sold)).round(2)
        )
        sales = pd.DataFrame({"day": exits["day"], "gross": exits["gain"], "charges": charges, "dividends": 0.0})
        sales["position"] = exits["position"]
        if len(self.dividends):
            sales = pd.concat([sales, self.dividends.rename(columns={"amount": "dividends"})]).fillna(0)
        return sales.assign(net=sales["gross"] - sales["charges"] + sales["dividends"])
