"""The Lab's first question: one instrument's forecasts against what followed."""

from datetime import date

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import core
from app import markup, session
from app.charts import lab
from app.widgets.desk import forecasts


def show(symbols: list[str], head: DeltaGenerator) -> None:
    workspace = session.workspace()
    book = session.book()
    this_year = workspace.date_in(book).year
    years = list(range(this_year, 1999, -1)) or [this_year]
    with head:
        symbol = session.pick_symbol(symbols)
        core.upkeep.set_preference(workspace, "symbol", symbol)
        usual = years.index(2015) if 2015 in years else len(years) - 1
        since = st.selectbox("From", years, usual, "From {}".format, label_visibility="collapsed", width=140)
    st.caption("Models are refitted each January. Each forecast is graded five days later, up to this book's date.")
    with st.spinner("Fitting each year's models. They are kept for next time."):
        card = core.lab.read_scorecard(workspace, symbol, book.name, date(since, 1, 1))
    forecasts.scorecard(card)
    if card.days["date"].iloc[0].year < 2015:
        st.caption("Years before 2015 flatter the volatility model a little: its starting weights were fitted on them.")
    if caveats := card.caveats:
        markup.notice(*caveats, kind="warning")
    st.subheader("Forecast volatility, and what followed", anchor=False)
    lab.volatility(card)
    left, right = st.columns(2)
    with left:
        st.subheader("When it said a rise was likelier, was it?", anchor=False)
        lab.calibration(card.direction, "chance of a rise")
    with right:
        st.subheader("When it said wilder, was it?", anchor=False)
        lab.volatility_calibration(card)
