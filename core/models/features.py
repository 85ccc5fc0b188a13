"""What the models read and what they try to predict."""

from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from core.indicators import Indicators, earlier, ratio
from core.market.candles import Candles, Days, Floats

HORIZON = 5
WARM_UP = 22
LEAST_VARIANCE = 1e-8
VIX_LASTS = np.timedelta64(5, "D")


@dataclass(frozen=True, eq=False)
class Table:
    """One row a candle. The three `future_` columns look HORIZON candles ahead; the others never do."""

    trend: Floats
    ranges: Floats  # log range variance over 1, 5, 22, 66 and 250 days, then recent losses
    log_vix: Floats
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


def vix_on(days: Days, vix: Candles) -> Floats:
    """The newest VIX close on each day, unless it is too old to describe it."""
    if not len(vix):
        return np.full(len(days), np.nan)
    newest = np.searchsorted(vix.days, days, side="right") - 1
    fresh = (newest >= 0) & (days - vix.days[newest] <= VIX_LASTS)
    return np.where(fresh, vix.close[newest], np.nan)


def _mean(values: Floats, days: int) -> Floats:
    return pd.Series(values).rolling(days, min_periods=1).mean().to_numpy()


def _ahead(values: Floats) -> Floats:
    return np.maximum(earlier(_mean(values, HORIZON), -HORIZON), LEAST_VARIANCE)


def build(candles: Candles, values: Indicators, vix: Floats) -> Table:
    opening, high, low, close = (np.log(p) for p in (candles.open, candles.high, candles.low, candles.close))
    daily = np.nan_to_num(close - earlier(close))
    gap = np.nan_to_num(opening - earlier(close))
    garman_klass = 0.5 * (high - low) ** 2 - (2 * np.log(2) - 1) * (close - opening) ** 2
    range_variance = np.maximum(gap**2 + garman_klass, LEAST_VARIANCE)
    usual = np.sqrt(_mean(range_variance, 22))
    ranges = [np.log(_mean(range_variance, days)) for days in (1, 5, 22, 66, 250)]
    losses = [np.clip(_mean(daily, days) * np.sqrt(days) / usual, -5, 0) for days in (1, 5)]
    atr = values["atr_14"]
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
        ranges=np.column_stack(ranges + losses),
        log_vix=np.log(vix),
        future_return=earlier(close, -HORIZON) - close,
        future_variance=_ahead(daily**2),
        future_range=_ahead(range_variance),
    )
