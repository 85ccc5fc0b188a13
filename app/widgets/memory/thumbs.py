"""Thumbs and written corrections, and the cautions that come back from them."""

import streamlit as st

import core
from app import markup, session
from app.widgets.shared import paging
from core import formats

UP, DOWN = ":material/thumb_up: Good", ":material/thumb_down: Off"


def ask(about: core.Analysis | core.Memory | int, key: str, usual: core.teaching.Category) -> None:
    categories = list(core.teaching.Category)
    with st.popover("Rate", icon=":material/thumbs_up_down:", size="small"), st.form(f"rate {key}", True, border=False):
        thumb = st.radio("How was it?", (UP, DOWN), 1, horizontal=True, key=f"thumb {key}")
        category = st.selectbox("About its", categories, categories.index(usual), str.title, key=f"category {key}")
        words = st.text_input("What should it have said?", key=f"correction {key}")
        intensity = st.slider("How much does it matter?", 1, 5, 3, key=f"intensity {key}")
        if st.form_submit_button("Send feedback", type="primary", key=f"send {key}"):
            with markup.refusals():
                workspace = session.workspace()
                book = session.book().name
                given = core.teaching.give_feedback(
                    workspace, about, category, is_up=thumb == UP, text=words, intensity=intensity, book=book
                )
                session.done(f"Noted under {given.category}, at intensity {given.intensity} of 5.")


def cautions(analysis: core.Analysis) -> None:
    found = analysis.recall.cautions
    weak = ", ".join(f"{each.category} ({each.mean:.0%} approval)" for each in found.weak)
    said = [markup.tag("i", f"“{each.text[:110]}{'…' if each.text[110:] else ''}”") for each in found.mistakes]
    if weak or said:
        markup.notice(
            f"You have faulted my {weak}." if weak else "",
            "On a like day you said:" if said else "",
            *said,
            kind="warning",
        )


def log() -> None:
    workspace = session.workspace()
    given = core.teaching.feedback_log(workspace)[::-1]
    if not given:
        markup.show(
            markup.quiet("Press Rate on a hypothesis, a lesson or an answer. What you fault comes back on the Desk.")
        )
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        chips = (
            markup.chip(f"{each.category}: {each.mean:.0%} of {each.count}", "warning" if each.is_weak else "")
            for each in core.teaching.approvals(workspace)
        )
        markup.show(
            markup.tag("b", "Approval", title="Recent feedback counts most. Under 70% is flagged on the Desk."), *chips
        )
        st.download_button(
            "Export JSON Lines", core.teaching.feedback_as_json_lines(workspace), "feedback.jsonl", on_click="ignore"
        )
    rows = (
        (
            formats.day(each.made_at),
            each.subject,
            each.symbol or "",
            each.category,
            f"{'Good' if each.is_up else 'Off'}, {each.intensity} of 5",
            markup.exact(each.text),
        )
        for each in given[paging.first_row(len(given), "feedback") :][: paging.PAGE]
    )
    markup.show(markup.table(rows, ("When", "On", "Instrument", "About", "Rating", "You said")))
