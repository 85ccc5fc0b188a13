"""Commands for the reflection on a closed trade."""

from __future__ import annotations

from typing import Any

import click

from app.cli import shapes
from app.cli.base import core, json_option, pass_on, report, warn, workspace
from app.sentences import trade_line

trade_id_argument = click.argument("trade_id", metavar="ID", type=int)


def lesson_in_words(opened: core.Workspace, lesson: core.Memory) -> str:
    """As the pages tell it."""
    found = core.reflection.reflection_of(opened, lesson)
    story = core.reflection.story_of(opened, lesson)
    if found is None:
        return story
    lines = found.lines
    if found.answer:
        lines.append(f"You told yourself: “{found.answer.text}”")
    elif found.step.about:
        as_rule = " --rule to make it a rule, or without that" if core.teaching.rule_on_offer(opened, found) else ""
        lines.append(f"Run trade answer {lesson.trade_id}{as_rule} to remember it.")
    if written := core.reflection.written_for(opened, found):
        lines.append(f"Groq adds: {written}")
    return "\n".join([*lines, "", story])


def remind(opened: core.Workspace, trade_id: int, *, is_closing: bool) -> None:
    """Of what the trader wrote on the way in."""
    for line in core.reflection.written_on_entry(opened, core.get_trade(opened, trade_id), is_closing=is_closing):
        warn(line)


def _reflection(opened: core.Workspace, trade_id: int) -> core.reflection.Reflection | None:
    lesson = core.lesson_of(opened, core.get_trade(opened, trade_id).id)
    return core.reflection.reflection_of(opened, lesson) if lesson else None


def _as_json(opened: core.Workspace, found: core.reflection.Reflection) -> dict[str, Any]:
    parts, step = found.facts.parts, found.step
    return {
        "lesson": found.lesson.id,
        "lines": found.lines,
        "parts": {name: getattr(parts, name) for name in ("market", "pick", "handling", "charges")},
        "next_step": {"text": str(step), "about": step.about or None, "rule": step.rule and str(step.rule)},
        "answer": found.answer and found.answer.text,
        "written": core.reflection.written_for(opened, found) or None,
    }


@click.command()
@trade_id_argument
@json_option
def show(trade_id: int, as_json: bool) -> None:
    """Print a trade and, once it has closed, its reflection. With a Groq key, Groq adds to that once."""
    opened = workspace()
    item, found = core.get_trade(opened, trade_id), _reflection(opened, trade_id)
    if found and (trouble := core.reflection.try_to_write(opened, found)):
        warn(trouble)
    lines = [trade_line(item)]
    if lesson := core.lesson_of(opened, trade_id):
        lines.append(f"Lesson {lesson.id}: {lesson_in_words(opened, lesson)}")
    elif item.is_own:
        lines += core.reflection.written_on_entry(opened, item, is_closing=False)
    report(as_json, shapes.trade_json(item) | {"reflection": found and _as_json(opened, found)}, "\n".join(lines))


@click.command()
@trade_id_argument
@click.argument("words", default="")
@click.option("--rule", "as_rule", is_flag=True, help="Make its next step a rule, which binds.")
@json_option
def answer(trade_id: int, words: str, as_rule: bool, as_json: bool) -> None:
    """Remember a reflection's next step, or your own WORDS, for the next such ticket."""
    opened = workspace()
    found = _reflection(opened, trade_id)
    if found is None:
        raise click.ClickException(f"Trade {trade_id} has no reflection. It needs to be your own, and to have closed.")
    if as_rule and words:
        raise click.UsageError("Give WORDS or --rule, not both.")
    saved = (
        core.teaching.make_it_a_rule(opened, found) if as_rule else core.teaching.remember_answer(opened, found, words)
    )
    pass_on(opened)
    report(as_json, shapes.memory_json(saved), f"{'Rule' if as_rule else 'Remembered as'} {saved.id}: {saved.text}")
