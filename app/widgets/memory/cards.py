"""A memory in a line, and what the latest correction did."""

import streamlit as st

import core
from app import markup, session
from core import formats

NOTE_SHOWN = 140
ORIGINS = {
    "replayed": "from history",
    "shadow": "a plan you passed on",
    "imported": "from your tradebook",
    "sample": "sample",
}


def quoted(note: str) -> str:
    return note and markup.tag("i", f"“{note[:NOTE_SHOWN]}{'…' if note[NOTE_SHOWN:] else ''}”")


def summary(memory: core.Memory) -> markup.Html:
    if memory.status is core.MemoryStatus.DELETED or memory.kind is core.MemoryKind.OBSERVATION:
        return markup.join(memory.text)
    if memory.kind is core.MemoryKind.HABIT:
        return markup.join(memory.text.splitlines()[0])
    if memory.kind is core.MemoryKind.RULE:
        read = str(core.teaching.Rule.of(memory))
        return markup.join(read) if read == memory.text else markup.join(quoted(memory.text), markup.quiet(read))
    if memory.kind is core.MemoryKind.NOTE:
        return markup.join(markup.quiet(f"{formats.day(memory.known_on)}:"), quoted(memory.text))
    if memory.kind is core.MemoryKind.EVENT:
        report = core.teaching.Report.of(memory)
        return markup.join(markup.quiet(f"{report.symbol}, {formats.day(report.day)}:"), quoted(report.said))
    if memory.kind is core.MemoryKind.DECISION:
        decision = core.teaching.Decision.of(memory)
        about = f"{memory.symbol} {decision.idea}, {formats.day(decision.decided_on)}:"
        return markup.join(about, f"you {decision.in_short}.", quoted(decision.reason))
    outcome = core.teaching.Outcome.of(memory)
    is_own = outcome.net is not None and memory.provenance not in (core.Provenance.REPLAYED, core.Provenance.SHADOW)
    labels = []
    if outcome.unconfirmed:
        labels.append("price unconfirmed")
    if outcome.is_set_apart:
        labels.append("left out of the setup's record")
    remarks = ", ".join(filter(None, labels))
    return markup.join(
        f"{memory.symbol} {outcome.idea}, from the chart of {formats.day(outcome.decided_on)}:",
        markup.signed(
            f"{formats.gain(outcome.net or 0)}, {outcome.result}" if is_own else outcome.result, outcome.change
        ),
        markup.quiet(f"({remarks})") if remarks else "",
        quoted(outcome.notes),
    )


def status_chip(memory: core.Memory) -> str:
    label = "marked wrong" if memory.status is core.MemoryStatus.WRONG else memory.status
    return "" if memory.status is core.MemoryStatus.ACTIVE else markup.chip(label, "wrong")


def correction(analysis: core.Analysis) -> None:
    """What the latest Wrong or Restore did to the decision."""
    workspace = session.workspace()
    if effect := core.desk.effect_of_correction(workspace, analysis):
        with st.container(horizontal=True, vertical_alignment="center"):
            markup.notice(markup.cited(effect))
            if st.button("Dismiss", size="small", key=f"dismiss {effect}"):
                core.teaching.dismiss_correction(workspace)
                session.done()
