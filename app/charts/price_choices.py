"""What the price chart can show, and what the trader has chosen, which the profile remembers."""

from dataclasses import dataclass, replace
from itertools import cycle
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, model_validator

import core
from app import session
from app.charts.common import ACCENT, AMBER, GREY, PURPLE

RANGES = {"3M": 63, "6M": 126, "1Y": 252, "3Y": 756, "All": None}  # in trading days
VOLUME, STRENGTH, RESULTS = "Volume", "Relative strength", "Results days"
OWN, SETUPS = "The setup's indicators", "Where setups began"
OFFERED = (VOLUME, STRENGTH, OWN, RESULTS, "52-week high", "Bollinger Bands", "RSI", "MACD", SETUPS)
SHORTEST, LONGEST, MOST_AVERAGES = 2, 5000, 8
AVERAGE_COLOURS = (ACCENT, AMBER, PURPLE, "#c2699e", "#7f9c3a", "#b9774a", "#5b7fe0", "#3aa6a0")
SETUP_COLOURS = ("#d4599b", "#7f9c3a", "#b9774a", "#3aa6a0")
NAMED_AVERAGES = {"20-day EMA": ("EMA", 20), "50-day average": ("SMA", 50), "200-day average": ("SMA", 200)}

Average = tuple[Literal["SMA", "EMA"], Annotated[int, Field(ge=SHORTEST, le=LONGEST)]]


@dataclass(frozen=True)
class Line:
    formula: str  # in the language of conditions
    colour: str
    name: str = ""  # beside its value; empty for none
    pane: str = ""  # empty for that of the prices
    style: str = "solid"  # or "dot", or "bars"
    guides: tuple[float, ...] = ()


class Choices(BaseModel, frozen=True):
    range: str = "6M"
    is_weekly: bool = False
    averages: tuple[Average, ...] = Field((("EMA", 20), ("SMA", 50), ("SMA", 200)), max_length=MOST_AVERAGES)
    shown: tuple[str, ...] = (VOLUME, STRENGTH, OWN, RESULTS)

    @model_validator(mode="before")
    @classmethod
    def _from_named_averages(cls, saved: Any) -> Any:
        """An earlier release kept its three averages among the other names."""
        if "shown" not in saved or "averages" in saved:
            return saved
        averages = [average for name, average in NAMED_AVERAGES.items() if name in saved["shown"]]
        return saved | {"averages": averages, "shown": [*saved["shown"], STRENGTH, OWN, RESULTS]}

    @property
    def lines(self) -> list[Line]:
        """Lengths count candles, so on a weekly chart they are weeks."""
        bars, usual = ("weekly ", 10) if self.is_weekly else ("", 50)
        averages = [
            Line(f"{bars}{kind.lower()}(close, {length})", colour, f"{kind} {length}")
            for (kind, length), colour in zip(self.averages, AVERAGE_COLOURS, strict=False)
        ]
        rsi, macd = f"{bars}rsi(14)", f"{bars}macd(12, 26, 9)"
        indicators = {
            VOLUME: [Line(f"{bars}sma(volume, {usual})", ACCENT, f"SMA {usual}", VOLUME)],
            "52-week high": [Line("highest(high, 252)", GREY, "52-week high")],
            "Bollinger Bands": [Line(f"{bars}upper_band(20, 2)", GREY), Line(f"{bars}lower_band(20, 2)", GREY)],
            "RSI": [Line(rsi, ACCENT, "RSI", rsi, guides=(30, 70))],
            "MACD": [
                Line(f"{bars}macd_histogram(12, 26, 9)", GREY, pane=macd, style="bars"),
                Line(macd, ACCENT, "MACD", macd),
                Line(f"{bars}macd_signal(12, 26, 9)", AMBER, "Signal", macd),
            ],
        }
        return [*averages, *(line for name, lines in indicators.items() if name in self.shown for line in lines)]

    def lines_with(self, plots: "list[core.prices.Plot]") -> list[Line]:
        """With a setup's own. One that is drawn anyway is drawn once, against the setup's numbers."""
        lines, colours = {line.formula: line for line in self.lines}, cycle(SETUP_COLOURS)
        panes = {plot.pane: lines[plot.formula].pane for plot in plots if plot.formula in lines}
        for plot in plots:
            if drawn := lines.get(plot.formula):
                lines[plot.formula] = replace(drawn, name=drawn.name or plot.name, guides=plot.guides or drawn.guides)
            elif not (self.is_weekly and plot.pane == VOLUME):  # a day's volume is not on a week's scale
                pane, style = panes.get(plot.pane, plot.pane), "solid" if plot.pane else "dot"
                lines[plot.formula] = Line(plot.formula, next(colours), plot.name, pane, style, plot.guides)
        return list(lines.values())


def remembered() -> Choices:
    return Choices.model_validate_json(core.upkeep.preference(session.workspace(), "chart") or "{}")


def remember(chosen: object) -> None:
    """`chosen` is what the chart's own controls sent."""
    core.upkeep.set_preference(session.workspace(), "chart", Choices.model_validate(chosen).model_dump_json())
