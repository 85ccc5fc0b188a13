"""The shares that an account may hold, laid out by trading day."""

from datetime import date
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from core.base.clock import EPOCH_WEEKDAY
from core.base.side import Side
from core.market.candles import Days, Floats, Mask
from core.market.instruments import InstrumentKind
from core.market.panel import Panel, Rows
from core.technicals.definitions import Period
from core.trading.array_fills import whole
from core.trading.array_trades import ends_a_trade

NEVER_READ = -1


def period_numbers(days: Days, period: Period) -> Rows:
    """The same for all the days of one week, or of one month."""
    weeks: Rows = (days.view("i8") + EPOCH_WEEKDAY) // 7
    return days.astype("datetime64[M]").view("i8") if period is Period.MONTHLY else weeks


class Sessions:
    """A `day` here is a place in `days`. Indices are left out when there is anything else to hold."""

    def __init__(self, panel: Panel, most_traded: int | None, last: date) -> None:
        self.panel = panel
        is_index = np.array([member.instrument.kind is InstrumentKind.INDEX for member in panel.members])
        self._is_shown = (~is_index | is_index.all())[panel.owner] & (panel.days <= np.datetime64(last))
        self.is_member: Mask = self._is_shown & panel.most_traded(most_traded) if most_traded else self._is_shown
        has_candles = np.bincount(panel.day_number[self._is_shown], minlength=panel.day_number.max() + 1) > 0
        self.days: Days = panel.days.min() + np.flatnonzero(has_candles)
        self.day_of: Rows = (np.cumsum(has_candles) - 1)[panel.day_number]  # for each row

    def by_day(self, values: Floats, where: Mask) -> Floats:
        """A row for each day and a column for each instrument. NaN where it has no marked row."""
        table = np.full((len(self.days), len(self.panel.members)), np.nan)
        table[self.day_of[where], self.panel.owner[where]] = values[where]
        return table

    @cached_property
    def closes(self) -> Floats:
        """In paise, by day and instrument. One with no candle keeps its last close, and is 0 before its first."""
        table = pd.DataFrame(self.by_day(whole(self.panel.candles.close * 100), self._is_shown))
        return np.ascontiguousarray(table.ffill().fillna(0))

    @cached_property
    def volume(self) -> Floats:
        """For each row. Infinite where it is unknown, as in an index or a file that has given none so far."""
        known = []
        for member in self.panel.members:
            volume = member.candles.volume
            is_given = (np.fmax.accumulate(volume) > 0) & np.isfinite(volume)
            known.append(np.where(is_given & (member.instrument.kind is not InstrumentKind.INDEX), volume, np.inf))
        return np.concatenate(known)

    @cached_property
    def _full_days(self) -> Rows:
        """All but those that many of the files lack, such as a weekend's special session or one file's stray candle."""
        candles = np.bincount(self.day_of[self._is_shown], minlength=len(self.days))
        enough = np.append(0, candles[:-1]) * np.where(np.is_busday(self.days), 0.5, 1)
        return np.flatnonzero(candles >= enough)

    def evenings(self, days: Rows) -> Rows:
        """For each day, the last before the next full one. A rotation can sell and buy together only on a full day."""
        next_full = np.append(self._full_days, len(self.days))
        evenings: Rows = next_full[np.searchsorted(self._full_days, days, "right")] - 1
        return evenings

    @cached_property
    def evening_of(self) -> Rows:
        """For each row, the evening on which a rotation reads it. NEVER_READ if its share has a newer one by then."""
        evening, owner = self.evenings(np.arange(len(self.days)))[self.day_of], self.panel.owner
        has_newer = (evening[1:] == evening[:-1]) & (owner[1:] == owner[:-1]) & self._is_shown[1:]
        return np.where(np.append(has_newer, False), NEVER_READ, evening)

    def is_among(self, day_of: Rows, days: Rows) -> Mask:
        """As np.isin, but faster. `day_of` is the attribute of that name, or `evening_of`."""
        is_wanted: Mask = np.bincount(days, minlength=len(self.days) + 1) > 0
        return is_wanted[day_of]

    def eves(self, period: Period) -> Rows:
        """The day before each new period's first full one."""
        is_new = np.diff(period_numbers(self.days[self._full_days], period)) > 0
        return self._full_days[1:][is_new] - 1

    @cached_property
    def held_equally(self) -> Floats:
        """What one rupee became, split evenly among the members at each month's end. It pays no charges."""
        closes = self.closes.copy()
        for row, jump in self.panel.jumps.items():
            if self._is_shown[row] and ends_a_trade(jump, Side.LONG):  # as for a trade, it earns nothing
                closes[self.day_of[row] :, self.panel.owner[row]] *= jump.before / jump.after
        is_member = np.zeros(closes.shape, bool)
        is_read = self.is_member & (self.evening_of != NEVER_READ)
        for day_of, where in ((self.day_of, self.is_member), (self.evening_of, is_read)):
            is_member[day_of[where], self.panel.owner[where]] = True
        first = int(is_member.any(axis=1).argmax())
        eves = self.eves(Period.MONTHLY)
        splits = [first, *eves[eves > first].tolist()]
        worth = np.ones(len(self.days))
        for start, end in zip(splits, [*splits[1:], len(self.days) - 1], strict=True):
            held = closes[start : end + 1, is_member[start]]
            worth[start : end + 1] = worth[start] * ((held / held[0]).mean(axis=1) if held.size else 1)
        return worth


@lru_cache(maxsize=2)
def of(panel: Panel, most_traded: int | None, last: date) -> Sessions:
    return Sessions(panel, most_traded, last)
