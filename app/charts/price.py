"""The price chart. Days are categories, so weekends and holidays leave no gaps."""

import math
from collections.abc import Sequence
from decimal import Decimal

import pandas as pd

import core
from app.charts.common import ACCENT, AMBER, GAIN, GREY, LOSS, Trace, candlesticks, draw, line
from core import formats

LABEL_PIXELS = 13
PRICES_SHARE = 0.4  # of the chart's height, roughly, once the legend, lower panels and bands have theirs
DAYS_AHEAD = [f"+{days}" for days in range(1, 6)]
AVERAGES = {"ema_20": ("EMA 20", ACCENT), "sma_50": ("SMA 50", AMBER)}
PANELS = {"y": (0.38, 1.0, ""), "y2": (0.27, 0.36, "Volume"), "y3": (0.135, 0.25, "RSI"), "y4": (0.0, 0.115, "MACD")}
TICKS: dict[str, Trace] = {
    "y": {"tickformat": ",~f"},
    "y3": {"tickvals": [30, 70], "ticktext": ["30", "70"], "range": [5, 95]},
}


def _market(rows: pd.DataFrame, days: list[str]) -> list[Trace]:
    faint = "rgba(138,148,156,0.3)"
    bars = {"type": "bar", "x": days, "marker": {"color": "rgba(138,148,156,0.6)"}, "showlegend": False}
    band = {"fill": "tonexty", "fillcolor": "rgba(138,148,156,0.08)", "showlegend": True}
    return [
        line(days, rows["bb_upper"], "Upper band", faint, hoverinfo="skip"),
        line(days, rows["bb_lower"], "Bollinger", faint, hoverinfo="skip", **band),
        *(line(days, rows[key], name, colour, showlegend=True) for key, (name, colour) in AVERAGES.items()),
        candlesticks(rows, days),
        bars | {"y": rows["volume"], "name": "Volume", "yaxis": "y2"},
        line(days, rows["rsi_14"], "RSI", ACCENT, yaxis="y3"),
        bars | {"y": rows["macd_hist"], "name": "Histogram", "yaxis": "y4"},
        line(days, rows["macd"], "MACD", ACCENT, yaxis="y4"),
        line(days, rows["macd_signal"], "Signal", AMBER, yaxis="y4"),
    ]


def _fills(trades: Sequence[core.Trade], days: list[str], rows: pd.DataFrame) -> list[Trace]:
    """A fill from before a split lies far off today's candles, and is not drawn."""
    closes = dict(zip(days, rows["close"], strict=True))
    marks = [
        (formats.day(fill.day), float(fill.price), shape, f"{trade.name} {leg}")
        for trade in trades
        for fill, shape, leg in (
            (trade.entry, "triangle-up" if trade.side is core.Side.LONG else "triangle-down", "entry"),
            *((fill, "x", "exit") for fill in trade.exits),
        )
        if fill and 0.8 < closes.get(formats.day(fill.day), 0) / float(fill.price) < 1.25
    ]
    if not marks:
        return []
    x, y, shapes, labels = zip(*marks, strict=True)
    marker = {"symbol": shapes, "size": 11, "color": "#8b6fd6", "line": {"color": "white", "width": 1}}
    return [{"type": "scatter", "mode": "markers", "x": x, "y": y, "text": labels, "name": "Fills", "marker": marker}]


def _setups(rows: pd.DataFrame, days: list[str]) -> list[Trace]:
    """A dot on the day that each began: under the candle for a long, and over it for a short."""
    marks = [
        (days[at], rows[edge].iloc[at] - side.sign * 0.6 * rows["atr_14"].iloc[at], f"{side} {names[at]}", shape)
        for side, edge, shape in ((core.Side.LONG, "low", "circle"), (core.Side.SHORT, "high", "circle-open"))
        for names in [rows[f"{side}_setup"].tolist()]
        for at in range(1, len(names))
        if names[at] and names[at] != names[at - 1]
    ]
    if not marks:
        return []
    x, y, labels, shapes = zip(*marks, strict=True)
    dots = {"marker": {"symbol": shapes, "size": 6, "color": ACCENT}, "text": labels, "hoverinfo": "text"}
    return [{"type": "scatter", "mode": "markers", "x": x, "y": y, "name": "Setup begins", **dots}]


def _fan(today: str, close: float, low: float, high: float) -> Trace:
    shading = {"fill": "toself", "fillcolor": "rgba(47,134,166,0.2)", "showlegend": True, "hoverinfo": "skip"}
    x, y = [today, DAYS_AHEAD[-1], DAYS_AHEAD[-1], today], [close, high, low, close]
    return line(x, y, "80% in 5 days", "rgba(0,0,0,0)", **shading)


def _keep_apart(labels: list[Trace], rows: pd.DataFrame, height: int) -> None:
    """Lifts any label that would print over the one below it, as the entry's and a break-even stop's do."""
    prices = [rows["low"].min(), rows["high"].max(), *(label["y"] for label in labels)]
    pixels_a_rupee = height * PRICES_SHARE / max(max(prices) - min(prices), 0.01)
    lowest_free = -math.inf
    for label in sorted(labels, key=lambda label: label["y"]):
        own_place = label["y"] * pixels_a_rupee
        label["yshift"] = max(lowest_free - own_place, 0)
        lowest_free = own_place + label["yshift"] + LABEL_PIXELS


def price_chart(
    rows: pd.DataFrame,
    levels: Sequence[Decimal | float | None],
    trades: Sequence[core.Trade],
    forecast_range: tuple[float, float] | None = None,
    height: int = 440,
) -> None:
    """`levels` are the entry, the stop and the target."""
    days = [formats.day(day) for day in rows["date"]]
    axis = days + DAYS_AHEAD if forecast_range else days
    traces = _market(rows, days) + _setups(rows, days) + _fills(trades, days, rows)
    labels = []
    if forecast_range:
        traces.append(_fan(days[-1], rows["close"].iloc[-1], *forecast_range))
    for name, level, colour in zip(("Entry", "Stop", "Target"), levels, (GREY, LOSS, GAIN), strict=True):
        if level is None:
            continue
        dashed = {"color": colour, "width": 1, "dash": "dash"}
        traces.append(line([axis[0], axis[-1]], [float(level)] * 2, name, colour, line=dashed, hoverinfo="skip"))
        place = {"x": 1, "xref": "paper", "xanchor": "left", "y": float(level), "showarrow": False}
        labels.append(place | {"text": f"{name} {formats.number(level)}", "font": {"color": colour, "size": 11}})
    _keep_apart(labels, rows, height)
    layout = {
        "margin": {"l": 4, "r": 96, "t": 4, "b": 4},
        "hovermode": "x unified",
        "annotations": labels,
        "xaxis": {
            "type": "category",
            "categoryarray": axis,
            "range": [-1, len(axis) - 0.5],
            "tickvals": days[:: -max(len(days) // 5, 1)],
            "tickangle": 0,
            "anchor": "y4",
            "rangeslider": {"visible": False},
        },
    }
    for name, (bottom, top, title) in PANELS.items():
        ticks = TICKS.get(name, {"tickvals": []})
        heading = {"text": title, "font": {"size": 10}, "standoff": 2}
        layout[f"yaxis{name[1:]}"] = {"domain": [bottom, top], "title": heading, "hoverformat": ",.2f", **ticks}
    draw(
        traces,
        layout,
        height,
        "Daily candles with averages, bands, setups, the entry, stop and target, volume, RSI and MACD",
    )
