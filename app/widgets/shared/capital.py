"""Asks for a book's capital, until it has been given."""

import streamlit as st

import core
from app import markup, session
from core import formats

ASKED = "Sizes come from your capital. How much is it, in ₹?"
ASKED_OF_A_REAL_BOOK = "Sizes come from your capital. How much is it now, cash and holdings together, in ₹?"


def ask(book: core.Book) -> None:
    """A real book has a past, so the trader is asked what they know: what the account is worth today."""
    if book.is_capital_known:
        return
    workspace = session.workspace()
    with st.form(session.key("capital"), border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        if book.is_tradebook:
            given = st.number_input(ASKED_OF_A_REAL_BOOK, value=None, step=100_000, width=560)
        else:
            given = st.number_input(ASKED, value=int(book.capital), step=100_000)
        if st.form_submit_button("Use this capital"):
            with markup.refusals():
                if given is None:
                    raise core.Refusal("Type the amount first.")
                if book.is_tradebook:
                    core.tradebook.state_worth(workspace, book.name, given)
                    session.done(f"The book stands at {formats.rupees(given)}. Settings can change its capital.")
                core.change_book(workspace, book.name, capital=given)
                session.done(f"The book starts with {formats.rupees(given)}. Settings can change that.")
