"""A memory as a card and in full, with Wrong and Restore."""

from dataclasses import replace

import streamlit as st

import core
from app import markup, session
from app.widgets.memory import corrections
from core import formats

NOTE_SHOWN = 140
ROLES = {"precedent": "similar trade", "observation": "summary"}
ORIGINS = {
    "replayed": "from history",
    "shadow": "a plan you passed on",
    "imported": "from your tradebook",
    "sample": "sample",
}


def _quoted(note: str) -> str:
    return note and markup.tag("i", f"“{note[:NOTE_SHOWN]}{'…' if note[NOTE_SHOWN:] else ''}”")


def summary(memory: core.Memory) -> markup.Html:
    if memory.status is core.MemoryStatus.DELETED or memory.kind is core.MemoryKind.OBSERVATION:
        return markup.join(memory.text)
    if memory.kind is core.MemoryKind.HABIT:
        return markup.join(memory.text.splitlines()[0])
    if memory.kind is core.MemoryKind.RULE:
        read = str(core.teaching.Rule.of(memory))
        return markup.join(read) if read == memory.text else markup.join(_quoted(memory.text), markup.quiet(read))
    if memory.kind is core.MemoryKind.NOTE:
        return markup.join(markup.quiet(f"{formats.day(memory.known_on)}:"), _quoted(memory.text))
    if memory.kind is core.MemoryKind.EVENT:
        report = core.teaching.Report.of(memory)
        return markup.join(markup.quiet(f"{report.symbol}, {formats.day(report.day)}:"), _quoted(report.said))
    if memory.kind is core.MemoryKind.DECISION:
        decision = core.teaching.Decision.of(memory)
        about = f"{memory.symbol} {decision.idea}, {formats.day(decision.decided_on)}:"
        return markup.join(about, f"you {decision.in_short}.", _quoted(decision.reason))
    outcome = core.teaching.Outcome.of(memory)
    is_own = outcome.net is not None and memory.provenance not in (core.Provenance.REPLAYED, core.Provenance.SHADOW)
    labels = []
    if outcome.unconfirmed:
        labels.append("price unconfirmed")
    if outcome.is_set_apart:
        labels.append("left out of the setup's record")
    remarks = ", ".join(filter(None, labels))
    return markup.join(
        f"{memory.symbol} {outcome.idea}, {formats.day(outcome.decided_on)}:",
        markup.signed(
            f"{formats.gain(outcome.net or 0)}, {outcome.result}" if is_own else outcome.result, outcome.change
        ),
        markup.quiet(f"({remarks})") if remarks else "",
        _quoted(outcome.notes),
    )


def status_chip(memory: core.Memory) -> str:
    label = "marked wrong" if memory.status is core.MemoryStatus.WRONG else memory.status
    return "" if memory.status is core.MemoryStatus.ACTIVE else markup.chip(label, "wrong")


def _card(item: core.desk.Recalled, hypothesis: core.Hypothesis, part: core.desk.Part, place: str) -> None:
    memory = item.memory
    why = next((each.why for each in hypothesis.citations if each.id == memory.id), "")
    with st.container(border=True, height="stretch", gap="xxsmall", key=f"{place}-{memory.id}"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            found_by = "found by Hindsight" if "hindsight" in item.sources else ""
            markup.show(
                markup.tag("b", markup.link(memory.id, "memory", id=memory.id), ROLES.get(item.role, item.role)),
                markup.quiet(*(f"· {each}" for each in (ORIGINS.get(memory.provenance), found_by) if each)),
            )
            corrections.wrong_or_restore(memory, place)
        is_explained = hypothesis.analyst == "groq" or item.role in ("rule", "precedent")
        said = part.effect or (markup.quiet(markup.cited(why)) if is_explained and why else "")
        if place == "card" and item.role == "precedent" and hypothesis.analyst != "groq":
            said = ""  # the line above these cards has said what they changed
        markup.show(summary(memory), markup.tag("p", said) if said else "")


def cards(
    items: tuple[core.desk.Recalled, ...], hypothesis: core.Hypothesis, parts: dict[str, core.desk.Part], place: str
) -> None:
    effects = [parts[item.memory.id].effect for item in items]
    repeats = [item.memory.id for at, item in enumerate(items) if effects[at] and effects[at] in effects[:at]]
    parts = parts | {name: replace(parts[name], effect="") for name in repeats}  # the precedents act as one
    for first in range(0, len(items), 3):
        row = items[first : first + 3]
        # Columns go by position, so the row is drawn afresh whenever its memories change.
        place_of_row = st.container(key=f"row of {place} {' '.join(item.memory.id for item in row)}")
        for column, item in zip(place_of_row.columns(3, gap="xsmall"), row, strict=False):
            with column:
                _card(item, hypothesis, parts[item.memory.id], place)


def with_and_without(analysis: core.Analysis) -> None:
    workspace = session.workspace()
    pair = core.desk.with_memory(workspace, analysis), core.desk.without_memory(workspace, analysis)
    figures = {
        "Verdict": [f"{each.verdict.title()}, {each.confidence} confidence" for each in pair],
        "Size": [formats.number(each.size.quantity, 0) for each in pair],
        "Plan": [f"{each.plan.side}, {each.plan}" for each in pair],
        "Forecast": [f"{analysis.forecast.p_up:.0%} for a rise, {analysis.forecast.daily_move:.1%} a day"] * 2,
    }
    rows = [
        (markup.quiet(name), *(markup.tag("b", cell) if cells[0] != cells[1] else cell for cell in cells))
        for name, cells in figures.items()
    ]
    rows.append((markup.quiet("Why"), *(markup.cited(each.evidence[-1]) for each in pair)))
    markup.show(markup.table(rows, ("By the built-in analyst", "With memory", "Without memory; your rules still hold")))


def _against_the_market(analysis: core.Analysis) -> str:
    edge = analysis.base_rate.deciding_edge if analysis.base_rate else None
    return f"That is {edge.in_words(analysis.hypothesis.plan.side)} ({edge.mean.ends()})." if edge else ""


def correction(analysis: core.Analysis) -> None:
    """What the latest Wrong or Restore did to the decision."""
    workspace = session.workspace()
    if effect := core.desk.effect_of_correction(workspace, analysis):
        with st.container(horizontal=True, vertical_alignment="center"):
            markup.notice(markup.cited(effect))
            if st.button("Dismiss", size="small", key=f"dismiss {effect}"):
                core.teaching.dismiss_correction(workspace)
                session.done()


def what_memory_did(analysis: core.Analysis) -> None:
    """Nothing, where it changed nothing."""
    workspace = session.workspace()
    if not analysis.recall.is_on:
        with_and_without(analysis)
    elif analysis.base_rate is None:
        if analysis.snapshot.symbol not in core.replay.studied(workspace):
            markup.show(markup.link("Study this instrument's history", "data"), "to find similar trades.")
    elif effect := core.desk.effect_of_memory(workspace, analysis):
        markup.show(markup.tag("b", "Similar past trades changed this plan:"), f"{effect}.")


def similar_trades(analysis: core.Analysis) -> None:
    rate = analysis.base_rate
    if rate is None:
        markup.show("It remembers no similar trade yet.")
        return
    others = rate.with_those_set_apart
    markup.show(
        markup.tag("b", "Remembered:", title="Ranges are 95% intervals. 1 R is the amount risked."),
        f"{rate}.",
        _against_the_market(analysis),
        markup.chip("thin evidence", "warning") if rate.is_thin else "",
        markup.quiet(f"With the trades that were left out as unfair tests: {others}.") if others else "",
    )
