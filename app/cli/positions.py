"""The command that lists a book's positions."""

from __future__ import annotations

import click

from app.cli.base import book_option, core, json_option, report, workspace


def _line(position: core.PositionResult) -> str:
    formats = core.formats
    until = f"to {formats.day(position.closed)}" if position.closed else "and still open"
    result = "waits for your answer about a split" if position.net is None else formats.gain(position.net)
    lots = f", in {len(position.trades)} lots" if len(position.trades) > 1 else ""
    days = f"from {formats.day(position.opened)} {until}"
    return f"{position.id}: {position.side} {position.symbol}{lots}, {days}: {result}"


@click.command()
@book_option
@json_option
def positions(book: str, as_json: bool) -> None:
    """List a book's positions, from flat to flat, with what each made after charges."""
    found = core.list_positions(workspace(), book)
    report(as_json, [vars(each) for each in found], "\n".join(map(_line, found)) or "This book has no positions.")
