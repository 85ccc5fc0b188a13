"""The middle of the Desk: the chart beside the hypothesis and its ticket."""

import streamlit as st

import core
from app import charts, session
from app.widgets import ticket, verdict

CANDLES = 100


@st.fragment
def show(analysis: core.Analysis) -> None:
    """A fragment, so that editing the ticket moves the chart's lines without analysing again."""
    where, plan, snapshot = analysis.standpoint, analysis.hypothesis.plan, analysis.snapshot
    left, right = st.columns([1.3, 1])
    with right, st.container(gap="xsmall"):
        if where.trade:
            ticket.position(where.trade, where.lesson)
            st.caption("For a new trade today:")
        verdict.hypothesis(analysis)
        with st.expander("Another ticket") if where.trade else st.container(border=True, gap="xsmall", key="ticket"):
            planned = ticket.ticket(analysis) or plan
    held = where.trade if where.trade and where.trade.is_working else None
    trades = core.list_trades(session.workspace(), session.book().name)
    with left:
        charts.price_chart(
            where.history.chart(CANDLES),
            (held.cost, held.stop, held.target) if held else (plan.entry, float(planned.stop), float(planned.target)),
            [trade for trade in trades if trade.symbol == snapshot.symbol],
            analysis.forecast.price_range(float(snapshot.close)),
            height=470,
        )
