"""Searching and filtering memories, and acting on several at once."""

from dataclasses import replace

import streamlit as st

import core
from app import markup, session
from app.widgets.memory import cards, corrections
from app.widgets.shared import paging
from core import formats

REGIMES = {label: part for part, label in core.teaching.REGIME_LABELS.items()}
TOLD = (core.MemoryKind.RULE, core.MemoryKind.NOTE)


def _filter() -> core.MemoryFilter:
    workspace = session.workspace()
    book = session.book()

    def pick(name: str, options: list[str]) -> str | None:
        return st.selectbox(
            name.title(), options, None, placeholder=f"Any {name}", label_visibility="collapsed", width=150
        )

    with st.container(horizontal=True, vertical_alignment="center"):
        words = st.text_input(
            "Search",
            placeholder="Words, an instrument or an id",
            icon=":material/search:",
            label_visibility="collapsed",
        )
        kind, status = pick("kind", list(core.MemoryKind)), pick("status", list(core.MemoryStatus))
        symbol, regime = pick("instrument", core.symbols(workspace)), pick("market", list(REGIMES))
        provenance = pick("source", list(core.Provenance))
        is_narrowed = any((words.strip(), kind, status, symbol, regime, provenance))
        with_replayed = is_narrowed or st.toggle("Lessons from history too", help="From studying history.")
        later = book.is_practice and st.toggle(
            "Later dates too", help="After this book's date: they tell you what happens next."
        )
    return core.MemoryFilter(
        kind=core.MemoryKind(kind) if kind else None,
        status=core.MemoryStatus(status) if status else None,
        symbol=symbol,
        known_by=None if later else book.clock,
        provenance=core.Provenance(provenance) if provenance else None,
        market=REGIMES[regime] if regime else None,
        words=words.strip() or None,
        replayed=None if with_replayed else False,
    )


def _row(memory: core.Memory, place: str) -> bool:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"{place}-{memory.id}"):
        is_ticked = st.checkbox(
            memory.id, key=f"tick {place} {memory.id} {memory.status}", label_visibility="collapsed"
        )
        markup.show(
            markup.link(memory.id, "memory", id=memory.id),
            markup.chip(memory.provenance if memory.kind is core.MemoryKind.OUTCOME else memory.kind),
            cards.status_chip(memory),
            cards.summary(memory),
        )
        corrections.wrong_or_restore(memory, place)
    return is_ticked


def _is_everything(wanted: core.MemoryFilter) -> bool:
    return replace(wanted, known_by=None, replayed=None, but_kinds=()) == core.MemoryFilter()


def _the_traders_own(wanted: core.MemoryFilter) -> list[str]:
    """Rules and notes. Returns the ids that are ticked."""
    workspace = session.workspace()
    markup.show(markup.link("Your habits, and what each has cost, are in the Journal.", "journal", view="habits"))
    told = [memory for kind in TOLD for memory in core.list_memories(workspace, replace(wanted, kind=kind))]
    if told:
        markup.show(markup.tag("span", "Your rules and notes", style="big"))
    with st.container(gap="xxsmall"):
        table = st.container(gap="xxsmall")
        shown = told[paging.first_row(len(told), "told") :][: paging.PAGE]
        with table:
            ticked = [memory.id for memory in shown if _row(memory, "row")]
    markup.show(markup.tag("span", "Lessons and decisions", style="big"))
    return ticked


def _bulk(wanted: core.MemoryFilter, total: int, ticked: list[str]) -> None:
    is_narrowed = not _is_everything(wanted)
    markup.show(markup.quiet(f"{formats.count(total, 'memory', 'memories')}. Tick some to act on them together."))
    if (
        is_narrowed
        and 1 < total <= core.teaching.MOST_AT_ONCE
        and st.checkbox(f"All {formats.number(total, 0)}", key=f"all {wanted} {total}")
    ):
        ticked = [memory.id for memory in core.list_memories(session.workspace(), wanted)]
    if ticked:
        for action in (corrections.wrong, corrections.restore, corrections.delete):
            action(ticked, "bulk")


def show() -> None:
    workspace = session.workspace()
    wanted = _filter()
    ticked = []
    if _is_everything(wanted):
        ticked = _the_traders_own(wanted)
        wanted = replace(wanted, but_kinds=(core.MemoryKind.HABIT, *TOLD))
    total = core.teaching.count_memories(workspace, wanted)
    bar = st.container(horizontal=True, vertical_alignment="center")
    rows = st.container(gap="xxsmall")
    first = paging.first_row(total)
    with rows:
        listed = core.list_memories(workspace, wanted, limit=paging.PAGE, offset=first)
        ticked += [memory.id for memory in listed if _row(memory, "row")]
        if not (total or wanted.words):
            markup.show("None here. Your own lessons arrive as your trades close.")
        elif not total and (later := core.teaching.count_memories(workspace, replace(wanted, known_by=None))):
            markup.show(f"{formats.count(later, 'match', 'matches')} after this book's date. Turn on Later dates too.")
    if wanted.words:
        near, trouble = core.teaching.search_hindsight(workspace, wanted.words, wanted)
        if trouble:
            markup.notice(trouble, kind="warning")
        if near := [memory for memory in near if memory not in listed]:
            st.caption("Near in meaning, from Hindsight:")
            ticked += [memory.id for memory in near if _row(memory, "near")]
    with bar:
        _bulk(wanted, total, ticked)
