"""Commands for books."""

from __future__ import annotations

from dataclasses import asdict, replace
from datetime import date
from decimal import Decimal, InvalidOperation
from typing import Any

import click

from app import sentences
from app.cli import attention, shapes
from app.cli.base import DAY, core, json_option, pairs, pass_on, report, workspace
from app.sentences import book_clock


def _book_line(account: core.Book) -> str:
    return f"{account.name}: {book_clock(account)}"


RATES_HELP = (
    "One of the broker's rates: delivery_percent, delivery_cap, the same for intraday and futures, "
    "dp (empty follows the date) or carry_percent."
)


@click.group()
def book() -> None:
    """Books: the live one, practice books that move when told, and tradebooks."""


@book.command("new")
@click.argument("name")
@click.option("--start", type=DAY, required=True, help="The clock stands at this day's close.")
@click.option("--capital", default="5000000", show_default=True, metavar="RUPEES")
@click.option("--slippage-bps", type=float, default=0, show_default=True, help="Lost on each market fill.")
@json_option
def new_book(name: str, start: date, capital: str, slippage_bps: float, as_json: bool) -> None:
    """Start a practice book."""
    account = core.new_book(workspace(), name, start, capital, slippage_bps)
    report(as_json, asdict(account), _book_line(account))


@book.command("new-real")
@click.argument("name")
@click.option("--capital", required=True, metavar="RUPEES")
@json_option
def new_real_book(name: str, capital: str, as_json: bool) -> None:
    """Start a real book with no tradebook yet."""
    account = core.tradebook.start_real_book(workspace(), name, capital)
    report(as_json, asdict(account), _book_line(account))


@book.command()
@click.argument("name")
@click.option("--days", type=int, default=1, show_default=True, help="Trading days.")
@json_option
def advance(name: str, days: int, as_json: bool) -> None:
    """Move a practice book's clock, and settle its trades."""
    opened = workspace()
    before = core.list_trades(opened, name, since=core.get_book(opened, name).clock)
    moved = core.advance(opened, name, days)
    pass_on(opened)
    attention.warn_of_trades(opened, name)
    changed = [shapes.trade_json(item) for item in moved.changed]
    lines = [_book_line(moved.book), *sentences.news(before, moved.changed)]
    report(as_json, asdict(moved.book) | {"trades": changed}, "\n".join(lines))


@book.command("list")
@json_option
def list_books(as_json: bool) -> None:
    """List the books."""
    accounts = core.list_books(workspace())
    report(as_json, [asdict(account) for account in accounts], "\n".join(map(_book_line, accounts)))


@book.command()
@click.argument("name", default="live")
@json_option
def show(name: str, as_json: bool) -> None:
    """Show a book's settings, cash, margin and equity."""
    opened = workspace()
    account = core.get_book(opened, name)
    attention.warn_of_trades(opened, name)
    funds = core.funds(opened, account)
    sums = {"equity": funds.equity} | {key: sum_ for key, sum_ in vars(funds).items() if isinstance(sum_, Decimal)}
    lines = [f"  {key.replace('_', ' ')}: {core.formats.rupees(amount, 2)}" for key, amount in sums.items()]
    limits = f"  risk a trade {account.risk_percent:g}%, in all {account.open_risk_percent:g}%"
    report(as_json, asdict(account) | sums, "\n".join([_book_line(account), *lines, limits]))


def _with_rates(broker: core.paper.Broker, rates: dict[str, str]) -> core.paper.Broker:
    if unknown := rates.keys() - vars(broker).keys():
        raise click.BadParameter(f"{unknown.pop()!r} is not one of {', '.join(vars(broker))}.", param_hint="--rate")
    try:
        changes: dict[str, Any] = {
            name: Decimal(rate) if rate or name != "dp" else None for name, rate in rates.items()
        }
    except InvalidOperation:
        raise click.BadParameter("A rate is a number, as in delivery_percent=0.1.", param_hint="--rate") from None
    return replace(broker, **changes)


@book.command("set")
@click.argument("name")
@click.option("--capital", metavar="RUPEES", help="What the book started with.")
@click.option("--risk-percent", type=float, help="Of equity, on one trade.")
@click.option("--open-risk-percent", type=float, help="Of equity, on all working trades.")
@click.option("--slippage-bps", type=float, help="Lost on each market fill.")
@click.option("--rate", multiple=True, callback=pairs, metavar="NAME=NUMBER", help=RATES_HELP)
@json_option
def set_book(name: str, rate: dict[str, str], as_json: bool, **changes: Any) -> None:
    """Change a book's capital, limits or broker's rates."""
    opened = workspace()
    account = core.change_book(opened, name, broker=_with_rates(core.get_book(opened, name).broker, rate), **changes)
    report(as_json, asdict(account), f"{account.name} is saved.")


@book.command()
@click.argument("name")
def empty(name: str) -> None:
    """Take every fill out of a tradebook's book, after a backup."""
    opened = workspace()
    core.tradebook.list_files(opened, name)  # which refuses a paper book, before a backup is made for nothing
    backup = core.backup(opened)
    core.tradebook.empty_tradebook(opened, name)
    pass_on(opened)
    click.echo(f"The book is empty. Notes return with their trades. The profile as it was is in {backup}.")


@book.command()
@click.argument("name")
@click.argument("new_name")
@json_option
def rename(name: str, new_name: str, as_json: bool) -> None:
    """Rename any book but live."""
    account = core.paper.rename_book(workspace(), name, new_name)
    report(as_json, asdict(account), f"The book {name} is now {account.name}.")


@book.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Go ahead. Without it, this only says what would go.")
@json_option
def delete(name: str, yes: bool, as_json: bool) -> None:
    """Delete a book with its trades, and withdraw its memories. The profile is backed up first.

    The live book cannot be deleted.
    """
    opened = workspace()
    held = core.paper.book_contents(opened, name)
    if not yes:
        raise click.ClickException(f"That would delete the book {held.name}, with {held}. To go ahead, add --yes.")
    kept = core.backup(opened)
    gone = core.paper.delete_book(opened, name)
    pass_on(opened)
    words = f"The book {gone.name} is deleted, with {gone}. The profile as it was is in {kept}."
    report(as_json, asdict(gone) | {"kept": kept}, words)
