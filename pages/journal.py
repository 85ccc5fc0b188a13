"""How am I doing, and where do I lose?"""

import streamlit as st

import core
from app import journal_charts, session, text
from app.widgets import figures, history, paging, pnl_calendar, trades

workspace, book = session.workspace(), session.book()
whole = core.read_journal(workspace, book.name)
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Journal", anchor=False, width="content")
    only = figures.filters(whole)
    st.space("stretch")
    if len(whole.trades) or len(whole.curve):
        figures.downloads()
    is_adding = st.toggle(
        "Add past trades",
        key=f"adding {st.session_state.get('tradebooks_done', 0)}",
        help="Enter a trade by hand, or import a broker's tradebook.",
    )
if is_adding:
    history.show()

journal = core.read_journal(workspace, book.name, only) if only else whole
if journal.figures:
    figures.headline(journal)
elif only:
    text.notice("No closed trade has all of those labels.")
else:
    text.notice(
        "No trade has closed in this book yet.", text.link("Take one on the Desk", "desk"), "or add past trades."
    )
if len(journal.curve):
    journal_charts.equity(journal)
if journal.figures:
    where, spread, calendar, choices, graded, closed = st.tabs(
        ["Where", "Spread of results", "Calendar", "Your choices", "Predictions", "Trades"]
    )
    with where:
        figures.breakdown(journal)
    with spread:
        journal_charts.spread(journal)
    with calendar:
        pnl_calendar.show(journal.daily)
    with choices:
        figures.departures(journal)
    with graded:
        figures.predictions(journal)
    with closed:
        table, newest_first = st.container(), journal.trades.index[::-1]
        shown = newest_first[paging.first_row(len(newest_first)) :][: paging.PAGE]
        with table:
            trades.ended([core.get_trade(workspace, int(number)) for number in shown])
elif journal.departures:
    figures.departures(journal)
