"""Alerts: those that have been met, and the list of those that are waiting."""

import streamlit as st

import core
from app import markup, session
from app.widgets.shared import form_keys, paging


def _remove(alert: core.scan.Alert, label: str) -> None:
    if st.button(label, key=f"remove alert {alert.id} {alert.symbol} {alert.when}", size="small"):
        with markup.refusals():
            core.scan.remove_alert(session.workspace(), alert.id)
            session.done()


def met() -> None:
    for alert in core.scan.list_alerts(session.workspace(), session.book()):
        if alert.met_on:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                markup.notice("Alert in", str(alert), markup.link("Open the Desk", "desk", symbol=alert.symbol))
                _remove(alert, "Dismiss")


def _form() -> None:
    workspace, key = session.workspace(), form_keys.current("alert")
    with st.popover("Add an alert", icon=":material/add:", key=f"open {key}"), st.form(key, border=False):
        symbol = st.selectbox("In", core.symbols(workspace), None, placeholder="Choose an instrument")
        when = st.text_input("When", placeholder="A price, or a condition such as rsi(14) < 30")
        if st.form_submit_button("Save the alert", type="primary"):
            with markup.refusals():
                if not (symbol and when.strip()):
                    raise core.Refusal("Choose an instrument, and give a price or a condition.")
                added = core.scan.add_alert(workspace, symbol, when, session.book().name)
                form_keys.retire("alert")
                session.done(f"The Scan will tell you of {added}")


def waiting() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Alerts", anchor=False, width="content")
        _form()
    listed = [each for each in core.scan.list_alerts(session.workspace(), session.book()) if not each.met_on]
    rows = st.container(gap="xxsmall")
    for alert in listed[paging.first_row(len(listed), "alerts") :][: paging.PAGE]:
        with rows, st.container(horizontal=True, vertical_alignment="center", wrap=False):
            markup.show(markup.quiet("Waiting for"), str(alert))
            _remove(alert, "Remove")
