"""Commands for the evening scan and its events."""

from __future__ import annotations

from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any

import click

from app.cli import shapes
from app.cli.base import DAY, book_option, core, json_option, progress_bar, report, warn, workspace


def _row_json(row: core.Sighting) -> dict[str, Any]:
    idea = shapes.hypothesis_json(row.hypothesis)
    snapshot = row.snapshot
    kept = "direction", "confidence", "setup", "side", "product", "entry", "stop", "target", "hold", "quantity"
    return {
        "symbol": snapshot.symbol,
        "as_of": snapshot.day,
        "age_days": row.age,
        "doubt": row.doubt,
        "worth_a_look": row.is_worth_a_look,
        **{name: idea[name] for name in kept},
        "setups_holding": shapes.setups_json(snapshot.holding),
        "ticket": shapes.ticket_json(row.ticket),
        "regime": asdict(snapshot.regime),
        "base_rate": shapes.base_rate_json(row.base_rate),
        "events": [shapes.event_json(event) for event in row.events],
    }


def _row_line(row: core.Sighting) -> str:
    idea, plan = row.hypothesis, row.ticket.plan
    said = [f"{plan.side} {idea.setup}" if idea.setup else "no setup", str(row.snapshot.regime)]
    if idea.setup:
        size = row.ticket.size
        said.append(f"{size.quantity} {plan.symbol}, {plan}" if size.quantity else size.reason.rstrip("."))
        said += [str(row.base_rate or "nothing remembered")]
    said += [row.doubt or core.formats.day(row.snapshot.day), *map(str, row.events)]
    return f"{row.snapshot.symbol}: {idea.verdict.upper()}; {'; '.join(said)}"


@click.command()
@book_option
@click.option("--all", "everything", is_flag=True, help="Every stored instrument, not only the watchlist.")
@json_option
def scan(book: str, everything: bool, as_json: bool) -> None:
    """Rank the watchlist for tonight."""
    with progress_bar("Scanning") as progress:
        found = core.run_scan(workspace(), book, everything=everything, progress=progress)
    for line in [*found.passed_over.values(), *([found.headline, found.market] if as_json else [])]:
        warn(line)
    report(
        as_json,
        list(map(_row_json, found.rows)),
        "\n".join([found.headline, found.market, *map(_row_line, found.rows)]),
    )


@click.group()
def event() -> None:
    """Dated events, which the scan and the ticket warn about."""


@event.command("add")
@click.argument("day", metavar="DATE", type=DAY)
@click.argument("title")
@click.option("--symbol", help="[default: the whole market]")
def add_event(day: date, title: str, symbol: str | None) -> None:
    """Add an event."""
    core.scan.add_event(workspace(), day, title, symbol)
    click.echo("The event is saved.")


@event.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--dates", type=click.Choice(["dmy", "mdy"]), help="Which comes first, where the dates do not say.")
def import_events(paths: tuple[Path, ...], dates: str | None) -> None:
    """Import events from files with a date, an event and perhaps a symbol."""
    added = core.scan.import_events(workspace(), core.files_at(paths), core.DateOrder(dates) if dates else None)
    click.echo(f"Imported {core.formats.count(added, 'new event')}.")


@event.command("list")
@json_option
def list_events(as_json: bool) -> None:
    """List the events."""
    found = core.scan.list_events(workspace())
    lines = [f"{each.id}: {each.symbol or 'The whole market'}: {each}" for each in found]
    report(as_json, list(map(shapes.event_json, found)), "\n".join(lines) or "No events.")


@event.command("remove")
@click.argument("event_id", metavar="ID", type=int)
def remove_event(event_id: int) -> None:
    """Remove an event."""
    core.scan.remove_event(workspace(), event_id)
    click.echo("The event is removed.")


COMMANDS = (scan, event)
