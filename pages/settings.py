"""Profiles, books and services."""

from functools import partial

import streamlit as st

import core
from app import markup, sentences, session
from app.widgets.settings import backups, book_settings, profiles, services
from app.widgets.shared import confirm

workspace, book = session.workspace(), session.book()
st.title("Settings", anchor=False)
left, right = st.columns(2)

with left, st.container(border=True):
    st.subheader("Book", anchor=False)
    books = {each.name: each for each in core.list_books(workspace)}
    clocks = [
        f"Practice, at {sentences.book_clock(each)}" if each.clock else sentences.book_clock(each).capitalize()
        for each in books.values()
    ]
    chosen = st.radio(
        "Open book",
        list(books),
        list(books).index(book.name),
        format_func=lambda name: name.replace("_", r"\_"),
        captions=clocks,
        label_visibility="collapsed",
    )
    if chosen != book.name:
        session.open_book(chosen)
        session.done()
    book_settings.show(book)
    if span := core.prices.price_span(workspace):
        with st.expander("New practice book"), st.form(session.key("new book"), border=False):
            name = st.text_input("Book name")
            start = st.date_input("Start at the close of", None, *span, format="DD/MM/YYYY")
            capital = st.number_input("Capital, ₹", value=5_000_000, step=100_000)
            slippage = st.number_input(
                "Its slippage, basis points", value=0.0, step=1.0, help="Lost on each market fill. 10 is 0.1%."
            )
            if st.form_submit_button("Start the book", type="primary"):
                with markup.refusals():
                    if start is None:
                        raise core.Refusal("Choose the day on which the book starts.")
                    start_it = partial(core.new_book, workspace, name, start, capital, slippage)
                    session.open_book(confirm.once(("new book", name), start_it).name)
                    session.done(then="desk")
    if not workspace.is_simulated:
        book_settings.new_real_book()

with left, st.container(border=True):
    st.subheader("Profile", anchor=False)
    profiles.show()

with left, st.container(border=True):
    st.subheader("Your data", anchor=False)
    backups.show()

with right, st.container(border=True):
    st.subheader("Hindsight", anchor=False)
    services.hindsight()

with right, st.container(border=True):
    st.subheader("Groq", anchor=False)
    services.groq()
