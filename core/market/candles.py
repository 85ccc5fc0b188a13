"""Daily candles: one as money, many as arrays."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.base.money import rounded
from core.base.side import Side

Floats = NDArray[np.float64]
Days = NDArray[np.datetime64]
Mask = NDArray[np.bool_]
COLUMNS = ("open", "high", "low", "close", "volume")
EPOCH = date(1970, 1, 1).toordinal()


@dataclass(frozen=True)
class Candle:
    day: date
    open: Decimal
    high: Decimal
    low: Decimal
    close: Decimal

    def worst_for(self, side: Side) -> Decimal:
        return self.low if side is Side.LONG else self.high

    def best_for(self, side: Side) -> Decimal:
        return self.high if side is Side.LONG else self.low

    def holds(self, price: Decimal) -> bool:
        return self.low <= price <= self.high


@dataclass(frozen=True, eq=False)
class Candles:
    """Oldest first, one a day. Unknown volume is NaN."""

    days: Days
    open: Floats
    high: Floats
    low: Floats
    close: Floats
    volume: Floats

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> "Candles":
        days = frame["date"].to_numpy().astype("datetime64[D]")
        return cls(days, *(frame[name].to_numpy(dtype=float, copy=True) for name in COLUMNS))

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"date": self.days} | {name: getattr(self, name) for name in COLUMNS})

    def __len__(self) -> int:
        return len(self.days)

    def __getitem__(self, rows: slice | Mask) -> "Candles":
        return Candles(self.days[rows], *(getattr(self, name)[rows] for name in COLUMNS))

    def __iter__(self) -> Iterator[Candle]:
        return map(self.at, range(len(self)))

    def scaled(self, factor: float) -> "Candles":
        return Candles(
            self.days, self.open * factor, self.high * factor, self.low * factor, self.close * factor, self.volume
        )

    def day(self, index: int) -> date:
        day: date = self.days[index].item()
        return day

    def at(self, index: int) -> Candle:
        prices = (self.open, self.high, self.low, self.close)
        return Candle(self.day(index), *(rounded(float(column[index])) for column in prices))

    def count_through(self, day: date) -> int:
        return int(self.days.view("i8").searchsorted(day.toordinal() - EPOCH, "right"))

    def through(self, day: date) -> "Candles":
        return self[: self.count_through(day)]

    def after(self, day: date) -> "Candles":
        return self[self.count_through(day) :]

    def on(self, day: date) -> Candle | None:
        index = self.count_through(day) - 1
        return self.at(index) if index >= 0 and self.day(index) == day else None
