"""A book's habits, and the button that turns one into a rule."""

import streamlit as st

import core
from app import markup, session
from app.widgets.memory import corrections
from core import formats

TRADES_SHOWN, MONTHS_SHOWN = 30, 12
VERDICTS = {"costly": markup.chip("costly", "wrong"), "helpful": markup.chip("has paid", "done")}


def make_a_rule(habit: core.teaching.Habit, key: str) -> None:
    """Nothing, if no rule could forbid it or one already does."""
    workspace = session.workspace()
    rule = core.paper.rule_against(habit)
    if rule is None or core.teaching.has_rule_like(workspace, rule):
        return
    if st.button("Make this a rule", size="small", help=str(rule), key=f"make a rule {key} {rule}"):
        with markup.refusals():
            saved = core.teaching.add_rule(workspace, rule.limit, float(rule.amount) if rule.amount else None)
            session.done(f"Rule {saved.id} now binds: {rule}")


def _effect(habit: core.teaching.Habit, cost: float | None) -> str:
    """What chance could explain has no colour."""
    if not cost:
        return ""
    return formats.gain(-cost) if habit.verdict == "unclear" else markup.signed(formats.gain(-cost), -cost)


def sources(habit: core.teaching.Habit, *, is_open: bool = False) -> markup.Html:
    """Its trades, and how it has gone month by month."""
    latest = habit.trades[-TRADES_SHOWN:]
    links = markup.join(*(markup.link(str(number), "trades", id=number) for number in latest), between=", ")
    earlier = f"and {len(habit.trades) - len(latest)} earlier" if len(habit.trades) > len(latest) else ""
    rows = (
        (
            f"{month.first_day:%b %Y}",
            f"{month.times} of {month.trades}",
            _effect(habit, month.cost),
        )
        for month in habit.months[-MONTHS_SHOWN:]
    )
    months = markup.table(
        rows,
        ("Ordered in", "Positions with it", f"Against {habit.index}" if habit.has_nifty else "Its effect"),
        numeric_from=1,
    )
    trades = markup.tag("p", "Trades", links, earlier)
    if is_open:
        return markup.join(trades, markup.tag("details", markup.tag("summary", "Month by month"), months))
    return markup.tag("details", markup.tag("summary", "Its trades, month by month"), trades, months)


def _card(line: core.journal.HabitLine) -> None:
    habit, memory = line.habit, line.memory
    with st.container(border=True, gap="xxsmall", key=f"habit-{habit.kind}-{memory.id}"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            markup.show(
                markup.tag("b", line.title),
                _effect(habit, habit.cost) if habit.is_owned_up or habit.verdict != "unclear" else "",
                VERDICTS.get(habit.verdict, ""),
                markup.chip("stopped", "done") if habit.has_stopped else "",
                markup.link(memory.id, "memory", id=memory.id),
            )
            if habit.has_hurt or habit.cost is None or (habit.is_owned_up and habit.verdict != "helpful"):
                make_a_rule(habit, memory.id)
            corrections.wrong_or_restore(memory, "habit")
        markup.show(markup.stacked(*memory.text.split("\n"), str(line.heeding)), sources(habit))


def show() -> None:
    """A card for each habit, one line for all that chance explains, and one for each that is marked wrong."""
    report = core.journal.read_habits(session.workspace(), session.book().name)
    markup.show(markup.tag("b", report.headline))
    for line in report.established:
        _card(line)
    if report.by_chance:
        records = (markup.cited(f"{line.memory.text.splitlines()[0]} [{line.memory.id}]") for line in report.by_chance)
        summary = markup.tag("summary", markup.quiet(report.the_rest))
        markup.show(markup.tag("details", summary, *(markup.tag("p", record) for record in records)))
    for line in report.marked_wrong:
        with st.container(horizontal=True, vertical_alignment="center"):
            markup.show(markup.quiet(f"{line.title} is marked wrong, so it gives no warning."), width="content")
            corrections.wrong_or_restore(line.memory, "habit")
    if report.unseen:
        markup.show(markup.quiet(*report.unseen))
