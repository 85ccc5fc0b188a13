"""Commands for a book's record: its figures and its export."""

from __future__ import annotations

from datetime import date
from pathlib import Path

import click

from app import sentences
from app.cli import attention, shapes
from app.cli.base import DAY, book_option, core, json_option, report, workspace, write_file

GROUPINGS = (
    "instrument",
    "account",
    "setup",
    "trend",
    "volatility",
    "mood",
    "tag",
    "side",
    "weekday",
    "month",
    "year",
    "financial_year",
    "exit",
    "product",
    "result",
    "after",
)


def _figures_line(of: core.journal.Figures) -> str:
    formats = core.formats
    if not of.count:
        return f"net {formats.rupees(of.net, 2, signed=True)} from part sales and dividends; no position closed"
    each = formats.r_multiple(of.mean_r.mean) if of.mean_r else formats.rupees(of.mean_net.mean, signed=True)
    covers = f" ({of.r_covers})" if of.r_covers else ""
    return (
        f"{formats.count(of.count, 'position')}, net {formats.rupees(of.net, 2, signed=True)} after "
        f"{formats.rupees(of.charges, 2)} of charges; {each} a position{covers}; {of.won.mean:.0%} won"
        f"{of.won.in_brackets(formats.percent)}{'; thin evidence' if of.is_thin else ''}"
    )


@click.command()
@book_option
@click.option("--by", type=click.Choice(GROUPINGS), default="instrument", show_default=True)
@click.option("--from", "first", type=DAY, help="Only what was sold from this day.")
@click.option("--to", "last", type=DAY, help="Only what was sold up to this day.")
@json_option
def journal(book: str, by: str, first: date | None, last: date | None, as_json: bool) -> None:
    """Print a book's figures, and what your skips and changes came to."""
    opened = workspace()
    read = core.read_journal(opened, book, first=first, last=last)
    attention.warn_of_trades(opened, book)
    grouping = core.journal.Grouping(by)
    groups = read.by(grouping, None if grouping.is_in_time else core.journal.Measure.NET)
    curve = read.curve
    value = {
        "book": read.book.name,
        "figures": shapes.figures_json(read.figures) if read.figures else None,
        "parts": vars(read.money.parts),
        "in_doubt": read.money.in_doubt,
        "realised": vars(read.realised),
        "by": {label: shapes.figures_json(of) for label, of in groups.items()},
        "benchmark": read.benchmark,
        "curve": [{"date": day.date(), **row} for day, row in zip(curve.index, curve.to_dict("records"), strict=True)],
        "predictions": [vars(each) | {"inside": shapes.estimate_json(each.inside)} for each in read.grades],
        "choices": [vars(each) | {"mean": shapes.estimate_json(each.mean)} for each in read.departures],
    }
    lines = read.money.lines if read.money.count or read.money.in_doubt else []
    lines.append(f"Closed: {_figures_line(read.figures)}" if read.figures else "No trade has closed in this book.")
    if read.figures:
        lines.append(" ".join(f"{name}: {value}." for name, value in sentences.wins_and_losses(read.figures).items()))
    if read.has_part_sales:
        lines.append(sentences.realised_line(read.realised))
    lines += [f"  {label}: {_figures_line(of)}" for label, of in groups.items()]
    for each in read.departures:
        ended = f"{core.formats.rupees(each.effect, signed=True)} over {core.formats.count(each.count, 'trade')}"
        counted = {ended: each.count, f"{each.running} still running": each.running}
        lines.append(f"{each.name}: {', and '.join(words for words, count in counted.items() if count)}")
    report(as_json, value, "\n".join(lines))


@click.command()
@click.argument("path", type=click.Path(dir_okay=False, path_type=Path))
@book_option
@click.option("--force", is_flag=True, help="Write over a file that is there.")
def export(path: Path, book: str, force: bool) -> None:
    """Write a book's trades to a .csv or .xlsx file, or the whole profile to a .zip."""
    if path.suffix.lower() not in (".csv", ".xlsx", ".zip"):
        raise click.UsageError("The file's name must end in .csv or .xlsx, or .zip for everything.")
    if path.suffix.lower() == ".zip":
        from app import experiment_page

        core.export_everything(workspace(), path, force=force, report=experiment_page.html)
        click.echo(f"Wrote {path}.")
        return
    content = (core.export_csv if path.suffix.lower() == ".csv" else core.export_xlsx)(workspace(), book)
    write_file(path, content, force)


COMMANDS = (journal, export)
