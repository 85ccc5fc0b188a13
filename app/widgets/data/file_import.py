"""Choosing price files, and previewing them before anything is saved."""

import os
from pathlib import Path

import streamlit as st

import core
from app import markup, sentences, session
from app.widgets.data import questions
from core import formats

MOST_SHOWN = 30
SYMBOLS_SHOWN = 8  # so that Import stays on the screen
ORDERS = {
    "Day first: 02/03 is 2 March": core.DateOrder.DAY_FIRST,
    "Month first: 02/03 is 3 February": core.DateOrder.MONTH_FIRST,
}
CONFLICTS = {
    "Keep the stored days and add only the new ones": core.OnConflict.KEEP,
    "Replace the stored days": core.OnConflict.REPLACE,
}


def ask_for_date_order(question: core.prices.AmbiguousDates, key: str | None = None) -> core.DateOrder | None:
    markup.notice(question.doubt, kind="warning")
    return ORDERS.get(st.radio("Which comes first?", list(ORDERS), index=None, key=key) or "")


def choose() -> list[core.prices.PriceSheet]:
    """What the chosen files hold. They are read once, however often the page is drawn."""
    state, turn = st.session_state, st.session_state.get("imports_done", 0)
    uploads = st.file_uploader("CSV, TSV, xlsx or zip files", accept_multiple_files=True, key=f"uploads {turn}")
    left, right = st.columns([2, 1])
    path = left.text_input("Or a file or folder on this computer", key=f"path {turn}").strip().strip('"')
    symbol = right.text_input(
        "Symbol",
        placeholder="From the file",
        key=f"named {turn}",
        help="Names a file of one instrument, or picks one from a file of many.",
    ).strip()
    if not (uploads or path):
        state.pop("readings", None)
        return []

    def read(order: core.DateOrder | None) -> list[core.prices.PriceSheet]:
        question = [upload.file_id for upload in uploads], path, symbol, order, session.workspace().profile
        if state.get("readings", [None])[0] != question:
            with st.spinner("Reading"):
                files = [core.PriceFile(upload.name, upload.getvalue()) for upload in uploads]
                files += core.files_at([Path(os.path.expanduser(path))] if path else [])  # noqa: PTH111 (never raises)
                state.readings = question, core.prices.read_files(session.workspace(), files, symbol or None, order)
        readings: list[core.prices.PriceSheet] = state.readings[1]
        return readings

    with markup.refusals():
        try:
            return read(None)
        except core.prices.AmbiguousDates as question:
            order = ask_for_date_order(question)
            return read(order) if order else []
    return []


def _symbols(merges: list[core.prices.Merge]) -> None:
    rows = (
        (
            markup.tag("b", merge.symbol),
            f"{formats.day(merge.incoming.day(0))} to {formats.day(merge.incoming.day(-1))}",
            *(formats.number(count, 0) for count in (len(merge.incoming), merge.added, merge.disagreeing)),
            formats.number(merge.incoming.close[-1]),
            merge.source,
        )
        for merge in merges[:SYMBOLS_SHOWN]
    )
    markup.show(markup.table(rows, ("Symbol", "Dates", "Rows kept", "New", "Disagree", "Last close", "From")))
    if merges[SYMBOLS_SHOWN:]:
        st.caption(
            f"And {formats.count(len(merges) - SYMBOLS_SHOWN, 'more symbol')}. Type one under Symbol to take it alone."
        )


def _files(readings: list[core.prices.PriceSheet]) -> None:
    layouts = list(dict.fromkeys(reading.layout for reading in readings))
    for layout in layouts[:MOST_SHOWN]:
        sources = [reading.source for reading in readings if reading.layout == layout]
        named = sources[0] + (f" and {len(sources) - 1} more" if sources[1:] else "")
        markup.show(markup.quiet(f"Layout of {named}: {layout}."))
    for notice in [f"{reading.source}: {notice}" for reading in readings for notice in reading.notices][:MOST_SHOWN]:
        markup.notice(notice)
    left_out = [(reading.source, reason, rows) for reading in readings for reason, rows in reading.left_out.items()]
    if left_out:
        total = sum(len(rows) for *_, rows in left_out)
        with st.expander(f"{formats.count(total, 'row')} left out", expanded=len(left_out) <= 5):
            rows = ((source, sentences.row_ranges(rows, 200), reason) for source, reason, rows in left_out)
            markup.show(markup.table(rows, ("File", "Rows", "Why")))


def _decide(readings: list[core.prices.PriceSheet], merges: list[core.prices.Merge]) -> None:
    on_conflict: core.OnConflict | None = core.OnConflict.REFUSE
    if disputes := [merge.disagreement for merge in merges if merge.disagreement]:
        for dispute in disputes[:MOST_SHOWN]:
            markup.notice(dispute, kind="warning")
        on_conflict = CONFLICTS.get(st.radio("Where they disagree", list(CONFLICTS), index=None) or "")
    elif not any(merge.added for merge in merges):
        markup.notice("All of these candles are stored already.")
        return
    replaces = on_conflict is core.OnConflict.REPLACE
    questions.first_say(core.prices.resting_on_readings(session.workspace(), readings, replace=replaces))
    done = st.session_state.get("imports_done", 0)
    if st.button("Import", type="primary", disabled=on_conflict is None, key=f"import {done}") and on_conflict:
        with st.spinner("Saving"):
            results = core.prices.save_readings(session.workspace(), readings, on_conflict)
            st.session_state.imports_done = done + 1
        counts = sentences.import_counts([result.merge for result in results], replaced=replaces)
        gaps = sorted((gap for result in results for gap in result.gaps), key=lambda gap: gap.after)
        session.done(f"Imported {counts}.", *map(str, gaps[-1:]))


def preview(readings: list[core.prices.PriceSheet]) -> None:
    workspace = session.workspace()
    merges = core.prices.preview(workspace, readings)
    st.subheader("Preview: nothing is saved yet", anchor=False)
    _symbols(merges)
    for notice in [merge.notice for merge in merges if merge.notice][:MOST_SHOWN]:
        markup.notice(notice)
    decision = st.container()
    _files(readings)
    with decision, markup.refusals():
        _decide(readings, merges)
