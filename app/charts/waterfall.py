"""A result, step by step from its parts."""

import numpy as np

import core
from app.charts.common import ACCENT, GAIN, GREY, LOSS, draw
from core import formats


def waterfall(parts: core.journal.Parts, height: int) -> None:
    steps = parts.steps
    amounts = [*steps.values(), parts.net]
    bars = {
        "type": "waterfall",
        "x": [name.replace(" ", "<br>", 1) for name in (*steps, "Your result")],
        "y": amounts,
        "measure": [*["relative"] * len(steps), "total"],
        "text": list(map(formats.gain, amounts)),
        "textposition": "outside",
        "textfont": {"size": 14},
        "cliponaxis": False,
        "hoverinfo": "skip",
        "increasing": {"marker": {"color": GAIN}},
        "decreasing": {"marker": {"color": LOSS}},
        "totals": {"marker": {"color": ACCENT}},
        "connector": {"line": {"color": GREY, "width": 1}},
    }
    levels = np.cumsum([0, *steps.values()])
    room = max(np.ptp(levels), 1) * 30 / height  # for the labels
    layout = {
        "xaxis": {"fixedrange": True, "tickangle": 0, "tickfont": {"size": 14}},
        "yaxis": {"range": [levels.min() - room, levels.max() + room], "fixedrange": True, "tickvals": [0]},
    }
    draw([bars], layout, height, "The result, step by step from its parts")
