"""One question or event report, and its answer."""

import streamlit as st

import core
from app import session, text
from app.widgets import thumbs


def _choose(memory: core.Memory) -> None:
    report = core.inner.Report.of(memory)
    if report.answer or report.returns:
        text.show(text.cited(f"[{memory.id}]"), text.quiet(*str(report).split("\n")[3:]))
        return

    def answer(chosen: core.inner.Response | None) -> None:
        with text.refusals():
            core.inner.answer_advice(session.workspace(), memory.id, chosen)
            session.done("Remembered. Nothing was traded: change the trade itself on Trades.")

    if report.advised and st.button(
        f"Accept: {report.advised}", key=f"accept {memory.id}", type="primary", size="small"
    ):
        answer(report.advised)
    with st.popover("Modify" if report.advised else "What will you do?", size="small"):
        for other in core.inner.Response:
            if other is not report.advised and st.button(f"I will {other}", key=f"{other} {memory.id}"):
                answer(other)
    if report.advised and st.button("Reject", key=f"reject {memory.id}", size="small"):
        answer(None)


def show(exchange: core.Exchange, is_latest_on_its_event: bool) -> None:
    with st.chat_message("user", avatar=":material/person:"):
        text.show(text.exact(exchange.question))
    with st.chat_message("assistant", avatar=":material/psychology:"):
        text.show(*(text.tag("p", text.cited(line)) for line in exchange.lines))
        for notice in exchange.notices:
            text.notice(notice, kind="warning")
        if exchange.reflection:
            sources = text.cited(" ".join(f"[{source}]" for source in exchange.reflection_sources))
            caveat = text.quiet("Its own words: code has not checked any figure in them. Sources:", sources)
            text.show(text.tag("b", "Hindsight's reflection"), text.exact(exchange.reflection), caveat)
        with st.container(horizontal=True, vertical_alignment="center"):
            text.show(
                text.quiet(f"From {exchange.by}"),
                text.chip("thin evidence", "warning") if exchange.is_thin else "",
                width="content",
            )
            if exchange.event and is_latest_on_its_event:
                _choose(core.get_memory(session.workspace(), exchange.event))
            thumbs.ask(exchange.id, f"answer {exchange.id}", core.inner.Category.EXPLANATION)
