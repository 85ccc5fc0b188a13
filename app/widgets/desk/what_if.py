"""The what-if: a table and a fan of the ticket's simulated results."""

import streamlit as st

import core
from app import markup, session
from app.charts.common import ACCENT, AMBER, GREY, Trace, draw, line, rupee_axis
from core import formats


def _fan(result: core.WhatIf) -> None:
    traces: list[Trace] = []
    arms = [
        (arm, colour) for arm, colour in ((result.plan, ACCENT), (result.test, AMBER), (result.nothing, GREY)) if arm
    ]
    for arm, colour in arms:
        low, middle, high = ([0.0, *row] for row in arm.fan.tolist())
        days = list(range(len(low)))
        group = {"legendgroup": arm.name, "hoverinfo": "skip"}
        edge = {"line": {"color": colour, "width": 1, "dash": "dash"}}
        style = {"fill": "toself", "fillcolor": "rgba(47,134,166,0.18)"} if arm is result.plan else edge
        band = line([*days, *days[::-1]], [*high, *low[::-1]], arm.name, "rgba(0,0,0,0)", **style, **group)
        traces += [band, line(days, middle, arm.name, colour, showlegend=True, **group)]
    layout = {
        "xaxis": {
            "title": {
                "text": "Trading days ahead. Each band holds 8 simulations in 10; a solid line is the middle one."
            },
            "tickformat": "d",
        },
        "yaxis": rupee_axis(min(arm.fan.min() for arm, _ in arms), max(arm.fan.max() for arm, _ in arms)),
    }
    draw(traces, layout, 290, "The range of the book's gain on each day ahead, for each choice")


def show(analysis: core.Analysis, order: core.Order | None, result: core.WhatIf | None) -> None:
    where = analysis.standpoint
    if where.trade and where.trade.is_working:
        committed = core.paper.prediction_for(session.workspace(), where.trade)
        about = f"When you placed trade {where.trade.id}: {committed}" if committed else ""
        markup.show(markup.tag("b", about), "What follows is for another ticket, on top of it." if result else "")
    if result is None:
        st.caption("The what-if needs a ticket that can be placed.")
        return
    stale = [f"These prices are {formats.count(where.age, 'day')} old."] if where.is_stale else []
    if doubts := [*stale, *(each for each in where.history.caveats() if "VIX" not in each)]:
        markup.notice(*doubts, kind="warning")
    left, right = st.columns([1, 1.1])
    with left:
        rows = [
            (
                arm.name + (f", {formats.number(arm.quantity, 0)}" if arm.quantity else ""),
                *map(formats.roughly, arm.fan[:, -1].tolist()),
                formats.percent(arm.loss),
            )
            for arm in (result.nothing, result.plan, result.test)
            if arm
        ]
        book = f"With your {formats.count(result.positions, 'open trade')}" if result.positions else "The book"
        markup.show(
            markup.table(rows, (book, "Bad (1 in 10)", "Middle", "Good (1 in 10)", "Chance of loss"), numeric_from=1)
        )
        if order and (alone := result.alone):
            at_target = f", {alone.target:.0%} at the target" if order.target else ""
            markup.show(
                f"It fills in {result.filled:.0%} of simulations.",
                f"Of those, {alone.stop:.0%} end at the stop{at_target} and the rest on time.",
                "Your exit condition is not simulated, so the trade may well leave sooner."
                if order.exit_when
                else "Taking it saves this forecast, which the Journal grades.",
            )
        left_out = markup.as_label(", ".join(dict.fromkeys(trade.traded_as for trade in result.left_out)))
        st.caption(
            "5,000 simulations from its own past candles, scaled to the forecast volatility, after charges. "
            "They know nothing of news."
            + (f" Left out, as closing or not forecastable: {left_out}." if left_out else "")
        )
    with right:
        _fan(result)
