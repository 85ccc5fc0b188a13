"""Which prices does this profile hold, and where did they come from?"""

import streamlit as st

import core
from app import markup, session
from app.widgets.data import file_import, market, nse_lists, questions, stored_prices, yahoo
from app.widgets.shared import job_progress
from app.widgets.trades import attention
from core import formats

workspace = session.workspace()


def study_everything(progress: core.Progress) -> str:
    result = core.study(workspace, progress=progress)
    added = formats.count(sum(result.added.values()), "new memory", "new memories")
    short = list(result.skipped.values())
    more = [f"{len(short) - 1} more have too little history."] if short[1:] else []
    return " ".join([f"Studied {formats.count(len(result.added), 'instrument')}: {added}.", *short[:1], *more])


st.title("Data", anchor=False)
if workspace.is_simulated:
    markup.notice("The demo holds only simulated prices. Use real prices, above, fetches NSE's from Yahoo.")
    if st.button("Import my own files instead"):
        session.open_profile("default")
        session.done()
    stored_prices.listing()
    st.stop()

with st.container():
    is_busy = job_progress.show()
with st.container(border=True):
    st.subheader("Your market", anchor=False)
    market.controls(is_busy)
left, right = st.columns(2, border=True)
with left:
    st.subheader("From Yahoo", anchor=False)
    yahoo.controls(is_busy)
with right:
    st.subheader("From files", anchor=False)
    readings = file_import.choose()
if readings:
    with st.container(border=True), markup.refusals():
        file_import.preview(readings)
with st.expander("From NSE's lists: holidays, futures lots and more"):
    nse_lists.controls()

if core.prices.list_series(workspace):
    attention.trades_in(core.list_books(workspace), waiting=False)
    to_answer = st.container()
    st.subheader("Stored prices", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(
            "Study history", type="secondary" if core.replay.studied(workspace) else "primary", disabled=is_busy
        ):
            core.upkeep.start_job(workspace, study_everything)
            session.done()
        st.caption("Replays every past setup, after charges, so that the Desk has similar trades to compare.")
    every, one, imports = st.tabs(["All series", "Splits, dividends, lots and removal", "Imports"])
    with every:
        stored_prices.listing()
    with one:
        stored_prices.one_series()
    with imports:
        stored_prices.imports()
    with to_answer:  # last, since the first check of hundreds of series takes some seconds
        questions.about_every_series()
