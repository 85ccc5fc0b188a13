"""Days that a series lacks, told from holidays by NSE's calendar and by the other stored series."""

from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache

import numpy as np

from core.base import formats
from core.base.clock import LONGEST_HOLIDAY
from core.market import series, trading_days
from core.market.candles import Days
from core.market.instruments import NIFTY
from core.market.trading_days import FIRST_KNOWN, LAST_KNOWN
from core.store.connection import Store, marks

ENOUGH_WITNESSES = 3  # series that all lack a day beyond the calendar, for it to pass as a holiday


@dataclass(frozen=True)
class Gap:
    """Trading days with no candle, between two that have one."""

    symbol: str
    before: date
    after: date
    days: tuple[date, ...]

    @property
    def day(self) -> date:
        """The first that is missing."""
        return self.days[0]

    @property
    def is_short(self) -> bool:
        return len(self.days) <= LONGEST_HOLIDAY

    def __str__(self) -> str:
        if self.days[1:]:
            span = f"{formats.day(self.days[0])} to {formats.day(self.days[-1])}"
            lacks = f"{self.symbol} has no candles for the {len(self.days)} trading days from {span}."
        else:
            lacks = f"{self.symbol} has no candle for {formats.day(self.day)}."
        if self.days[-1] > LAST_KNOWN:
            return f"{lacks} NSE's holidays are known only to {formats.day(LAST_KNOWN)}, so it may have been closed."
        return lacks


@dataclass(frozen=True)
class Sessions:
    """What the stored series show of the days that the calendar does not settle."""

    traded: frozenset[date] = frozenset()  # days that it does not list as weekday sessions, yet had one
    holidays: frozenset[date] = frozenset()  # weekdays outside the calendar that are taken as holidays


@dataclass(frozen=True)
class _Prices:
    revision: tuple[str, str | None]
    store: Store = field(compare=False)


@lru_cache(maxsize=4096)
def _unlisted_days(of: series.Version) -> frozenset[date]:
    """A series' days that the calendar does not list as weekday sessions.

    Kept for each series, so that fetching a market a share at a time does not read every share again after each.
    """
    listed = [day.isoformat() for day in trading_days.WEEKENDS_OPEN]
    # NIFTY's own candles overrule the holiday table. Any other file might be of an exchange with other holidays.
    if of.symbol == NIFTY:
        listed += map(str, trading_days.WEEKDAYS_OPEN.holidays)
    source = "SELECT day FROM candles CROSS JOIN imports ON id = import_id WHERE published AND symbol = ?"
    rows = [
        *of.store.run(f"{source} AND day < ?", of.symbol, FIRST_KNOWN.isoformat()),
        *of.store.run(f"{source} AND day > ?", of.symbol, LAST_KNOWN.isoformat()),
        *of.store.run(f"{source} AND day IN ({marks(listed)})", of.symbol, *listed),
    ]
    return frozenset(date.fromisoformat(day) for (day,) in rows)


def _traded(store: Store) -> frozenset[date]:
    stored = store.rows("SELECT symbol, revision FROM series")
    return frozenset().union(*(_unlisted_days(series.Version(symbol, revision, store)) for symbol, revision in stored))


def _short_closures(first: date, last: date, traded: frozenset[date]) -> list[date]:
    """Runs of weekdays that no series has, and that are no longer than a holiday."""
    found: list[date] = []
    run: list[date] = []
    for day in trading_days.weekdays_open(first, last).tolist():
        if day in traded:
            found += run if len(run) <= LONGEST_HOLIDAY else []
            run = []
        else:
            run.append(day)
    return found + run if len(run) <= LONGEST_HOLIDAY else found


@lru_cache(maxsize=8)
def _sessions(prices: _Prices) -> Sessions:
    traded = _traded(prices.store)
    holidays = _short_closures(min(traded, default=FIRST_KNOWN), date(FIRST_KNOWN.year - 1, 12, 31), traded)
    # Trades are made on the days after the calendar, so there one series' word is not enough.
    witnessed = prices.store.value("SELECT last FROM series ORDER BY last DESC LIMIT 1 OFFSET ?", ENOUGH_WITNESSES - 1)
    if witnessed:
        holidays += _short_closures(date(LAST_KNOWN.year + 1, 1, 1), date.fromisoformat(witnessed), traded)
    return Sessions(traded, frozenset(holidays))


def sessions(store: Store) -> Sessions:
    return _sessions(_Prices((store.uid, series.revision_of_all(store)), store))


def find(symbol: str, days: Days, known: Sessions, no_trading: frozenset[date] = frozenset()) -> list[Gap]:
    """Oldest first. `no_trading` are the days on which the trader says that it did not trade."""
    if not len(days):
        return []
    expected = np.concatenate([trading_days.weekdays_open(days[0].item(), days[-1].item()), _array(known.traded)])
    expected = expected[(expected > days[0]) & (expected < days[-1])]
    lacking = expected[days[np.searchsorted(days, expected)] != expected]
    by_next_candle: dict[int, list[date]] = {}
    for day in sorted(set(lacking.tolist()) - known.holidays - no_trading):
        by_next_candle.setdefault(int(np.searchsorted(days, np.datetime64(day))), []).append(day)
    return [Gap(symbol, days[at - 1].item(), days[at].item(), tuple(run)) for at, run in by_next_candle.items()]


def _array(days: frozenset[date]) -> Days:
    return np.array(sorted(days), "datetime64[D]")


def without_trading(store: Store, symbol: str) -> frozenset[date]:
    """The days on which the trader has said that this instrument did not trade."""
    rows = store.run("SELECT day FROM days_without_trading WHERE symbol = ?", symbol)
    return frozenset(date.fromisoformat(day) for (day,) in rows)


def of(store: Store, symbol: str, days: Days) -> list[Gap]:
    """The gaps in a stored series, or in one that is about to be."""
    return find(symbol, days, sessions(store), without_trading(store, symbol))


def accept(store: Store, gap: Gap) -> None:
    for day in gap.days:
        store.run("INSERT OR IGNORE INTO days_without_trading VALUES (?, ?)", gap.symbol, day.isoformat())
    series.touch(store, gap.symbol)


def reopen(store: Store, gap: Gap) -> None:
    sql = "DELETE FROM days_without_trading WHERE symbol = ? AND day BETWEEN ? AND ?"
    store.run(sql, gap.symbol, gap.days[0].isoformat(), gap.days[-1].isoformat())
    series.touch(store, gap.symbol)
