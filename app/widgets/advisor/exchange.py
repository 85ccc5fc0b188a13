"""One question or event report, and its answer."""

import streamlit as st

import core
from app import markup, session
from app.widgets.advisor import message_box, reading_form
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
    for direction, way in ((1, "up"), (-1, "down")):
        if direction != exchange.direction and st.button(f"It moved {way}", key=f"{way} {exchange.id}", size="small"):
            with markup.refusals():
                core.advisor.ask_event(session.workspace(), exchange.question, direction, session.book().name)
                session.done()


@st.fragment(run_every=2)
def _awaiting_reflection(number: int) -> None:
    latest = core.advisor.conversation(session.workspace(), session.book().name)
    if not any(each.id == number and each.reflecting_as_of for each in latest):
        session.redraw()
    st.caption("Hindsight is still thinking. Its reflection will appear here.")


def _table(table: core.advisor.Table) -> None:
    """With a bar beside each figure that has a size."""
    rows: list[list[str]] = [list(row) for row in table.rows]
    for row, number in zip(rows, table.trades, strict=False):
        row[0] = markup.link(row[0], "trades", id=number)
    widest = max(map(abs, table.values), default=0) or 1
    for row, value in zip(rows, table.values, strict=False):
        row.append(
            markup.Html(
                f'<span class="bar{" down" if value < 0 else ""}" style="width: {abs(value) / widest:.0%}"></span>'
            )
        )
    head = [*table.head, *([""] if table.values else [])]
    markup.show(markup.tag("div", markup.table(rows, head, numeric_from=1), style="narrow"))


def _behind(exchange: core.Exchange) -> None:
    trades = markup.join(*(markup.link(str(number), "trades", id=number) for number in exchange.trades), between=", ")
    parts = [markup.join(markup.quiet("Latest trades:"), trades) if trades else ""]
    parts += [markup.link(label, page, **query) for label, page, query in exchange.links]
    if any(parts):
        markup.show(markup.join(*parts, between=" · "))


def _reading(exchange: core.Exchange, *, is_newest: bool) -> None:
    asked = exchange.asked
    if is_newest and asked and asked.topic is core.advisor.Topic.TRADES:
        change = st.expander("Change how it was read", key=f"change {exchange.id}", type="compact", on_change="rerun")
        if change.open:
            with change:
                reading_form.show(asked.query, f"reading {exchange.id}")


def show(exchange: core.Exchange, *, is_newest: bool, is_latest_on_its_event: bool) -> None:
    with (
        st.container(key=f"newest-{exchange.id}" if is_newest else None),
        st.chat_message("user", avatar=":material/person:"),
    ):
        markup.show(markup.exact(exchange.question))
    with st.chat_message("assistant", avatar=":material/psychology:"):
        first, *rest = map(markup.cited, exchange.lines)
        markup.show(markup.tag("b", first) if exchange.asked else first, *(markup.tag("p", line) for line in rest))
        if exchange.table:
            _table(exchange.table)
        _behind(exchange)
        if is_newest:
            message_box.offer(exchange.suggestions)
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
                markup.quiet(f"Read as: {exchange.reading}." if exchange.reading else ""),
                markup.quiet("Worded by Groq." if exchange.by == "Groq" else ""),
                markup.chip("thin evidence", "warning") if exchange.is_thin and not exchange.asked else "",
                width="content",
            )
            if exchange.is_unconfirmed:
                _confirm(exchange)
            elif exchange.event and is_latest_on_its_event:
                _choose(core.get_memory(session.workspace(), exchange.event))
            thumbs.ask(exchange.id, f"answer {exchange.id}", core.teaching.Category.EXPLANATION)
        _reading(exchange, is_newest=is_newest)
