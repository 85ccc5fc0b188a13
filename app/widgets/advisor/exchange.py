"""One question or event report, and its answer."""

import streamlit as st

import core
from app import markup, session
from app.widgets.memory import thumbs


def _choose(memory: core.Memory) -> None:
    report = core.advisor.Report.of(memory)
    if report.answer or report.returns:
        markup.show(markup.cited(f"[{memory.id}]"), markup.quiet(*report.since))
        return

    def answer(chosen: core.advisor.Response | None) -> None:
        with markup.refusals():
            core.advisor.answer_advice(session.workspace(), memory.id, chosen)
            session.done("Remembered. Nothing was traded: change the trade itself on Trades.")

    if report.advised and st.button(
        f"Accept: {report.advised}", key=f"accept {memory.id}", type="primary", size="small"
    ):
        answer(report.advised)
    with st.popover("Modify" if report.advised else "What will you do?", size="small"):
        for other in core.advisor.Response:
            if other is not report.advised and st.button(f"I will {other}", key=f"{other} {memory.id}"):
                answer(other)
    if report.advised and st.button("Reject", key=f"reject {memory.id}", size="small"):
        answer(None)


def _confirm(exchange: core.Exchange) -> None:
    if st.button("This happened: remember it", key=f"remember {exchange.id}", type="primary", size="small"):
        with markup.refusals():
            confirmed = core.advisor.confirm_event(session.workspace(), exchange.id)
            session.done(f"Remembered as {confirmed.event}.")


@st.fragment(run_every=2)
def _awaiting_reflection(number: int) -> None:
    latest = core.advisor.conversation(session.workspace(), session.book().name)
    if not any(each.id == number and each.reflecting_as_of for each in latest):
        st.rerun()
    st.caption("Hindsight is still thinking. Its reflection will appear here.")


def show(exchange: core.Exchange, is_latest_on_its_event: bool) -> None:
    with st.chat_message("user", avatar=":material/person:"):
        markup.show(markup.exact(exchange.question))
    with st.chat_message("assistant", avatar=":material/psychology:"):
        markup.show(*(markup.tag("p", markup.cited(line)) for line in exchange.lines))
        for notice in exchange.notices:
            markup.notice(notice, kind="warning")
        if exchange.reflecting_as_of and session.workspace().bank:
            _awaiting_reflection(exchange.id)
        if exchange.reflection:
            sources = markup.cited(" ".join(f"[{source}]" for source in exchange.reflection_sources))
            caveat = markup.quiet("Its own words: code has not checked any figure in them. Sources:", sources)
            markup.show(markup.tag("b", "Hindsight's reflection"), markup.exact(exchange.reflection), caveat)
        with st.container(horizontal=True, vertical_alignment="center"):
            markup.show(
                markup.quiet(f"From {exchange.by}"),
                markup.chip("thin evidence", "warning") if exchange.is_thin else "",
                width="content",
            )
            if exchange.is_unconfirmed:
                _confirm(exchange)
            elif exchange.event and is_latest_on_its_event:
                _choose(core.get_memory(session.workspace(), exchange.event))
            thumbs.ask(exchange.id, f"answer {exchange.id}", core.teaching.Category.EXPLANATION)
