"""The one warning before an order, a change or a close, with its choices."""

from collections.abc import Callable

import streamlit as st

import core
from app import markup, session
from app.widgets.memory import corrections, habits


def signature(concerns: core.paper.Concerns) -> str:
    """For the key of the button that goes ahead, so that a click made before the warning was drawn does nothing."""
    ids = [each.memory_id for each in concerns.warnings] + [each.memory_id for each in concerns.breaches]
    return "".join(f" {each}" for each in ids)


def _lines(warning: core.paper.HabitWarning) -> list[str]:
    now = markup.tag("b", warning.now) if warning.habit else warning.now
    return [markup.join(now, markup.cited(f"{warning.record} [{warning.memory_id}]")), warning.words]


def heed(concerns: core.paper.Concerns, kept_share: float = 0) -> None:
    if concerns.first_habit:
        core.paper.heed(session.workspace(), concerns, kept_share)


def show(concerns: core.paper.Concerns, key: str, choices: Callable[[], None] | None = None) -> None:
    """The rules that would be broken, and the costliest habit. `choices` draws the buttons that come first."""
    for breach in concerns.breaches:
        markup.notice(breach.text, kind="error")
    first = concerns.first_habit
    shown = [each for each in concerns.warnings if each is first or each.habit is None]
    if shown:
        others = [markup.cited(f"{each.now} [{each.memory_id}]") for each in concerns.warnings if each not in shown]
        lines = [line for each in shown for line in _lines(each)]
        also = markup.quiet("Also:", *others) if others else ""
        with st.container(key=f"warning-{key.split()[0]}"):
            markup.notice(markup.stacked(*lines, also), kind="warning" if shown[0].has_cost else "info")
    if not (choices or shown):
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if choices:
            choices()
        if first and first.habit:
            habits.make_a_rule(first.habit, key)
        if shown:
            corrections.wrong([shown[0].memory_id], f"warning {key.split()[0]} {shown[0].memory_id}")
