"""The price chart: what is sent to `price.js`, and what its drags and clicks send back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.components.v1 import declare_component

import core
from app.charts import price_choices
from app.charts.common import ACCENT, AMBER, GAIN, GREY, LOSS, PURPLE
from app.charts.price_choices import INDICATORS, RANGES, SETUPS, Choices

COLOURS = {"Entry": GREY, "Stop": LOSS, "Target": GAIN, "First target": GAIN, "Saved stop": GREY}
COLOURS |= {"Drag to set a stop": GREY, "Drag to set a target": GREY}
DAYS_A_WEEK = 5


@dataclass(frozen=True)
class Level:
    name: str  # a key of COLOURS
    price: Decimal | float | None
    on_drag: Callable[[float], None] | None = None  # runs before the page is drawn again


@dataclass(frozen=True)
class Alerts:
    """The levels kept on a chart, and what keeping or removing one does."""

    prices: dict[int, float]  # by the alert's id
    keep: Callable[[float], None]
    remove: Callable[[int], None]


@cache
def _source(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _library() -> str:
    """The address of the plotly.js in Plotly's own package. Declaring its folder has Streamlit serve it."""
    served = declare_component("plotly", path=str(files("plotly") / "package_data"))
    return f"component/{served.name}/plotly.min.js"


def start_loading() -> None:
    """Has the browser load the library while the page is still being worked out."""
    st.html(f"<script>{_source('load_plotly.js')} loadPlotly('{_library()}')</script>", unsafe_allow_javascript=True)


def _fills(trades: Sequence[core.Trade], rows: pd.DataFrame) -> list[dict[str, Any]]:
    """A fill from before a split lies far off today's candles, and is not drawn."""
    days, marks = rows["date"].to_numpy(), []
    for trade in trades:
        for leg, fill in enumerate(trade.fills):
            at = int(days.searchsorted(np.datetime64(fill.day)))
            if at < len(days) and 0.7 < rows["close"].iloc[at] / max(float(fill.price), 0.01) < 1.4:
                is_purchase = (trade.side is core.Side.LONG) == (leg == 0)
                label = f"{trade.name} {'exit' if leg else 'entry'}, {core.formats.number(fill.quantity, 0)}"
                shape, colour = ("triangle-up", PURPLE) if is_purchase else ("triangle-down", AMBER)
                look = {"shape": shape, "size": 12, "colour": colour}
                marks.append({"at": at, "price": float(fill.price), "label": label, **look})
    return marks


def _setups(rows: pd.DataFrame) -> list[dict[str, Any]]:
    """A dot on the day that each began: under the candle for a long, and over it for a short."""
    marks = []
    for side, edge in ((core.Side.LONG, "low"), (core.Side.SHORT, "high")):
        names = rows[f"{side}_setup"]
        heights = (rows[edge] - side.sign * 0.6 * rows["atr_14"]).fillna(rows[edge]).round(2).tolist()
        for at in np.flatnonzero((names != "") & (names != names.shift())).tolist():
            look = {"shape": "circle", "size": 6, "colour": ACCENT}
            marks.append({"at": at, "price": heights[at], "label": f"{side} {names.iloc[at]}", **look})
    return marks


def _candles(rows: pd.DataFrame, choices: Choices, days: pd.Series) -> str:
    """As JSON, with only the columns that are drawn."""
    names = dict.fromkeys(["open", "high", "low", "close", "volume", *(line.column for line in choices.lines)])
    columns = {"day": days} | {name: rows[name] for name in names}
    written = (f'"{name}":{each.to_json(orient="records", double_precision=2)}' for name, each in columns.items())
    return "{" + ",".join(written) + "}"


def _data(
    daily: pd.DataFrame, trades: Sequence[core.Trade], choices: Choices, blind_from: date | None
) -> dict[str, Any]:
    rows = core.desk.in_weeks(daily) if choices.is_weekly else daily
    days_a_candle = DAYS_A_WEEK if choices.is_weekly else 1
    if blind_from:
        dates = daily["date"].to_numpy()
        days = pd.Series(dates.searchsorted(rows["date"].to_numpy()) - dates.searchsorted(np.datetime64(blind_from)))
    else:
        days = pd.Series(np.datetime_as_string(rows["date"].to_numpy(), "D"))
    has_setups = SETUPS in choices.shown and not choices.is_weekly
    return {
        "candles": _candles(rows, choices, days),
        "marks": [*(_setups(rows) if has_setups else []), *_fills(trades, rows)],
        "lines": [vars(line) | {"isBars": line.is_bars} for line in choices.lines],
        "panes": list(dict.fromkeys(line.pane for line in choices.lines if line.pane)),
        "ranges": {name: count and count // days_a_candle for name, count in RANGES.items()},
        "range": choices.range,
        "isWeekly": choices.is_weekly,
        "offered": list(INDICATORS),
        "shown": choices.shown,
    }


def price_chart(
    rows: pd.DataFrame,
    levels: Sequence[Level],
    trades: Sequence[core.Trade],
    *,
    series: str,
    height: str,
    tick: float = 0.05,
    forecast_range: tuple[float, float] | None = None,
    alerts: Alerts | None = None,
    blind_from: date | None = None,
    is_whole: bool = False,
) -> None:
    """The zoom is kept while `series` stays the same. `height` is in CSS. With `blind_from`, days count from it.

    `is_whole` shows all the rows, and offers no ranges.
    """
    choices, key = price_choices.remembered(), "price-chart"
    data = _data(rows, trades, choices, blind_from) | {
        "library": _library(),
        "series": f"{series} {choices.is_weekly}",
        "height": height,
        "tick": tick,
        "gain": GAIN,
        "loss": LOSS,
        "levels": [
            {"name": each.name, "price": float(each.price), "colour": COLOURS[each.name], "drags": bool(each.on_drag)}
            for each in levels
            if each.price and each.price > 0
        ],
        "keepsLevels": alerts is not None,
        "kept": [
            {"id": number, "name": "Alert", "price": level, "colour": ACCENT}
            for number, level in (alerts.prices.items() if alerts else ())
        ],
        "fan": forecast_range
        and {"low": forecast_range[0], "high": forecast_range[1], "candles": 1 if choices.is_weekly else DAYS_A_WEEK},
    }

    if is_whole:
        data["ranges"] = {}

    def dragged(sent: dict[str, Any]) -> None:
        for level in levels:
            if level.name == sent["name"] and level.on_drag:
                level.on_drag(round(float(sent["price"]), 2))

    def on(event: str, act: Callable[[Any], None] | None) -> Callable[[], None]:
        return lambda: act(sent) if act and (sent := st.session_state[key].get(event)) else None

    source = _source("load_plotly.js") + _source("price.js")
    component = st.components.v2.component("price_chart", js=source, css=_source("price.css"), isolate_styles=False)
    component(
        key=key,
        data=data,
        on_dragged_change=on("dragged", dragged),
        on_chosen_change=on("chosen", price_choices.remember),
        on_kept_change=on("kept", alerts.keep if alerts else None),
        on_removed_change=on("removed", alerts.remove if alerts else None),
    )
