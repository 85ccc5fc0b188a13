"""The form that ends a trade. Whatever state the trade is in, it offers a way on."""

import streamlit as st

import core
from app import session, text, words
from app.widgets import clock
from core import formats

REASONS = ("Taking the profit", "Cutting the loss", "The thesis no longer holds", "It is going nowhere", "Other")
NEWEST_CLOSE, NEXT_OPEN, OWN_PRICE = "The newest close", "The next open", "My own price and date"


def _reason_and_note() -> tuple[str, str]:
    reason = st.selectbox("Reason", REASONS, index=None, placeholder="Why are you closing it?")
    return reason or "", st.text_area("Note", height=68, placeholder="What do you want to remember?")


def _pending(trade: core.Trade, book: core.Book) -> None:
    workspace = session.workspace()
    if book.is_practice:
        with st.form("advance", border=False):
            st.write("This order fills at the next open, so there is nothing to close yet.")
            reason, note = _reason_and_note()
            if st.form_submit_button("Advance a day and close", type="primary"):
                with text.refusals():
                    session.done(
                        words.trade_line(core.advance_and_close(workspace, trade.id, reason=reason, note=note))
                    )
    else:
        with st.form("enter", border=False):
            st.write("This order fills when the next open's candle arrives. If you are in already, say where.")
            price = st.number_input("Entry price", value=float(trade.reference), format="%.2f")
            day = st.date_input("Entry date", workspace.today, format="DD/MM/YYYY")
            if st.form_submit_button("I entered at this price", type="primary"):
                with text.refusals():
                    session.done(words.trade_line(core.enter_by_hand(workspace, trade.id, price, day)))
    if st.button("Cancel the order"):
        with text.refusals():
            session.done(words.trade_line(core.cancel_order(workspace, trade.id)))


def _open(trade: core.Trade, book: core.Book) -> None:
    workspace = session.workspace()
    last = core.last_price(workspace, book, trade)
    if trade.close_from and book.is_practice and st.button("Step to that open", type="primary"):
        clock.jump(trade.symbol, core.Jump.NEXT_DAY)
    ways = [*[NEWEST_CLOSE] * book.is_practice, *[NEXT_OPEN] * (not trade.close_from), OWN_PRICE]
    way = st.radio("Close at", ways, horizontal=True)
    with st.form("close", border=False):
        price = day = None
        if way == OWN_PRICE:
            left, right = st.columns(2)
            price = left.number_input("Exit price", value=float(last), format="%.2f")
            day = right.date_input("Exit date", workspace.date_in(book), format="DD/MM/YYYY")
        elif way == NEWEST_CLOSE:
            st.caption(f"That is {formats.number(last)}.")
        reason, note = _reason_and_note()
        if st.form_submit_button("Close the trade", type="primary"):
            with text.refusals():
                closed = core.close_trade(
                    workspace, trade.id, price=price, day=day, next_open=way == NEXT_OPEN, reason=reason, note=note
                )
                session.done(words.trade_line(closed))


def show(trade: core.Trade, book: core.Book) -> None:
    with st.container(border=True):
        st.subheader("Close this trade", anchor=False)
        (_pending if trade.status is core.TradeStatus.PENDING else _open)(trade, book)
