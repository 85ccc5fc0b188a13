"""What a tradebook's Journal asks for: answers to its questions, and prices."""

import streamlit as st

import core
from app import markup, session
from app.widgets.journal import tradebook_questions
from app.widgets.shared import job_progress
from core import formats

MOST_NAMES = 12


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
    job = core.upkeep.current_job(workspace)
    is_busy = bool(job and job.is_running)
    if st.session_state.get("is_fetching_for_a_tradebook"):
        if is_busy:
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
            f"Fetch {formats.count(len(unpriced.symbols), 'symbol')} from Yahoo", size="small", disabled=is_busy
        ):
            core.upkeep.start_job(
                workspace, lambda progress: core.prices.fetch_for_tradebook(workspace, book, progress)
            )
            st.session_state.is_fetching_for_a_tradebook = True
            session.done()
        if unpriced.names:
            _names(unpriced.names)


def show() -> None:
    tradebook_questions.show()
    _prices()
