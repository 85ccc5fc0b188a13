"""What the price chart can show, and what the trader has chosen, which the profile remembers."""

from dataclasses import dataclass

from pydantic import BaseModel

import core
from app import session
from app.charts.common import ACCENT, AMBER, GREY, PURPLE

RANGES = {"3M": 63, "6M": 126, "1Y": 252, "3Y": 756, "All": None}  # in trading days
SETUPS = "Where setups began"


@dataclass(frozen=True)
class Line:
    column: str
    colour: str
    name: str = ""  # beside its value; empty for none
    pane: str = ""  # empty for that of the prices
    is_bars: bool = False


INDICATORS = {
    "20-day EMA": [Line("ema_20", ACCENT, "20-day EMA")],
    "50-day average": [Line("sma_50", AMBER, "50-day")],
    "200-day average": [Line("sma_200", PURPLE, "200-day")],
    "52-week high": [Line("high_52w", GREY, "52-week high")],
    "Bollinger Bands": [Line("bb_upper", GREY), Line("bb_lower", GREY)],
    SETUPS: [],
    "Volume": [Line("volume", GREY, pane="Volume", is_bars=True)],
    "RSI": [Line("rsi_14", ACCENT, "RSI", "RSI")],
    "MACD": [
        Line("macd_hist", GREY, pane="MACD", is_bars=True),
        Line("macd", ACCENT, "MACD", "MACD"),
        Line("macd_signal", AMBER, pane="MACD"),
    ],
}


class Choices(BaseModel, frozen=True):
    range: str = "6M"
    is_weekly: bool = False
    shown: tuple[str, ...] = ("20-day EMA", "50-day average", "200-day average", "Volume")

    @property
    def lines(self) -> list[Line]:
        return [line for name, lines in INDICATORS.items() if name in self.shown for line in lines]


def remembered() -> Choices:
    return Choices.model_validate_json(core.upkeep.preference(session.workspace(), "chart") or "{}")


def remember(chosen: object) -> None:
    """`chosen` is what the chart's own controls sent."""
    core.upkeep.set_preference(session.workspace(), "chart", Choices.model_validate(chosen).model_dump_json())
