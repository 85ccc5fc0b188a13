"""Commands that enter past trades, and mend or void any trade."""

from __future__ import annotations

from datetime import date
from typing import Any

import click

from app import sentences
from app.cli import shapes
from app.cli.base import DAY, SIDE, book_option, core, json_option, pass_on, report, workspace
from app.cli.trades import report_trade, trade_id_argument


@click.command()
@click.argument("symbol")
@book_option
@click.option("--side", type=SIDE, required=True)
@click.option("--quantity", type=int, required=True)
@click.option("--entry-date", "entry_day", type=DAY, required=True)
@click.option("--entry-price", required=True, metavar="PRICE")
@click.option("--exit-date", "exit_day", type=DAY, required=True)
@click.option("--exit-price", required=True, metavar="PRICE")
@click.option("--stop", metavar="PRICE", help="Without one, R is blank.")
@click.option("--note", default="", help="Kept in the lesson.")
@json_option
def past(book: str, side: str, as_json: bool, **terms: Any) -> None:
    """Enter a trade that has already ended."""
    opened = workspace()
    report_trade(
        opened,
        core.tradebook.add_past_trade(opened, core.tradebook.PastTrade(side=core.Side(side), **terms), book),
        as_json,
    )


@click.command()
@trade_id_argument
def remove(trade_id: int) -> None:
    """Remove a past trade that was entered by mistake."""
    opened = workspace()
    report_trade(opened, core.tradebook.remove_past_trade(opened, trade_id), as_json=False)


@click.command()
@trade_id_argument
@click.option(
    "--fill", type=click.IntRange(1, 1000), default=1, show_default=True, help="1 is the entry, 2 the first exit."
)
@click.option("--price", metavar="PRICE")
@click.option("--date", "day", type=DAY)
@click.option("--quantity", type=int)
@click.option("--reason", default="", help="Kept in the trade's record.")
@json_option
def correct(
    trade_id: int, fill: int, price: str | None, day: date | None, quantity: int | None, reason: str, as_json: bool
) -> None:
    """Mend a quantity, or a price or date of your own. The trade is settled again, and its lesson follows."""
    opened = workspace()
    earlier = [None] * (fill - 1)
    corrected = core.paper.correct_trade(
        opened, trade_id, *earlier, price, days=[*earlier, day], quantities=[*earlier, quantity], reason=reason
    )
    report_trade(opened, corrected, as_json)


@click.command()
@trade_id_argument
@click.option("--reason", default="", help="Kept in the trade's record.")
@json_option
def void(trade_id: int, reason: str, as_json: bool) -> None:
    """Take a trade that was entered by mistake out of its book, with its lesson."""
    opened = workspace()
    voided = core.paper.void_trade(opened, trade_id, reason)
    pass_on(opened)
    report_trade(opened, voided, as_json)


@click.command()
@trade_id_argument
@click.option("--reason", default="", help="Kept in the trade's record.")
@json_option
def reopen(trade_id: int, reason: str, as_json: bool) -> None:
    """Take back the exit that candles gave to an entry of your own, which you still hold."""
    opened = workspace()
    reopened = core.paper.reopen_trade(opened, trade_id, reason)
    pass_on(opened)
    report_trade(opened, reopened, as_json, f"{sentences.trade_line(reopened)} {core.paper.STILL_PLANNED}")


@click.command()
@trade_id_argument
@click.option("--keep", is_flag=True, help="Leave it as it is instead.")
@json_option
def resettle(trade_id: int, keep: bool, as_json: bool) -> None:
    """Settle again a trade that the stored candles contradict."""
    opened = workspace()
    report_trade(opened, core.paper.settle_again(opened, trade_id, keep=keep), as_json)


@click.command()
@trade_id_argument
@json_option
def history(trade_id: int, as_json: bool) -> None:
    """List the corrections made to a trade."""
    opened = workspace()
    changes = core.paper.changes_to(opened, core.get_trade(opened, trade_id))
    value = [vars(each) | {"other": shapes.trade_json(each.other)} for each in changes]
    report(as_json, value, "\n".join(map(sentences.change_line, changes)) or "It has never been corrected.")


COMMANDS = (past, remove, correct, void, reopen, resettle, history)  # under `trade`
