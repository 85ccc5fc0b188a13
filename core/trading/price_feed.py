"""The market as a trade meets it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from core.base.side import Side
from core.market.candles import Candles, Floats
from core.market.instruments import Instrument
from core.timeline import Timeline
from core.trading.circuits import circuits


@dataclass(frozen=True)
class PriceFeed:
    instrument: Instrument
    candles: Candles
    atr: Floats  # one for each candle
    dividends: tuple[tuple[date, Decimal], ...] = ()  # rupees a share, by ex-date
    held_on: Callable[[str, date], bool] = lambda *_: False  # whether a condition held at a day's close

    @classmethod
    def of(
        cls, line: Timeline, priced_on: date, through: date = date.max, seen_through: date | None = None
    ) -> "PriceFeed":
        """It ends before the first jump after `priced_on`, and the first missing day after `seen_through`."""
        candles = line.trusted_after(priced_on, seen_through).through(through)
        return cls(line.instrument, candles, line.indicators["atr_14"][: len(candles)], line.dividends, line.held_on)

    def scaled(self, factor: float) -> "PriceFeed":
        """At the prices of before a split."""
        if factor == 1:
            return self
        dividends = tuple((day, amount * Decimal(factor)) for day, amount in self.dividends)
        return replace(self, candles=self.candles.scaled(factor), atr=self.atr * factor, dividends=dividends)

    def through(self, day: date) -> "PriceFeed":
        return replace(self, candles=self.candles.through(day))

    def circuit(self, index: int) -> int:
        """As `circuits` gives it, for one candle."""
        candles = self.candles
        if not index or candles.high[index] != candles.low[index]:
            return 0
        day, before = candles[index : index + 1], candles.close[index - 1 : index]
        return int(circuits(self.instrument, day.high, day.low, day.close, before)[0])

    def can_enter(self, side: Side, index: int) -> bool:
        return self.circuit(index) != side.sign

    def can_leave(self, side: Side, index: int) -> bool:
        return self.circuit(index) != -side.sign

    def has_signalled(self, condition: str, side: Side, index: int) -> bool:
        """Whether it held at the close before this candle, or before the days since on which nobody could leave."""
        for before in reversed(range(index)):
            if self.held_on(condition, self.candles.day(before)):
                return True
            if self.can_leave(side, before):
                break
        return False
