"""The Journal's charts."""

import numpy as np
import pandas as pd
import streamlit as st

import core
from app.charts import grids
from app.charts.common import ACCENT, GAIN, GREY, LOSS, day_axis, draw, line, rupee_axis
from core import formats


def equity(journal: core.Journal) -> None:
    curve = journal.curve
    traces = []
    days = [formats.day(day) for day in curve.index]
    lines = [("equity", "drawdown", "This book", ACCENT, "solid", curve)]
    if "held" in curve and st.toggle(
        f"Beside the same capital held in {journal.benchmark}", True, help="Price alone: no charges or dividends."
    ):
        priced = curve[curve.index <= pd.Timestamp(journal.benchmark_ends or curve.index[-1])]
        lines.append(("held", "held_drawdown", f"Buy and hold {journal.benchmark}", GREY, "dot", priced))
    for value, fall, name, colour, dash, rows in lines:
        known = days[: len(rows)]
        style = {"color": colour, "width": 2, "dash": dash}
        words = [formats.rupees(each) for each in rows[value]]
        traces.append(
            line(known, rows[value], name, colour, line=style, showlegend=True, text=words, hoverinfo="text+name")
        )
        traces.append(
            line(known, rows[fall], f"{name}, drawdown", colour, line=style | {"width": 1}, yaxis="y2", fill="tozeroy")
        )
    values = curve[[value for value, *_ in lines]].to_numpy()
    layout = {
        "hovermode": "x unified",
        "xaxis": day_axis(days) | {"anchor": "y2"},
        "yaxis": {"domain": [0.32, 1], **rupee_axis(values.min(), values.max())},
        "yaxis2": {"domain": [0, 0.25], "tickformat": ".2~%", "title": {"text": "Drawdown", "font": {"size": 11}}},
    }
    draw(traces, layout, 330, "Equity and drawdown, beside buying and holding")


def _histogram(values: "pd.Series[float]", unit: str, size: float) -> None:
    bars = [
        {
            "type": "histogram",
            "x": part,
            "name": name,
            "marker": {"color": colour},
            "xbins": {"size": size, "start": start},
        }
        for part, name, colour, start in (
            (values[values <= 0], "Lost", LOSS, np.floor(values.min() / size) * size),
            (values[values > 0], "Won", GAIN, 0),
        )
    ]
    axes = {"xaxis": {"title": {"text": f"Result after charges, {unit}"}}, "yaxis": {"title": {"text": "Trades"}}}
    draw(bars, {"barmode": "overlay", "bargap": 0.08, **axes}, 320, "How many trades ended at each result")


def spread(journal: core.Journal) -> None:
    """In R if most trades have a stop, and otherwise in percent."""
    trades = journal.trades
    is_in_r = trades["r"].notna().mean() >= 0.5
    if is_in_r:
        shown = trades[["r", "best_r", "worst_r"]].dropna(subset="r")
        unit = "R"
    else:
        shown = trades[["change", "best", "worst"]].dropna(subset="change") * 100
        unit = "%"
    if shown.empty:
        return
    result, best, worst = (shown[name] for name in shown)
    left, right = st.columns(2)
    with left:
        _histogram(result, unit, max(0.25, round(float(result.max() - result.min()) / 10) / 4))
    if best.isna().all():
        right.caption("How far each trade went for and against you needs its prices.")
        return
    dots = [
        {"type": "scatter", "mode": "markers", "x": worst[own], "y": best[own], "name": name}
        | {
            "text": [f"Trade {number}" for number in shown.index[own]],
            "marker": {"color": colour, "symbol": shape, "size": 8},
        }
        for own, name, colour, shape in ((result <= 0, "Lost", LOSS, "x"), (result > 0, "Won", GAIN, "circle"))
    ]
    titles = {"xaxis": f"Worst while held, {unit}", "yaxis": f"Best while held, {unit}"}
    with right:
        axes = {axis: {"title": {"text": title}, "hoverformat": ".2f"} for axis, title in titles.items()}
        draw(dots, axes, 320, "Each trade's best excursion against its worst")
    if is_in_r and len(shown) < len(trades):
        st.caption(f"{formats.count(len(trades) - len(shown), 'trade')} with no stop, and so no R, left out.")


def exit_grid(review: core.journal.ExitReview) -> None:
    """What each stop and target would have added. A difference that chance explains has no colour."""
    cells = review.grid
    reach = max(1, *(abs(cell.difference) for cell in cells))
    columns = [
        f"Target {core.setups.in_words(each.plan.target)}" if each.plan.target else "No target" for each in cells
    ]
    drawn = [
        grids.cell(
            formats.gain(cell.difference),
            cell.difference / reach * review.is_beyond_chance(cell, len(cells)),
            f"It changes {formats.count(len(cell.changes), 'position')}",
        )
        for cell in cells
    ]
    grids.of_plans([cell.plan for cell in cells], columns, drawn)
