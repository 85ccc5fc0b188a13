"""The weekly review, and a trade's picture."""

from __future__ import annotations

from datetime import date
from pathlib import Path
from typing import Any

import click

from app.cli import shapes
from app.cli.base import DAY, book_option, core, json_option, pass_on, report, workspace, write_file


def _focus_json(focus: core.journal.Focus | None) -> dict[str, Any] | None:
    if focus is None:
        return None
    return {
        "memory_id": focus.memory.id,
        **focus.note.model_dump(include={"words", "focus", "habit", "was_kept"}),
    }


def _review_json(found: core.journal.Review) -> dict[str, Any]:
    trades = [
        {
            **{name: getattr(each.trade, name) for name in ("id", "symbol", "side", "net_pnl", "r")},
            "plan_followed": each.is_plan_followed,
            "handling_cost": each.handling.price and each.handling.price.cost,
            "words": each.words,
        }
        for each in found.trades
    ]
    habits = [
        {"name": each.habit.name, "trades": each.trades, "before": each.before, "memory_id": each.memory.id}
        | {"trend": "rising" if each.is_rising else "fading" if each.is_fading else "steady"}
        for each in found.habits
    ]
    return {
        "book": found.book.name,
        "from": found.monday,
        "to": found.sunday,
        "figures": found.figures and shapes.figures_json(found.figures),
        "realised": vars(found.realised),
        "trades": trades,
        "habits": habits,
        "warnings": {name: getattr(found.warnings, name) for name in ("heeded", "ignored", "saved")},
        "focus": _focus_json(found.focus),
        "written": _focus_json(found.written),
    }


@click.command()
@book_option
@click.option("--week", type=DAY, help="Any day of it.  [default: the book's own]")
@click.option("--write", "words", metavar="TEXT", help="Your few lines on the week.")
@click.option("--focus", metavar="TEXT", help="For the week after: your own words, or a habit's name.")
@click.option("--kept/--not-kept", "was_kept", default=None, help="Grade a focus that was in your own words.")
@click.option("--html", type=click.Path(dir_okay=False, path_type=Path), help="Also write it as one page.")
@click.option("--force", is_flag=True, help="Write over a file that is there.")
@json_option
def review(
    book: str,
    week: date | None,
    words: str | None,
    focus: str | None,
    was_kept: bool | None,
    html: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Review a week, and pick the focus for the next."""
    opened = workspace()
    found = core.journal.read_review(opened, book, week)
    if was_kept is not None:
        core.journal.grade_focus(opened, book, found.monday, was_kept=was_kept)
    if words is not None or focus is not None:
        had = (found.written.note.words, found.written.note.focus) if found.written else ("", "")
        core.journal.save_review(
            opened, book, found.monday, had[0] if words is None else words, had[1] if focus is None else focus
        )
    if (words, focus, was_kept) != (None, None, None):
        pass_on(opened)
        found = core.journal.read_review(opened, book, found.monday)
    if html:
        from app.review_page import review_html  # which loads core, so only when it is needed

        write_file(html, review_html(found).encode(), force, to_stderr=True)
    said = core.journal.review_sections(found)
    lines = [f"{said.title}. {said.result}", said.grade, said.to_fix and f"One thing to fix: {said.to_fix}"]
    parts = {"Trades": [f"{number}: {', '.join(caption)}" for number, caption in said.captions.items()], **said.parts}
    for heading, listed in parts.items():
        lines += [f"{heading}:", *(f"  {line}" for line in listed)] if listed else []
    lines = [line for line in (*lines, found.written.memory.text if found.written else "") if line]
    report(
        as_json, _review_json(found) | {"to_fix": said.to_fix, "grade": said.grade, "lines": lines}, "\n".join(lines)
    )


@click.command()
@click.argument("trade_id", metavar="ID", type=int)
@click.argument("path", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--remove", is_flag=True, help="Take its picture away.")
def picture(trade_id: int, path: Path | None, remove: bool) -> None:
    """Keep a PNG, JPEG or WebP picture with a trade."""
    if remove == bool(path):
        raise click.UsageError("Give either a file or --remove.")
    if path and path.stat().st_size > core.journal.LARGEST_PICTURE_MB * 10**6:
        raise click.ClickException(f"{path} is over {core.journal.LARGEST_PICTURE_MB} MB, which is the limit. Crop it.")
    core.journal.set_picture(workspace(), trade_id, path.read_bytes() if path else None)
    click.echo("Saved." if path else f"Trade {trade_id} has no picture now.")
