"""Commands for telling, asking and giving feedback."""

from __future__ import annotations

import click

from app.cli import shapes
from app.cli.base import book_option, core, json_option, pass_on, report, warn, workspace

CATEGORIES = ("direction", "timing", "stop", "target", "size", "recall", "explanation")


@click.command()
@click.argument("text")
@click.option("--yes", is_flag=True, help="Confirm the rule that is read from it.")
@click.option("--replace", "replace_old", is_flag=True, help="It stands over any rule that it contradicts.")
@click.option("--layer", type=click.Choice(["profile", "long-term", "today"]), help="[default: as the sentence says]")
@book_option
@json_option
def tell(text: str, yes: bool, replace_old: bool, layer: str | None, book: str, as_json: bool) -> None:
    """Record a rule or a note, in English or Hinglish.

    Without --yes, a rule is kept only as a note. One that contradicts a rule is refused without --replace.
    """
    opened = workspace()
    said = core.read_statement(opened, text, core.teaching.Layer(layer) if layer else None, book)
    if said.trouble:
        warn(f"The parser read it instead. {said.trouble}")
    try:
        told = core.tell(opened, said, as_rule=yes, replace_old=replace_old)
    except core.teaching.Contradiction as question:
        raise click.ClickException(f"{question} Add --replace for the new one; for the old one, do nothing.") from None
    pass_on(opened)
    memory = told.memory
    is_rule = told.memory.kind is core.MemoryKind.RULE
    lines = [f"Kept as {memory.kind} {memory.id}." if told.is_new else f"You have said that already, in {memory.id}."]
    if said.rule:
        lines.append(str(said.rule) if is_rule else f"It reads as a rule: {said.rule} To make it bind, add --yes.")
    elif not told.replaced:
        lines.append(said.why_a_note)
        if said.draft and said.draft.limit:
            lines.append(f"The nearest kind is {said.draft.limit}. To add one, see: trademind memory add-rule --help")
    binding = [*core.teaching.contradicted(opened, said), *core.teaching.still_binding(opened, said)]
    lines += [f"Your rule {old.id} still binds: {core.teaching.Rule.of(old)}" for old in binding]
    lines += [f"It replaces {old.id}." for old in told.replaced]
    read = {"rule": said.rule.model_dump() if said.rule else None, "replaced": [old.id for old in told.replaced]}
    read |= {"left_out": list(said.left_out), "still_binding": [old.id for old in binding]}
    report(as_json, shapes.memory_json(memory) | read, "\n".join(lines))


@click.command()
@click.argument("text")
@book_option
@click.option("--event", is_flag=True, help="This happened: advise on it, and remember it.")
@json_option
def ask(text: str, book: str, event: bool, as_json: bool) -> None:
    """Ask the Advisor, or report an event, which is remembered only with --event."""
    opened = workspace()
    answer = core.ask(opened, text, book, is_event=event or None)
    for notice in answer.notices:
        warn(notice)
    if answer.reflecting_as_of:
        warn("Hindsight needs longer. The app or `trademind sync` will add its reflection to the Advisor page.")
    lines = [
        *answer.lines,
        *(["  " + "  ".join(row) for row in (answer.table.head, *answer.table.rows)] if answer.table else []),
        *([f"Read as: {answer.reading}."] if answer.reading else []),
        *(f"You could ask: {question}" for question in answer.suggestions),
        *([f"Hindsight, in its own unchecked words: {answer.reflection}"] if answer.reflection else []),
    ]
    if answer.event:
        pass_on(opened)
        lines.append(f"Say what you do with: trademind respond {answer.event} hold|halve|tighten|exit|reject")
    elif answer.is_unconfirmed:
        lines.append("This is not remembered. If it happened, ask again with --event.")
    report(as_json, answer.as_json | {"answer": "\n".join(answer.lines)}, "\n".join(lines))


@click.command()
@click.argument("memory_id", metavar="ID")
@click.argument("choice", type=click.Choice(["hold", "halve", "tighten", "exit", "reject"]))
def respond(memory_id: str, choice: str) -> None:
    """Accept, modify or reject the advice on an event. Nothing is traded."""
    opened = workspace()
    click.echo(
        core.advisor.answer_advice(
            opened, memory_id, None if choice == "reject" else core.advisor.Response(choice)
        ).text
    )
    pass_on(opened)


@click.group()
def feedback() -> None:
    """Thumbs and corrections."""


@feedback.command("add")
@click.argument("about")
@click.option("--up/--down", "is_up", default=False, help="[default: down]")
@click.option("--category", type=click.Choice(CATEGORIES), required=True)
@click.option("--intensity", type=click.IntRange(1, 5), default=3, show_default=True)
@click.option("--text", default="", help="What it should have said.")
@book_option
def add_feedback(about: str, is_up: bool, category: str, intensity: int, text: str, book: str) -> None:
    """Rate a symbol's hypothesis, a lesson such as M-41, or an answer by its number."""
    opened = workspace()
    subject: core.Analysis | core.Memory | int
    if core.teaching.CITATION.fullmatch(f"[{about.upper()}]"):
        subject = core.get_memory(opened, about)
    else:
        subject = int(about[:18]) if about.isdecimal() else core.analyze(opened, about, book, services=False)
    given = core.teaching.give_feedback(
        opened, subject, core.teaching.Category(category), is_up=is_up, text=text, intensity=intensity, book=book
    )
    click.echo(f"Noted under {given.category}, at intensity {given.intensity} of 5.")


@feedback.command("export")
def export_feedback() -> None:
    """Print the whole log as JSON Lines."""
    click.echo(core.teaching.feedback_as_json_lines(workspace()), nl=False)


COMMANDS = (tell, ask, respond, feedback)
