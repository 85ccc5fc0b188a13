"""What stands at the top of a tradebook's Journal: the first look, open questions, and prices to fetch."""

from datetime import date

import streamlit as st

import core
from app import markup, session
from app.widgets.shared import job_progress
from core import formats

MOST_ASKED, MOST_NAMES = 5, 12


def _first_look(journal: core.Journal) -> None:
    """From an import until the trader closes it."""
    workspace = session.workspace()
    if core.upkeep.preference(workspace, "first_look") != "shown":
        return
    look = core.journal.first_look(workspace, journal)
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True):
            markup.show(markup.tag("span", look.headline, style="big"))
            if st.button("Close", size="small", key="close the first look"):
                core.upkeep.set_preference(workspace, "first_look", "closed")
                session.done()
        rows = (
            (markup.tag("b", each.title), markup.signed(formats.gain(-each.amount), -1), markup.cited(each.evidence))
            for each in look.costs
        )
        if look.costs:
            markup.show(markup.table(rows, ("What cost you most", "", "")))
        if look.costs[1:]:
            markup.show(markup.quiet("One trade can count in several of these."))


def _split(question: core.tradebook.Question, key: str) -> None:
    workspace, book = session.workspace(), session.book().name
    ratio = st.number_input(
        "Each share became", 0.001, 1000.0, question.ratio, format="%.4g", width=150, key=f"{key} ratio"
    )
    if st.form_submit_button("Yes, by that many", type="primary"):
        if ratio is None:
            raise core.Refusal("Say how many shares each became: 2 for a 1:1 bonus, 1.5 for a 1:2 bonus.")
        session.done(str(core.tradebook.answer_split(workspace, book, question.symbol, question.day, ratio)))
    if st.form_submit_button("No, the count did not change"):
        session.done(str(core.tradebook.answer_split(workspace, book, question.symbol, question.day, 1)))


def _holding(question: core.tradebook.Question, key: str) -> None:
    workspace, book = session.workspace(), session.book().name
    quantity = st.number_input("Shares bought", 1, value=question.quantity, width=130, key=f"{key} quantity")
    price = st.number_input("At", value=None, format="%.2f", width=130, key=f"{key} price")
    day = st.date_input("On", None, date(1990, 1, 1), question.day, format="DD/MM/YYYY", width=130, key=f"{key} day")
    if st.form_submit_button("Add the purchase", type="primary"):
        if not (quantity and day and price is not None):
            raise core.Refusal("Give the number of shares, the price that you paid and the date.")
        session.done(str(core.tradebook.answer_holding(workspace, book, question.symbol, day, quantity, price)))
    ratio = st.number_input("Or each share became", 0.001, 1000.0, None, format="%.4g", width=160, key=f"{key} ratio")
    if st.form_submit_button("It was a split or bonus"):
        if ratio is None:
            raise core.Refusal("Say how many shares each became: 2 for a 1:1 bonus, 1.5 for a 1:2 bonus.")
        session.done(str(core.tradebook.answer_split(workspace, book, question.symbol, question.day, ratio)))
    if st.form_submit_button("Leave them out"):
        session.done(str(core.tradebook.leave_sales_out(workspace, book, question)))


def _expiry(question: core.tradebook.Question, key: str) -> None:
    workspace, book = session.workspace(), session.book().name
    close = st.number_input("The close", value=None, format="%.2f", width=150, key=f"{key} close")
    if st.form_submit_button("Settle at that close", type="primary"):
        if close is None:
            raise core.Refusal(f"Give the close of {question.symbol} on {formats.day(question.day)}.")
        session.done(str(core.tradebook.answer_expiry(workspace, book, question.symbol, question.day, close)))
    if not question.has_futures and st.form_submit_button("It expired worthless"):
        session.done(str(core.tradebook.answer_expiry(workspace, book, question.symbol, question.day, None)))


FORMS = {"split": _split, "holding": _holding, "expiry": _expiry}


def _questions() -> None:
    workspace, book = session.workspace(), session.book().name
    asked, answers = core.tradebook.list_questions(workspace, book), core.tradebook.list_answers(workspace, book)
    if not (asked or answers):
        return
    label = f"{formats.count(len(asked), 'question')} could change these figures" if asked else "Your answers"
    with st.expander(label, expanded=bool(asked), icon=":material/help:" if asked else None):
        for question in asked[:MOST_ASKED]:
            key = f"{book} {question.about} {question.symbol} {question.day} {question.quantity}"
            with st.form(key, border=False), markup.refusals():
                markup.show(question.text)
                with st.container(horizontal=True, vertical_alignment="bottom"):
                    FORMS[question.about](question, key)
        if asked[MOST_ASKED:]:
            markup.show(markup.quiet(f"{len(asked) - MOST_ASKED} more follow as you answer these."))
        for answer in reversed(answers):
            with st.container(horizontal=True, vertical_alignment="center"):
                markup.show(markup.quiet(str(answer)), width="content")
                if st.button("Undo", size="small", key=f"undo answer {answer.id} {answer}"):
                    with markup.refusals():
                        session.done(f"Taken back: {core.tradebook.undo_answer(workspace, book, answer.id)}")


def _names(unknown: dict[str, str]) -> None:
    workspace, book = session.workspace(), session.book().name
    with (
        st.popover(f"Give {formats.count(len(unknown), 'name')} a symbol", size="small"),
        st.form("names", border=False),
    ):
        st.caption("Their trades count already. With its NSE symbol, a share can have prices too.")
        typed = {}
        for stand_in, name in list(unknown.items())[:MOST_NAMES]:
            with st.container(horizontal=True, vertical_alignment="center"):
                markup.show(name)
                typed[stand_in] = st.text_input(
                    "NSE symbol",
                    placeholder="NSE symbol",
                    label_visibility="collapsed",
                    width=160,
                    key=f"name {stand_in}",
                )
        if st.form_submit_button("Save the symbols"):
            with markup.refusals():
                given = {stand_in: symbol for stand_in, symbol in typed.items() if symbol.strip()}
                session.done(
                    *(
                        f"{unknown[each]} is {core.tradebook.name_share(workspace, book, each, given[each])}."
                        for each in given
                    )
                )


def _prices() -> None:
    workspace, book = session.workspace(), session.book().name
    if st.session_state.get("is_fetching_for_a_tradebook"):
        job = core.upkeep.current_job(workspace)
        if job and job.is_running:
            job_progress.show()
            return
        del st.session_state.is_fetching_for_a_tradebook
        if job:
            markup.notice(job.text, kind="error" if job.failed else "info")
    unpriced = core.tradebook.without_prices(workspace, book)
    if not (unpriced.symbols or unpriced.names):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        lacking = formats.some_of([*unpriced.symbols, *unpriced.names.values()], 3)
        markup.show(markup.quiet(f"No prices for {lacking}. They add charts and the market's state."), width="content")
        if unpriced.symbols and st.button(
            f"Fetch {formats.count(len(unpriced.symbols), 'symbol')} from Yahoo", size="small"
        ):
            core.upkeep.start_job(
                workspace, lambda progress: core.prices.fetch_for_tradebook(workspace, book, progress)
            )
            st.session_state.is_fetching_for_a_tradebook = True
            session.done()
        if unpriced.names:
            _names(unpriced.names)


def show(journal: core.Journal) -> None:
    _first_look(journal)
    _questions()
    _prices()
