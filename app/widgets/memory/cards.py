"""A memory as a card and in full, with Wrong and Restore."""

from dataclasses import replace

import streamlit as st

import core
from app import session, text
from app.widgets import corrections, thumbs
from core import formats

NOTE_SHOWN, MOST_SOURCES = 140, 60
USES = {
    core.inner.Use.APPLIED: "The decision would differ without it.",
    core.inner.Use.CITED: "The analyst drew on it, but the decision would be the same without it.",
    core.inner.Use.UNUSED: "Recalled, but it played no part.",
}
SOURCES = {"journal": "journal", "hindsight": "Hindsight"}


def _quoted(note: str) -> str:
    return note and text.tag("i", f"“{note[:NOTE_SHOWN]}{'…' if note[NOTE_SHOWN:] else ''}”")


def summary(memory: core.Memory) -> text.Html:
    if memory.status is core.MemoryStatus.DELETED or memory.kind is core.MemoryKind.OBSERVATION:
        return text.join(memory.text)
    if memory.kind is core.MemoryKind.RULE:
        read = str(core.inner.Rule.of(memory))
        return text.join(read) if read == memory.text else text.join(_quoted(memory.text), text.quiet(read))
    if memory.kind in (core.MemoryKind.NOTE, core.MemoryKind.EVENT):
        return text.join(text.quiet(f"{formats.day(memory.known_on)}:"), _quoted(core.inner.own_words_in(memory) or ""))
    if memory.kind is core.MemoryKind.DECISION:
        decision = core.inner.Decision.of(memory)
        about = f"{memory.symbol} {decision.idea}, {formats.day(decision.decided_on)}:"
        return text.join(about, f"you {decision.in_short}.", _quoted(decision.reason))
    outcome = core.inner.Outcome.of(memory)
    return text.join(
        f"{memory.symbol} {outcome.idea}, {formats.day(outcome.decided_on)}:",
        text.signed(outcome.result, outcome.change),
        text.quiet(f"({outcome.reading}{', unconfirmed' * outcome.unconfirmed}{', set apart' * outcome.is_set_apart})"),
        _quoted(outcome.note),
    )


def status_chip(memory: core.Memory) -> str:
    label = "marked wrong" if memory.status is core.MemoryStatus.WRONG else memory.status
    return "" if memory.status is core.MemoryStatus.ACTIVE else text.chip(label, "wrong")


def _card(item: core.inner.Recalled, hypothesis: core.Hypothesis, part: core.inner.Part, place: str) -> None:
    memory = item.memory
    why = next((each.why for each in hypothesis.citations if each.id == memory.id), "")
    with st.container(border=True, height="stretch", gap="xxsmall", key=f"{place}-{memory.id}"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            sources = " and ".join(SOURCES[source] for source in item.sources)
            text.show(
                text.tag("b", text.link(memory.id, "memory", id=memory.id), item.role),
                text.quiet(f"· {memory.provenance} · {sources}"),
            )
            corrections.wrong_or_restore(memory, place)
        use = text.chip(part.use, "done" * (part.use is core.inner.Use.APPLIED), USES[part.use])
        text.show(summary(memory), text.tag("p", use, part.effect or text.quiet(text.cited(why))))


def cards(
    items: tuple[core.inner.Recalled, ...], hypothesis: core.Hypothesis, parts: dict[str, core.inner.Part], place: str
) -> None:
    effects = [parts[item.memory.id].effect for item in items]
    repeats = [item.memory.id for at, item in enumerate(items) if effects[at] and effects[at] in effects[:at]]
    parts = parts | {name: replace(parts[name], effect="") for name in repeats}  # the precedents act as one
    for first in range(0, len(items), 3):
        for column, item in zip(st.columns(3, gap="xsmall"), items[first : first + 3], strict=False):
            with column:
                _card(item, hypothesis, parts[item.memory.id], place)


def with_and_without(analysis: core.Analysis) -> None:
    workspace = session.workspace()
    pair = core.inner.with_memory(workspace, analysis), core.inner.without_memory(workspace, analysis)
    figures = {
        "Verdict": [f"{each.verdict.title()}, {each.confidence} confidence" for each in pair],
        "Size": [formats.number(each.size.quantity, 0) for each in pair],
        "Plan": [
            f"{each.plan.side}, stop {formats.number(each.plan.stop)}, target {formats.number(each.plan.target)}"
            for each in pair
        ],
        "Forecast": [f"{analysis.forecast.p_up:.0%} for a rise, {analysis.forecast.daily_move:.1%} a day"] * 2,
    }
    rows = [
        (text.quiet(name), *(text.tag("b", cell) if cells[0] != cells[1] else cell for cell in cells))
        for name, cells in figures.items()
    ]
    rows.append((text.quiet("Why"), *(text.cited(each.evidence[-1]) for each in pair)))
    text.show(text.table(rows, ("By the rules analyst", "With memory", "Without memory; your rules still hold")))


def remembered(analysis: core.Analysis) -> None:
    """The base rate, and what memory and the latest correction did to the decision."""
    workspace, rate = session.workspace(), analysis.base_rate
    if correction := core.inner.effect_of_correction(workspace, analysis):
        with st.container(horizontal=True, vertical_alignment="center"):
            text.notice(text.cited(correction))
            if st.button("Dismiss", size="small"):
                core.inner.dismiss_correction(workspace)
                session.done()
    if not analysis.recall.is_on:
        with_and_without(analysis)
    elif rate is None:
        studied = analysis.snapshot.symbol in core.inner.studied(workspace)
        advice = "" if studied else text.link("Study this instrument's history", "data")
        text.show(text.tag("b", "Remembered:"), "no precedent like this yet.", advice)
    else:
        text.show(
            text.tag("b", "Remembered:", title="Ranges are 95% intervals. 1 R is the amount risked."),
            f"{rate}.",
            text.chip("thin evidence", "warning") if rate.is_thin else "",
            text.quiet(f"With those set apart by the gate: {rate.with_those_set_apart}.")
            if rate.with_those_set_apart
            else "",
            text.tag("b", "Precedents changed:"),
            f"{core.inner.effect_of_memory(workspace, analysis) or 'nothing'}.",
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
    synthesis = core.inner.synthesis_of(workspace, memory)
    if synthesis and synthesis.sources:
        sources = text.cited(" ".join(f"[{source}]" for source in synthesis.sources))
        caveat = text.quiet("Its own words: code has not checked any figure in them. Sources:", sources)
        text.show(text.tag("b", "Hindsight's synthesis"), text.exact(synthesis.text), caveat)
    elif synthesis:
        text.show(text.quiet(synthesis.text))


def _details(memory: core.Memory) -> None:
    if memory.status is core.MemoryStatus.DELETED:
        return
    if memory.kind is core.MemoryKind.RULE:
        rule = core.inner.Rule.of(memory)
        text.show(text.chip(rule.layer), "Read as:", text.tag("b", str(rule)))
    if memory.kind is core.MemoryKind.OBSERVATION:
        sources = core.inner.Observation.of(memory).sources
        more = f"and {len(sources) - MOST_SOURCES} earlier" * bool(sources[MOST_SOURCES:])
        text.show(
            text.quiet("Sources:"), text.cited(" ".join(f"[M-{number}]" for number in sources[-MOST_SOURCES:])), more
        )


def in_full(memory: core.Memory, link_to_trade: bool = False, on_its_page: bool = False) -> None:
    workspace, is_lesson = session.workspace(), memory.kind is core.MemoryKind.OUTCOME
    with st.container(border=True, gap="xsmall", key="memory-in-full"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            text.show(
                text.tag(
                    "span",
                    "Lesson" if is_lesson else memory.kind.title(),
                    text.link(memory.id, "memory", id=memory.id),
                    style="big",
                ),
                text.chip(memory.provenance),
                status_chip(memory),
                text.link("Open its trade and chart", "trades", id=memory.trade_id) if link_to_trade else "",
            )
            if is_lesson and memory.status is core.MemoryStatus.ACTIVE:
                thumbs.ask(memory, memory.id, core.inner.Category.EXPLANATION)
            corrections.wrong_or_restore(memory, "full")
            if on_its_page and memory.status is not core.MemoryStatus.DELETED:
                corrections.edit(memory)
                corrections.delete([memory.id], memory.id)
        if memory.status is core.MemoryStatus.WRONG and not on_its_page:
            text.show(text.quiet("It is shown only on the Memory page until you restore it."))
            return
        text.show(text.exact(memory.text))
        _details(memory)
        for mark in core.inner.corrections_of(workspace, memory):
            done = (
                f"{mark.change.capitalize()}{': ' if mark.reason else '.'}{mark.reason}"
                + f"\nIt read: {mark.was}" * bool(mark.was and on_its_page)
            )
            text.show(text.quiet(text.exact(f"{formats.day(mark.made_at)}, {mark.made_at:%H:%M} IST. {done}")))
        _in_hindsight(memory.id)
