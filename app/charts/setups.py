"""The Setups page's charts. Results are in rupees for each ₹1,000 risked."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

import core
from app import markup
from app.charts import grids
from app.charts.common import ACCENT, AMBER, GAIN, LOSS, Trace, candlesticks, day_axis, draw, line
from core import formats

# Not red and green, since a cell's edge may be chance.


def _dots(days: Sequence[str], prices: "pd.Series[float]", name: str, shape: str, colour: object, size: int) -> Trace:
    marker = {"symbol": shape, "size": size, "color": colour, "line": {"color": "white", "width": size // 10}}
    return {"type": "scatter", "mode": "markers", "x": list(days), "y": prices, "name": name, "marker": marker}


def marks(rows: pd.DataFrame, trades: pd.DataFrame, side: core.Side) -> None:
    """Candles, a dot where the condition held, and these trades. One trade alone has its stop and target too."""
    days = [formats.day(day) for day in rows["date"]]
    held = rows[rows["holds"]]
    room = (rows["high"].max() - rows["low"].min()) * 0.025
    beside = held["low"] - room if side is core.Side.LONG else held["high"] + room
    entered, left = (trades[trades[name].isin(rows["date"])] for name in ("entry_date", "exit_date"))
    arrow = "triangle-up" if side is core.Side.LONG else "triangle-down"
    outcomes = [GAIN if net > 0 else LOSS for net in left["net"]]
    traces = [
        candlesticks(rows, days),
        _dots([formats.day(day) for day in held["date"]], beside, "Condition holds", "circle", ACCENT, 6),
        _dots([formats.day(day) for day in entered["entry_date"]], entered["entry"], "Entry", arrow, "#8b6fd6", 12),
        _dots([formats.day(day) for day in left["exit_date"]], left["exit"], "Exit", "x", outcomes, 11),
    ]
    if len(trades) == 1:
        trade = trades.iloc[0]
        span = [formats.day(trade["signal_date"]), formats.day(trade["exit_date"]) if len(left) else days[-1]]
        for name, level, colour in (("First stop", trade["stop"], LOSS), ("Target", trade["target"], GAIN)):
            if np.isfinite(level):
                dashed = {"color": colour, "width": 1, "dash": "dash"}
                traces.append(line(span, [level] * 2, name, colour, line=dashed, showlegend=True))
    axis = day_axis(days) | {"categoryarray": days, "rangeslider": {"visible": False}}
    draw(traces, {"xaxis": axis, "yaxis": {"tickformat": ",~f"}}, 380, "Candles with the setup's signals and trades")


def heat_map(cells: Sequence[core.setups.Cell], against: str) -> None:
    """Coloured by edge, since a longer hold looks better in a rising market whatever the condition."""

    def column(plan: core.setups.Plan) -> str:
        if against == "hold":
            return formats.count(plan.hold, "day")
        return f"Target {core.setups.in_words(plan.target)}" if plan.target else "No target"

    def words(cell: core.setups.Cell) -> str:
        if not np.isfinite(cell.edge):
            return "No trades"
        written = core.setups.backtest_words.in_rupees
        return markup.stacked(markup.tag("b", f"Edge {written(cell.edge)}"), f"{written(cell.mean_r)} a trade")

    edges = [cell.edge for cell in cells]
    reach = max([0.1, *(abs(edge) for edge in edges if np.isfinite(edge))])
    hover = [formats.count(cell.trades, "trade") for cell in cells]
    columns = [column(cell.plan) for cell in cells]
    plans = [cell.plan for cell in cells]
    shades = [edge / reach for edge in edges]
    drawn = [
        grids.cell(words(cell), shade, said, (AMBER, ACCENT))
        for cell, shade, said in zip(cells, shades, hover, strict=True)
    ]
    grids.of_plans(plans, columns, drawn)
