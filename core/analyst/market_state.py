"""The market as a whole on one day: the index's trend, and how many large shares are with it."""

import math
from dataclasses import dataclass
from datetime import date

import numpy as np

from core.market.index_and_vix import Backdrop
from core.market.instruments import NIFTY
from core.technicals.regime import Trend

AVERAGE_DAYS, SLOPE_DAYS = 50, 10  # as for an instrument's own trend


@dataclass(frozen=True)
class MarketState:
    index: str
    trend: Trend
    breadth: tuple[int, int] | None  # the large shares above their 50-day average, and how many there are
    week: float = 0  # the index's change over its last five closes


def market_on(backdrop: Backdrop, day: date) -> MarketState | None:
    """None unless the index has enough closes, up to about that day."""
    symbol, days = backdrop.index_symbol, np.array([day], "datetime64[D]")
    if symbol is None or math.isnan(backdrop.close_on(symbol, days)[0]):
        return None
    index = backdrop.stored[symbol]
    closes = index.close[: np.searchsorted(index.days, days[0], "right")]
    if len(closes) < AVERAGE_DAYS + SLOPE_DAYS:
        return None
    average = closes[-AVERAGE_DAYS:].mean()
    earlier_average = closes[-AVERAGE_DAYS - SLOPE_DAYS : -SLOPE_DAYS].mean()
    trend = Trend.SIDEWAYS
    if closes[-1] > average > earlier_average:
        trend = Trend.UP
    elif closes[-1] < average < earlier_average:
        trend = Trend.DOWN
    above, shares = backdrop.breadth_on(days)[0], backdrop.shares_in_breadth_on(days)[0]
    breadth = (round(above * shares), int(shares)) if math.isfinite(above) else None
    return MarketState("NIFTY" if symbol == NIFTY else symbol, trend, breadth, float(closes[-1] / closes[-6] - 1))
