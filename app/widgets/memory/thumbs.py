"""Thumbs and written corrections, and the cautions that come back from them."""

import streamlit as st

import core
from app import markup, session
from app.widgets.shared import confirm, form_keys, paging
from core import formats

UP, DOWN = ":material/thumb_up: Good", ":material/thumb_down: Off"


def ask(about: core.Analysis | core.Memory | int, key: str, usual: core.teaching.Category) -> None:
    categories = list(core.teaching.Category)
    name = f"rate {key}"
    key = form_keys.current(name)
    popover = st.popover("Rate", icon=":material/thumbs_up_down:", size="small", key=f"open {key}")
    with popover, st.form(key, border=False):
        thumb = st.radio("How was it?", (UP, DOWN), 1, horizontal=True, key=f"thumb {key}")
        category = st.selectbox("About its", categories, categories.index(usual), str.title, key=f"category {key}")
        words = st.text_input("What should it have said?", key=f"correction {key}")
        intensity = st.slider("How much does it matter?", 1, 5, 3, key=f"intensity {key}")
        if st.form_submit_button("Send feedback", type="primary", key=f"send {key}"):
            with markup.refusals():
                workspace = session.workspace()
                book = session.book().name
                given = confirm.once(
                    key,
                    lambda: core.teaching.give_feedback(
                        workspace, about, category, is_up=thumb == UP, text=words, intensity=intensity, book=book
                    ),
                )
                form_keys.retire(name)
                session.done(f"Noted under {given.category}, at intensity {given.intensity} of 5.")


def _lesson_link(given: core.teaching.Feedback) -> str:
    is_a_lesson = core.teaching.CITATION.fullmatch(f"[{given.subject}]")
    return markup.link(given.subject, "memory", id=given.subject) if is_a_lesson else ""


def _correction(given: core.teaching.Feedback) -> markup.Html:
    about = " ".join(filter(None, [given.symbol, given.side, given.setup]))
    return markup.join(
        f"On {formats.day(given.known_on)}, of {about}, you said:",
        markup.tag("i", f"“{given.text}”"),
        _lesson_link(given) or markup.link("Your feedback", "memory", view="feedback"),
    )


def cautions(analysis: core.Analysis) -> None:
    """What the trader has faulted, and what they wrote of days like this one."""
    found = analysis.recall.cautions
    weak = ", ".join(f"{each.category} ({each.mean:.0%} approval)" for each in found.weak)
    lines = [f"You have rated these as off: {weak}."] if weak else []
    lines += map(_correction, found.mistakes)
    if lines:
        markup.notice(markup.stacked(*lines), kind="warning")


def log() -> None:
    workspace = session.workspace()
    given = core.teaching.feedback_log(workspace)[::-1]
    if not given:
        markup.show(
            markup.quiet("Press Rate on a verdict, a lesson or an answer. What you correct comes back on the Desk.")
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
            _lesson_link(each) or each.subject,
            each.symbol or "",
            each.category,
            f"{'Good' if each.is_up else 'Off'}, {each.intensity} of 5",
            markup.exact(each.text),
        )
        for each in given[paging.first_row(len(given), "feedback") :][: paging.PAGE]
    )
    markup.show(markup.table(rows, ("When", "On", "Instrument", "About", "Rating", "You said")))
