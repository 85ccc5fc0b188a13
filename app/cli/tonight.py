"""The command that says what a book needs tonight."""

from __future__ import annotations

import click

from app.cli.base import book_option, core, json_option, report, warn, workspace


@click.command()
@book_option
@click.option("--tick", is_flag=True, help="Tick off the orders listed, as done at your broker.")
@json_option
def tonight(book: str, tick: bool, as_json: bool) -> None:
    """List what needs you tonight, and the orders to place, change or cancel at your broker."""
    opened = workspace()
    account = core.get_book(opened, book)
    found = core.scan.read_tonight(opened, account)
    orders = [order for order in found.orders if not order.is_ticked]
    rows = [{"kind": each.kind, "symbol": each.symbol, "text": str(each)} for each in found.concerns]
    rows += [{"kind": "order", "symbol": order.symbol, "text": order.text} for order in orders]
    report(as_json, rows, "\n".join(str(row["text"]) for row in rows) or "Nothing needs you tonight.")
    if tick and orders:
        core.scan.tick(opened, account, orders)
        warn(f"Ticked off {core.formats.count(len(orders), 'order')}.")
