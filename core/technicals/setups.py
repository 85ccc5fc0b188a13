"""The named patterns. docs/models.md defines each in words."""

from enum import StrEnum

import numpy as np
import talib
from numpy.typing import NDArray

from core.base.side import Side
from core.market.candles import Candles
from core.technicals.indicators import Indicators, earlier, ratio, trailing_rank


class Setup(StrEnum):
    """In order of precedence, for a day on which several hold."""

    SQUEEZE = "squeeze"
    BREAKOUT = "breakout"
    PULLBACK = "pullback"
    OVERSOLD = "oversold"
    OVERBOUGHT = "overbought"
    TREND = "trend"


def of(side: Side) -> list[Setup]:
    return [setup for setup in Setup if setup is not (Setup.OVERBOUGHT if side is Side.LONG else Setup.OVERSOLD)]


def meaning(setup: Setup, side: Side) -> str:
    above, below, rise, high = (
        ("above", "below", "rise", "high") if side is Side.LONG else ("below", "above", "fall", "low")
    )
    return {
        Setup.SQUEEZE: f"The Bollinger Bands were unusually tight, and the price closed {above} them.",
        Setup.BREAKOUT: f"The price closed {above} its {high} of the 20 days before.",
        Setup.PULLBACK: f"In a steady {rise}, the price slipped {below} its 20-day EMA, but not far.",
        Setup.OVERSOLD: "RSI is under 30, after a sharp fall.",
        Setup.OVERBOUGHT: "RSI is over 70, after a sharp rise.",
        Setup.TREND: f"In a strong, steady {rise}, the price holds {above} its 20-day EMA.",
    }[setup]


def detect(candles: Candles, values: Indicators, side: Side) -> NDArray[np.str_]:
    """The name of each day's setup on one side, or an empty string."""
    is_long = side is Side.LONG
    sign = side.sign
    close = candles.close
    band = values["bb_upper" if is_long else "bb_lower"]
    width = ratio(values["bb_upper"] - values["bb_lower"], values["sma_20"])
    extreme = earlier(talib.MAX(candles.high, 20) if is_long else talib.MIN(candles.low, 20))
    long_trend = sign * (values["sma_50"] - values["sma_200"]) > 0
    beyond_ema = sign * (close - values["ema_20"]) > 0
    averages_in_order = long_trend & (sign * (values["ema_20"] - values["sma_50"]) > 0)
    strength = sign * (values["rsi_14"] - 50)
    holds = {
        Setup.SQUEEZE: (earlier(trailing_rank(width, 120)) <= 0.2) & (sign * (close - band) > 0),
        Setup.BREAKOUT: sign * (close - extreme) > 0,
        Setup.PULLBACK: averages_in_order & ~beyond_ema & (strength < 0) & (strength >= -15),
        Setup.OVERSOLD if is_long else Setup.OVERBOUGHT: strength < -20,
        Setup.TREND: averages_in_order & beyond_ema & (values["adx_14"] > 25),
    }
    return np.select(list(holds.values()), [setup.value for setup in holds], default="")
