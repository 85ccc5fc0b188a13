"""The Lab's charts."""

import math
from collections.abc import Callable, Sequence

import numpy as np

import core
from app.charts.common import ACCENT, AMBER, GAIN, GREY, LOSS, day_axis, draw, line
from core import formats


def volatility(card: core.lab.Scorecard) -> None:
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


def calibration(bands: Sequence[core.lab.Band], what: str, shown: Callable[[float], float] = float) -> None:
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


def volatility_calibration(card: core.lab.Scorecard) -> None:
    calibration(card.volatility, "daily move", math.sqrt)


def equity(report: core.ExperimentReport) -> None:
    """Buying and holding starts hidden, since it is always fully invested and would flatten the rest."""
    days = [formats.day(day) for day in report.findings.days]
    arms = report.findings.arms
    traces = [
        line(
            days,
            np.array(showing.equity) / report.findings.capital - 1,
            arm.label,
            arm.colour,
            showlegend=True,
            visible="legendonly" if arm is core.Arm.BUY_AND_HOLD else True,
        )
        for arm, showing in arms.items()
    ]
    traces[0]["line"]["width"] = 2.5
    layout = {"hovermode": "x unified", "xaxis": day_axis(days, 4), "yaxis": {"tickformat": "+.1~%"}}
    draw(traces, layout, 320, "Each arm's equity, as a return on its capital")


def lead(report: core.ExperimentReport) -> None:
    days = [formats.day(day) for day in report.findings.days]
    arms = report.findings.arms
    ours = np.array(arms[core.Arm.MEMORY_ON].running_r)
    traces = [
        line(days, ours - arms[arm].running_r, f"Over {arm.label.lower()}", arm.colour, showlegend=True)
        for arm in (core.Arm.MEMORY_OFF, core.Arm.PLACEBO)
    ]
    layout = {
        "hovermode": "x unified",
        "xaxis": day_axis(days, 4),
        "yaxis": {"ticksuffix": " R", "hoverformat": "+.1f"},
    }
    draw(traces, layout, 320, "Memory's running lead over memory off and over the placebo")


def rank_fifths(record: core.lab.RankRecord) -> None:
    fifths = [fifth for fifth in record.fifths if fifth]
    led = [fifth.led.mean for fifth in fifths]
    bars = {
        "type": "bar",
        "x": [fifth.name.capitalize() for fifth in fifths],
        "y": [share - 0.5 for share in led],
        "base": 0.5,
        "text": [formats.percent(share, 1) for share in led],
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "none",
        "marker": {
            "color": [(GAIN if each.led.mean > 0.5 else LOSS) if each.is_beyond_chance else GREY for each in fifths]
        },
    }
    reach = max(0.06, *(1.3 * abs(share - 0.5) for share in led))
    axis = {"tickformat": ".0%", "range": [0.5 - reach, 0.5 + reach]}
    draw([bars], {"yaxis": axis}, 300, "How often each fifth of the rank beat the middle share")


def rank_by_year(record: core.lab.RankRecord) -> None:
    years, colour = record.by_year, ACCENT if record.has_skill else GREY
    bars = {"type": "bar", "x": years.index.astype(str), "y": years.round(3), "marker": {"color": colour}, "name": ""}
    draw([bars], {"xaxis": {"type": "category"}}, 300, "The rank's correlation with the next five days, by year")
