"""Bringing in trades made elsewhere: a broker's tradebook, or one by hand."""

from datetime import date

import streamlit as st

import core
from app import markup, sentences, session
from app.widgets.journal import tradebook_import


def _by_hand() -> None:
    workspace = session.workspace()
    book = session.book()
    if book.is_tradebook:
        markup.show("A trade entered by hand goes into a paper book.", markup.link("Open one", "settings"))
        return
    latest = workspace.date_in(book)
    with st.form("past-trade", border=False):
        top, bottom = st.columns(4), st.columns(4)
        symbol = top[0].selectbox("Instrument", core.symbols(workspace), None)
        side = core.Side(top[1].selectbox("Side", ("Long", "Short")).lower())
        quantity = top[2].number_input("Quantity", 1, value=None)
        stop = top[3].number_input("Stop, if you had one", value=None, format="%.2f", help="Without one, R is blank.")
        entry_day = bottom[0].date_input("Entry date", None, date(1990, 1, 1), latest, format="DD/MM/YYYY")
        entry = bottom[1].number_input("Entry price", value=None, format="%.2f")
        exit_day = bottom[2].date_input("Exit date", None, date(1990, 1, 1), latest, format="DD/MM/YYYY")
        exit_ = bottom[3].number_input("Exit price", value=None, format="%.2f")
        note = st.text_input("Note", placeholder="What do you want to remember?")
        if st.form_submit_button("Add it to this book", type="primary"):
            with markup.refusals():
                if not (symbol and quantity and entry_day and exit_day and entry is not None and exit_ is not None):
                    raise core.Refusal("Give the instrument, the quantity, and both dates and prices.")
                past = core.tradebook.PastTrade(symbol, side, quantity, entry_day, entry, exit_day, exit_, stop, note)
                session.done(sentences.trade_line(core.tradebook.add_past_trade(workspace, past, book.name)))


def show() -> None:
    with st.container(border=True):
        broker, by_hand = st.tabs(["Import a tradebook", "Enter a past trade"])
        with broker, markup.refusals():
            tradebook_import.show()
        with by_hand:
            _by_hand()
