"""The market's state: in three bands each for people, and as a vector for finding precedents."""

from dataclasses import dataclass

import numpy as np

from core.market.candles import Candles, Floats
from core.technicals.indicators import Indicators, earlier, ratio, trailing_rank

STATE_SIZE = 5
NEAR = 0.6  # root mean square difference between two states


@dataclass(frozen=True)
class Regime:
    trend: str
    volatility: str
    sentiment: str

    @property
    def broadly(self) -> str:
        """Without the mood, which would leave too few trades in each of 27 regimes."""
        trend = "sideways market" if self.trend == "sideways" else f"{self.trend}trend"
        return f"{trend}, {self.volatility} volatility"

    def __str__(self) -> str:
        return f"{self.broadly}, {self.sentiment} mood"


class Regimes:
    """Each day's regime and state for one series."""

    def __init__(self, candles: Candles, values: Indicators, mood: Floats) -> None:
        atr, average = values["atr_14"], values["sma_50"]
        stretch = ratio(candles.close - average, atr)
        slope = average - earlier(average, 10)
        volatility = trailing_rank(atr / candles.close)
        rising, falling = (stretch > 0) & (slope > 0), (stretch < 0) & (slope < 0)
        self.trend = np.select([rising, falling], ["up", "down"], "sideways")
        self._volatility = np.select([volatility < 1 / 3, volatility > 2 / 3], ["low", "high"], "normal")
        self._sentiment = np.select([mood < 0.35, mood > 0.65], ["bearish", "bullish"], "neutral")
        # Fixed centres and spreads: scales fitted to the data would let later prices move an earlier state.
        parts = [
            (values["rsi_14"] - 50) / 12,
            stretch / 2.5,
            (values["adx_14"] - 25) / 10,
            (volatility - 0.5) / 0.3,
            (mood - 0.5) / 0.25,
        ]
        self.states: Floats = np.clip(np.nan_to_num(np.column_stack(parts)), -4, 4)

    def at(self, index: int) -> Regime:
        return Regime(str(self.trend[index]), str(self._volatility[index]), str(self._sentiment[index]))


def distance(states: Floats, state: Floats) -> Floats:
    result: Floats = np.sqrt(((states - state) ** 2).sum(axis=-1) / STATE_SIZE)
    return result
