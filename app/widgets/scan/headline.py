"""The scan's result, from the top: the shortlist beside the market's state, and the alerts that were met."""

import streamlit as st

import core
from app import markup, session
from app.widgets.scan import alerts, market, shortlist, table


def _warnings(found: core.Scan) -> None:
    workspace = session.workspace()
    if events := markup.event_chips(sorted(table.events_for_all(found), key=lambda each: each.day)):
        markup.show(*events)
    if found.shared_doubt:
        way_on = "" if workspace.is_simulated else markup.link("Get newer ones", "data")
        markup.notice(f"No prices here can be acted on: {found.shared_doubt}.", way_on, kind="warning")
    alerts.met()
    has_signals = any(row.hypothesis.setup for row in found.rows)
    if has_signals and not any(row.base_rate for row in found.rows) and not core.replay.studied(workspace):
        markup.notice("Memory has no verdict on these until you", markup.link("study history", "data"))


def show(found: core.Scan, listed: core.shortlist.Shortlist) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        with st.container(horizontal=True, vertical_alignment="center", key="headline"):
            shortlist.heading(listed, is_old=bool(found.shared_doubt))
        market.pictures(found)
    industries = core.scan.industries_of(session.workspace(), found.rows)
    with st.container(gap="xsmall"):
        market.industries(found, industries)
        _warnings(found)
    shortlist.charts(listed, industries)
