"""Commands for books and their trades."""

from __future__ import annotations

from datetime import date
from typing import Any

import click

from app.cli import shapes
from app.cli.base import DAY, SIDE, book_option, core, json_option, pass_on, report, warn, workspace
from app.words import trade_line


def _book_line(account: core.Book) -> str:
    return f"{account.name}: {core.formats.day(account.clock) if account.clock else 'follows the newest candle'}"


@click.group()
def book() -> None:
    """Practice books, which start on a past date and move when told."""


@book.command("new")
@click.argument("name")
@click.option("--start", type=DAY, required=True, help="The clock stands at this day's close.")
@click.option("--capital", default="5000000", show_default=True, metavar="RUPEES")
@click.option("--slippage-bps", type=float, default=0, show_default=True, help="Lost on each market fill.")
@json_option
def new_book(name: str, start: date, capital: str, slippage_bps: float, as_json: bool) -> None:
    """Start a practice book."""
    account = core.new_book(workspace(), name, start, capital, slippage_bps)
    report(as_json, vars(account), _book_line(account))


@book.command()
@click.argument("name")
@click.option("--days", type=int, default=1, show_default=True, help="Trading days.")
@json_option
def advance(name: str, days: int, as_json: bool) -> None:
    """Move a practice book's clock, and settle its trades."""
    opened = workspace()
    moved = core.advance(opened, name, days)
    pass_on(opened)
    changed = [shapes.trade_json(item) for item in moved.changed]
    lines = [_book_line(moved.book), *map(trade_line, moved.changed)]
    report(as_json, vars(moved.book) | {"trades": changed}, "\n".join(lines))


@book.command("list")
@json_option
def list_books(as_json: bool) -> None:
    """List the books."""
    accounts = core.list_books(workspace())
    report(as_json, [vars(account) for account in accounts], "\n".join(map(_book_line, accounts)))


@click.group()
def trade() -> None:
    """Paper trades."""


def _report_trade(opened: core.Workspace, item: core.Trade, as_json: bool) -> None:
    lesson = core.lesson_of(opened, item.id)
    if lesson:
        pass_on(opened)
    text = f"{trade_line(item)}\nLesson {lesson.id}: {lesson.text}" if lesson else trade_line(item)
    report(as_json, shapes.trade_json(item), text)


@trade.command("open")
@click.argument("symbol")
@book_option
@click.option("--side", type=SIDE, required=True)
@click.option("--quantity", type=int, required=True, help="Shares, or a multiple of the futures lot.")
@click.option("--stop", required=True, metavar="PRICE")
@click.option("--target", required=True, metavar="PRICE")
@click.option("--hold", type=int, default=10, show_default=True, help="The most trading days to hold.")
@click.option("--price", "entry_price", metavar="PRICE", help="You are in already, at this price.")
@click.option("--date", "entry_day", type=DAY, help="The day of --price.  [default: the book's date]")
@click.option("--override", is_flag=True, help="Knowingly break one of your size rules.")
@json_option
def open_trade(book: str, side: str, as_json: bool, **terms: Any) -> None:
    """Place an order for the next open."""
    opened = workspace()
    placed = core.place(opened, core.Order(side=core.Side(side), **terms), book)
    if not placed.is_new:
        warn(f"This ticket was placed already, as trade {placed.trade.id}. No second order was made.")
    _report_trade(opened, placed.trade, as_json)


@trade.command("close")
@click.argument("trade_id", metavar="ID", type=int)
@click.option("--note", default="", help="Kept in the lesson.")
@click.option("--reason", default="", help="Why you closed it.")
@click.option("--price", metavar="PRICE", help="Your own exit price.")
@click.option("--date", "day", type=DAY, help="The day of --price.  [default: the book's date]")
@click.option("--next-open", is_flag=True, help="In a practice book, leave at the next open.")
@json_option
def close_trade(trade_id: int, as_json: bool, **how: Any) -> None:
    """Close at a practice book's newest close, or at the live book's next open."""
    opened = workspace()
    _report_trade(opened, core.close_trade(opened, trade_id, **how), as_json)


@trade.command()
@click.argument("trade_id", metavar="ID", type=int)
@json_option
def cancel(trade_id: int, as_json: bool) -> None:
    """Cancel an order that has not been filled."""
    opened = workspace()
    _report_trade(opened, core.cancel_order(opened, trade_id), as_json)


@trade.command("list")
@book_option
@json_option
def list_trades(book: str, as_json: bool) -> None:
    """List a book's trades, oldest first."""
    trades = core.list_trades(workspace(), book)
    report(as_json, [shapes.trade_json(item) for item in trades], "\n".join(map(trade_line, trades)) or "No trades.")
