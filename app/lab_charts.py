"""The Lab's charts."""

import math
from collections.abc import Callable, Sequence

import numpy as np

import core
from app.plots import ACCENT, AMBER, GREY, day_axis, draw, line
from core import formats


def volatility(card: core.Scorecard) -> None:
    days = [formats.day(day) for day in card.days["date"]]
    shown = {
        "future_variance": ("What followed", "rgba(138,148,156,0.55)"),
        "har": ("HAR", AMBER),
        "variance": ("Forecast", ACCENT),
    }
    traces = [
        line(
            days,
            np.sqrt(card.days[column]),
            name,
            colour,
            showlegend=True,
            visible="legendonly" if column == "har" else True,
        )
        for column, (name, colour) in shown.items()
    ]
    moves = {
        "tickformat": ".1~%",
        "hoverformat": ".2%",
        "rangemode": "tozero",
        "title": {"text": "Daily move, next 5 days"},
    }
    layout = {"hovermode": "x unified", "xaxis": day_axis(days), "yaxis": moves}
    draw(traces, layout, 300, "Forecast volatility against the volatility that followed")


def calibration(bands: Sequence[core.Band], what: str, shown: Callable[[float], float] = float) -> None:
    said, happened = [shown(band.said) for band in bands], [shown(band.happened.mean) for band in bands]
    ends = [
        [
            abs(shown(min(max(getattr(band.happened, end), 0), 1)) - mean)
            for band, mean in zip(bands, happened, strict=True)
        ]
        for end in ("high", "low")
    ]
    span = [min(*said, *happened), max(*said, *happened)]
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": said,
        "y": happened,
        "name": "A fifth of the days, with its 95% interval",
        "marker": {"color": ACCENT, "size": 9},
        "error_y": {"array": ends[0], "arrayminus": ends[1], "color": ACCENT, "thickness": 1},
    }
    axes = {
        name: {"title": {"text": f"{side} {what}"}, "tickformat": ".1~%"}
        for name, side in (("xaxis", "Forecast"), ("yaxis", "Actual"))
    }
    draw([line(span, span, "Perfect", GREY, showlegend=True), dots], axes, 290, f"Forecast {what} against the actual")


def volatility_calibration(card: core.Scorecard) -> None:
    calibration(card.volatility, "daily move", math.sqrt)
