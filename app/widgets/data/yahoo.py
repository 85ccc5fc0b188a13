"""Fetching from Yahoo, and the watchlist."""

import streamlit as st

import core
from app import markup, session


def fetch_and_open_the_desk() -> None:
    """The way from the demo to real prices. A new profile is asked first, and stored prices are not fetched over."""
    session.open_profile("default")
    workspace = core.open_workspace("default")
    if not (core.symbols(workspace) or core.upkeep.first_start.is_due(workspace)):
        core.upkeep.start_fetching(workspace)
    session.done(then="desk")


def controls(is_busy: bool) -> None:
    workspace = session.workspace()
    yours = ", your watchlist and your market" if core.prices.chosen_market(workspace) else " and your watchlist"
    st.write(f"NIFTY 50, BANK NIFTY, Reliance, TCS, Infosys, India VIX, NIFTYBEES, BANKBEES{yours}.")
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Fetch and study", type="primary", disabled=is_busy):
            core.upkeep.start_fetching(workspace)
            session.done()
        follows = core.prices.follows_yahoo(workspace)
        if st.toggle("Update when the app opens", follows) != follows:
            core.prices.follow_yahoo(workspace, not follows)
            session.done()
    with (
        st.form("watch", border=False, clear_on_submit=True),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        spelling = st.text_input("Add an NSE symbol to the watchlist", placeholder="M&M, sbin or ITC.NS")
        is_asked = st.form_submit_button("Add", disabled=is_busy)
    if is_asked:
        core.upkeep.start_job(workspace, lambda progress: _add(workspace, spelling, progress))
        session.done()
    with st.container(horizontal=True, gap="xsmall"):
        for symbol in core.watchlist(workspace):
            if st.button(symbol, icon=":material/close:", size="small", help="Stop fetching it. Its prices stay."):
                with markup.refusals():
                    core.unwatch(workspace, symbol)
                    session.done()


def _add(workspace: core.Workspace, spelling: str, progress: core.Progress) -> str:
    progress(0, "Fetching from Yahoo")
    symbol = core.watch(workspace, spelling)
    return " ".join([f"{symbol} is on the watchlist.", *core.study(workspace, [symbol], progress).skipped.values()])
