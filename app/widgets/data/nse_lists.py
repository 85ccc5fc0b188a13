"""NSE's lists from the trader's own files, and the holidays that the trader adds."""

from datetime import date

import streamlit as st

import core
from app import markup, sentences, session
from app.widgets.data import file_import
from app.widgets.shared import form_keys
from core import formats


def _files() -> None:
    workspace = session.workspace()
    label = (
        "Holidays, futures lots, symbol changes, listed shares or ETFs, industries, corporate actions or board meetings"
    )
    uploads = st.file_uploader(label, accept_multiple_files=True, key=form_keys.current("lists"))
    files = [core.PriceFile(upload.name, upload.getvalue()) for upload in uploads]
    if not files:
        return
    try:
        found = core.prices.read_lists(workspace, files)
    except core.prices.AmbiguousDates as question:
        order = file_import.ask_for_date_order(question, key="order of a list's dates")
        if order is None:
            return
        found = core.prices.read_lists(workspace, files, order)
    if st.button(f"Import {formats.count(len(found), 'list')}", type="primary"):
        lines = core.prices.save_lists(workspace, found)
        form_keys.retire("lists")
        session.done(*lines)


def _holidays() -> None:
    workspace = session.workspace()
    with (
        st.form(form_keys.current("holiday"), border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        latest = date(workspace.today.year + 5, 12, 31)
        day = st.date_input("A day on which NSE is closed", None, date(2000, 1, 1), latest, format="DD/MM/YYYY")
        is_asked = st.form_submit_button("Add the holiday")
    if is_asked:
        if day is None:
            raise core.Refusal("Choose the day.")
        added = core.prices.add_holidays(workspace, [day])
        form_keys.retire("holiday")
        session.done(sentences.holidays_line(added))


def _added_holidays() -> None:
    workspace = session.workspace()
    with st.container(horizontal=True, gap="xsmall"):
        for day in reversed(core.prices.list_holidays(workspace)):
            if st.button(formats.day(day), icon=":material/close:", size="small", help="Take this holiday back."):
                core.prices.remove_holiday(workspace, day)
                session.done(f"{formats.day(day)} is no longer a holiday.")


def controls() -> None:
    workspace = session.workspace()
    st.caption(
        f"Holidays are built in to {formats.day(core.prices.HOLIDAYS_KNOWN_THROUGH)}, and futures lots are those of "
        f"{core.prices.lots_as_of(workspace):%B %Y}. For newer ones, download NSE's lists and bring them here."
    )
    left, right = st.columns(2, gap="medium")
    with left, markup.refusals():
        _files()
    with right:
        for part in (_holidays, _added_holidays):
            with markup.refusals():
                part()
