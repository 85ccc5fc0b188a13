"""The Journal's figures, charts and tabs, for the trades that its filters leave."""

import streamlit as st

import core
from app import markup, session
from app.charts import journal as journal_charts
from app.widgets.journal import figures, money, pnl_calendar, tradebook_import, tradebook_state
from app.widgets.shared import in_doubt
from app.widgets.trades import attention

TABS = ["Breakdown", "Calendar", "Spread of results", "Your choices", "Predictions"]


def _tabs(journal: core.Journal) -> None:
    names = TABS[: -1 if journal.departures else -2] if journal.book.is_tradebook else TABS
    where, calendar, spread, *of_plans = st.tabs(names)
    with where:
        figures.breakdown(journal)
    with calendar:
        pnl_calendar.show(journal.daily)
    with spread:
        journal_charts.spread(journal)
    for tab, draw in zip(of_plans, (figures.departures, figures.predictions), strict=False):
        with tab:
            draw(journal)


def _against_the_plans(book: core.Book) -> None:
    workspace = session.workspace()
    lines = core.tradebook.departures_in_words(core.tradebook.list_departures(workspace, book.name))
    lines += core.tradebook.untraded_in_words(workspace, book.name)
    if lines:
        markup.show(markup.stacked(markup.tag("b", "Against your plans"), *lines))


def show(journal: core.Journal, *, is_narrowed: bool, is_adding: bool) -> None:
    attention.trades_in([journal.book])
    is_answering = st.query_params.get("view") == in_doubt.QUESTIONS
    first, second = st.container(), st.container()
    with second if is_answering else first:
        money.show(journal.money)
        if journal.book.is_tradebook and not is_narrowed:
            _against_the_plans(journal.book)
    if journal.book.is_tradebook and not (is_narrowed or is_adding):
        with first if is_answering else second:
            tradebook_state.show()
    if journal.figures:
        st.subheader("Closed positions", anchor=False)
        figures.headline(journal)
    elif journal.has_part_sales:
        markup.show(markup.quiet("Win rate and the other figures follow once a position has closed in full."))
        pnl_calendar.show(journal.daily)
    elif is_narrowed and not journal.money.count:
        markup.notice("No closed position fits all of those filters.")
    elif not (is_adding or journal.money.count or journal.money.in_doubt):
        desk = "" if journal.book.is_tradebook else markup.link("Take one on the Desk.", "desk")
        markup.notice("No trade has closed in this book yet.", desk)
        tradebook_import.offer(type="primary")
    if len(journal.curve):
        journal_charts.equity(journal)
    if journal.figures:
        _tabs(journal)
    elif journal.departures:
        figures.departures(journal)
