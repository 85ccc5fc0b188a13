"""The Scan's filters. The profile keeps them, so that they outlast a visit to the Desk."""

import json

import streamlit as st

import core
from app import session

SORTS = {
    core.scan.SortBy.EDGE: "Best first",
    core.scan.SortBy.STRENGTH: "Relative strength",
    core.scan.SortBy.VOLUME: "Volume against usual",
    core.scan.SortBy.HIGH: "Nearest the 52-week high",
    core.scan.SortBy.SYMBOL: "Symbol",
}
EXAMPLE = "close > sma(close, 200) and volume > 5 lakh"


def draw(views: list[str], usual: str) -> tuple[str, list[str], str, core.scan.SortBy]:
    """The view, the setups, the condition and the order. A view is kept only while it is not the usual one."""
    workspace = session.workspace()
    known = core.scan.setup_names(workspace)
    kept = json.loads(core.upkeep.preference(workspace, "scan") or "{}")
    starting = (
        kept["view"] if kept.get("view") in views else usual,
        [name for name in kept.get("setups", []) if name in known],
        kept.get("condition", ""),
        core.scan.SortBy(kept.get("sort", core.scan.SortBy.EDGE)),
    )
    keys = [f"scan {name} {workspace.store.uid}" for name in (f"view {usual}", "setups", "condition", "sort")]
    for key, value in zip(keys, starting, strict=True):
        st.session_state.setdefault(key, value)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        view = st.segmented_control("Show", views, required=True, key=keys[0]) or usual
        names = st.multiselect("Setup", known, placeholder="Any", width=190, key=keys[1])
        text = st.text_input("Condition", placeholder=EXAMPLE, key=keys[2])
        by = st.selectbox("Sort by", list(SORTS), format_func=SORTS.__getitem__, width=200, key=keys[3])
    if (view, names, text, by) != starting:
        chosen = {"view": None if view == usual else view, "setups": names, "condition": text, "sort": by}
        core.upkeep.set_preference(workspace, "scan", json.dumps(chosen))
    return view, names, text, by
