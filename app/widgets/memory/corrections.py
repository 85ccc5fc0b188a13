"""Wrong, restore, edit and delete, for one memory or several."""

from collections.abc import Callable, Sequence

import streamlit as st

import core
from app import markup, session
from app.widgets.shared import form_keys
from core import formats

MOST_NAMED = 4
GONE = (core.MemoryStatus.WITHDRAWN, core.MemoryStatus.DELETED)


def _answers(rests: core.teaching.Reliance, fate: str) -> list[str]:
    if not rests.answers:
        return []
    questions = (
        markup.join(markup.tag("i", f"“{each.question}”"), markup.quiet(f"(book {each.book})"))
        for each in rests.answers
    )
    return [f"{formats.count(len(rests.answers), 'answer')} from the Advisor will be {fate}:", *questions]


def _what_rests_on(ids: Sequence[str], fate_of_answers: str) -> None:
    rests = core.teaching.resting_on(session.workspace(), ids, session.book().name)
    moved = [(now, then) for now, then in rests.beliefs if round(now.mean_r.mean, 3) != round(then.mean_r.mean, 3)]
    lines: list[str] = [
        f"The estimate for {now.name}: {formats.number(now.mean_r.mean, 3, signed=True)} R would become "
        f"{formats.number(then.mean_r.mean, 3, signed=True)} R, on {formats.count(then.count, 'trade')}."
        for now, then in moved[:MOST_NAMED]
    ]
    lines += [f"And {len(moved) - MOST_NAMED} more estimates."] if moved[MOST_NAMED:] else []
    for trade in rests.trades:
        lines.append(
            markup.join(markup.link(trade.name, "trades", id=trade.id), f"in {trade.symbol} is open, and cited it.")
        )
    lines += _answers(rests, fate_of_answers)
    if lines:
        markup.show(markup.stacked(markup.tag("b", "What rests on it"), *lines))


def wrong(ids: Sequence[str], key: str) -> None:
    name = ids[0] if len(ids) == 1 else f"each of these {len(ids)}"
    with st.container(width="content"):
        _wrong(name, ids, key, lambda reason: core.mark_wrong(session.workspace(), ids, reason))


def wrong_record(analysis: core.Analysis, name: str) -> None:
    """For the whole record of the hypothesis's setup."""
    with st.container(width="content"):
        _wrong(
            markup.as_label(name),
            [],
            name,
            lambda reason: core.desk.mark_record_wrong(session.workspace(), analysis, reason),
        )


@st.fragment
def _wrong(name: str, ids: Sequence[str], key: str, mark: Callable[[str], object]) -> None:
    """Its form is drawn only once it is opened, since the Desk draws several at every change."""
    form = form_keys.current(f"wrong {key}")
    popover = st.popover("Wrong", size="small", key=f"open {form}", on_change="rerun")
    if not popover.open:
        return
    with popover, st.form(form, border=False):
        reason = st.text_input(f"Why is {name} wrong?", key=f"reason {form}")
        st.caption("It stops reaching decisions. P&L is unchanged, and you can restore it.")
        if st.form_submit_button("Mark wrong", type="primary", key=f"mark {form} {hash(tuple(ids))}"):
            with markup.refusals():
                mark(reason)
                core.desk.keep_correction_to(session.workspace(), session.book().name)
                form_keys.retire(f"wrong {key}")
                session.done()
        if ids:
            _what_rests_on(ids, "hidden")


def restore(ids: Sequence[str], key: str) -> None:
    if st.button("Restore", key=f"restore {key} {hash(tuple(ids))}", size="small"):
        with markup.refusals():
            core.restore_memory(session.workspace(), ids)
            core.desk.keep_correction_to(session.workspace(), session.book().name)
            session.done(f"Restored {', '.join(ids[:MOST_NAMED])}{' and more' if ids[MOST_NAMED:] else ''}.")


def delete(ids: Sequence[str], key: str) -> None:
    form = form_keys.current(f"delete {key}")
    with st.popover("Delete", size="small", key=f"open {form}"), st.form(form, border=False):
        _what_rests_on(ids, "deleted too")
        reason = st.text_input("Why, if you care to say", key=f"reason {form}")
        st.caption(
            "Its words go for good, from Hindsight too. A trade keeps its P&L. Wrong can be undone; this cannot."
        )
        label = f"Delete {formats.count(len(ids), 'memory', 'memories')}"
        if st.form_submit_button(label, key=f"erase {form} {hash(tuple(ids))}"):
            with markup.refusals():
                core.teaching.delete_memories(session.workspace(), ids, reason)
                form_keys.retire(f"delete {key}")
                session.done("Deleted.")


def edit(memory: core.Memory) -> None:
    if (words := core.teaching.own_words_in(memory)) is None:
        return
    form = form_keys.current(f"edit {memory.id}")
    with st.popover("Edit", size="small", key=f"open {form}"), st.form(form, border=False):
        new = st.text_area("Your words in it", words, key=f"words {form} {hash(words)}")
        reason = st.text_input("Why the change?", key=f"reason {form}")
        st.caption("A rule is read again from your words. Figures that code worked out cannot be edited.")
        if st.form_submit_button("Save the edit", type="primary", key=f"save {form} {hash(words)}"):
            with markup.refusals():
                edited = core.teaching.edit_memory(session.workspace(), memory.id, new, reason)
                form_keys.retire(f"edit {memory.id}")
                session.done(
                    f"Now: {core.teaching.Rule.of(edited)}" if edited.kind is core.MemoryKind.RULE else "Saved."
                )


def wrong_or_restore(memory: core.Memory, place: str) -> None:
    """One replayed trade among thousands moves nothing, so Wrong is offered on its setup's whole record instead."""
    if memory.status is core.MemoryStatus.ACTIVE:
        if memory.kind is not core.MemoryKind.OUTCOME or memory.provenance is not core.Provenance.REPLAYED:
            wrong([memory.id], f"{place}-{memory.id}")
    elif memory.status not in GONE:
        restore([memory.id], f"{place}-{memory.id}")
