"""The command that lists a book's habits."""

from __future__ import annotations

from typing import Any

import click

from app.cli.base import book_option, core, json_option, pass_on, report, warn, workspace


def _habit_json(line: core.journal.HabitLine) -> dict[str, Any]:
    habit, heeding = line.habit, line.heeding
    ratio = {"ratio": habit.often.ratio} if habit.often else {}
    return {
        "name": habit.name,
        "count": habit.count,
        "trades": sorted(habit.trades),
        "positions": sorted(habit.positions),
        "is_habit": habit.is_established,
        "cost": habit.cost,
        "memory_id": line.memory.id,
        "text": line.memory.text,
        "priced": habit.priced,
        "verdict": habit.verdict,
        **ratio,
        "stopped": habit.has_stopped,
        "months": [month.model_dump() for month in habit.months],
        "warnings": {"heeded": heeding.heeded, "ignored": heeding.ignored, "saved": heeding.saved},
    }


@click.command()
@book_option
@json_option
def habits(book: str, as_json: bool) -> None:
    """List what you do again and again, the costliest first."""
    opened = workspace()
    found = core.journal.read_habits(opened, book)
    pass_on(opened)
    for sentence in found.unseen:
        warn(sentence)
    each = (
        f"{line.title} [{line.memory.id}]\n{line.memory.text}\n{line.heeding}".strip() for line in found.established
    )
    report(as_json, list(map(_habit_json, found.habits)), "\n\n".join([found.headline, *each, found.the_rest]).strip())
