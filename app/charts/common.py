"""What every chart shares."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from core import formats

GAIN, LOSS, ACCENT, AMBER, GREY, PURPLE = "#17a673", "#e5534b", "#2f86a6", "#d9940f", "#8a949c", "#8b6fd6"
MARGIN = {"l": 4, "r": 4, "t": 4, "b": 4}
LEGEND = {"orientation": "h", "y": 1, "yanchor": "bottom", "x": 0, "font": {"size": 11}}
Trace = dict[str, Any]


def line(x: Any, y: Any, name: str, colour: str, **more: Any) -> Trace:
    style = {"color": colour, "width": 1.2}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "line": style, "showlegend": False} | more


def candlesticks(rows: pd.DataFrame, days: Sequence[str]) -> Trace:
    return {
        "type": "candlestick",
        "x": days,
        **{name: rows[name] for name in ("open", "high", "low", "close")},
        "name": "",
        "showlegend": False,
        "increasing": {"line": {"color": GAIN, "width": 1}, "fillcolor": "rgba(0,0,0,0)"},
        "decreasing": {"line": {"color": LOSS, "width": 1}, "fillcolor": LOSS},
    }


def day_axis(days: Sequence[str], ticks: int = 7) -> dict[str, Any]:
    """Days are categories, so weekends and holidays leave no gaps."""
    return {"type": "category", "tickvals": days[:: len(days) // ticks + 1], "tickangle": 0}


def rupee_axis(low: float, high: float) -> dict[str, Any]:
    """Plotly cannot group digits the Indian way, so the ticks are written here."""
    rough = max(high - low, 4) / 4
    power = 10 ** np.floor(np.log10(rough))
    step = next(each * power for each in (1, 2, 2.5, 5, 10) if each * power >= rough)
    ticks = np.arange(np.floor(low / step), np.ceil(high / step) + 1) * step
    return {"tickvals": ticks, "ticktext": [formats.rupees(tick) for tick in ticks]}


def draw(traces: list[Trace], layout: dict[str, Any], height: int, alt: str) -> None:
    figure = {"data": traces, "layout": {"margin": MARGIN, "legend": LEGEND} | layout}
    st.plotly_chart(figure, height=height, config={"displayModeBar": False}, alt=alt)
