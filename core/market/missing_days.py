"""Days that a series lacks, told from holidays by NSE's calendar and by the other stored series."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

import numpy as np

from core.base import formats
from core.base.caches import by_revision
from core.base.clock import LONGEST_HOLIDAY
from core.market import series, trading_days
from core.market.candles import Days
from core.market.instruments import NIFTY
from core.market.trading_days import FIRST_KNOWN, LAST_KNOWN, WHOLE_MARKET
from core.store.connection import Store, marks


@dataclass(frozen=True)
class Gap:
    """Trading days with no candle, between two that have one.

    It `may_be_holiday` if it is short and past the holiday table, and no series has any of its days. A source can lose
    a day for every share, so that is no proof of a holiday. The trader is asked, once for all series.
    """

    symbol: str
    before: date
    after: date
    days: tuple[date, ...]
    may_be_holiday: bool = False

    @property
    def day(self) -> date:
        """The first that is missing."""
        return self.days[0]

    def __str__(self) -> str:
        if self.may_be_holiday:
            days = " or ".join(map(formats.day, self.days))
            return f"No stored series has a candle for {days}. NSE may have been closed."
        if self.days[1:]:
            span = f"{formats.day(self.days[0])} to {formats.day(self.days[-1])}"
            return f"{self.symbol} has no candles for the {len(self.days)} trading days from {span}."
        return f"{self.symbol} has no candle for {formats.day(self.day)}."


@dataclass(frozen=True)
class Sessions:
    """What the stored series show of the days that the calendar does not settle."""

    traded: frozenset[date] = frozenset()  # days that it does not list as weekday sessions, yet had one
    holidays: frozenset[date] = frozenset()  # the trader's, and short closures before the table begins

    def may_be_holiday(self, day: date) -> bool:
        """Whether neither the table nor any candle says that there was a session."""
        return day > LAST_KNOWN and day not in self.traded


@by_revision(lambda store, symbol, revision: revision, most=4096)
def _unlisted_days(store: Store, symbol: str, revision: str) -> frozenset[date]:
    """A series' days that the calendar does not list as weekday sessions.

    Kept for each series, so that fetching a market a share at a time does not read every share again after each.
    """
    listed = [day.isoformat() for day in trading_days.WEEKENDS_OPEN]
    # NIFTY's own candles overrule the holiday table. Any other file might be of an exchange with other holidays.
    if symbol == NIFTY:
        listed += map(str, trading_days.WEEKDAYS_OPEN.holidays)
    source = "SELECT day FROM candles CROSS JOIN imports ON id = import_id WHERE published AND symbol = ?"
    rows = [
        *store.run(f"{source} AND day < ?", symbol, FIRST_KNOWN.isoformat()),
        *store.run(f"{source} AND day > ?", symbol, LAST_KNOWN.isoformat()),
        *store.run(f"{source} AND day IN ({marks(listed)})", symbol, *listed),
    ]
    return frozenset(date.fromisoformat(day) for (day,) in rows)


def _traded(store: Store) -> frozenset[date]:
    stored = store.rows("SELECT symbol, revision FROM series")
    return frozenset().union(*(_unlisted_days(store, symbol, revision) for symbol, revision in stored))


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


@by_revision(lambda store: (store.uid, series.revision_of_all(store)), most=8)
def sessions(store: Store) -> Sessions:
    traded = _traded(store)
    holidays = _short_closures(min(traded, default=FIRST_KNOWN), date(FIRST_KNOWN.year - 1, 12, 31), traded)
    # A candle overrules the trader's word.
    holidays += [day for day in trading_days.added_holidays(store) if not series.any_has(store, day)]
    return Sessions(traded, frozenset(holidays))


def find(symbol: str, days: Days, known: Sessions, no_trading: frozenset[date] = frozenset()) -> list[Gap]:
    """Oldest first. `no_trading` are the days on which the trader says that it did not trade."""
    if not len(days):
        return []
    weekdays = trading_days.weekdays_open(days[0].item(), days[-1].item())
    expected = np.concatenate([weekdays, np.array(list(known.traded), "datetime64[D]")])
    expected = expected[(expected > days[0]) & (expected < days[-1])]
    lacking = expected[days[np.searchsorted(days, expected)] != expected]
    by_next_candle: dict[int, list[date]] = {}
    for day in sorted(set(lacking.tolist()) - known.holidays - no_trading):
        by_next_candle.setdefault(int(np.searchsorted(days, np.datetime64(day))), []).append(day)
    return [
        Gap(symbol, days[at - 1].item(), days[at].item(), tuple(run), _may_be_holidays(run, known))
        for at, run in by_next_candle.items()
    ]


def _may_be_holidays(run: list[date], known: Sessions) -> bool:
    return len(run) <= LONGEST_HOLIDAY and all(map(known.may_be_holiday, run))


def once_each(gaps: Iterable[Gap]) -> list[Gap]:
    """One gap for each question, since a possible holiday is the same question in every series."""
    return list({gap.days if gap.may_be_holiday else gap: gap for gap in gaps}.values())


def of(store: Store, symbol: str, days: Days) -> list[Gap]:
    """The gaps in a stored series, or in one that is about to be."""
    return find(symbol, days, sessions(store), trading_days.added_holidays(store, symbol))


def add_holiday(store: Store, day: date) -> None:
    if store.run("INSERT OR IGNORE INTO days_without_trading VALUES (?, ?)", WHOLE_MARKET, day.isoformat()).rowcount:
        series.touch_across(store, day)


def remove_holiday(store: Store, day: date) -> None:
    store.run("DELETE FROM days_without_trading WHERE symbol = ? AND day = ?", WHOLE_MARKET, day.isoformat())
    series.touch_across(store, day)


def accept(store: Store, gap: Gap) -> None:
    """Records that there was no trading: in any series if it may be a holiday, and otherwise in this one."""
    if gap.may_be_holiday:
        for day in gap.days:
            add_holiday(store, day)
        return
    for day in gap.days:
        store.run("INSERT OR IGNORE INTO days_without_trading VALUES (?, ?)", gap.symbol, day.isoformat())
    series.touch(store, gap.symbol)


def reopen(store: Store, gap: Gap) -> None:
    sql = "DELETE FROM days_without_trading WHERE symbol = ? AND day BETWEEN ? AND ?"
    store.run(sql, gap.symbol, gap.days[0].isoformat(), gap.days[-1].isoformat())
    series.touch(store, gap.symbol)
