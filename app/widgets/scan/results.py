"""What is scanned, and the scan's progress."""

from pathlib import Path

import streamlit as st

import core
from app import markup, session
from app.widgets.shared import form_keys, job_progress


def edit_watchlist() -> None:
    workspace = session.workspace()
    stored = core.symbols(workspace)
    watched = core.watchlist(workspace)
    key = form_keys.current("watchlist")
    with st.popover("Watchlist", icon=":material/visibility:", key=f"open {key}"), st.form(key, border=False):
        chosen = st.multiselect(
            "Scan these", sorted({*stored, *watched}), watched, placeholder="Everything that has prices"
        )
        st.caption("NIFTY 50, BANK NIFTY, Reliance, TCS and Infosys are always scanned. Fetch other symbols on Data.")
        if st.form_submit_button("Save the watchlist", key=f"save {key} {watched}"):
            with markup.refusals():
                for symbol in {*chosen} ^ {*watched}:
                    (core.unwatch if symbol in watched else core.watch)(workspace, symbol)
                form_keys.retire("watchlist")
                session.done()


@st.cache_resource(max_entries=4, show_spinner=False)
def _latest(store: Path) -> dict[str, tuple[object, core.Scan]]:
    """Shared by every tab, since following a link or reloading starts a new session."""
    return {}


def result(everything: bool) -> core.Scan | None:
    """Scans again only when something that it rests on has changed. Any click cuts a scan short."""
    workspace = session.workspace()
    book = session.book()
    state = st.session_state
    inputs = (core.scan.scan_inputs(workspace, book), everything)
    latest = _latest(workspace.store.path)
    rested_on, found = latest.get("scan", (None, None))
    if rested_on == inputs:
        return found
    if state.get("cancelled scan") != inputs:
        place = st.empty()
        with place.container(horizontal=True, vertical_alignment="center"):
            progress = job_progress.bar()
            is_cancelled = st.button("Cancel", key="cancel scan")
        found = None if is_cancelled else core.run_scan(workspace, book.name, everything=everything, progress=progress)
        place.empty()
        if found:
            latest["scan"] = inputs, found
            return found
        state["cancelled scan"] = inputs
    if st.button("The scan was cancelled. Scan again", type="primary"):
        del state["cancelled scan"]
        st.rerun()
    return None
