"""The price chart: what is sent to `browser/chart.js`, and what its drags and clicks send back."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.components.v1 import declare_component

import core
from app import markup, session
from app.charts import price_choices, price_columns
from app.charts.common import ACCENT, AMBER, GAIN, GREY, LOSS, PURPLE
from app.charts.price_choices import OWN, RANGES, RESULTS, SETUPS, STRENGTH, VOLUME, Choices

COLOURS = {"Entry": GREY, "Stop": LOSS, "Target": GAIN, "First target": GAIN, "Saved stop": GREY}
COLOURS |= {"Drag to set a stop": GREY, "Drag to set a target": GREY}
DAYS_A_WEEK = 5
SCRIPTS = Path(__file__).with_name("browser")
STYLE = Path(__file__).with_name("price.css").read_text(encoding="utf-8")
# A component's own script is sent with every change, so this one only calls those that the browser has kept.
CALL_THE_SCRIPTS = """let chart;
export default async (component) => {
  chart ??= await import(new URL(`${component.data.scripts}/chart.js`, document.baseURI));
  return chart.default(component);
}"""
NOT_KEPT = "trendline not kept"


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
def _plotly_folder() -> str:
    return str(files("plotly") / "package_data")


@cache
def _version() -> str:
    """It is in the scripts' address, since a browser would otherwise keep those of an earlier release."""
    return sha256(b"".join(path.read_bytes() for path in sorted(SCRIPTS.glob("*.js")))).hexdigest()[:12]


def _addresses() -> tuple[str, str]:
    """Of the chart's scripts, and of the plotly.js in Plotly's own package. Streamlit serves a declared folder."""
    inspect.modulesbyfile[__file__] = __name__  # or Streamlit searches every loaded module for the one that asks
    ours = declare_component(f"chart_{_version()}", path=SCRIPTS)
    library = declare_component("plotly", path=_plotly_folder())
    return f"component/{ours.name}", f"component/{library.name}/plotly.min.js"


def loader() -> str:
    """A script that has the browser load the chart before it is sent one."""
    scripts, library = _addresses()
    return f"""
        import("./{scripts}/load_plotly.js").then((module) => module.loadPlotly("{library}"));
        import("./{scripts}/chart.js");"""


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


def _place_of(day: date, rows: pd.DataFrame) -> int:
    return int(rows["date"].to_numpy().searchsorted(np.datetime64(day)))


def _results(symbol: str, daily: pd.DataFrame, rows: pd.DataFrame) -> list[int]:
    """Results given on a holiday are marked on the next candle."""
    first, last = daily["date"].iloc[0].date(), daily["date"].iloc[-1].date()
    days = core.prices.results_days(session.workspace(), symbol, first, last)
    return sorted({_place_of(day, rows) for day in days})


def _trendlines(symbol: str, rows: pd.DataFrame) -> list[dict[str, Any]]:
    """By the places of candles, so that blind practice is sent no date."""
    kept = core.prices.list_trendlines(session.workspace(), symbol, session.book())
    return [
        {"id": line_id, "ends": [{"at": _place_of(day, rows), "price": price} for day, price in ends]}
        for line_id, ends in kept.items()
    ]


def _data(
    symbol: str,
    daily: pd.DataFrame,
    rows: pd.DataFrame,
    choices: Choices,
    setup: "core.setups.Definition | None",
    blind_from: date | None,
) -> dict[str, Any]:
    """Blind practice is sent no dates, no results days and no setup."""
    workspace = session.workspace()
    if blind_from:
        dates = daily["date"].to_numpy()
        days = dates.searchsorted(rows["date"].to_numpy()) - dates.searchsorted(np.datetime64(blind_from))
    else:
        days = rows["date"].to_numpy()
    plots = []
    if setup and OWN in choices.shown and not blind_from:
        plots = core.prices.setup_plots(workspace, symbol, setup, daily["date"].iloc[-1].date())
    has_volume = bool((rows["volume"] > 0).any())
    lines = [line for line in choices.lines_with(plots) if has_volume or line.pane != VOLUME]
    columns = {"day": days} | {name: rows[name].to_numpy() for name in ("open", "high", "low", "close", "volume")}
    columns |= core.prices.chart_values(workspace, symbol, rows, [line.formula for line in lines])
    strength = core.prices.relative_strength(workspace, symbol, rows) if STRENGTH in choices.shown else None
    if strength:
        columns["strength"] = strength[1]
    days_a_candle = DAYS_A_WEEK if choices.is_weekly else 1
    return price_columns.to_send(columns) | {
        "lines": [vars(line) for line in lines],
        "panes": sorted(dict.fromkeys(line.pane for line in lines if line.pane), key=lambda pane: pane != VOLUME),
        "index": strength and strength[0],
        "results": _results(symbol, daily, rows) if RESULTS in choices.shown and not blind_from else [],
        "ranges": {name: count and count // days_a_candle for name, count in RANGES.items()},
        "choices": choices.model_dump(),
        "offered": price_choices.OFFERED,
        "limits": {
            "shortest": price_choices.SHORTEST,
            "longest": price_choices.LONGEST,
            "averages": price_choices.MOST_AVERAGES,
        },
    }


def price_chart(
    daily: pd.DataFrame,
    levels: Sequence[Level],
    trades: Sequence[core.Trade],
    *,
    symbol: str,
    series: str,
    height: str,
    setup: "core.setups.Definition | None" = None,
    tick: float = 0.05,
    forecast_range: tuple[float, float] | None = None,
    alerts: Alerts | None = None,
    blind_from: date | None = None,
    is_whole: bool = False,
) -> None:
    """The zoom is kept while `series` stays the same. `height` is in CSS. With `blind_from`, days count from it.

    `is_whole` shows all the rows, and offers no ranges or trendlines.
    """
    choices, key = price_choices.remembered(), "price-chart"
    rows = core.prices.in_weeks(daily) if choices.is_weekly else daily
    has_setups = SETUPS in choices.shown and not choices.is_weekly
    scripts, library = _addresses()
    data = _data(symbol, daily, rows, choices, setup, blind_from) | {
        "marks": [*(_setups(rows) if has_setups else []), *_fills(trades, rows)],
        "trendlines": None if is_whole else _trendlines(symbol, rows),
        "scripts": scripts,
        "library": library,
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

    def drawn(sent: dict[str, Any]) -> None:
        if sent["series"] != data["series"]:  # the chart has since moved to another share, or to weeks
            return
        one, other = ((rows["date"].iloc[end["at"]].date(), float(end["price"])) for end in sent["ends"])
        try:
            core.prices.add_trendline(session.workspace(), symbol, session.book(), one, other)
        except core.Refusal as refusal:
            st.session_state[NOT_KEPT] = str(refusal)

    def erased(line_id: str) -> None:
        core.prices.remove_trendline(session.workspace(), symbol, line_id)

    def on(event: str, act: Callable[[Any], None] | None) -> Callable[[], None]:
        return lambda: act(sent) if act and (sent := st.session_state[key].get(event)) else None

    component = st.components.v2.component("price_chart", js=CALL_THE_SCRIPTS, css=STYLE, isolate_styles=False)
    component(
        key=key,
        data=data,
        on_dragged_change=on("dragged", dragged),
        on_chosen_change=on("chosen", price_choices.remember),
        on_kept_change=on("kept", alerts.keep if alerts else None),
        on_removed_change=on("removed", alerts.remove if alerts else None),
        on_lost_change=on("lost", price_columns.send_again),
        on_drawn_change=on("drawn", drawn),
        on_erased_change=on("erased", erased),
    )
    if refused := st.session_state.pop(NOT_KEPT, None):
        markup.notice(refused, kind="error")
