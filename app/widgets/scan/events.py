"""The list of dated events: adding, editing and importing."""

from datetime import date

import streamlit as st

import core
from app import markup, session
from app.widgets.data import file_import
from app.widgets.shared import paging
from core import formats


def _form(event: core.scan.Event | None) -> None:
    workspace = session.workspace()
    key = f"event {event.id if event else 'new'}"
    known = core.symbols(workspace)
    if event and event.symbol:
        known = [event.symbol, *(symbol for symbol in known if symbol != event.symbol)]
    with st.form(key, border=False, clear_on_submit=False):
        day = st.date_input(
            "Date",
            event.day if event else None,
            date(1970, 1, 1),
            date(2099, 12, 31),
            f"day {key}",
            format="DD/MM/YYYY",
        )
        title = st.text_input(
            "Event", event.title if event else "", placeholder="Results, RBI policy, Budget", key=f"title {key}"
        )
        symbol = st.selectbox(
            "For", known, 0 if event and event.symbol else None, placeholder="The whole market", key=f"for {key}"
        )
        if st.form_submit_button("Save the event", type="primary", key=f"save {key}"):
            with markup.refusals():
                if day is None:
                    raise core.Refusal("Choose the event's date.")
                core.scan.add_event(workspace, day, title, symbol, replacing=event.id if event else None)
                session.done("The event is saved.")


def _import() -> None:
    label = "CSV or Excel with a date, an event and, if you like, a symbol or company"
    uploads = st.file_uploader(
        label, accept_multiple_files=True, key=f"events {st.session_state.get('events_done', 0)}"
    )
    files = [core.PriceFile(upload.name, upload.getvalue()) for upload in uploads]
    if not files:
        return
    try:
        added = core.scan.import_events(session.workspace(), files)
    except core.prices.AmbiguousDates as question:
        if (order := file_import.ask_for_date_order(question)) is None:
            return
        added = core.scan.import_events(session.workspace(), files, order)
    st.session_state.events_done = st.session_state.get("events_done", 0) + 1
    session.done(f"Imported {formats.count(added, 'new event')}.")


def show() -> None:
    """The events to come, with the ways to add, import, edit and remove them."""
    workspace = session.workspace()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Events", anchor=False, width="content")
        with st.popover("Add an event", icon=":material/add:"):
            _form(None)
        with st.popover("Import events", icon=":material/upload:"), markup.refusals():
            _import()
        since = date.min if st.toggle("Past ones too") else workspace.date_in(session.book())
    listed = core.scan.list_events(workspace, since)
    rows = st.container(gap="xxsmall")
    if not listed:
        st.caption(
            "None to come. Add results days, RBI meetings and the Budget, and the scan and the ticket will warn you."
        )
    for event in listed[paging.first_row(len(listed), "events") :][: paging.PAGE]:
        with rows, st.container(horizontal=True, vertical_alignment="center", wrap=False):
            markup.show(
                markup.tag("b", formats.day(event.day)), markup.chip(event.symbol or "whole market"), event.title
            )
            with st.popover("Edit", size="small"):
                _form(event)
            if st.button("Remove", key=f"remove event {event.id}", size="small"):
                with markup.refusals():
                    core.scan.remove_event(workspace, event.id)
                    session.done()
