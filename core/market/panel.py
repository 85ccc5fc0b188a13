"""Many instruments' candles in one row, each after the other, with each day's most traded shares."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from core.base.caches import by_revision
from core.market import corporate_actions, missing_days, overnight_jumps, series
from core.market.candles import COLUMNS, Candles, Days, Mask
from core.market.corporate_actions import Action, ActionKind
from core.market.instruments import Instrument, InstrumentKind
from core.market.missing_days import Gap
from core.market.overnight_jumps import PriceJump
from core.store.connection import Store

Rows = NDArray[np.intp]
TURNOVER_DAYS = 120
DAYS_AT_MOST = 10**7  # more than the calendar has
MARKET_SIZE = 200  # the most traded shares, which stand for the market
ENOUGH_SHARES = 30  # on a day, for their mean or a rank among them to say anything


@dataclass(frozen=True, eq=False)
class Member:
    instrument: Instrument
    candles: Candles
    actions: Sequence[Action] = ()
    gaps: Sequence[Gap] = ()

    @cached_property
    def jumps(self) -> list[PriceJump]:
        return overnight_jumps.unexplained_jumps(self.instrument, self.candles, self.actions)

    @property
    def dividends(self) -> dict[date, float]:
        """Rupees a share, by ex-date."""
        return {action.day: action.amount for action in self.actions if action.kind is ActionKind.DIVIDEND}


class Panel:
    """A row is one instrument's candle of one day."""

    def __init__(self, members: Sequence[Member]) -> None:
        self.members = tuple(members)
        self.symbols = np.array([member.instrument.symbol for member in members])
        lengths = [len(member.candles) for member in members]
        self.starts: Rows = np.cumsum([0, *lengths[:-1]])
        self.owner: Rows = np.repeat(np.arange(len(members)), lengths)
        joined = (np.concatenate([getattr(member.candles, name) for member in members]) for name in ("days", *COLUMNS))
        self.candles = Candles(*joined)

    @property
    def days(self) -> Days:
        return self.candles.days

    @cached_property
    def day_number(self) -> Rows:
        """Calendar days since the first row's."""
        numbers: Rows = (self.days - self.days.min()).view("i8")
        return numbers

    @cached_property
    def count_on_the_day(self) -> Rows:
        """For each row, how many instruments have a candle on its day."""
        return np.bincount(self.day_number)[self.day_number]

    @cached_property
    def jumps(self) -> dict[int, PriceJump]:
        """Those that are unanswered, by the row of the first candle after each."""
        return {
            int(start) + member.candles.count_through(jump.day) - 1: jump
            for start, member in zip(self.starts, self.members, strict=True)
            for jump in member.jumps
        }

    @cached_property
    def gaps_so_far(self) -> Rows:
        """A running count of the runs of missing days, which differs between two rows if one lies between them."""
        is_after_one = [
            np.isin(member.candles.days, np.array([gap.after for gap in member.gaps], "M8[D]"))
            for member in self.members
        ]
        return np.cumsum(np.concatenate(is_after_one))

    def through(self, day: date) -> "Panel":
        """As it stood on that day: without later candles, or the instruments that list later."""
        listed = [member for member in self.members if member.candles.count_through(day)]
        return Panel([replace(member, candles=member.candles.through(day)) for member in listed])

    def days_of(self, symbol: str, where: Mask) -> Days:
        """The days of one instrument's rows among those marked."""
        if symbol not in self.symbols:
            return self.days[:0]
        [place] = np.flatnonzero(self.symbols == symbol)
        own = self.members[place].candles.days
        return own[where[self.starts[place] : self.starts[place] + len(own)]]

    @cached_property
    def _order(self) -> Rows:
        """A number for each row that rises with its instrument, and then with its day."""
        order: Rows = self.owner * DAYS_AT_MOST + self.days.view("i8")
        return order

    def last_rows(self, day: date) -> Rows:
        """Each instrument's last row up to `day`."""
        return self.starts + np.array([member.candles.count_through(day) - 1 for member in self.members], np.intp)

    def rows_by(self, rows: Rows, days: Days) -> Rows:
        """For each of these rows, its instrument's last row up to the day given with it, which is no earlier."""
        after: Rows = np.searchsorted(self._order, self.owner[rows] * DAYS_AT_MOST + days.view("i8"), "right")
        return after - 1

    @cached_property
    def _turnover_rank(self) -> NDArray[np.float64]:
        """Each row's place among the shares, from 0, as ranked at the end of the month before. Else infinite."""
        month = self.days.astype("datetime64[M]").view("i8")
        month = month - month.min()
        usual = np.zeros((month.max() + 2, len(self.members)))
        for place, (start, member) in enumerate(zip(self.starts, self.members, strict=True)):
            candles = member.candles
            if member.instrument.kind is InstrumentKind.SHARE and len(candles) >= TURNOVER_DAYS:
                months = month[start : start + len(candles)]
                ends = np.flatnonzero(np.append(np.diff(months), 1))
                ends = ends[ends >= TURNOVER_DAYS - 1]
                turnover = np.nan_to_num(candles.close * candles.volume)
                windows = np.lib.stride_tricks.sliding_window_view(turnover, TURNOVER_DAYS)
                usual[months[ends] + 1, place] = np.median(windows[ends - TURNOVER_DAYS + 1], axis=1)
        ranks = np.argsort(np.argsort(-usual, axis=1, kind="stable"), axis=1)
        ranked: NDArray[np.float64] = np.where(usual > 0, ranks, np.inf)[month, self.owner]
        return ranked

    @cached_property
    def ranked_shares(self) -> int:
        """How many have ever had a place by turnover."""
        return int(np.count_nonzero(np.bincount(self.owner[np.isfinite(self._turnover_rank)])))

    def most_traded(self, count: int) -> Mask:
        """Whether each row's share was then among the most traded, by median turnover over 120 days."""
        return self._turnover_rank < count

    def market(self, size: int = MARKET_SIZE) -> Mask:
        """The rows of the most traded shares, on the days when there were enough of them to be a market."""
        members = self.most_traded(size)
        counts = np.bincount(self.day_number[members], minlength=self.day_number.max() + 1)
        return members & (counts >= ENOUGH_SHARES)[self.day_number]


def member_of(store: Store, symbol: str) -> Member:
    candles = series.cached(store, symbol)
    gaps = missing_days.of(store, symbol, candles.days)
    return Member(series.instrument(store, symbol), candles, corporate_actions.of(store, symbol), gaps)


def _revision(store: Store, symbols: tuple[str, ...]) -> Hashable:
    revisions = dict(store.run("SELECT symbol, revision FROM series"))
    return tuple(revisions[symbol] for symbol in symbols), missing_days.sessions(store)


@by_revision(_revision, most=2)
def _loaded(store: Store, symbols: tuple[str, ...]) -> Panel:
    return Panel([member_of(store, symbol) for symbol in symbols])


def load(store: Store, symbols: Sequence[str]) -> Panel:
    """Of stored symbols. It is the same object for as long as their prices are unchanged."""
    return _loaded(store, tuple(sorted(set(symbols))))


def has_enough_shares(store: Store) -> bool:
    """Whether there could be a market at all. It reads no candle."""
    long_enough = store.rows("SELECT symbol FROM series WHERE count > ?", TURNOVER_DAYS)
    shares = (symbol for (symbol,) in long_enough if series.instrument(store, symbol).kind is InstrumentKind.SHARE)
    return len(list(islice(shares, ENOUGH_SHARES))) == ENOUGH_SHARES
