"""A book's trades as one table: a row a trade, shadows included, with everything that is known about it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from core.store.connection import Store
from core.technicals.definitions import name_of
from core.trade_table import traits
from core.trading.trade import ExitReason

EXIT_PLACES = {
    reason.value: traits.EXITS.index(reason.removeprefix("gap_").removeprefix("first_"))
    for reason in ExitReason
    if reason is not ExitReason.LAST_PRICE  # which ends only replayed trades
}
# Each column's SQL and NumPy type. Money is read in paise. Text that is not known is empty, and a number is NaN.
TRADES = {
    "id": ("id", "i8"),
    "symbol": ("iif(product = 'options', substr(symbol, 1, instr(symbol, ' ') - 1), symbol)", "O"),
    "product": ("(product = 'futures') + 2 * (product = 'options')", "i1"),  # these two are places in `traits`' lists
    "exit": (
        f"CASE exit_reason {' '.join(f'WHEN {reason!r} THEN {at}' for reason, at in EXIT_PLACES.items())} ELSE -1 END",
        "i1",
    ),
    "days_held": ("days_held", "i8"),
    "side": ("side", "O"),
    "status": ("status", "O"),
    "is_shadow": ("kind = 'shadow'", "?"),
    "setup": ("setup", "O"),
    "trend": ("trend", "O"),
    "volatility": ("volatility", "O"),
    "mood": ("mood", "O"),
    "decided_on": ("decided_on", "M8[D]"),
    "entry_date": ("entry_day", "M8[D]"),  # these two, and from `charges` on, only once it has closed
    "exit_date": ("exit_day", "M8[D]"),
    "anchor": ("anchor", "f8"),
    "net_pnl": ("realised", "f8"),  # so far
    "charges": ("charges", "f8"),
    "risk": ("risk", "f8"),
    "entered": ("entered", "f8"),
    "best": ("iif(has_candles, best, NULL)", "f8"),
    "worst": ("iif(has_candles, worst, NULL)", "f8"),
}
PREDICTED = {
    "id": ("id", "i8"),
    "p10": ("p10", "f8"),
    "p90": ("p90", "f8"),
    "chance_of_loss": ("loss", "f8"),
    "chance_of_stop": ("predictions.stop", "f8"),
    "was_stopped": ("exit_reason IN ('stop', 'gap_stop')", "f8"),
    "was_handled": (
        """amendments != '[]'
           OR EXISTS (SELECT 1 FROM fills WHERE trade_id = id AND (reason = 'manual' OR origin != 'candle'))""",
        "f8",
    ),
}
# A choice on the Desk is filed under the trader's own trade or, where there is none, under its shadow.
CHOSEN = {
    "id": ("coalesce(choices.trade_id, shadow.id)", "i8"),
    "choice": ("choice", "O"),
    "was_advised": ("advised", "f8"),
    "overrode": ("overrode", "f8"),
    "shadow_id": ("shadow.id", "f8"),
}
CHOICES = """choices JOIN memories ON memories.id = memory_id
LEFT JOIN trades shadow ON shadow.id = shadow_id AND shadow.cancel_reason IS NOT 'chose_again'
WHERE choices.book = ? AND memories.status NOT IN ('deleted', 'withdrawn') AND coalesce(choices.trade_id, shadow.id)"""
FILLS = {
    "id": ("id", "i8"),
    "leg": ("leg", "i8"),  # 0 is the entry
    "day": ("day", "M8[D]"),
    "price": ("price", "f8"),
    "quantity": ("filled", "f8"),
    "value": ("value", "f8"),
    "charges": ("paid", "f8"),
    "gain": ("gain", "f8"),  # an exit's, before charges
}
DIVIDENDS = {
    "id": ("trades.id", "i8"),
    "day": ("json_extract(value, '$.day')", "M8[D]"),
    "amount": ("round(json_extract(value, '$.amount') * 100)", "f8"),
}
HANDLED = {
    "id": ("id", "i8"),
    "symbol": ("symbol || contract", "O"),
    "market": ("iif(contract = '', 0, 1 + (product = 'options'))", "i8"),  # shares, a broker's futures, or options
    "sign": ("iif(side = 'long', 1, -1)", "i8"),
    "ordered_on": ("ordered_on", "M8[D]"),
    "entry_date": ("day", "M8[D]"),
    "exit_date": ("exit_day", "M8[D]"),
    "days_held": ("days_held", "i8"),
    "net_pnl": ("iif(status = 'closed', realised, NULL)", "f8"),
    "dp": ("dp", "f8"),  # the one charge that does not grow with size
    "planned_risk": ("planned_risk", "f8"),
    "entered": ("value", "f8"),
    "order_price": ("reference / 100.0 / scale", "f8"),  # these two as the stored candles now have them
    "entry_price": ("price / 100.0 / scale", "f8"),
    "atrs_run": ("atrs_run", "f8"),
    "has_plan": ("first_plan NOT NULL", "?"),
    "is_touched": ("handling != '{}'", "?"),
    "widened_stop": ("widened_stop", "?"),
    "early_exit": ("early_exit", "?"),
    "overstayed": ("overstayed", "?"),
    "handling_cost": ("handling_cost", "f8"),  # the untouched plan's result less the trade's own
    "priced_on": ("priced_on", "M8[D]"),
    "broke_rule": ("id IN (SELECT trade_id FROM overrides)", "?"),
}
HANDLINGS = """trades JOIN handlings ON handlings.trade_id = id JOIN fills ON fills.trade_id = id AND leg = 0
LEFT JOIN results ON results.trade_id = id AND status = 'closed'
WHERE book = ? AND id NOT IN (
    SELECT trade_id FROM memories INDEXED BY memories_set_aside
    WHERE status != 'active' AND status != 'withdrawn' AND kind = 'outcome'
)"""
EPOCH = 2440587.5  # the Julian day of 1 January 1970
IN_PAISE = {"net_pnl", "charges", "risk", "entered", "p10", "p90", "price", "value", "gain", "amount"}
IN_PAISE |= {"dp", "planned_risk", "handling_cost"}


def _categorical(values: np.ndarray) -> Any:
    codes, names = pd.factorize(values, sort=True)
    return pd.Categorical.from_codes(codes, pd.Index(names))


def _read(store: Store, columns: dict[str, tuple[str, str]], source: str, book: str) -> pd.DataFrame:
    """Indexed by trade id, with money in rupees."""
    # NumPy takes a day far quicker as a number than as text.
    selected = ", ".join(
        f"CAST(julianday({sql}) - {EPOCH} AS INTEGER)" if kind == "M8[D]" else sql for sql, kind in columns.values()
    )
    found = store.columns(f"SELECT {selected} FROM {source}", {name: kind for name, (_, kind) in columns.items()}, book)
    index = pd.Index(found.pop("id"), name="id")
    in_rupees = {name: values / 100 for name, values in found.items() if name in IN_PAISE}
    as_categories = {name: _categorical(values) for name, values in found.items() if values.dtype == object}
    return pd.DataFrame({**found, **in_rupees, **as_categories}, index, copy=False)


@dataclass(frozen=True)
class TradeTable:
    """Each part is read when it is first used. All are indexed by trade id, and amounts are rupees."""

    store: Store
    book: str
    _traits: dict[str, pd.Categorical] = field(default_factory=dict, repr=False, compare=False)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """In the order of closing, with those that have not closed last."""
        source = "trades LEFT JOIN results ON trade_id = id AND status = 'closed' WHERE book = ?"
        rows = _read(self.store, TRADES, source, self.book)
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
        predicted = _read(self.store, PREDICTED, "predictions JOIN trades ON id = trade_id WHERE book = ?", self.book)
        chosen = _read(self.store, CHOSEN, CHOICES, self.book)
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
        rows = _read(self.store, HANDLED, HANDLINGS, self.book)
        return rows.iloc[np.lexsort((rows.index, rows["ordered_on"].to_numpy()))]

    @cached_property
    def tags(self) -> "pd.Series[str]":
        """A trade appears once for each of its tags."""
        columns = {"id": ("id", "i8"), "tag": ("tag", "O")}
        return _read(self.store, columns, "tags JOIN trades ON id = trade_id WHERE book = ?", self.book)["tag"]

    @cached_property
    def fills(self) -> pd.DataFrame:
        """Of the trader's own trades. A trade appears once for each."""
        return _read(
            self.store, FILLS, "trades JOIN fills ON trade_id = id WHERE book = ? AND kind != 'shadow'", self.book
        )

    @cached_property
    def dividends(self) -> pd.DataFrame:
        """Of the trader's own trades, by ex-date."""
        source = "trades, json_each(payouts) WHERE book = ? AND kind != 'shadow' AND payouts != '[]'"
        return _read(self.store, DIVIDENDS, source, self.book)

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
