"""A book's equity at every close, with open positions at market, beside buying and holding."""

from collections.abc import Collection
from datetime import date

import numpy as np
import pandas as pd

from core.base.clock import ONE_DAY
from core.market import series
from core.market.candles import Candles, Days, Floats
from core.paper import settlement
from core.trade_table import statistics
from core.trading import excursions, trade_rows
from core.trading.books import Book
from core.workspace import Workspace

# Each fill's change in position and in cash, as if shares changed hands. For a future the equity is the same.
OWN = "book = ?1 AND NOT is_shadow AND status IN ('open', 'closed')"
FLOWS = f"""
SELECT id, symbol, day, price, decided_on, anchor, filled * way, -value * way - paid
FROM (SELECT *, iif((side = 'long') = (leg = 0), 1, -1) AS way FROM trades JOIN fills ON trade_id = id WHERE {OWN})
UNION ALL
SELECT trades.id, symbol, json_extract(value, '$.day'), NULL, decided_on, anchor, 0,
       round(json_extract(value, '$.amount') * 100)
FROM trades, json_each(payouts) WHERE {OWN} AND payouts != '[]'
"""
FLOW = {"id": "i8", "symbol": "O", "day": "M8[D]", "price": "f8", "decided_on": "M8[D]", "anchor": "f8"}
FLOW |= {"change": "f8", "cash": "f8"}


def _closes(candles: Candles, days: Days) -> Floats:
    """The last close known on each day, or the first there is."""
    return candles.close[np.maximum(np.searchsorted(candles.days, days, side="right") - 1, 0)]


def _held_value(flows: dict[str, np.ndarray], candles: Candles, days: Days) -> Floats:
    """What one instrument's positions are worth on each day."""
    at = np.searchsorted(days, flows["day"])
    if len(candles):
        marks = _closes(candles, days).round(2)
        basis = np.nan_to_num(flows["anchor"] / _closes(candles, flows["decided_on"]), nan=1)
        basis[np.abs(basis - 1) < excursions.REVISION] = 1
    else:
        marks, basis = np.zeros(len(days)), np.ones(len(at))
    # Past the newest candle, the trader's own price is the only one known.
    beyond = np.isfinite(flows["price"]) & (flows["day"] > candles.days[-1] if len(candles) else True)
    for row in sorted(np.flatnonzero(beyond), key=lambda row: (at[row], flows["id"][row])):
        marks[at[row] :] = flows["price"][row] / 100
    held: Floats = np.bincount(at, flows["change"] * basis, len(days)).cumsum().round(6)
    return held * marks


def curve(workspace: Workspace, book: Book, only: Collection[int] | None, benchmark: str | None) -> pd.DataFrame:
    """By date: `equity`, `drawdown`, and the same for the capital put into `benchmark`. `only` picks trades by id."""
    store, last = workspace.store, workspace.last_close(book)
    flows = store.columns(FLOWS, FLOW, book.name)
    if only is not None:
        chosen = np.isin(flows["id"], list(only))
        flows = {name: column[chosen] for name, column in flows.items()}
    if not len(flows["id"]):
        return pd.DataFrame()
    codes, symbols = pd.factorize(flows.pop("symbol"))
    members = {symbol: np.flatnonzero(codes == code) for code, symbol in enumerate(symbols)}
    markets = {symbol: series.cached(store, symbol).through(last) for symbol in {*members, benchmark or ""}}
    for trade in trade_rows.working(store, book.name):
        if trade.symbol in markets and (jump := settlement.held_up_by(workspace, book, trade)):
            markets[trade.symbol] = markets[trade.symbol].through(jump.day - ONE_DAY)
    first: date = flows["day"].min().item()
    calendar = np.sort(
        pd.unique(np.concatenate([flows["day"], *(each.days for each in markets.values())]).view("i8"))
    ).view("M8[D]")
    before = calendar[calendar < np.datetime64(first)][-1:]
    days = np.concatenate(
        [before if len(before) else [np.datetime64(first - ONE_DAY)], calendar[calendar >= np.datetime64(first)]]
    )
    equity = (
        float(book.capital) + np.bincount(np.searchsorted(days, flows["day"]), flows["cash"], len(days)).cumsum() / 100
    )
    for symbol, rows in members.items():
        equity += _held_value({name: column[rows] for name, column in flows.items()}, markets[symbol], days)
    frame = pd.DataFrame({"equity": equity.round(2)}, index=pd.DatetimeIndex(days, name="date"))
    frame["drawdown"] = statistics.drawdown(frame["equity"])
    if benchmark and len(markets[benchmark]):
        closes = _closes(markets[benchmark], days)
        frame["held"] = float(book.capital) * closes / closes[0]
        frame["held_drawdown"] = statistics.drawdown(frame["held"])
    return frame
