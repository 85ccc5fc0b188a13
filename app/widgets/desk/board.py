"""The middle of the Desk: the chart beside the hypothesis and its ticket."""

from decimal import Decimal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import core
from app import markup, session
from app.charts import price
from app.widgets.desk import hypothesis, open_trade, ticket, what_if
from app.widgets.memory import thumbs

CANDLES = 100


def _orders_placed() -> int:
    return core.paper.count_placed(session.workspace(), session.book().name)


def show(analysis: core.Analysis, what_if_tab: DeltaGenerator) -> None:
    """Draws the board, and the ticket's what-if in `what_if_tab`."""
    _board(analysis, what_if_tab, _orders_placed())


@st.fragment
def _board(analysis: core.Analysis, what_if_tab: DeltaGenerator, orders_when_drawn: int) -> None:
    """A fragment, so that editing the ticket moves the chart's lines and the what-if without analysing again."""
    if _orders_placed() != orders_when_drawn:  # the click was on a ticket that has gone, so say why it did nothing
        session.done("Another tab has just placed an order in this book, so nothing was done here. Look again first.")
    where, plan, snapshot = analysis.standpoint, analysis.hypothesis.plan, analysis.snapshot
    left, right = st.container(key="board").columns([1.3, 1])
    with right, st.container(gap="xsmall"):
        if where.trade:
            open_trade.show(where.trade, where.lesson)
            st.caption("For a new trade today:")
        hypothesis.hypothesis(analysis, with_risks=not where.trade)
        thumbs.cautions(analysis)
        with st.expander("Another ticket") if where.trade else st.container(border=True, gap="xsmall", key="ticket"):
            if where.trade:  # out here, its levels would be taken for the open trade's
                markup.show(hypothesis.risks(analysis.hypothesis))
            order, futures = ticket.ticket(analysis)
    levels: tuple[Decimal | float | None, ...] = plan.entry, plan.stop, plan.target
    if where.trade and where.trade.is_working:
        levels = where.trade.cost, where.trade.stop, where.trade.target
    elif order and order.symbol == snapshot.symbol:  # an ETF's levels are not on its index's scale
        edited = order.limit or order.trigger or plan.entry, order.stop, order.target
        levels = tuple(float(level) if level else None for level in edited)
    rows = where.history.chart(CANDLES)
    trades = core.list_trades(
        session.workspace(), session.book().name, symbol=snapshot.symbol, since=rows["date"].iloc[0].date()
    )
    with left:
        price.price_chart(
            rows,
            levels,
            trades,
            analysis.forecast.price_range(float(snapshot.close)),
            height=470,
        )
    with what_if_tab.container():
        what_if.show(analysis, order, futures)
