"""Commands that look after stored prices."""

from datetime import date

import click

from app import sentences
from app.cli.base import DAY, core, json_option, report, workspace


@click.group()
def data() -> None:
    """Stored series, and the imports that made them."""


@data.command("list")
@json_option
def list_series(as_json: bool) -> None:
    """List each series with its dates and source."""
    stored = core.prices.list_series(workspace())
    lines = [
        f"{each.symbol}: {each.count:,} candles, {each.first} to {each.last}, from {each.source}" for each in stored
    ]
    report(as_json, [vars(each) for each in stored], "\n".join(lines) or "No prices.")


@data.command()
@json_option
def imports(as_json: bool) -> None:
    """List the imports, newest first."""
    found = core.prices.list_imports(workspace())
    lines = [f"{each.id}: {each.label}, {each.candles:,} candles, {each.imported_at:%Y-%m-%d %H:%M}" for each in found]
    report(as_json, [vars(each) for each in found], "\n".join(lines) or "No imports.")


@data.command()
@click.argument("import_id", metavar="ID", type=int)
def undo(import_id: int) -> None:
    """Take an import back."""
    core.prices.undo_import(workspace(), import_id)
    click.echo(f"Import {import_id} is undone.")


@data.command()
@click.argument("symbol")
def remove(symbol: str) -> None:
    """Remove a series. Closed trades and memories stay."""
    core.prices.remove_series(workspace(), symbol)
    click.echo("The series is removed.")


@data.command()
@click.argument("symbol")
@click.argument("size", type=int, required=False)
def lot(symbol: str, size: int | None) -> None:
    """Show or set a futures lot, which lets a share be held short. 0 goes back to the built-in table."""
    opened = workspace()
    if size is not None:
        core.prices.set_futures_lot(opened, symbol, size or None)
    click.echo(core.prices.futures_lot(opened, symbol) or "No futures lot is on record.")


@click.command()
@click.argument("symbol")
@click.argument("day", metavar="[EX_DATE]", type=DAY, required=False)
@click.option("--ratio", type=float, help="What earlier prices are divided by: 2 for a 1:1 bonus.")
@click.option("--dividend", metavar="RUPEES", help="A dividend of this much a share.")
@click.option("--real-move", is_flag=True, help="The flagged jump was no split.")
@click.option("--undo", is_flag=True, help="Take back what was recorded for the day.")
def adjust(
    symbol: str, day: date | None, ratio: float | None, dividend: str | None, real_move: bool, undo: bool
) -> None:
    """Record a split, a bonus or a dividend. With no date, list what is recorded and what is flagged."""
    if (ratio is not None) + (dividend is not None) + real_move + undo > (day is not None):
        raise click.UsageError("Give the ex-date, and at most one of --ratio, --dividend, --real-move and --undo.")
    opened = workspace()
    if day is None:
        lines = [
            *map(sentences.action_line, core.prices.list_actions(opened, symbol)),
            *map(str, core.prices.price_jumps(opened, symbol)),
        ]
        click.echo("\n".join(lines) or "Nothing is recorded or flagged.")
    elif undo:
        core.prices.undo_adjustment(opened, symbol, day)
        click.echo("That is undone.")
    elif dividend is not None:
        click.echo(sentences.action_line(core.record_dividend(opened, symbol, day, dividend)))
    elif real_move:
        click.echo(sentences.action_line(core.prices.accept_as_real_move(opened, symbol, day)))
    else:
        click.echo(sentences.action_line(core.record_split(opened, symbol, day, ratio)))
