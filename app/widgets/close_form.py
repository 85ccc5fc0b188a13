"""The form that ends a trade. Whatever state the trade is in, it offers a way on."""

import streamlit as st

import core
from app import session, text, words
from app.widgets import clock
from core import formats

REASONS = ("Taking the profit", "Cutting the loss", "The thesis no longer holds", "It is going nowhere", "Other")
NEWEST_CLOSE, NEXT_OPEN, OWN_PRICE = "The newest close", "The next open", "My own price and date"


def _note(trade: core.Trade) -> str:
    """One key for all the forms, so that a note survives the trade being closed from another tab."""
    return st.text_area("Note", height=68, placeholder="What do you want to remember?", key=f"note {trade.id}")


def _reason_and_note(trade: core.Trade) -> tuple[str, str]:
    reason = st.selectbox("Reason", REASONS, index=None, placeholder="Why are you closing it?")
    return reason or "", _note(trade)


def _pending(trade: core.Trade, book: core.Book) -> None:
    workspace = session.workspace()
    if book.is_practice:
        with st.form("advance", border=False):
            st.write("This order fills at the next open, so there is nothing to close yet.")
            reason, note = _reason_and_note(trade)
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
            st.caption(f"That is {formats.number(last)}, on {formats.day(trade.seen_through)}.")
        reason, note = _reason_and_note(trade)
        # The button belongs to the day it was drawn on, so a stale tab cannot close at a price it never showed.
        if st.form_submit_button("Close the trade", type="primary", key=f"close {trade.id} {book.clock}"):
            with text.refusals():
                closed = core.close_trade(
                    workspace, trade.id, price=price, day=day, next_open=way == NEXT_OPEN, reason=reason, note=note
                )
                session.done(words.trade_line(closed))


def show(trade: core.Trade, book: core.Book) -> None:
    with st.container(border=True):
        st.subheader("Close this trade", anchor=False)
        (_pending if trade.status is core.TradeStatus.PENDING else _open)(trade, book)


def add_note(trade: core.Trade) -> None:
    with st.form("add-note", border=False, clear_on_submit=True):
        note = _note(trade)
        if st.form_submit_button("Replace the lesson's note" if trade.note else "Add it to the lesson"):
            with text.refusals():
                core.set_note(session.workspace(), trade.id, note)
                session.done("The lesson has your note.")


def correct_prices(trade: core.Trade) -> None:
    """For prices of the trader's own that no candle has confirmed."""
    if not any(fill.is_in_doubt for fill in trade.fills):
        return
    with st.expander("Correct a price that I typed"), st.form("amend", border=False):
        prices = {
            leg: st.number_input(f"The right {leg} price", value=float(fill.price), format="%.2f")
            for leg, fill in zip(("entry", "exit"), trade.fills, strict=False)
            if fill.is_in_doubt
        }
        if st.form_submit_button("Correct it"):
            with text.refusals():
                corrected = core.correct_prices(session.workspace(), trade.id, prices.get("entry"), prices.get("exit"))
                session.done(words.trade_line(corrected))
