"""A memory as a card and in full, with Wrong and Restore."""

import streamlit as st

import core
from app import session, text
from core import formats

NOTE_SHOWN = 140
SOURCES = {"journal": "journal", "hindsight": "Hindsight"}


def _quoted(note: str) -> str:
    return note and text.tag("i", f"“{note[:NOTE_SHOWN]}{'…' if note[NOTE_SHOWN:] else ''}”")


def summary(memory: core.Memory) -> text.Html:
    if memory.kind is core.MemoryKind.RULE:
        return text.join(memory.text)
    if memory.kind is core.MemoryKind.DECISION:
        decision = core.Decision.of(memory)
        about = f"{memory.symbol} {decision.idea}, {formats.day(decision.decided_on)}:"
        return text.join(about, f"you {decision.in_short}.", _quoted(decision.reason))
    outcome = core.Outcome.of(memory)
    return text.join(
        f"{memory.symbol} {outcome.idea}, {formats.day(outcome.decided_on)}:",
        text.signed(outcome.result, outcome.change),
        text.quiet(f"({outcome.reading}{', unconfirmed' * outcome.unconfirmed})"),
        _quoted(outcome.note),
    )


def correct(memory: core.Memory, place: str) -> None:
    workspace, key = session.workspace(), f"{place}-{memory.id}"
    if memory.status is core.MemoryStatus.WITHDRAWN:
        text.show(text.chip("withdrawn with its trade", "wrong"), width="content")
        return
    if memory.status is core.MemoryStatus.WRONG:
        if st.button("Restore", key=f"restore-{key}", size="small"):
            core.restore(workspace, memory.id)
            session.done(f"{memory.id} is restored.")
        return
    with st.popover("Wrong", size="small"), st.form(f"wrong-{key}", border=False):
        reason = st.text_input(f"Why is {memory.id} wrong?", key=f"reason-{key}")
        st.caption("It stops reaching decisions. P&L is unchanged, and you can restore it.")
        if st.form_submit_button("Mark wrong", type="primary", key=f"mark-{key}"):
            with text.refusals():
                core.mark_wrong(workspace, memory.id, reason)
                session.done()


def card(item: core.Recalled, hypothesis: core.Hypothesis, place: str) -> None:
    memory = item.memory
    citation = next((each for each in hypothesis.citations if each.id == memory.id), None)
    with st.container(border=True, height="stretch", gap="xxsmall", key=f"{place}-{memory.id}"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            sources = " and ".join(SOURCES[source] for source in item.sources)
            text.show(
                text.tag("b", text.link(memory.id, "memory", id=memory.id), item.role),
                text.quiet(f"· {memory.provenance} · {sources}"),
            )
            correct(memory, place)
        verdict = citation and text.quiet("Applies." if citation.applies else "Unused.", text.cited(citation.why))
        text.show(summary(memory), text.tag("p", verdict or ""))


def cards(items: tuple[core.Recalled, ...], hypothesis: core.Hypothesis, place: str) -> None:
    for first in range(0, len(items), 3):
        for column, item in zip(st.columns(3, gap="xsmall"), items[first : first + 3], strict=False):
            with column:
                card(item, hypothesis, place)


def remembered(analysis: core.Analysis) -> None:
    """The base rate, and what memory and the latest correction did to the decision."""
    workspace, rate = session.workspace(), analysis.base_rate
    if correction := core.effect_of_correction(workspace, analysis):
        with st.container(horizontal=True, vertical_alignment="center"):
            text.notice(text.cited(correction))
            if st.button("Dismiss", size="small"):
                core.dismiss_correction(workspace)
                session.done()
    if not analysis.recall.is_on:
        text.show(text.tag("b", "Memory is off."), "Your rules still hold.")
    elif rate is None:
        studied = analysis.snapshot.symbol in core.studied(workspace)
        advice = "" if studied else text.link("Study this instrument's history", "data")
        text.show(text.tag("b", "Remembered:"), "no precedent like this yet.", advice)
    else:
        text.show(
            text.tag("b", "Remembered:", title="Ranges are 95% intervals. 1 R is the amount risked."),
            f"{rate}.",
            text.chip("thin evidence", "warning") if rate.is_thin else "",
            text.tag("b", "Precedents changed:"),
            f"{core.effect_of_memory(workspace, analysis) or 'nothing'}.",
            "A rule capped the size." if analysis.hypothesis.size.rule else "",
        )


@st.fragment(run_every=3)
def _in_hindsight(memory_id: str) -> None:
    """Redrawn on a timer, since Hindsight is told after the page has been drawn."""
    workspace = session.workspace()
    memory = core.get_memory(workspace, memory_id)
    if workspace.bank:
        settled = "In Hindsight" if memory.status is core.MemoryStatus.ACTIVE else "Withdrawn from Hindsight"
        text.show(text.chip("Not yet in Hindsight", "warning") if memory.is_waiting else text.chip(settled, "done"))
    synthesis = core.synthesis_of(workspace, memory)
    if synthesis and synthesis.sources:
        sources = text.cited(" ".join(f"[{source}]" for source in synthesis.sources))
        caveat = text.quiet("Its own words: code has not checked any figure in them. Sources:", sources)
        text.show(text.tag("b", "Hindsight's synthesis"), text.exact(synthesis.text), caveat)
    elif synthesis:
        text.show(text.quiet(synthesis.text))


def in_full(memory: core.Memory, link_to_trade: bool) -> None:
    workspace, is_wrong = session.workspace(), memory.status is core.MemoryStatus.WRONG
    with st.container(border=True, gap="xsmall", key="memory-in-full"):
        with st.container(horizontal=True, vertical_alignment="center"):
            kind = "Lesson" if memory.kind is core.MemoryKind.OUTCOME else memory.kind.title()
            text.show(
                text.tag("span", kind, text.link(memory.id, "memory", id=memory.id), style="big"),
                text.chip(memory.provenance),
                text.chip("marked wrong", "wrong") if is_wrong else "",
                text.link("Open its trade and chart", "trades", id=memory.trade_id) if link_to_trade else "",
            )
            correct(memory, "full")
        if is_wrong and not link_to_trade and memory.trade_id:
            text.show(text.quiet("It is shown only on the Memory page until you restore it."))
            return
        text.show(text.exact(memory.text))
        for mark in core.corrections_of(workspace, memory):
            done = f"Marked wrong: {mark.reason}" if mark.status is core.MemoryStatus.WRONG else "Restored."
            text.show(text.quiet(text.exact(f"{formats.day(mark.made_at)}, {mark.made_at:%H:%M} IST. {done}")))
        _in_hindsight(memory.id)
