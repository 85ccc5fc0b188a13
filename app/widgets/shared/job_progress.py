"""Progress and cancel for the profile's background job."""

import math
import time

import streamlit as st

import core
from app import markup, session
from app.widgets.shared import fields

REDRAW_SECONDS = 0.2  # a message for each of 500 shares would slow the work itself


@st.fragment(run_every=0.5)
def _running(job: core.upkeep.Job) -> None:
    if not job.is_running:
        session.redraw()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(job.share, 1.0), "Cancelling" if job.cancel_asked else job.text)
        st.button("Cancel", on_click=job.cancel)


@st.fragment(run_every=10)
def _waiting_to_retry() -> None:
    """Carries on after a rate limit though the trader clicks nothing."""
    workspace = session.workspace()
    core.upkeep.keep_prices_fresh(workspace)
    job = core.upkeep.current_job(workspace)
    if job and job.is_running:
        session.redraw()


def _retry_when_due() -> None:
    if core.upkeep.next_retry(session.workspace()):
        _waiting_to_retry()


def show() -> bool:
    """Returns whether a job is running."""
    job = core.upkeep.current_job(session.workspace())
    if job is None:
        return False
    if job.is_running:
        _running(job)
        return True
    if job.failed:
        markup.notice(job.text, kind="error")
    else:
        markup.notice(job.text, markup.link("Open the Desk", "desk"))
    _retry_when_due()
    return False


@st.fragment(run_every=1)
def _running_briefly(job: core.upkeep.Job) -> None:
    if not job.is_running:
        fields.send_again()
        session.redraw()
    markup.show(markup.chip(job.text), width="content")


def show_briefly() -> None:
    """For the other pages, which are drawn again with the new prices when the job ends."""
    job = core.upkeep.current_job(session.workspace())
    if job and job.is_running:
        _running_briefly(job)
        return
    if job and job.failed:
        markup.show(markup.chip("The last update failed", "warning", job.text), markup.link("See why", "data"))
    _retry_when_due()


def bar() -> core.Progress:
    """For work that is done while the page waits."""
    place, drawn_at = st.empty(), -math.inf

    def report(share: float, words: str) -> None:
        nonlocal drawn_at
        if time.monotonic() - drawn_at >= REDRAW_SECONDS:
            place.progress(min(share, 1.0), words)
            drawn_at = time.monotonic()

    return report
