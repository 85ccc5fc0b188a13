"""What the trade commands share: the warnings before an action, --dry-run and --heed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from app.cli.base import core, warn

Command = Callable[..., None]


def trial_options(command: Command) -> Command:
    dry_run = click.option("--dry-run", is_flag=True, help="Show the warnings and the result, and change nothing.")
    heed = click.option("--heed", is_flag=True, help="Do not do it, and record that you heeded its warning.")
    return dry_run(heed(command))


def warnings_json(warnings: Sequence[core.paper.HabitWarning]) -> list[dict[str, Any]]:
    """Also writes each to standard error."""
    for each in warnings:
        warn(f"Warning: {each.text} [{each.memory_id}]")
    return [{"habit": each.name, "text": each.text, "memory_id": each.memory_id} for each in warnings]


@contextmanager
def attempt(opened: core.Workspace, concerns: core.paper.Concerns, *, dry_run: bool, heed: bool) -> Iterator[None]:
    """What is done inside stands, unless it is a dry run or the trader heeds the warning."""
    if not (dry_run or heed):
        yield
        return
    with opened.store.rehearsal():
        yield
    if heed and not dry_run:
        core.paper.heed(opened, concerns)
        warn("Not done. It is recorded that you heeded the warning, and `habits` will show what that saved.")
    else:
        warn("This was a dry run: nothing has changed.")
