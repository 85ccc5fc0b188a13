"""Commands for the evening scan, its alerts and its events."""

from __future__ import annotations

from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any

import click

from app.cli import shapes
from app.cli.base import DAY, book_option, core, json_option, progress_bar, report, warn, workspace, write_file

SORTS = ("edge", "strength", "volume", "high", "symbol")  # spelt out, so that --help need not load core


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
        "edge": row.edge and shapes.estimate_json(row.edge.mean),
        "rs_rank": row.standing and row.standing.rs_rank,
        "volume_ratio": snapshot.indicators["volume_ratio"],
        "from_high": row.standing and row.standing.from_high,
        "cautions": row.cautions,
        "with_models": row.with_models,
        "events": [shapes.event_json(event) for event in row.events],
    }


def _row_line(row: core.Sighting) -> str:
    idea, plan = row.hypothesis, row.ticket.plan
    said = [f"{plan.side} {idea.setup}" if idea.setup else "no setup", str(row.snapshot.regime)]
    if idea.setup:
        size = row.ticket.size
        said.append(f"{size.quantity} {plan.symbol}, {plan}" if size.quantity else size.reason.rstrip("."))
        said += [str(row.base_rate or "nothing remembered")]
        said += [row.edge.in_words(plan.side)] if row.edge else []
    if row.standing and row.standing.rs_rank is not None:
        said.append(f"relative strength {row.standing.rs_rank:.0f}")
    said += [*row.cautions, core.formats.day(row.snapshot.day), *map(str, row.events)]
    doubt = f" ({row.doubt})" if row.doubt else ""
    return f"{row.snapshot.symbol}: {idea.verdict.upper()}{doubt}; {'; '.join(said)}"


@click.command()
@book_option
@click.option("--all", "everything", is_flag=True, help="Every stored instrument, not only the watchlist.")
@click.option("--setup", "names", multiple=True, help="Only where this setup holds.")
@click.option("--where", "condition", metavar="TEXT", help="Only where this condition holds.")
@click.option("--worth-a-look", is_flag=True, help="Only what is advised on fresh prices.")
@click.option("--sort", type=click.Choice(SORTS), default="edge", show_default=True)
@click.option("--export", "path", type=click.Path(dir_okay=False, path_type=Path), help=".txt for TradingView, or .csv")
@click.option("--force", is_flag=True, help="Write over a file that is there.")
@json_option
def scan(
    book: str,
    everything: bool,
    names: tuple[str, ...],
    condition: str | None,
    worth_a_look: bool,
    sort: str,
    path: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Rank the market and the watchlist for tonight.

    With --json, the lines above the rows go to standard error.
    """
    opened = workspace()
    write = path and {".txt": core.scan.for_tradingview, ".csv": core.scan.as_sheet}.get(path.suffix.lower())
    if path and (as_json or not write):
        raise click.UsageError("--export needs a name that ends in .txt or .csv, and does not go with --json.")
    with progress_bar("Scanning") as progress:
        found = core.run_scan(opened, book, everything=everything, progress=progress)
    rows = core.scan.with_setups(opened, found.rows, names) if names else found.rows
    rows = [row for row in rows if row.is_worth_a_look or not worth_a_look]
    if condition is not None:
        rows = core.scan.where(opened, rows, condition)
    rows = core.scan.in_order(rows, core.scan.SortBy(sort))
    account = core.get_book(opened, book)
    above = [found.headline, found.market]
    if not (as_json or path) and (picks := core.shortlist.best_of(opened, account, found)):
        above.append(f"Shortlist: {', '.join(pick.symbol for pick in picks)}.")
    above += map(str, core.scan.read_tonight(opened, account).concerns)
    above += [f"Alert {each.id}, {each}" for each in core.scan.list_alerts(opened, account) if each.met_on]
    for line in [*found.passed_over.values(), *(above if as_json else [])]:
        warn(line)
    if path and write:
        write_file(path, write(rows), force)
    else:
        report(as_json, list(map(_row_json, rows)), "\n".join([*above, *map(_row_line, rows)]))


def _alert_json(of: core.scan.Alert) -> dict[str, Any]:
    return {"id": of.id, "symbol": of.symbol, "when": of.when, "set_on": of.set_on, "met_on": of.met_on}


@click.group()
def alert() -> None:
    """Prices and conditions that the scan watches for."""


@alert.command("add")
@click.argument("symbol")
@click.argument("when")
@book_option
@json_option
def add_alert(symbol: str, when: str, book: str, as_json: bool) -> None:
    """Add an alert. WHEN is a price to reach, or a condition."""
    added = core.scan.add_alert(workspace(), symbol, when, book)
    report(as_json, _alert_json(added), f"Alert {added.id}, {added} It counts after {core.formats.day(added.set_on)}.")


@alert.command("list")
@book_option
@json_option
def list_alerts(book: str, as_json: bool) -> None:
    """List the alerts, and when each was met."""
    opened = workspace()
    found = core.scan.list_alerts(opened, core.get_book(opened, book))
    report(as_json, list(map(_alert_json, found)), "\n".join(f"{each.id}: {each}" for each in found) or "No alerts.")


@alert.command("remove")
@click.argument("alert_id", metavar="ID", type=int)
def remove_alert(alert_id: int) -> None:
    """Remove an alert."""
    core.scan.remove_alert(workspace(), alert_id)
    click.echo("The alert is removed.")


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


COMMANDS = (scan, alert, event)
