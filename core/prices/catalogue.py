"""The prices that a profile holds: reading them, and taking them out again."""

from datetime import date

import numpy as np
import pandas as pd

from core.base import clock
from core.base.errors import Refusal
from core.market import series
from core.market.instruments import NIFTY
from core.market.series import Import, Series
from core.timeline import chart_rows
from core.trading import excursions, trade_rows
from core.trading.books import Book
from core.trading.trade import Trade
from core.workspace import Workspace

NOT_PRICES = ["date", "volume", "volume_ratio", "rsi_14", "adx_14", "long_setup", "short_setup"]
LARGEST_LOT = 500_000
LONGEST_CLOSURE = clock.LONGEST_HOLIDAY + 1  # weekdays; NSE shut for three in October 2014


def list_series(workspace: Workspace) -> list[Series]:
    return series.catalogue(workspace.store)


def list_imports(workspace: Workspace) -> list[Import]:
    return series.imports(workspace.store)


def symbols(workspace: Workspace) -> list[str]:
    """The stored instruments that can be traded, the default ones first."""
    return series.symbols(workspace.store)


def price_span(workspace: Workspace) -> tuple[date, date] | None:
    return series.span(workspace.store)


def candles(workspace: Workspace, symbol: str) -> pd.DataFrame:
    """A stored series, oldest first: date, open, high, low, close and volume. Refused if there is none."""
    return series.load(workspace.store, workspace.known_symbol(symbol)).to_frame()


def gaps(workspace: Workspace, names: list[str]) -> dict[str, list[tuple[date, date]]]:
    """The candles on either side of each hole: a day on which NIFTY 50 traded, or more weekdays than any holiday."""
    calendar = series.load(workspace.store, NIFTY).days
    found = {}
    for symbol in names:
        days = series.load(workspace.store, symbol).days
        traded_between = np.searchsorted(calendar, days[1:]) > np.searchsorted(calendar, days[:-1], side="right")
        is_hole = traded_between | (np.busday_count(days[:-1] + np.timedelta64(1, "D"), days[1:]) > LONGEST_CLOSURE)
        found[symbol] = list(zip(days[:-1][is_hole].tolist(), days[1:][is_hole].tolist(), strict=True))
    return found


def _spare_working_trades(workspace: Workspace, symbol: str, since: date) -> None:
    for trade in trade_rows.working_in(workspace.store, symbol):
        if not trade.is_shadow and since <= (trade.seen_through if trade.entry else trade.decided_on):
            raise Refusal(f"Trade {trade.id} in book {trade.book} rests on these {symbol} prices. End it first.")


def undo_import(workspace: Workspace, import_id: int) -> None:
    """Its candles go, and any that it replaced show again. Closed trades and memories stay."""
    store = workspace.store
    workspace.require_real_prices()
    with series.changing(store):
        first_days = series.first_days_of(store, import_id) if 0 < import_id < 2**63 else {}
        if not first_days:
            raise Refusal(f"There is no import {import_id} to undo.")
        remaining = series.days_without(store, import_id)
        with store.write():
            for symbol, first in first_days.items():
                _spare_working_trades(workspace, symbol, first)
            series.withdraw(store, import_id, remaining)


def remove_series(workspace: Workspace, symbol: str) -> None:
    """It also leaves the watchlist. Closed trades and memories stay."""
    workspace.require_real_prices()
    store = workspace.store
    symbol = workspace.known_symbol(symbol)
    with series.changing(store), store.write():
        _spare_working_trades(workspace, symbol, date.min)
        series.remove(store, symbol)
        store.run("DELETE FROM watchlist WHERE symbol = ?", symbol)


def futures_lot(workspace: Workspace, symbol: str) -> int | None:
    return series.instrument(workspace.store, workspace.known_symbol(symbol)).lot(workspace.today)


def set_futures_lot(workspace: Workspace, symbol: str, lot: int | None) -> None:
    """A lot lets a share be held short. It holds at every date; None goes back to the built-in table."""
    if lot is not None and not 1 <= lot <= LARGEST_LOT:
        raise Refusal(f"A futures lot must be from 1 to {LARGEST_LOT:,}, not {lot}.")
    with workspace.store.write():
        series.set_lot(workspace.store, workspace.known_symbol(symbol), lot)


def forecasts(workspace: Workspace, symbol: str, since: date) -> pd.DataFrame:
    """Each day's walk-forward forecast from `since`. Refused with under 200 candles."""
    line = workspace.timeline(symbol)
    line.as_of(line.candles.day(-1))
    return line.forecaster.since(int(np.searchsorted(line.candles.days, np.datetime64(since))))


def candles_around(workspace: Workspace, trade: Trade, book: Book) -> pd.DataFrame:
    """A trade's surroundings on its own price basis, as far as the clock of `book` allows. Empty if they are gone."""
    if series.revision(workspace.store, trade.symbol) is None:
        return pd.DataFrame()
    line = workspace.timeline(trade.symbol)
    count = line.candles.count_through
    end = min(count(trade.seen_through) + 10, count(workspace.last_close(book)))
    rows = chart_rows(line, slice(max(count(trade.decided_on) - 50, 0), end))
    # A closed trade keeps its prices when history is rescaled, so the chart is scaled back to meet them.
    basis = excursions.basis(trade, line.candles)
    return rows.assign(**{name: rows[name] * basis for name in rows.columns.drop(NOT_PRICES)})
