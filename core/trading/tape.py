"""The market as a trade meets it."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from core.market.candles import Candles, Floats
from core.market.instruments import Instrument, Kind
from core.timeline import Timeline

NARROWEST_BAND = 0.019  # NSE's is 2%, and prices are rounded to the tick


@dataclass(frozen=True)
class Tape:
    instrument: Instrument
    candles: Candles
    atr: Floats  # one for each candle
    dividends: tuple[tuple[date, Decimal], ...] = ()  # rupees a share, by ex-date

    @classmethod
    def of(cls, line: Timeline, priced_on: date, through: date = date.max, seen_through: date | None = None) -> "Tape":
        """It ends before the first jump after `priced_on`, and the first missing day after `seen_through`."""
        candles = line.trusted_after(priced_on, seen_through).through(through)
        return cls(line.instrument, candles, line.indicators["atr_14"][: len(candles)], line.dividends)

    def scaled(self, factor: float) -> "Tape":
        """At the prices of before a split."""
        dividends = tuple((day, amount * Decimal(factor)) for day, amount in self.dividends)
        return Tape(self.instrument, self.candles.scaled(factor), self.atr * factor, dividends)

    def through(self, day: date) -> "Tape":
        return Tape(self.instrument, self.candles.through(day), self.atr, self.dividends)

    def is_locked(self, index: int) -> bool:
        """One price all day, a band's width or more from the last close: there was nobody to trade with."""
        candles = self.candles
        if not index or candles.high[index] != candles.low[index] or self.instrument.kind is Kind.INDEX:
            return False
        return bool(abs(candles.close[index] / candles.close[index - 1] - 1) >= NARROWEST_BAND)
