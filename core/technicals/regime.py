"""The market's state: in three bands each for people, and as a vector for finding precedents."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from core.market.candles import Candles, Floats
from core.technicals.indicators import Indicators, Ranking, earlier, ratio, trailing_rank
from core.technicals.sentiment import BEARISH_BELOW, BULLISH_ABOVE

STATE_SIZE = 5


class Trend(StrEnum):
    UP = "up"
    SIDEWAYS = "sideways"
    DOWN = "down"


class Volatility(StrEnum):
    LOW = "low"
    NORMAL = "normal"
    HIGH = "high"


class Mood(StrEnum):
    BULLISH = "bullish"
    NEUTRAL = "neutral"
    BEARISH = "bearish"


# The values are stored, and no two parts share one. The labels are only shown.
RegimePart = Trend | Volatility | Mood
REGIME_LABELS: dict[RegimePart, str] = {
    Trend.UP: "uptrend",
    Trend.SIDEWAYS: "sideways market",
    Trend.DOWN: "downtrend",
    **{band: f"{band} volatility" for band in Volatility},
    **{band: f"{band} mood" for band in Mood},
}
COLUMN_OF = {Trend: "trend", Volatility: "volatility", Mood: "mood"}  # in every table that stores a regime


@dataclass(frozen=True, order=True)
class BroadRegime:
    """Without the mood, which would leave too few trades in each of 27 regimes."""

    trend: Trend
    volatility: Volatility

    @classmethod
    def from_stored(cls, trend: str | None, volatility: str | None) -> "BroadRegime | None":
        return cls(Trend(trend), Volatility(volatility)) if trend and volatility else None

    def __str__(self) -> str:
        return f"{REGIME_LABELS[self.trend]}, {REGIME_LABELS[self.volatility]}"


@dataclass(frozen=True)
class Regime:
    trend: Trend
    volatility: Volatility
    sentiment: Mood

    @classmethod
    def from_stored(cls, trend: str | None, volatility: str | None, mood: str | None) -> "Regime | None":
        return cls(Trend(trend), Volatility(volatility), Mood(mood)) if trend and volatility and mood else None

    @property
    def broad(self) -> BroadRegime:
        return BroadRegime(self.trend, self.volatility)

    def __str__(self) -> str:
        return f"{REGIME_LABELS[self.trend]}, {REGIME_LABELS[self.volatility]}, {REGIME_LABELS[self.sentiment]}"


def as_stored(regime: Regime | BroadRegime | None) -> dict[str, str]:
    """By column. A part that is not known is empty."""
    return {
        "trend": str(regime.trend) if regime else "",
        "volatility": str(regime.volatility) if regime else "",
        "mood": str(regime.sentiment) if isinstance(regime, Regime) else "",
    }


class Regimes:
    """Each day's regime and state for one series."""

    def __init__(self, candles: Candles, values: Indicators, mood: Floats, rank: Ranking = trailing_rank) -> None:
        atr, average = values["atr_14"], values["sma_50"]
        stretch = ratio(candles.close - average, atr)
        slope = average - earlier(average, 10)
        volatility = rank(atr / candles.close)
        rising, falling = (stretch > 0) & (slope > 0), (stretch < 0) & (slope < 0)
        self.trend = np.select([rising, falling], ["up", "down"], "sideways")
        self.volatility = np.select([volatility < 1 / 3, volatility > 2 / 3], ["low", "high"], "normal")
        self._sentiment = np.select([mood < BEARISH_BELOW, mood > BULLISH_ABOVE], ["bearish", "bullish"], "neutral")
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
        return Regime(Trend(self.trend[index]), Volatility(self.volatility[index]), Mood(self._sentiment[index]))

    def of(self, rows: NDArray[np.intp]) -> list[Regime]:
        """As `at` gives for each."""
        parts = list(
            zip(*(part[rows].tolist() for part in (self.trend, self.volatility, self._sentiment)), strict=True)
        )
        regimes = {key: self.at(row) for key, row in dict(zip(parts, rows.tolist(), strict=True)).items()}
        return [regimes[key] for key in parts]
