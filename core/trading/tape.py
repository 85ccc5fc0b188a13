"""The market as a trade meets it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

import numpy as np

from core.market.candles import Candles, Floats, Mask
from core.market.instruments import Instrument, Kind
from core.timeline import Timeline

NARROWEST_BAND = 0.019  # NSE's is 2%, and prices are rounded to the tick


def locked_days(instrument: Instrument, high: Floats, low: Floats, close: Floats, close_before: Floats) -> Mask:
    """One price all day, a band's width or more from the last close: there was nobody to trade with."""
    locked: Mask = (high == low) & (instrument.kind is not Kind.INDEX)
    locked[locked] = np.abs(close[locked] / close_before[locked] - 1) >= NARROWEST_BAND
    return locked


@dataclass(frozen=True)
class Tape:
    instrument: Instrument
    candles: Candles
    atr: Floats  # one for each candle
    dividends: tuple[tuple[date, Decimal], ...] = ()  # rupees a share, by ex-date
    held_on: Callable[[str, date], bool] = lambda *_: False  # whether a condition held at a day's close

    @classmethod
    def of(cls, line: Timeline, priced_on: date, through: date = date.max, seen_through: date | None = None) -> "Tape":
        """It ends before the first jump after `priced_on`, and the first missing day after `seen_through`."""
        candles = line.trusted_after(priced_on, seen_through).through(through)
        return cls(line.instrument, candles, line.indicators["atr_14"][: len(candles)], line.dividends, line.held_on)

    def scaled(self, factor: float) -> "Tape":
        """At the prices of before a split."""
        dividends = tuple((day, amount * Decimal(factor)) for day, amount in self.dividends)
        return replace(self, candles=self.candles.scaled(factor), atr=self.atr * factor, dividends=dividends)

    def through(self, day: date) -> "Tape":
        return replace(self, candles=self.candles.through(day))

    def is_locked(self, index: int) -> bool:
        candles = self.candles
        if not index or candles.high[index] != candles.low[index]:
            return False
        day, before = candles[index : index + 1], candles.close[index - 1 : index]
        return bool(locked_days(self.instrument, day.high, day.low, day.close, before)[0])

    def has_signalled(self, condition: str, index: int) -> bool:
        """Whether it held at the close before this candle, or before the locked days that lead up to it."""
        for before in reversed(range(index)):
            if self.held_on(condition, self.candles.day(before)):
                return True
            if not self.is_locked(before):
                break
        return False
