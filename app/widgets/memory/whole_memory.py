"""One memory in full. The lesson of one of the trader's own trades is shown as its reflection."""

import streamlit as st

import core
from app import markup, session
from app.widgets.memory import corrections, habits, reflection, thumbs
from app.widgets.memory.cards import ORIGINS, status_chip
from core import formats

MOST_SOURCES = 60


@st.fragment(run_every=3)
def _in_hindsight(memory_id: str) -> None:
    """Redrawn on a timer, since Hindsight is told after the page has been drawn."""
    workspace = session.workspace()
    memory = core.get_memory(workspace, memory_id)
    if workspace.bank and not core.teaching.is_kept_from_hindsight(workspace, memory):
        settled = "In Hindsight" if memory.status is core.MemoryStatus.ACTIVE else "Withdrawn from Hindsight"
        markup.show(
            markup.chip("Not yet in Hindsight", "warning") if memory.is_waiting else markup.chip(settled, "done")
        )
    synthesis = core.teaching.synthesis_of(workspace, memory)
    if synthesis and synthesis.sources:
        sources = markup.cited(" ".join(f"[{source}]" for source in synthesis.sources))
        caveat = markup.quiet("Its own words: code has not checked any figure in them. Sources:", sources)
        markup.show(markup.tag("b", "Hindsight's summary"), markup.exact(synthesis.text), caveat)
    elif synthesis and synthesis.text:
        markup.show(markup.quiet(synthesis.text))


def _details(memory: core.Memory) -> None:
    if memory.status is core.MemoryStatus.DELETED:
        return
    if memory.kind is core.MemoryKind.RULE:
        rule = core.teaching.Rule.of(memory)
        markup.show(markup.chip(rule.layer), "Read as:", markup.tag("b", str(rule)))
    if memory.kind is core.MemoryKind.HABIT:
        habit = core.teaching.Habit.of(memory)
        markup.show(markup.quiet(f"In the book {habit.book}."), habits.sources(habit, is_open=True))
        habits.make_a_rule(habit, "in full")
    if memory.kind is core.MemoryKind.OBSERVATION and (sources := core.teaching.Observation.of(memory).sources):
        more = f"and {len(sources) - MOST_SOURCES} earlier" if sources[MOST_SOURCES:] else ""
        markup.show(
            markup.quiet("Sources:"),
            markup.cited(" ".join(f"[M-{number}]" for number in sources[-MOST_SOURCES:])),
            more,
        )


def _text(memory: core.Memory) -> markup.Html:
    """A lesson tells nothing that the open book has yet to reach."""
    if memory.kind is not core.MemoryKind.OUTCOME:
        return markup.exact(memory.text)
    workspace = session.workspace()
    known = core.teaching.as_known_on(memory, workspace.date_in(session.book()))
    headline, _, rest = core.reflection.story_of(workspace, known).partition("\n")
    return markup.join(markup.tag("b", headline), markup.exact(rest))


def show(memory: core.Memory, link_to_trade: bool = False, on_its_page: bool = False) -> None:
    workspace = session.workspace()
    reflected = core.reflection.reflection_of(workspace, memory, workspace.date_in(session.book()))
    is_lesson = memory.kind is core.MemoryKind.OUTCOME
    with st.container(key=f"whole {memory.id}"), st.container(border=True, gap="xsmall", key="memory-in-full"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            markup.show(
                markup.tag(
                    "span",
                    "Lesson" if is_lesson else memory.kind.title(),
                    markup.link(memory.id, "memory", id=memory.id),
                    style="big",
                ),
                markup.chip(ORIGINS[memory.provenance]) if memory.provenance in ORIGINS else "",
                status_chip(memory),
                markup.link("Open its trade and chart", "trades", id=memory.trade_id) if link_to_trade else "",
            )
            if is_lesson and memory.status is core.MemoryStatus.ACTIVE:
                thumbs.ask(memory, memory.id, core.teaching.Category.EXPLANATION)
            if not reflected:  # which offers Wrong among its answers
                corrections.wrong_or_restore(memory, "full")
            if on_its_page and memory.status is not core.MemoryStatus.DELETED:
                corrections.edit(memory)
                corrections.delete([memory.id], memory.id)
        if memory.status is core.MemoryStatus.WRONG and not on_its_page:
            markup.show(markup.quiet("It is shown only on the Memory page until you restore it."))
            return
        if reflected:
            reflection.show(reflected)
        else:
            markup.show(_text(memory))
        _details(memory)
        for mark in core.teaching.corrections_of(workspace, memory):
            done = f"{mark.change.capitalize()}{': ' if mark.reason else '.'}{mark.reason}" + (
                f"\nIt read: {mark.was}" if mark.was and on_its_page else ""
            )
            markup.show(markup.quiet(markup.exact(f"{formats.day(mark.made_at)}, {mark.made_at:%H:%M} IST. {done}")))
        _in_hindsight(memory.id)
