"""A book's trades as one table: a row a trade, shadows included, with everything that is known about it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from core.store.connection import Store
from core.technicals.definitions import name_of
from core.trade_table import traits
from core.trading import trade_columns


@dataclass(frozen=True)
class TradeTable:
    """Each part is read when it is first used. All are indexed by trade id, and amounts are rupees."""

    store: Store
    book: str
    _traits: dict[str, pd.Categorical] = field(default_factory=dict, repr=False, compare=False)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """In the order of closing, with those that have not closed last."""
        rows = trade_columns.trades(self.store, self.book)
        rows = rows.iloc[np.lexsort((rows.index, rows["exit_date"].to_numpy()))]
        # Ratios of whole paise, so that an R here is exactly the trade's own.
        net, entered, risk = ((rows[name] * 100).round() for name in ("net_pnl", "entered", "risk"))
        in_r = entered / risk
        rows = rows.assign(
            setup=rows["setup"].map(name_of).astype("category"),
            change=net / entered.where(entered > 1),  # shares that cost nothing are entered at a paisa
            r=net / risk,
            best_r=rows["best"] * in_r,
            worst_r=rows["worst"] * in_r,
        )
        predicted = trade_columns.predictions(self.store, self.book)
        chosen = trade_columns.choices(self.store, self.book)
        return pd.concat([rows, predicted.reindex(rows.index), chosen.reindex(rows.index)], axis=1)

    def trait(self, name: str) -> pd.Categorical:
        """For each of `rows`: a stored column of text, or one of `traits.DERIVED`."""
        if name not in self._traits:
            derive = traits.DERIVED.get(name)
            self._traits[name] = derive(self.rows) if derive else pd.Categorical(self.rows[name])
        return self._traits[name]

    @cached_property
    def handled(self) -> pd.DataFrame:
        """The trader's own trades that have entered, in the order of ordering, with how each was entered and handled.

        One whose lesson is marked wrong or deleted is left out.
        """
        rows = trade_columns.handlings(self.store, self.book)
        return rows.iloc[np.lexsort((rows.index, rows["ordered_on"].to_numpy()))]

    @cached_property
    def tags(self) -> "pd.Series[str]":
        """A trade appears once for each of its tags."""
        return trade_columns.tags(self.store, self.book)

    @cached_property
    def fills(self) -> pd.DataFrame:
        """Of the trader's own trades. A trade appears once for each."""
        return trade_columns.fills(self.store, self.book)

    @cached_property
    def dividends(self) -> pd.DataFrame:
        """Of the trader's own trades, by ex-date."""
        return trade_columns.dividends(self.store, self.book)

    @cached_property
    def sales(self) -> pd.DataFrame:
        """What each exit and each dividend realised: its `day`, `gross`, `charges`, `dividends` and `net`.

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
        if len(self.dividends):
            sales = pd.concat([sales, self.dividends.rename(columns={"amount": "dividends"})]).fillna(0)
        return sales.assign(net=sales["gross"] - sales["charges"] + sales["dividends"])
