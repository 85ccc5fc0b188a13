"""Progress and cancel for the profile's background job."""

import streamlit as st

import core
from app import session, text


@st.fragment(run_every=0.5)
def _running(job: core.Job) -> None:
    if not job.is_running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(job.share, 1.0), "Cancelling" if job.cancel_asked else job.text)
        st.button("Cancel", on_click=job.cancel)


def show() -> bool:
    """Returns whether a job is running."""
    job = core.current_job(session.workspace())
    if job and job.is_running:
        _running(job)
        return True
    if job:
        text.notice(
            job.text, "" if job.failed else text.link("Open the Desk", "desk"), kind="error" if job.failed else "info"
        )
    return False
