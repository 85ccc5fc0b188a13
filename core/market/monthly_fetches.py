"""The wide market's shares that are far from the most traded. They rest: they are fetched monthly, not nightly.

Shares are ranked at each month's end, so fetching all of them early in a month is enough for any to climb in.
"""

from collections.abc import Collection
from datetime import date

import numpy as np

from core.base.clock import ONE_DAY
from core.market import market_list, series
from core.market.candles import Mask
from core.market.panel import MARKET_SIZE, TURNOVER_DAYS, Panel
from core.store.connection import Store

SAVED_AS = "resting_shares"
NEAR_THE_MARKET = MARKET_SIZE + 50  # so many of the most traded are fetched nightly


def _is_wide_chosen(store: Store) -> bool:
    market = market_list.chosen(store)
    return market is not None and market.is_wide


def _turnover(store: Store, symbol: str, through: date) -> float:
    candles = series.latest(store, symbol, through, TURNOVER_DAYS)
    return float(np.median(np.nan_to_num(candles.close * candles.volume))) if len(candles) else 0


def choose(store: Store, last_close: date, in_use: Collection[str]) -> None:
    """Notes which shares rest, by their turnover to the end of last month. Those `in_use` never do."""
    if not _is_wide_chosen(store):
        return
    month_end = last_close.replace(day=1) - ONE_DAY
    ranked = sorted(market_list.symbols(store), key=lambda symbol: -_turnover(store, symbol, month_end))
    store.set_meta(SAVED_AS, " ".join(symbol for symbol in ranked[NEAR_THE_MARKET:] if symbol not in in_use))


def _last_days(store: Store) -> dict[str, date]:
    """Of the resting shares that have prices."""
    names = set((store.meta(SAVED_AS) or "").split())
    if not (names and _is_wide_chosen(store)):
        return {}
    return {stored.symbol: stored.last for stored in series.catalogue(store) if stored.symbol in names}


def not_due(store: Store, last_close: date) -> set[str]:
    """Those that already have a candle of this month, and so need no fetch."""
    return {symbol for symbol, last in _last_days(store).items() if last >= last_close.replace(day=1)}


def _start_of_last_month(day: date) -> date:
    return (day.replace(day=1) - ONE_DAY).replace(day=1)


def behind(store: Store) -> set[str]:
    """Those whose prices lag the newest stored only because they rest. That is nothing to warn of."""
    last_days, span = _last_days(store), series.span(store)
    if span is None:
        return set()
    _, newest = span
    return {symbol for symbol, last in last_days.items() if _start_of_last_month(newest) <= last < newest}


def may_be_resting(panel: Panel, day: date) -> Mask:
    """For each instrument, whether a monthly fetch could explain why its prices stop before `day`."""
    if day <= market_list.WIDE_AS_OF:
        return np.zeros(len(panel.members), bool)
    is_recent: Mask = panel.days[panel.last_rows(day)] >= np.datetime64(_start_of_last_month(day))
    is_listed: Mask = np.array([symbol in market_list.IN_WIDE for symbol in panel.symbols.tolist()])
    return is_recent & is_listed
