"""What the models read and what they try to predict."""

from dataclasses import dataclass, fields
from typing import Literal

import numpy as np
import pandas as pd
import scipy

from core.base.clock import TRADING_YEAR
from core.market.candles import Candles, Days, Floats
from core.technicals.indicators import Indicators, earlier, ratio

HORIZON = 5
WARM_UP = 22
LEAST_VARIANCE = 1e-8
# What each column is called where it is shown as a driver. Columns with one name are added together.
TREND_NAMES = (
    *("the last day's move", "the last week's move", "the last month's move", "the last quarter's move"),
    *("the distance from the 50-day average", "the distance from the 200-day average", "MACD", "RSI", "ADX", "volume"),
)
SWING_NAMES = (
    *("the last few days' ranges",) * 3,
    *("ranges over the past year",) * 2,
    "how often it gaps",
    "the last week's losses",
    "the distance below its year's high",
    "India VIX against its recent level",
    *("this time in earlier quarters and years",) * 2,
)
# Calendar days ahead, and their weight: the coming week, blurred because dates slip from year to year.
OFFSETS = np.arange(-15, 16)
COMING_WEEK = sum(np.exp(-0.5 * ((OFFSETS - day) / 2) ** 2) for day in range(1, 8))
COMING_WEEK = COMING_WEEK / np.max(COMING_WEEK)
PERIODS = {"quarter": (3, 92, 0.92), "year": (12, 366, 0.85)}  # months, days, and the weight kept from one to the next
ORDINARY_DAYS = 10  # added to the evidence, so that one wild day makes no season


@dataclass(frozen=True, eq=False)
class Table:
    """One row a candle. The three `future_` columns look HORIZON candles ahead; the others never do."""

    trend: Floats
    swings: Floats
    har: Floats  # log range variance over 1, 5 and 22 days
    future_return: Floats
    future_variance: Floats
    future_range: Floats

    def __getitem__(self, rows: slice) -> "Table":
        return Table(*(getattr(self, field.name)[rows] for field in fields(self)))

    def known_at(self, index: int) -> "Table":
        """The rows whose outcome is complete at the close of candle `index`."""
        return self[WARM_UP : index - HORIZON + 1]

    def to_bytes(self) -> bytes:
        return b"".join(getattr(self, field.name).tobytes() for field in fields(self))


def _mean(values: Floats, days: int) -> Floats:
    return pd.Series(values).rolling(days, min_periods=1).mean().to_numpy()


def fading(values: Floats, half_life: float) -> Floats:
    return pd.Series(values).ewm(halflife=half_life).mean().to_numpy()


def _ahead(values: Floats) -> Floats:
    return np.maximum(earlier(_mean(values, HORIZON), -HORIZON), LEAST_VARIANCE)


def daily_returns(candles: Candles) -> Floats:
    close = np.log(candles.close)
    return np.diff(close, prepend=close[:1])


def variances(candles: Candles) -> tuple[Floats, Floats]:
    """Each day's Garman-Klass variance, and its range variance: that plus the squared overnight gap."""
    body = np.log(candles.close / candles.open)
    in_session = 0.5 * np.log(candles.high / candles.low) ** 2 - (2 * np.log(2) - 1) * body**2
    whole = (daily_returns(candles) - body) ** 2 + in_session
    return np.maximum(in_session, LEAST_VARIANCE), np.maximum(whole, LEAST_VARIANCE)


def expected_move(range_variance: Floats) -> Floats:
    """A plain estimate of each day's move, from the days before it."""
    known = fading(np.sqrt(range_variance), 10)
    return np.concatenate([known[:1], known[:-1]])


def seasonal_swing(days: Days, surprise: Floats, period: Literal["quarter", "year"]) -> Floats:
    """The log of how wild the week after each day was, against the usual, in earlier periods only."""
    months, length, kept = PERIODS[period]
    number = days.astype("datetime64[M]").astype(int) // months
    place = (days - (number * months).astype("datetime64[M]").astype("datetime64[D]")).astype(int)
    number -= number[0]
    shape = int(number[-1]) + 2, length
    cells = (number + 1) * length + place  # a period is first of use in the next one
    total, count = (
        np.bincount(cells, weights, shape[0] * length).reshape(shape) for weights in (surprise, np.ones(len(days)))
    )
    for row in range(2, shape[0]):
        total[row] += kept * total[row - 1]
        count[row] += kept * count[row - 1]
    usual = (total.sum(axis=1, keepdims=True) + 1) / (count.sum(axis=1, keepdims=True) + 1)
    total, count = (scipy.ndimage.correlate1d(table, COMING_WEEK, mode="wrap") for table in (total / usual, count))
    result: Floats = np.log((total + ORDINARY_DAYS) / (count + ORDINARY_DAYS))[number, place]
    return result


def build(candles: Candles, values: Indicators, vix: Floats) -> Table:
    close = np.log(candles.close)
    daily = daily_returns(candles)
    (in_session, whole) = variances(candles)
    usual = np.sqrt(_mean(whole, 22))
    atr = values["atr_14"]
    fear = 2 * np.log(vix)
    # Means of the range itself, not of its square, so that one results day does not linger for weeks.
    typical = [2 * np.log(fading(np.sqrt(in_session), half_life)) for half_life in (1.5, 5, 80, 300)]
    surprise = np.minimum((daily**2 + whole) / 2 / expected_move(whole) ** 2, 40)
    swings = [
        np.log(whole),
        *typical,
        np.minimum(np.log(fading(whole, 300)) - typical[-1], 3),
        np.clip(_mean(daily, 5) * np.sqrt(5) / usual, -5, 0),
        5 * np.clip(close - pd.Series(close).rolling(TRADING_YEAR, min_periods=1).max().to_numpy(), -0.7, 0),
        np.nan_to_num(fear - fading(fear, 20)).clip(-3, 3),
        seasonal_swing(candles.days, surprise, "quarter"),
        seasonal_swing(candles.days, surprise, "year"),
    ]
    trend = [
        *((close - earlier(close, days)) / usual for days in (1, 5, 20, 60)),
        *(ratio(candles.close - values[name], atr) for name in ("sma_50", "sma_200")),
        ratio(values["macd_hist"], atr),
        values["rsi_14"],
        values["adx_14"],
        values["volume_ratio"],
    ]
    return Table(
        trend=np.column_stack(trend),
        swings=np.column_stack(swings),
        har=np.column_stack([np.log(_mean(whole, days)) for days in (1, 5, 22)]),
        future_return=earlier(close, -HORIZON) - close,
        future_variance=_ahead(daily**2),
        future_range=_ahead(whole),
    )
