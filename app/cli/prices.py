"""Commands that bring prices in and print them."""

from dataclasses import asdict
from pathlib import Path

import click

from app import sentences
from app.cli import attention
from app.cli.base import core, dry_run_option, json_option, progress_bar, report, warn, workspace

MOST_LINES = 40
MOST_STALE = 8


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--symbol", help="Names a file of one instrument, or picks one from a file of many.")
@click.option("--dates", type=click.Choice(["dmy", "mdy"]), help="For dates that could be read either way.")
@click.option(
    "--on-conflict",
    type=click.Choice(["refuse", "keep", "replace"]),
    default="refuse",
    show_default=True,
    help="For days that are stored with other prices.",
)
@dry_run_option
@json_option
def import_(
    paths: tuple[Path, ...], symbol: str | None, dates: str | None, on_conflict: str, dry_run: bool, as_json: bool
) -> None:
    """Import CSV, TSV, xlsx or zip files, or folders of them. It is all or nothing."""
    opened = workspace()
    formats = core.formats
    readings = core.prices.read_files(opened, core.files_at(paths), symbol, core.DateOrder(dates) if dates else None)
    replaces = on_conflict == core.OnConflict.REPLACE
    if not attention.announce(core.prices.resting_on_readings(opened, readings, replace=replaces), dry_run):
        return
    results = core.prices.save_readings(opened, readings, core.OnConflict(on_conflict))
    for reading in readings:
        for notice in reading.notices:
            warn(f"{reading.source}: {notice}")
        for reason, rows in reading.left_out.items():
            count = formats.count(len(rows), "row")
            warn(f"{reading.source}: left out {count}, as {reason} ({sentences.row_ranges(rows)}).")
    shapes, lines = [], []
    for result in results:
        merge, read = result.merge, result.merge.incoming
        if merge.notice:
            warn(merge.notice)
        if merge.disagreement:
            warn(f"{merge.disagreement} The stored days were {'kept' if on_conflict == 'keep' else 'replaced'}.")
        counts = {"rows": len(read), "added": merge.added, "disagreeing": merge.disagreeing}
        days = {"first": read.day(0), "last": read.day(-1), "jumps": [jump.day for jump in result.jumps]}
        shapes.append(
            {"symbol": merge.symbol, "source": merge.source, **counts, **days, "gaps": list(map(asdict, result.gaps))}
        )
        lines.append(
            f"{merge.symbol}: {sentences.import_counts([merge], replaced=replaces)} of {formats.number(len(read), 0)}, "
            f"{formats.day(read.day(0))} to {formats.day(read.day(-1))}, from {merge.source}"
        )
    attention.warn_of([jump for result in results for jump in result.jumps])
    attention.warn_of(sorted((gap for result in results for gap in result.gaps), key=lambda gap: gap.after))
    attention.after_prices_changed(opened)
    rest = [f"... and {len(lines) - MOST_LINES:,} more symbols."] if lines[MOST_LINES:] else []
    report(as_json, shapes, "\n".join(lines[:MOST_LINES] + rest))


@click.command()
@click.argument("symbol")
def candles(symbol: str) -> None:
    """Print an instrument's candles as CSV: date,open,high,low,close,volume."""
    frame = core.candles(workspace(), symbol)
    click.echo(frame.to_csv(index=False, float_format="%.15g", lineterminator="\n"), nl=False)


def _refresh(opened: "core.Workspace") -> "core.prices.Refreshed":
    """A line for each symbol, or a bar if a market would make that hundreds."""
    if core.prices.chosen_market(opened) is None:
        return core.refresh(opened, progress=lambda _, text: warn(text))
    with progress_bar("Fetching") as progress:
        return core.refresh(opened, progress=progress)


@click.command()
@click.option("--no-fetch", is_flag=True, help="Do not contact Yahoo.")
@json_option
def sync(no_fetch: bool, as_json: bool) -> None:
    """Fetch new candles from Yahoo, settle the live book, and send waiting memories to Hindsight.

    A failed fetch is a warning, and an error only if no prices are stored.
    """
    opened = workspace()
    before = core.list_trades(opened)
    fetched = {}
    failed = {}
    if not (no_fetch or opened.is_simulated):
        result = _refresh(opened)
        fetched, failed = result.added, result.failed
        for line in result.failures:
            warn(line)
        attention.warn_of([jump for symbol in fetched for jump in core.prices.price_jumps(opened, symbol)])
    stored = core.prices.list_series(opened)
    if failed and not stored:
        raise click.ClickException("No prices could be fetched, and none are stored. Try again, or import a file.")
    stale = [series for series in stored if series.symbol in failed]
    for series in stale[:MOST_STALE]:
        warn(f"{series.symbol} keeps its stored prices, which are {(opened.today - series.last).days} days old.")
    if stale[MOST_STALE:]:
        warn(f"In all, {len(stale):,} series keep their stored prices.")
    attention.after_prices_changed(opened)
    settled = [trade for trade in core.list_trades(opened) if trade not in before]
    delivery = core.send_all(opened)
    if delivery.failure:
        warn(delivery.failure)
    counts = {"settled": len(settled), "sent": delivery.sent, "waiting": delivery.waiting}
    summary = f"New candles: {sum(fetched.values()):,}. Memories sent: {delivery.sent:,}."
    report(
        as_json,
        {"fetched": fetched, "failed": failed, **counts},
        "\n".join([summary, *map(sentences.trade_line, settled)]),
    )


@click.group()
def watch() -> None:
    """The further symbols that sync fetches and scan ranks."""


@watch.command("add")
@click.argument("symbol")
def add_to_watchlist(symbol: str) -> None:
    """Fetch an NSE symbol from Yahoo, and keep it up to date."""
    click.echo(f"{core.watch(workspace(), symbol)} is on the watchlist.")


@watch.command("remove")
@click.argument("symbol")
def remove_from_watchlist(symbol: str) -> None:
    """Stop fetching a symbol. Its prices stay."""
    core.unwatch(workspace(), symbol)


@watch.command("list")
@json_option
def list_watchlist(as_json: bool) -> None:
    """List the watchlist."""
    symbols = core.watchlist(workspace())
    report(as_json, symbols, "\n".join(symbols) or "The watchlist is empty.")


COMMANDS = (import_, candles, sync, watch)
