"""Commands for memory and Hindsight."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict

import click

from app.cli import shapes
from app.cli.base import book_option, core, json_option, pass_on, report, warn, workspace
from app.cli.reflections import lesson_in_words


@click.group()
def memory() -> None:
    """Read and correct memory; run and check Hindsight."""


ids_argument = click.argument("ids", metavar="ID...", nargs=-1, required=True)


@memory.command("list")
@click.option("--search", help="An id, or words and instruments that must all be there.")
@json_option
def list_memories(search: str | None, as_json: bool) -> None:
    """List every memory, your own first."""
    memories = core.list_memories(workspace(), core.MemoryFilter(words=search))
    lines = [f"{item.id} [{item.kind}, {item.status}] {item.text.splitlines()[0]}" for item in memories]
    report(as_json, [shapes.memory_json(item) for item in memories], "\n".join(lines) or "No memories.")


@memory.command("add-rule")
@click.argument("kind")
@click.argument("amount", type=float, required=False)
@click.option("--when", default="", metavar="TEXT", help="The condition of only_when or never_when.")
@click.option("--symbol", help="[default: every instrument]")
@click.option("--side", type=click.Choice(["long", "short"]), help="[default: both]")
@click.option("--layer", type=click.Choice(["profile", "long-term", "today"]), default="long-term", show_default=True)
@click.option("--replace", "replace_old", is_flag=True, help="It stands over any rule that it contradicts.")
@book_option
@json_option
def add_rule(
    kind: str,
    amount: float | None,
    when: str,
    symbol: str | None,
    side: str | None,
    layer: str,
    replace_old: bool,
    book: str,
    as_json: bool,
) -> None:
    """Add a rule by its kind, such as no_widening or days_off 2. An unknown kind lists them all.

    --json prints the memory, with rule and replaced.
    """
    teaching = core.teaching
    try:
        limit = teaching.Limit(kind.lower().replace("-", "_"))
    except ValueError:
        raise click.BadParameter(f"Choose from {', '.join(teaching.Limit)}.", param_hint="KIND") from None
    if amount is not None and not limit.takes_amount:
        raise click.BadParameter(f"{limit} takes no number.", param_hint="AMOUNT")
    opened = workspace()
    on_side = core.Side(side) if side else None
    said = teaching.typed_rule(
        opened, limit, amount, symbol, on_side, layer=teaching.Layer(layer), book=book, when=when
    )
    try:
        told = core.tell(opened, said, as_rule=True, replace_old=replace_old)
    except teaching.Contradiction as question:
        raise click.ClickException(f"{question} Add --replace for the new one; for the old one, do nothing.") from None
    pass_on(opened)
    kept = told.memory
    lines = [f"Kept as rule {kept.id}." if told.is_new else f"You have said that already, in {kept.id}.", said.text]
    lines += [f"It replaces {old.id}." for old in told.replaced]
    lines += [
        f"Your rule {old.id} still binds: {teaching.Rule.of(old)}" for old in teaching.still_binding(opened, said)
    ]
    added = {"rule": teaching.Rule.of(kept).model_dump(), "replaced": [old.id for old in told.replaced]}
    report(as_json, shapes.memory_json(kept) | added, "\n".join(lines))


def _resting(rests: core.teaching.Reliance) -> list[str]:
    beliefs = (
        f"The estimate for {now.name} is {now.mean_r.mean:+.3f} R with it and {then.mean_r.mean:+.3f} R without."
        for now, then in rests.beliefs
    )
    trades = (f"Trade {trade.id} in {trade.symbol} is working, and cited it." for trade in rests.trades)
    answers = (f"The Advisor's answer to “{each.question}” in the book {each.book} cites it." for each in rests.answers)
    return [*beliefs, *trades, *answers]


def _report(opened: core.Workspace, ids: Sequence[str], done: str, as_json: bool) -> None:
    """One memory is printed as an object, and several as a list."""
    pass_on(opened)
    changed = [shapes.memory_json(core.get_memory(opened, each)) for each in ids]
    report(as_json, changed if ids[1:] else changed[0], f"{done}: {', '.join(each['id'] for each in changed)}.")


@memory.command()
@click.argument("memory_id", metavar="ID")
@json_option
def show(memory_id: str, as_json: bool) -> None:
    """Print a memory, its history, and the beliefs and open trades that rest on it."""
    opened = workspace()
    item = core.get_memory(opened, memory_id)
    rests = core.teaching.resting_on(opened, memory_id)
    history = core.teaching.corrections_of(opened, item)
    lines = [f"{each.made_at:%Y-%m-%d %H:%M} {each.change}. {each.reason}" for each in history]
    value = {
        "history": list(map(asdict, history)),
        "beliefs": [now.name for now, _ in rests.beliefs],
        "trades": [t.id for t in rests.trades],
        "answers": [each.id for each in rests.answers],
    }
    text = lesson_in_words(opened, item) if item.kind is core.MemoryKind.OUTCOME else item.text
    report(
        as_json,
        shapes.memory_json(item) | value,
        "\n".join([f"{item.id} [{item.status}] {text}", *lines, *_resting(rests)]),
    )


@memory.command()
@ids_argument
@click.option("--reason", required=True, help="Why it is wrong.")
@json_option
def wrong(ids: tuple[str, ...], reason: str, as_json: bool) -> None:
    """Mark memories wrong, so that they reach no decision.

    With several ids, --json prints a list.
    """
    opened = workspace()
    for line in _resting(core.teaching.resting_on(opened, ids)):
        warn(line)
    core.mark_wrong(opened, ids, reason)
    _report(opened, ids, "Marked wrong", as_json)


@memory.command()
@ids_argument
@json_option
def restore(ids: tuple[str, ...], as_json: bool) -> None:
    """Take Wrong marks back.

    With several ids, --json prints a list.
    """
    core.restore_memory(opened := workspace(), ids)
    _report(opened, ids, "Restored", as_json)


@memory.command()
@click.argument("memory_id", metavar="ID")
@click.argument("text")
@click.option("--reason", default="", help="Kept in its history.")
@json_option
def edit(memory_id: str, text: str, reason: str, as_json: bool) -> None:
    """Replace your own words in a memory."""
    edited = core.teaching.edit_memory(opened := workspace(), memory_id, text, reason)
    if edited.kind is core.MemoryKind.RULE:
        warn(f"It now reads: {core.teaching.Rule.of(edited)}")
    _report(opened, [memory_id], "Edited", as_json)


@memory.command()
@ids_argument
@click.option("--reason", default="", help="Kept in its history.")
@json_option
def delete(ids: tuple[str, ...], reason: str, as_json: bool) -> None:
    """Erase memories for good, with the Advisor's answers that cite them. Trades keep their P&L."""
    opened = workspace()
    answers = core.teaching.resting_on(opened, ids).answers
    core.teaching.delete_memories(opened, ids, reason)
    for each in answers:
        warn(f"Deleted with it: the Advisor's answer to “{each.question}” in the book {each.book}.")
    _report(opened, ids, "Deleted", as_json)


@memory.command()
@book_option
@json_option
def beliefs(book: str, as_json: bool) -> None:
    """List the estimated result of each setup, by side and kind of market."""
    found = core.teaching.list_beliefs(workspace(), book)
    lines = [f"{each.name}: {each.mean_r.mean:+.2f} R, {each.won.mean:.0%} win, on {each.count}" for each in found]
    report(
        as_json,
        [asdict(each) | {"regime": str(each.regime)} for each in found],
        "\n".join(lines) or "No setup has a record yet.",
    )


@memory.command()
@book_option
@click.option("--wrong", "reason", metavar="REASON", help="Hide it. Hindsight is told why when it writes the next.")
@click.option("--restore", is_flag=True, help="Take the Wrong mark back.")
@json_option
def summary(book: str, reason: str | None, restore: bool, as_json: bool) -> None:
    """Print Hindsight's summary of your recurring mistakes, bringing it up to date first."""
    if restore and reason is not None:
        raise click.UsageError("Give --wrong or --restore, not both.")
    opened = workspace()
    core.teaching.recurring_mistakes(opened, book)  # refuses an unknown book before anything changes
    if reason is not None:
        core.teaching.mark_summary_wrong(opened, reason)
    elif restore:
        core.teaching.restore_summary(opened)
    else:
        pass_on(opened)
        core.upkeep.refresh_summary(opened)
    found = core.teaching.recurring_mistakes(opened, book)
    lines = []
    if found.text:
        lines += [
            found.text,
            f"Written by Hindsight's model; its figures are unchecked. Sources: {', '.join(found.sources)}.",
        ]
    if found.wrong:
        lines.append(f"You marked the summary wrong: {found.wrong}")
    if found.notice:
        lines.append(found.notice)
    report(as_json, asdict(found), "\n".join(lines))


@memory.command()
@click.option("--port", type=click.IntRange(1, 65535), help="On 127.0.0.1.  [default: any free one]")
def serve(port: int | None) -> None:
    """Run a local Hindsight until Ctrl+C, installing it the first time."""
    opened = workspace()
    if download := core.upkeep.local_download(opened):
        warn(f"The first run downloads {download}.")
    if opened.settings.hindsight_url:
        warn("HINDSIGHT_URL is set, and TradeMind uses that server for as long as it is.")
    core.upkeep.serve_local_hindsight(
        opened, port, lambda server: None if server.failure else click.echo(server.in_words)
    )


@memory.command()
@json_option
def check(as_json: bool) -> None:
    """Prove that Hindsight recalls what it is given."""
    seconds = core.upkeep.check_hindsight(workspace())
    report(as_json, {"ok": True, "seconds": seconds}, f"Hindsight works: a test memory came back in {seconds:.1f} s.")
