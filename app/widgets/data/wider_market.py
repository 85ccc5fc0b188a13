"""The wide market in one click, for a page whose result rests on today's winners."""

import streamlit as st

import core
from app import markup, session
from core import formats


def offer() -> None:
    """Draws nothing unless the stored shares are a list of winners, and more can be fetched."""
    workspace = session.workspace()
    if not core.prices.needs_wider_market(workspace):
        return
    wide = core.prices.DEFAULT_MARKET
    is_chosen = core.prices.chosen_market(workspace) == wide
    job = core.upkeep.current_job(workspace)
    is_busy = bool(job and job.is_running)
    if is_chosen and (is_busy or core.upkeep.next_retry(workspace)):
        arrived = len(wide.symbols) - len(core.prices.members_without_prices(workspace))
        markup.show(markup.quiet(f"The wide market is on its way: {arrived} of {len(wide.symbols)} shares so far."))
        return
    with st.container(horizontal=True, vertical_alignment="center"), markup.refusals():
        label = "Fetch the rest of the wide market" if is_chosen else "Fetch the wide market"
        if st.button(label, icon=":material/download:", disabled=is_busy):
            core.prices.choose_market(workspace, wide)
            core.upkeep.start_fetching(workspace)
            session.done()
        shares = formats.count(len(wide.symbols), "share")
        st.caption(f"{shares}, the fallen ones too, for a fair test against NIFTY. It runs in the background.")
