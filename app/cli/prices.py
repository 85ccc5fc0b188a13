"""Commands for prices."""

from pathlib import Path

import click

from app.cli.base import core, json_option, report, warn, workspace


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--symbol", help="The instrument, where the file does not say.")
@json_option
def import_(paths: tuple[Path, ...], symbol: str | None, as_json: bool) -> None:
    """Import price files, or folders of them."""
    results = core.import_files(workspace(), core.files_at(paths), symbol)
    lines = [f"{item.symbol}: {item.added} new candles of {item.rows}, from {item.source}" for item in results]
    report(as_json, [vars(item) for item in results], "\n".join(lines))


@click.command()
@click.argument("symbol")
def candles(symbol: str) -> None:
    """Print an instrument's candles as CSV."""
    frame = core.candles(workspace(), symbol)
    click.echo(frame.to_csv(index=False, float_format="%.15g", lineterminator="\n"), nl=False)


@click.command()
@json_option
def sync(as_json: bool) -> None:
    """Settle the live book and send waiting memories to Hindsight."""
    opened = workspace()
    settled, delivery = core.settle(opened), core.send_all(opened)
    if delivery.failure:
        warn(delivery.failure)
    result = {"settled": len(settled), "sent": delivery.sent, "waiting": delivery.waiting}
    report(as_json, result, f"Trades settled: {len(settled)}. Memories sent: {delivery.sent}.")


COMMANDS = (import_, candles, sync)
