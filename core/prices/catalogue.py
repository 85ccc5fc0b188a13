"""The prices that a profile holds: reading them, and taking them out again."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from core.base.errors import Refusal, RefusalCode
from core.market import renames, series
from core.market.futures_lots import LARGEST_LOT
from core.market.instruments import InstrumentKind
from core.market.missing_days import Gap
from core.market.overnight_jumps import PriceJump
from core.market.series import Import, Series
from core.prices import derived
from core.timeline import chart_rows
from core.trading import excursions, trade_queries, trade_rows
from core.trading.books import Book
from core.trading.trade import Trade, TradeKind
from core.workspace import Workspace

IN_RUPEES = ("open", "high", "low", "close", "atr_14")


def list_series(workspace: Workspace) -> list[Series]:
    return series.catalogue(workspace.store)


def renamed_to(workspace: Workspace, stored: Series) -> str | None:
    """The symbol under which it went on trading, if that is known."""
    return renames.renamed_to(workspace.store, stored.symbol, stored.last)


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


def _first_days_of(workspace: Workspace, import_id: int) -> dict[str, date]:
    first_days = series.first_days_of(workspace.store, import_id) if 0 < import_id < 2**63 else {}
    if not first_days:
        raise Refusal(f"There is no import {import_id} to undo.", RefusalCode.NOT_FOUND)
    return first_days


def resting_on_import(workspace: Workspace, import_id: int) -> derived.Dependants:
    return derived.resting_on(workspace, _first_days_of(workspace, import_id))


def resting_on_series(workspace: Workspace, symbol: str, since: date = date.min) -> derived.Dependants:
    return derived.resting_on(workspace, {workspace.known_symbol(symbol): since})


def resting_on_answers(
    workspace: Workspace, obstacles: Sequence[PriceJump | Gap], *, rescales: bool
) -> derived.Dependants:
    """What answering them will touch: a whole series if it is rescaled, and otherwise the days from its first one."""
    latest_first = sorted(obstacles, key=lambda each: each.day, reverse=True)
    first_days: dict[str, date] = {}
    for each in latest_first:
        is_of_every_series = isinstance(each, Gap) and each.may_be_holiday
        concerned = trade_queries.traded_series(workspace.store) if is_of_every_series else [each.symbol]
        first_days |= dict.fromkeys(concerned, date.min if rescales else each.day)
    return derived.resting_on(workspace, first_days)


def resting_on_removal(workspace: Workspace, symbol: str) -> derived.Dependants:
    return replace(resting_on_series(workspace, symbol), is_removal=True)


def _own_working(workspace: Workspace, symbol: str) -> list[Trade]:
    return [trade for trade in trade_rows.working_in(workspace.store, symbol) if trade.kind is not TradeKind.SHADOW]


def _rests_on(trade: Trade, way_out: str) -> Refusal:
    return Refusal(
        f"Trade {trade.id} in book {trade.book} rests on these {trade.symbol} prices. End it first, {way_out}."
    )


def undo_import(workspace: Workspace, import_id: int, *, under_open_trades: bool = False) -> None:
    """Its candles go, any that it replaced show again, and what rested on them follows.

    Refused if a working trade has met them, unless `under_open_trades`, and always if it would be left with none.
    """
    store = workspace.store
    workspace.require_real_prices()
    with derived.changing(workspace):
        first_days = _first_days_of(workspace, import_id)
        remaining = series.days_without(store, import_id)
        with store.write():
            for symbol, first in first_days.items():
                for trade in _own_working(workspace, symbol):
                    if not (remaining[symbol] <= np.datetime64(trade.decided_on)).any():
                        raise _rests_on(trade, "or void it")
                    if first <= (trade.seen_through if trade.entry else trade.decided_on) and not under_open_trades:
                        raise _rests_on(trade, "or add --yes to have it checked against the candles that remain")
            series.withdraw(store, import_id, remaining)


def remove_series(workspace: Workspace, symbol: str) -> None:
    """It also leaves the watchlist, and its replayed lessons are withdrawn. The trader's closed trades stay."""
    workspace.require_real_prices()
    store = workspace.store
    symbol = workspace.known_symbol(symbol)
    with derived.changing(workspace), store.write():
        for trade in _own_working(workspace, symbol):
            raise _rests_on(trade, "or void it")
        series.remove(store, symbol)
        store.run("DELETE FROM watchlist WHERE symbol = ?", symbol)


def futures_lot(workspace: Workspace, symbol: str) -> int | None:
    return series.instrument(workspace.store, workspace.known_symbol(symbol)).lot(workspace.today)


def set_futures_lot(workspace: Workspace, symbol: str, lot: int | None) -> None:
    """A lot lets a share be held short. It holds at every date; None goes back to NSE's lots."""
    if lot is not None and not 1 <= lot <= LARGEST_LOT:
        raise Refusal(f"A futures lot must be from 1 to {LARGEST_LOT:,}, not {lot}.")
    with derived.changing(workspace), workspace.store.write():
        series.set_lot(workspace.store, workspace.known_symbol(symbol), lot)


def kind_of(workspace: Workspace, symbol: str) -> InstrumentKind:
    return series.instrument(workspace.store, workspace.known_symbol(symbol)).kind


def set_kind(workspace: Workspace, symbol: str, kind: InstrumentKind) -> None:
    """Says whether it is a share, an ETF or an index, which sets how later orders are booked and charged."""
    with derived.changing(workspace), workspace.store.write():
        series.set_kind(workspace.store, workspace.tradable_symbol(symbol), kind)


def forecasts(workspace: Workspace, symbol: str, since: date) -> pd.DataFrame:
    """Each day's walk-forward forecast from `since`. Refused with under 200 candles."""
    line = workspace.timeline(symbol)
    line.as_of(line.candles.day(-1))
    return line.forecaster.since(int(np.searchsorted(line.candles.days, np.datetime64(since))))


def candles_around(workspace: Workspace, trade: Trade, book: Book, others: Sequence[Trade] = ()) -> pd.DataFrame:
    """The surroundings of a trade and any `others`, on its own price basis, as far as the clock of `book` allows.

    Empty if they are gone.
    """
    if series.revision(workspace.store, trade.symbol) is None:
        return pd.DataFrame()
    line = workspace.timeline(trade.symbol)
    count = line.candles.count_through
    trades, last_close = [trade, *others], workspace.last_close(book)
    first = min(shown.decided_on for shown in trades)
    last = max(last_close if shown.is_working else shown.seen_through for shown in trades)
    rows = chart_rows(line, slice(max(count(first) - 50, 0), min(count(last) + 10, count(last_close))))
    # A closed trade keeps its prices when history is rescaled, so the chart is scaled back to meet them.
    basis = excursions.basis(trade, line.candles)
    return rows.assign(**{name: rows[name] * basis for name in IN_RUPEES})
