"""Commands for memory and Hindsight."""

import click

from app.cli import shapes
from app.cli.base import core, json_option, pass_on, report, warn, workspace


@click.group()
def memory() -> None:
    """Read and correct memory; run and check Hindsight."""


@memory.command("list")
@json_option
def list_memories(as_json: bool) -> None:
    """List every memory, your own first."""
    memories = core.list_memories(workspace())
    lines = [f"{item.id} [{item.kind}, {item.status}] {item.text.splitlines()[0]}" for item in memories]
    report(as_json, [shapes.memory_json(item) for item in memories], "\n".join(lines) or "No memories.")


@memory.command()
@click.argument("memory_id", metavar="ID")
@click.option("--reason", required=True, help="Why it is wrong.")
@json_option
def wrong(memory_id: str, reason: str, as_json: bool) -> None:
    """Mark a memory wrong, so that it reaches no decision."""
    opened = workspace()
    marked = core.mark_wrong(opened, memory_id, reason)
    pass_on(opened)
    report(as_json, shapes.memory_json(marked), f"{marked.id} is marked wrong.")


@memory.command()
@click.argument("memory_id", metavar="ID")
@json_option
def restore(memory_id: str, as_json: bool) -> None:
    """Take a Wrong mark back."""
    opened = workspace()
    restored = core.restore(opened, memory_id)
    pass_on(opened)
    report(as_json, shapes.memory_json(restored), f"{restored.id} is active.")


@memory.command()
@click.option("--port", type=click.IntRange(1, 65535), help="On 127.0.0.1.  [default: any free one]")
def serve(port: int | None) -> None:
    """Run a local Hindsight until Ctrl+C, installing it the first time."""
    opened = workspace()
    if download := core.local_download(opened):
        warn(f"The first run downloads {download}.")
    if opened.settings.hindsight_url:
        warn("HINDSIGHT_URL is set, and TradeMind uses that server for as long as it is.")
    core.serve_local_hindsight(opened, port, lambda server: None if server.failure else click.echo(server.in_words))


@memory.command()
@json_option
def check(as_json: bool) -> None:
    """Prove that Hindsight recalls what it is given."""
    seconds = core.check_hindsight(workspace())
    report(as_json, {"ok": True, "seconds": seconds}, f"Hindsight works: the marker came back in {seconds:.1f} s.")
