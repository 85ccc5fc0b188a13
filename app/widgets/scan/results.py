"""The scan's progress and its table."""

from pathlib import Path

import streamlit as st

import core
from app import markup, session
from app.widgets.desk import setup_records
from app.widgets.shared import form_keys, job_progress, paging
from core import formats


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


def _plan(row: core.Sighting) -> str:
    plan = row.ticket.plan
    size = row.ticket.size
    reason = markup.quiet(markup.cited(size.reason))
    if not size.quantity:
        return reason
    instead = f" of {plan.symbol}" if plan.symbol != row.snapshot.symbol else ""
    return markup.stacked(
        f"{plan.side} {plan.contract.in_words(size.quantity)}{instead}, {plan.hold} days",
        markup.quiet(str(plan)),
        reason if row.hypothesis.advised else "",
    )


def _row(row: core.Sighting, for_all: set[core.scan.Event]) -> tuple[str, ...]:
    idea = row.hypothesis
    snapshot = row.snapshot
    plan = row.ticket.plan
    verdict = (
        markup.tag("b", markup.signed(plan.side.upper(), plan.side.sign)) if idea.advised else markup.quiet("No trade")
    )
    others = [core.setups.title(each) for each in snapshot.holding if each != snapshot.leading(plan.side)]
    notes = [markup.chip(row.doubt, "warning") if row.doubt else markup.quiet(formats.day(snapshot.day))]
    notes += ([markup.chip("in your book")] if row.is_held else []) + markup.event_chips(
        [each for each in row.events if each not in for_all]
    )
    return (
        markup.stacked(
            markup.tag("b", markup.link(snapshot.symbol, "desk", symbol=snapshot.symbol)),
            markup.join(
                formats.number(snapshot.close),
                markup.signed(formats.percent(snapshot.change, 1, signed=True), round(snapshot.change, 3)),
            ),
        ),
        markup.tag(
            "div", markup.stacked(verdict, markup.quiet(f"{idea.confidence} confidence")), title=" ".join(idea.evidence)
        ),
        markup.stacked(
            f"{plan.side} {idea.setup}" if idea.setup else markup.quiet("No setup"),
            markup.quiet(f"also {', '.join(others)}") if others else "",
            markup.quiet(str(snapshot.regime)),
        ),
        _plan(row) if idea.setup else "",
        setup_records.rate(row.base_rate) if idea.setup else "",
        markup.stacked(*notes),
    )


def show(found: core.Scan) -> None:
    for_all = {
        each for row in found.rows[:1] for each in row.events if all(each in other.events for other in found.rows)
    }
    shared = markup.event_chips(sorted(for_all, key=lambda each: each.day))
    markup.show(markup.tag("div", found.headline, style="big"), found.market, *shared)
    table = st.container()
    shown = found.rows[paging.first_row(len(found.rows), "scan") :][: paging.PAGE]
    head = (
        "Instrument",
        "Verdict",
        "Setup and regime",
        "Best plan",
        "Remembered, after charges",
        "Prices and events",
    )
    with table:
        if shown:
            markup.show(markup.table((_row(row, for_all) for row in shown), head))
    if found.passed_over:
        with st.expander(f"{formats.count(len(found.passed_over), 'instrument')} without enough history"):
            markup.show(markup.stacked(*found.passed_over.values()))
    if any(row.hypothesis.setup for row in found.rows) and not core.replay.studied(session.workspace()):
        markup.show("Nothing is remembered until you", markup.link("study history", "data"))
