"""Hindsight's summary of the trader's recurring mistakes, with Wrong and Restore."""

import streamlit as st

import core
from app import markup, session
from app.widgets.shared import form_keys
from core import formats

FORM = "wrong summary"


def _wrong() -> None:
    form = form_keys.current(FORM)
    with st.popover("Wrong", size="small", key=f"open {form}"), st.form(form, border=False):
        reason = st.text_input("Why is the summary wrong?", key=f"reason {form}")
        st.caption("It is hidden, and Hindsight is given your reason when it writes the next one.")
        if st.form_submit_button("Mark wrong", type="primary", key=f"mark {form}"):
            with markup.refusals():
                core.teaching.mark_summary_wrong(session.workspace(), reason)
                form_keys.retire(FORM)
                session.done()


def _restore() -> None:
    if st.button("Restore", key="restore summary", size="small"):
        with markup.refusals():
            core.teaching.restore_summary(session.workspace())
            session.done()


@st.fragment(run_every=3)
def _watch(shown: core.teaching.Summary) -> None:
    """Redraws the page once Hindsight has answered."""
    if core.teaching.recurring_mistakes(session.workspace(), session.book().name) != shown:
        session.redraw()


def show() -> None:
    """Draws nothing for a trader who has never used Hindsight."""
    workspace = session.workspace()
    summary = core.teaching.recurring_mistakes(workspace, session.book().name)
    if summary.text or summary.wrong:
        with st.container(border=True, gap="xsmall", key="recurring-mistakes"):
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                markup.show(
                    markup.tag("span", "My recurring mistakes", style="big"),
                    markup.chip("marked wrong", "wrong") if summary.wrong else "",
                )
                if summary.wrong:
                    _restore()
                else:
                    _wrong()
            _body(summary)
    elif workspace.bank:
        markup.show(markup.quiet(summary.notice))
    if workspace.bank and summary.notice:
        _watch(summary)


def _body(summary: core.teaching.Summary) -> None:
    if summary.through:
        markup.show(markup.exact(summary.text))
        sources = markup.cited(" ".join(f"[{source}]" for source in summary.sources))
        about = f"Written by Hindsight's model from your trades up to {formats.day(summary.through)}."
        markup.show(markup.quiet(about, "Its figures are unchecked. Sources:", sources))
    else:
        reason = markup.tag("i", f"“{summary.wrong}”")
        markup.show("You said:", reason, markup.quiet("A new one follows your next closed trade or note."))
    if summary.notice:
        markup.show(markup.quiet(summary.notice))
