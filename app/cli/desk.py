"""Commands that run the loop."""

from datetime import date

import click
from click.core import ParameterSource

from app.cli import attention, shapes
from app.cli.base import DAY, SIDE, book_option, core, json_option, report, warn, workspace
from app.cli.rehearsing import warnings_json


@click.command()
@click.argument("symbol")
@book_option
@click.option("--as-of", type=DAY, help="A past date, instead of a book's clock.")
@click.option("--side", type=SIDE, help="Ask for the case for this side.")
@click.option("--setup", metavar="NAME", help="Which to judge, on a day when several hold.")
@click.option("--no-memory", is_flag=True, help="Decide without past trades or lessons. Rules still hold.")
@json_option
def analyze(
    symbol: str, book: str, as_of: date | None, side: str | None, setup: str | None, no_memory: bool, as_json: bool
) -> None:
    """Analyse an instrument, and print the hypothesis."""
    if as_of and click.get_current_context().get_parameter_source("book") is not ParameterSource.DEFAULT:
        raise click.UsageError("Give --book or --as-of, not both: a book has its own date.")
    asked = core.Side(side) if side else None
    opened = workspace()
    analysis = core.analyze(opened, symbol, book, as_of=as_of, side=asked, memory=not no_memory, setup=setup)
    for stage in analysis.stages:
        if as_json and stage.status is core.StageStatus.DEGRADED:
            warn(stage.reason)
    if not as_of:
        attention.warn_of_trades(opened, book)
    ticket = core.recommended_ticket(opened, analysis)
    value = shapes.analysis_json(analysis, ticket)
    lines = [shapes.analysis_text(analysis, ticket)]
    parts = core.desk.parts_played(opened, analysis)
    value["memories"] = [each | vars(parts[each["id"]]) for each in value["memories"]]
    lines += dict.fromkeys(part.effect for part in parts.values() if part.effect)
    value |= {"what_if": None, "events": [], "warnings": warnings_json(analysis.hypothesis.warnings)}
    if (account := analysis.standpoint.book) and not account.is_tradebook and ticket.size.quantity:
        futures = core.what_if(opened, analysis, ticket.order)
        coming = core.desk.quote(opened, analysis, ticket.order).events
        value |= {"what_if": shapes.what_if_json(futures), "events": list(map(shapes.event_json, coming))}
        lines += [
            futures.verdict,
            *(f"Within the holding time: {event}." for event in coming),
        ]
    report(as_json, value, "\n".join([*lines, *analysis.standpoint.history.caveats()]))


@click.command()
@click.argument("symbols", nargs=-1)
@json_option
def study(symbols: tuple[str, ...], as_json: bool) -> None:
    """Replay history into memories. With no symbol, every instrument."""
    result = core.study(workspace(), symbols)
    if not result.added:
        raise click.ClickException(next(iter(result.skipped.values()), "There are no prices to study. Import some."))
    for reason in result.skipped.values():
        warn(reason)
    if result.sealed:
        names = core.formats.some_of(result.sealed, 5)
        warn(f"Studied only up to the sealed dates: {names}. `trademind setup test NAME --reveal` opens them.")
    lines = [
        f"{symbol}: {core.formats.count(added, 'new memory', 'new memories')}" for symbol, added in result.added.items()
    ]
    report(as_json, vars(result), "\n".join(lines))


@click.command()
@click.argument("symbol")
@click.option("--from", "since", type=DAY, required=True, help="The first day to print.")
def forecasts(symbol: str, since: date) -> None:
    """Print walk-forward forecasts as CSV: date,p_up,variance,p10,p90."""
    click.echo(core.forecasts(workspace(), symbol, since).to_csv(index=False, lineterminator="\n"), nl=False)


@click.command()
@click.option("--from", "since", type=DAY, required=True, help="The first day to print.")
@click.option("--most-traded", type=int, default=200, show_default=True, metavar="N", help="Rank so many on each day.")
@json_option
def ranks(since: date, most_traded: int, as_json: bool) -> None:
    """Print the model's walk-forward ranks as CSV: date,symbol,rank, from 0 to 100."""
    table = core.lab.ranks(workspace(), since, most_traded)
    rows = table.assign(date=table["date"].dt.date).to_dict("records") if as_json else None
    report(as_json, rows, table.to_csv(index=False, lineterminator="\n").rstrip())


COMMANDS = (analyze, study, forecasts, ranks)
