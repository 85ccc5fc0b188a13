"""How am I doing, and where do I lose?"""

import streamlit as st

import core
from app import markup, sentences, session
from app.charts import journal as journal_charts
from app.widgets.journal import figures, past_trades, pnl_calendar, tradebook_import, tradebook_state
from app.widgets.memory import habits
from app.widgets.shared import paging
from app.widgets.trades import attention, tables

workspace, book = session.workspace(), session.book()
whole = core.read_journal(workspace, book.name)
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Journal", anchor=False, width="content")
    only = figures.filters(whole)
    st.space("stretch")
    if len(whole.trades) or len(whole.curve):
        figures.downloads()
    adding = f"adding {st.session_state.get('tradebooks_done', 0)}"
    if st.session_state.pop("wants_to_import", False):
        st.session_state[adding] = True
    is_adding = st.toggle("Add past trades", key=adding, help="Import a broker's tradebook, or enter a trade by hand.")
if is_adding:
    past_trades.show()
elif book.is_tradebook:
    tradebook_state.show(whole)

journal = core.read_journal(workspace, book.name, only) if only else whole
attention.trades_in([book])
if journal.has_part_sales:
    markup.show(markup.tag("b", sentences.realised_line(journal.realised)))
if journal.figures:
    figures.headline(journal)
elif journal.has_part_sales:
    markup.show(markup.quiet("Win rate and the other figures follow once a trade has closed in full."))
    pnl_calendar.show(journal.daily)
elif only:
    markup.notice("No closed trade has all of those labels.")
elif not is_adding:
    desk = "" if book.is_tradebook else markup.link("Take one on the Desk.", "desk")
    markup.notice("No trade has closed in this book yet.", desk)
    tradebook_import.offer(type="primary")
if len(journal.curve):
    journal_charts.equity(journal)
if journal.figures:
    where, repeated, spread, calendar, choices, graded, closed = st.tabs(
        ["Where", "Habits", "Spread of results", "Calendar", "Your choices", "Predictions", "Trades"]
    )
    with where:
        figures.breakdown(journal)
    with repeated:
        found = core.journal.read_habits(workspace, book.name)
        markup.show(markup.tag("b", found.headline), markup.quiet("The filters do not apply here." if only else ""))
        habits.show(found, "journal")
    with spread:
        journal_charts.spread(journal)
    with calendar:
        pnl_calendar.show(journal.daily)
    with choices:
        figures.departures(journal)
    with graded:
        figures.predictions(journal)
    with closed:
        table = st.container()
        newest_first = journal.trades.index[::-1]
        shown = newest_first[paging.first_row(len(newest_first)) :][: paging.PAGE]
        with table:
            tables.ended([core.get_trade(workspace, int(number)) for number in shown])
elif journal.departures:
    figures.departures(journal)
