"""The forms that move a working trade's levels or close it, beside a chart on which the levels are dragged."""

import streamlit as st

import core
from app import session
from app.charts.price import Level
from app.widgets.trades import change_form, close_form

MOVE, CLOSE = "Move the stop or target", "Close"


def show(trade: core.Trade, book: core.Book, first: str = MOVE) -> list[Level]:
    """Returns its levels as edited, for the chart."""
    key = session.key("manage", trade.id)
    st.session_state.setdefault(key, first)
    asked = None
    with st.container(border=True, gap="xsmall", key="manage"):
        way = st.segmented_control("Do what", (MOVE, CLOSE), required=True, label_visibility="collapsed", key=key)
        if way == CLOSE:
            close_form.show(trade, book)
        else:
            asked = change_form.show(trade)
    return change_form.levels(trade, asked, lambda: st.session_state.update({key: MOVE}))
