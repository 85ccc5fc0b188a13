"""What is believed of each setup, and how one belief has moved."""

import streamlit as st

import core
from app import markup, session
from app.charts.common import ACCENT, draw, line
from app.widgets.shared import paging
from core import formats


def _moved(path: dict[object, core.teaching.Belief], which: str, title: str, form: str) -> None:
    days = list(path)
    estimates = [getattr(belief, which) for belief in path.values()]
    edge = [each.high for each in estimates] + [each.low for each in reversed(estimates)]
    band = line(
        days + days[::-1], edge, "", "rgba(0,0,0,0)", fill="toself", fillcolor="rgba(47,134,166,0.18)", hoverinfo="skip"
    )
    mean = line(days, [each.mean for each in estimates], title, ACCENT, mode="lines+markers", marker={"size": 4})
    draw(
        [band, mean],
        {"yaxis": {"title": {"text": title}, "tickformat": form}},
        240,
        f"{title} over time, with its 95% interval",
    )


def show() -> None:
    workspace = session.workspace()
    book = session.book().name
    found = {belief.name: belief for belief in core.teaching.list_beliefs(workspace, book)}
    if not found:
        markup.show("A setup gets a record when trades close, or when you", markup.link("study history", "data"))
        return
    chosen = found[st.selectbox("How an estimate moved", list(found), width=460)]
    path: dict[object, core.teaching.Belief] = {
        str(day): then for day, then in core.teaching.belief_path(workspace, chosen, book).items()
    }
    for column, shown in zip(
        st.columns(2), (("mean_r", "Expectancy, R", "+.2f"), ("won", "Win rate", ".0%")), strict=True
    ):
        with column:
            _moved(path, *shown)
    st.caption("Each starts from the setup's record in other markets, and moves only on trades that were a fair test.")
    table = st.container()
    listed = list(found.values())
    rows = (
        (
            markup.join(each.name, markup.chip("thin") if each.is_thin else ""),
            formats.number(each.count, 0),
            str(each.set_apart or ""),
            markup.join(f"{each.won.mean:.0%}", markup.quiet(each.won.in_brackets(formats.percent))),
            markup.join(
                markup.signed(formats.r_multiple(each.mean_r.mean), round(each.mean_r.mean, 2)),
                markup.quiet(each.mean_r.in_brackets()),
            ),
        )
        for each in listed[paging.first_row(len(listed), "beliefs") :][: paging.PAGE]
    )
    with table:
        markup.show(
            markup.table(
                rows,
                ("Setup and market", "Trades", "Left out", "Win rate", "Expectancy after charges"),
                numeric_from=1,
            )
        )
