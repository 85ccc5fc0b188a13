"""A book's positions on their candles: those that the stored prices can follow from day to day."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd

from core.base.side import Side
from core.market import panel as panels
from core.market import series
from core.market.candles import Days, Floats, Mask
from core.market.instruments import InstrumentKind
from core.market.panel import Panel, Rows
from core.trade_table.table import TradeTable
from core.trading.excursions import OFF_THE_CANDLE, REVISION
from core.trading.trade_columns import PRODUCTS

A_WEEK = np.timedelta64(7, "D")


def _running_total(keys: Rows, amounts: Floats, places: Rows, rows: Rows, rows_in_all: int) -> Floats:
    """The sum of each place's amounts up to a row. `keys` are each amount's place and row, as one number."""
    order = np.argsort(keys, kind="stable")
    totals = np.append(0, np.cumsum(amounts[order]))
    first = np.searchsorted(keys[order], places * rows_in_all)
    found: Floats = totals[np.searchsorted(keys[order], places * rows_in_all + rows, "right")] - totals[first]
    return found


@dataclass(frozen=True)
class Charted:
    """Prices and shares are as the stored candles have them, after any later split. Money is in rupees."""

    panel: Panel
    positions: pd.DataFrame  # by id: symbol, side, product, first_price, and the rows first_row, last_row, newest_row
    fills: pd.DataFrame  # position, row, shares (negative for an exit), cash (after charges), is_entry
    dividends: pd.DataFrame  # position, row, amount

    @property
    def first_price(self) -> Floats:
        return self.positions["first_price"].to_numpy()

    @property
    def first_row(self) -> Rows:
        return self.positions["first_row"].to_numpy()

    @property
    def last_row(self) -> Rows:
        """That of its last sale or, if it is open, the newest."""
        return self.positions["last_row"].to_numpy()

    @property
    def newest_row(self) -> Rows:
        """The last that the book may see, or the last before an unanswered jump."""
        return self.positions["newest_row"].to_numpy()

    @property
    def has_stopped(self) -> Mask:
        """Whether its prices end before the others' do, as on a delisting."""
        panel, rows = self.panel, self.newest_row
        is_the_last = np.append(np.diff(panel.owner), 1)[rows] > 0
        stopped: Mask = is_the_last & (panel.days[rows] < panel.days[rows].max(initial=panel.days[0]) - A_WEEK)
        return stopped

    def only(self, is_kept: Mask) -> "Charted":
        positions = self.positions[is_kept]
        fills, dividends = (rows[rows["position"].isin(positions.index)] for rows in (self.fills, self.dividends))
        return replace(self, positions=positions, fills=fills, dividends=dividends)

    def on_side(self, side: Side, *, is_held_on: bool) -> "Charted":
        """With `is_held_on`, without the shorts in shares, which must close on their day."""
        is_kept = (self.positions["side"] == side).to_numpy()
        if is_held_on and side is Side.SHORT:
            is_kept = is_kept & (self.positions["product"] == "futures").to_numpy()
        return self.only(is_kept)

    def _keys(self, rows: pd.DataFrame) -> Rows:
        places = self.positions.index.get_indexer(pd.Index(rows["position"]))
        keys: Rows = places * len(self.panel.owner) + rows["row"].to_numpy()
        return keys

    @cached_property
    def _fill_keys(self) -> Rows:
        return self._keys(self.fills)

    def so_far(self, places: Rows, rows: Rows, *, with_exits: bool) -> tuple[Floats, Floats]:
        """The cash that the fills up to these rows brought in, and the shares that they left held."""
        counts = self.fills["is_entry"].to_numpy() | with_exits
        cash, shares = (
            _running_total(self._fill_keys, self.fills[name].to_numpy() * counts, places, rows, len(self.panel.owner))
            for name in ("cash", "shares")
        )
        return cash, shares

    def dividends_by(self, places: Rows, rows: Rows) -> Floats:
        amounts = self.dividends["amount"].to_numpy()
        return _running_total(self._keys(self.dividends), amounts, places, rows, len(self.panel.owner))


def _rows_on(panel: Panel, symbols: "pd.Series[str]", days: Days) -> Rows:
    """Each symbol's last row up to its day, or its first if it has none by then."""
    starts = panel.starts[pd.Index(panel.symbols).get_indexer(symbols)]
    rows: Rows = np.maximum(panel.rows_by(starts, days.astype("M8[D]")), starts)
    return rows


def _placed_fills(table: TradeTable, panel: Panel, symbols: "pd.Series[str]") -> pd.DataFrame:
    """The fills of the positions in `symbols`, oldest first, with `fits` where the candles bear one out."""
    fills = table.fills[table.fills["position"].isin(symbols.index)]
    lots, its_symbols = table.lots.loc[fills.index], symbols.loc[fills["position"]]
    candles, days = panel.candles, fills["day"].to_numpy()
    row = _rows_on(panel, its_symbols, days)
    scale = lots["anchor"].to_numpy() / candles.close[_rows_on(panel, its_symbols, lots["decided_on"].to_numpy())]
    scale = np.where(np.abs(scale - 1) >= REVISION, scale, 1)
    price = fills["price"].to_numpy() / scale
    is_entry = fills["leg"].to_numpy() == 0
    way = np.where(is_entry, 1, -1)
    fits = (candles.low[row] / OFF_THE_CANDLE <= price) & (price <= candles.high[row] * OFF_THE_CANDLE)
    placed = {
        "position": fills["position"].to_numpy(),
        "lot": fills.index,
        "row": row,
        "price": price,
        "shares": way * fills["quantity"].to_numpy() * scale,
        "cash": np.where(fills["is_buy"], -1, 1) * fills["value"].to_numpy() - fills["charges"].to_numpy(),
        "is_entry": is_entry,
        "fits": fits & (days - panel.days[row] < A_WEEK) & (days >= panel.days[row]),
    }
    return pd.DataFrame(placed).sort_values(["row", "lot"], kind="stable")


def charted(table: TradeTable, rows: pd.DataFrame, last: date, *, is_at_a_broker: bool) -> Charted | None:
    """Of these rows of the table, as of `last`. None if no prices are stored for any.

    Left out are options, a broker's futures, and a position whose fills the candles do not bear out.
    """
    products = [PRODUCTS.index(name) for name in (("shares",) if is_at_a_broker else ("shares", "futures"))]
    rows = rows[rows["symbol"].isin(series.symbols(table.store)) & rows["product"].isin(products)]
    if not len(rows):
        return None
    symbols = rows["symbol"].astype(str)
    panel = panels.load(table.store, symbols.unique().tolist())
    fills = _placed_fills(table, panel, symbols)
    by_position = fills.groupby("position")
    first = fills[fills["is_entry"] & (fills["lot"] == fills["position"])].set_index("position")
    ids = first.index
    jumps = np.array([*panel.jumps, len(panel.owner)])
    before_jump = jumps[np.searchsorted(jumps, first["row"].to_numpy(), "right")] - 1
    newest = _rows_on(panel, symbols.loc[ids], np.full(len(ids), last, "M8[D]"))
    is_open = (rows.loc[ids, "status"] == "open").to_numpy()
    last_row = np.where(is_open, newest, by_position["row"].max().loc[ids])
    kinds = {symbol: member.instrument.kind for symbol, member in zip(panel.symbols, panel.members, strict=True)}
    in_shares = np.where(symbols.loc[ids].map(kinds) == InstrumentKind.ETF, "etf", "delivery")
    positions = pd.DataFrame(
        {
            "symbol": symbols.loc[ids],
            "side": rows.loc[ids, "side"].astype(str),
            "product": np.where(rows.loc[ids, "product"] == PRODUCTS.index("futures"), "futures", in_shares),
            "is_open": is_open,
            "first_price": first["price"],
            "first_row": first["row"],
            "last_row": last_row,
            "newest_row": np.minimum(newest, before_jump),
        }
    )
    paid = table.dividends[table.dividends["position"].isin(ids)]
    dividends = paid.assign(row=_rows_on(panel, symbols.loc[paid["position"]], paid["day"].to_numpy()))
    found = Charted(panel, positions, fills, dividends)
    return found.only(by_position["fits"].all().loc[ids].to_numpy() & (last_row <= before_jump))
