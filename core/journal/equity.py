"""A book's equity at every close, with open positions at market, beside buying and holding."""

from datetime import date

import numpy as np
import pandas as pd

from core.base.clock import ONE_DAY
from core.market import series
from core.market.candles import Candles, Days, Floats
from core.paper import settlement
from core.trade_table import statistics
from core.trade_table.table import TradeTable
from core.trading import excursions, trade_columns, trade_rows
from core.trading.books import Book
from core.workspace import Workspace

Flows = dict[str, np.ndarray]


def _flows(table: TradeTable, trades: pd.DataFrame) -> Flows:
    """Each fill's and dividend's change in position and in cash. A future's equity is that of as many shares."""
    fills, dividends = (part[part.index.isin(trades.index)] for part in (table.fills, table.dividends))
    ids = np.concatenate([fills.index, dividends.index])
    at = trades.index.get_indexer(pd.Index(ids))
    way = np.where(fills["is_buy"], 1, -1)
    none = np.zeros(len(dividends))
    return {
        "id": ids,
        "symbol": trades["symbol"].cat.codes.to_numpy()[at],
        "decided_on": trades["decided_on"].to_numpy().astype("M8[D]")[at],
        "anchor": trades["anchor"].to_numpy()[at],
        "day": np.concatenate([fills["day"], dividends["day"]]).astype("M8[D]"),
        "price": np.concatenate([fills["price"], none + np.nan]),
        "change": np.concatenate([fills["quantity"] * way, none]),
        "cash": np.concatenate([-fills["value"] * way - fills["charges"], dividends["amount"]]),
        "realised": np.concatenate([fills["gain"] - fills["charges"], dividends["amount"]]),
        "is_option": trades["product"].to_numpy()[at] == trade_columns.PRODUCTS.index("options"),
        "has_ended": trades["exit_date"].notna().to_numpy()[at],
    }


def _closes(candles: Candles, days: Days) -> Floats:
    """The last close known on each day, or the first there is."""
    return candles.close[np.maximum(np.searchsorted(candles.days, days, side="right") - 1, 0)]


def _at_market(flows: Flows, rows: np.ndarray, candles: Candles) -> np.ndarray:
    """Those of one instrument's rows whose positions its candles can value. The rest are held at cost."""
    if not len(candles):
        return rows[:0]
    is_before_them = flows["has_ended"][rows] & (flows["decided_on"][rows] < candles.days[0] - 1)
    marked: np.ndarray = rows[~(flows["is_option"][rows] | is_before_them)]
    return marked


def _held_value(flows: Flows, candles: Candles, days: Days) -> Floats:
    """What one instrument's positions are worth on each day."""
    at = np.searchsorted(days, flows["day"])
    marks = _closes(candles, days).round(2)
    basis = np.nan_to_num(flows["anchor"] / _closes(candles, flows["decided_on"]), nan=1)
    basis[np.abs(basis - 1) < excursions.REVISION] = 1
    # Past the newest candle, the trader's own price is the only one known.
    beyond = np.isfinite(flows["price"]) & (flows["day"] > candles.days[-1])
    for row in sorted(np.flatnonzero(beyond), key=lambda row: (at[row], flows["id"][row])):
        marks[at[row] :] = flows["price"][row]
    held: Floats = np.bincount(at, flows["change"] * basis, len(days)).cumsum().round(6)
    return held * marks


def curve(
    workspace: Workspace, book: Book, table: TradeTable, trades: pd.DataFrame, benchmark: str | None
) -> pd.DataFrame:
    """By date, for those of the table's rows: `equity`, `drawdown`, and the same for holding `benchmark`."""
    store = workspace.store
    last = workspace.last_close(book)
    trades = table.lots[table.lots["position"].isin(trades.index) & ~table.lots["in_doubt"]]
    flows = _flows(table, trades)
    if not len(flows["id"]):
        return pd.DataFrame()
    symbols = trades["symbol"].cat.categories
    members = {symbols[code]: np.flatnonzero(flows["symbol"] == code) for code in np.unique(flows["symbol"])}
    markets = {symbol: series.cached(store, symbol).through(last) for symbol in {*members, benchmark or ""}}
    for trade in trade_rows.working(store, book.name):
        if trade.symbol in markets and (obstacle := settlement.unpriced_from(workspace, book, trade)):
            markets[trade.symbol] = markets[trade.symbol].through(obstacle.day - ONE_DAY)
    first: date = flows["day"].min().item()
    calendar = np.sort(
        pd.unique(np.concatenate([flows["day"], *(each.days for each in markets.values())]).view("i8"))
    ).view("M8[D]")
    before = calendar[calendar < np.datetime64(first)][-1:]
    days = np.concatenate(
        [before if len(before) else [np.datetime64(first - ONE_DAY)], calendar[calendar >= np.datetime64(first)]]
    )
    equity = np.full(len(days), float(book.capital))
    cash = flows["realised"].copy()
    for symbol, rows in members.items():
        if len(marked := _at_market(flows, rows, markets[symbol])):
            cash[marked] = flows["cash"][marked]
            equity += _held_value({name: column[marked] for name, column in flows.items()}, markets[symbol], days)
    equity += np.bincount(np.searchsorted(days, flows["day"]), cash, len(days)).cumsum()
    frame = pd.DataFrame({"equity": equity.round(2)}, index=pd.DatetimeIndex(days, name="date"))
    frame["drawdown"] = statistics.drawdown(frame["equity"].to_numpy())
    if benchmark and len(markets[benchmark]):
        closes = _closes(markets[benchmark], days)
        frame["held"] = float(book.capital) * closes / closes[0]
        frame["held_drawdown"] = statistics.drawdown(frame["held"].to_numpy())
    return frame
