"""Commands for trades."""

from __future__ import annotations

from dataclasses import asdict, replace
from datetime import date
from typing import Any

import click

from app.cli import attention, shapes
from app.cli.base import DAY, SIDE, book_option, core, json_option, pass_on, report, warn, workspace
from app.cli.reflections import lesson_in_words, remind
from app.cli.rehearsing import Command, attempt, trial_options, warnings_json
from app.sentences import after_a_skip, amendment_line, trade_line

trade_id_argument = click.argument("trade_id", metavar="ID", type=int)
break_even_option = click.option(
    "--break-even",
    "break_even_r",
    type=float,
    metavar="R",
    help="Move the stop to the entry after a close this far ahead.",
)
trail_option = click.option(
    "--trail", "trail_atrs", type=float, metavar="ATRS", help="Trail the stop behind each close."
)


def order_options(command: Command) -> Command:
    for option in reversed(
        [
            click.option("--hold", type=int, help="The most trading days to hold.  [default: 10, or the plan's]"),
            click.option("--limit", metavar="PRICE", help="Enter at this price or better."),
            click.option("--trigger", metavar="PRICE", help="Enter when the price passes this."),
            click.option("--expiry", type=int, help="Trading days for which either, or a plan, stands.  [default: 3]"),
            break_even_option,
            trail_option,
            click.option("--first-target", metavar="PRICE", help="Where part of the position leaves."),
            click.option("--first-quantity", type=int, help="Shares to sell at the first target."),
            click.option("--exit-when", metavar="CONDITION", help="Leave at the open after a close on which it holds."),
            click.option("--setup", metavar="NAME", help="[default: the one that the chart shows]"),
            click.option("--tag", "tags", multiple=True, help="A label for the Journal."),
            click.option("--reason", help="Kept with the decision."),
            click.option("--override", is_flag=True, help="Knowingly break one of your rules."),
        ]
    ):
        command = option(command)
    return command


def _given(terms: dict[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in terms.items() if value is not None}
    return given | {"target": None} if str(given.get("target", "")).lower() == "none" else given


def _in_words(opened: core.Workspace, item: core.Trade) -> str:
    if lesson := core.lesson_of(opened, item.id) if item.exit else None:
        lines = [trade_line(item), f"Lesson {lesson.id}: {lesson_in_words(opened, lesson)}"]
        if core.paper.has_guessed_exit(item):
            lines.append(
                f"Candles gave this exit. If yours was another: trade close {item.id} --price X --date D. "
                f"If you still hold it: trade reopen {item.id}."
            )
        return "\n".join(lines)
    said = core.paper.prediction_for(opened, item) if item.status is core.TradeStatus.PENDING else None
    strayed = [each.text for each in core.tradebook.departures_of(opened, item)]
    return f"{trade_line(item)}\nWhat if: {said}" if said else " ".join([trade_line(item), *strayed])


def report_trade(opened: core.Workspace, item: core.Trade, as_json: bool, text: str = "", **more: object) -> None:
    text = text or _in_words(opened, item)
    if item.exit:
        pass_on(opened)
    if item.kind is not core.TradeKind.REPLAYED:
        attention.warn_of_trades(opened, item.book)
    report(as_json, shapes.trade_json(item) | more, text)


def _place(
    opened: core.Workspace, order: core.Order, book: str, seen: core.Analysis | None, as_json: bool, **trial: bool
) -> None:
    concerns = core.desk.check_order(opened, order, book)
    warnings = warnings_json(concerns.warnings)
    with attempt(opened, concerns, **trial):
        placed = core.place(opened, order, book, seen=seen)
        text = _in_words(opened, placed.trade)
    if not placed.is_new:
        warn(f"This ticket was placed already, as trade {placed.trade.id}. No second order was made.")
    report_trade(opened, placed.trade, as_json, text, warnings=warnings)


def _from_the_account(
    opened: core.Workspace, name: str | None, symbol: str, book: str, is_asked_for: bool
) -> int | None:
    if name is None:
        if is_asked_for:
            raise click.UsageError("--account needs --setup.")
        return None
    rotations = [each.name.casefold() for each in core.setups.saved_setups(opened) if each.is_rotation]
    if is_asked_for or name.strip().casefold() in rotations:
        return core.setups.quantity_to_buy(opened, name, symbol, core.get_book(opened, book))
    return None


@click.group()
def trade() -> None:
    """Paper trades, and a real book's plans and positions."""


@trade.command("open")
@click.argument("symbol")
@book_option
@click.option("--side", type=SIDE, required=True)
@click.option("--quantity", type=int, required=True, help="Shares, or a multiple of the futures lot.")
@click.option("--stop", required=True, metavar="PRICE")
@click.option("--target", required=True, metavar="PRICE", help="Or none.")
@click.option("--price", "entry_price", metavar="PRICE", help="You are in already, at this price.")
@click.option("--date", "entry_day", type=DAY, help="The day of --price.  [default: the book's date]")
@order_options
@trial_options
@json_option
def open_trade(book: str, side: str, as_json: bool, dry_run: bool, heed: bool, **terms: Any) -> None:
    """Place an order of your own, by default for the next open. In a real book it is a plan, and waits for its fill."""
    _place(
        workspace(), core.Order(side=core.Side(side), **_given(terms)), book, None, as_json, dry_run=dry_run, heed=heed
    )


@trade.command()
@click.argument("symbol")
@book_option
@click.option("--side", type=SIDE, help="The plan for this side, instead of the best one.")
@click.option("--quantity", type=int, help="[default: sized to the entry and the stop]")
@click.option("--stop", metavar="PRICE")
@click.option("--target", metavar="PRICE")
@click.option("--account", is_flag=True, help="Sized as in `setup orders`, for --setup. A rotation always is.")
@order_options
@trial_options
@json_option
def take(symbol: str, book: str, side: str | None, as_json: bool, dry_run: bool, heed: bool, **changes: Any) -> None:
    """Take the recommended ticket, or modify it. The choice is remembered."""
    opened = workspace()
    name, asked = changes.pop("setup"), core.Side(side) if side else None
    quantity = _from_the_account(opened, name, symbol, book, is_asked_for=changes.pop("account"))
    seen = core.analyze(opened, symbol, book, side=asked, setup=name, quantity=quantity)
    ticket = core.recommended_ticket(opened, seen)
    if ticket.instrument.symbol != seen.snapshot.symbol:
        if _given(changes).keys() & {"quantity", "stop", "target", "limit", "trigger", "first_target"}:
            raise click.ClickException(
                f"{ticket.note} For levels or a quantity of your own, name {ticket.instrument.symbol}."
            )
        warn(ticket.note)
    order = replace(ticket.order, first_target=ticket.plan.first_target, first_quantity=0)
    if changes["limit"] or changes["trigger"]:
        order = replace(order, limit=None, trigger=None)
    order = replace(order, **_given(changes))
    if changes["quantity"] is None:
        size = core.desk.size_for(opened, seen, order)
        if not size.quantity:
            raise click.ClickException(f"Nothing can be ordered. {size.reason}")
        order = replace(order, quantity=size.quantity)
    _place(opened, ticket.with_part_out(order), book, seen, as_json, dry_run=dry_run, heed=heed)


@trade.command()
@click.argument("symbol")
@book_option
@click.option("--side", type=SIDE, help="The plan for this side, instead of the best one.")
@click.option("--reason", default="", help="Kept with the decision.")
@json_option
def skip(symbol: str, book: str, side: str | None, reason: str, as_json: bool) -> None:
    """Skip the recommended ticket, which runs on as a shadow."""
    opened = workspace()
    decision = core.skip(opened, core.analyze(opened, symbol, book, side=core.Side(side) if side else None), reason)
    pass_on(opened)
    report(as_json, shapes.memory_json(decision), f"{decision.id}: {decision.text}\n{after_a_skip(decision)}")


@trade.command()
@trade_id_argument
@click.option("--stop", metavar="PRICE")
@click.option("--target", metavar="PRICE")
@click.option("--hold", type=int, help="The most trading days to hold.")
@break_even_option
@trail_option
@click.option("--override", is_flag=True, help="Knowingly break one of your rules.")
@click.option("--reason", default="", help="Why you are changing it.")
@trial_options
@json_option
def amend(trade_id: int, as_json: bool, override: bool, dry_run: bool, heed: bool, **changes: Any) -> None:
    """Change a working trade's stop, target or holding time, from the next open on.

    In a real book, it gives or moves those of the whole position.
    """
    opened = workspace()
    concerns = core.orders.check_change(opened, trade_id, core.orders.Change(**changes))
    remind(opened, trade_id, is_closing=False)
    warnings = warnings_json(concerns.warnings)
    with attempt(opened, concerns, dry_run=dry_run, heed=heed):
        changed = core.amend_trade(opened, trade_id, override=override, **changes)
    for warning in core.orders.after_change(opened, changed):
        warn(warning)
    report(as_json, shapes.trade_json(changed) | {"warnings": warnings}, amendment_line(changed))


@trade.command("close")
@trade_id_argument
@click.option("--note", default="", help="Kept in the lesson.")
@click.option("--reason", default="", help="Why you closed it.")
@click.option("--quantity", type=int, help="Close only this many.")
@click.option("--price", metavar="PRICE", help="Your own exit price.")
@click.option("--date", "day", type=DAY, help="The day of --price.  [default: the book's date]")
@click.option("--next-open", is_flag=True, help="In a practice book, leave at the next open.")
@click.option("--override", is_flag=True, help="Knowingly break one of your rules.")
@trial_options
@json_option
def close_trade(trade_id: int, as_json: bool, note: str, override: bool, dry_run: bool, heed: bool, **how: Any) -> None:
    """Close at a practice book's newest close, or at the live book's next open.

    With --price and --date, it can also replace the exit that candles gave to an entry of your own.
    In a real book, give --price: it closes the whole position, or --quantity of it, until your broker's file comes.
    """
    opened = workspace()
    if how["price"] and core.paper.has_guessed_exit(core.get_trade(opened, trade_id)):
        del how["next_open"]
        with attempt(opened, core.paper.Concerns(), dry_run=dry_run or heed, heed=False):
            closed = core.paper.replace_exit(opened, trade_id, note=note, **how)
            text = _in_words(opened, closed)
        report_trade(opened, closed, as_json, text, warnings=[])
        return
    concerns = core.orders.check_close(opened, trade_id, core.orders.Close(**how))
    remind(opened, trade_id, is_closing=True)
    warnings = warnings_json(concerns.warnings)
    with attempt(opened, concerns, dry_run=dry_run, heed=heed):
        closed = core.close_trade(opened, trade_id, note=note, override=override, **how)
        text = _in_words(opened, closed)
    report_trade(opened, closed, as_json, text, warnings=warnings)


@trade.command()
@trade_id_argument
@json_option
def cancel(trade_id: int, as_json: bool) -> None:
    """Cancel an order that has not been filled, or a close that waits for the next open."""
    opened = workspace()
    action = (
        core.orders.keep_open
        if (item := core.get_trade(opened, trade_id)).entry and item.close_from
        else core.cancel_order
    )
    report_trade(opened, action(opened, trade_id), as_json)


@trade.command()
@trade_id_argument
@click.option("--note", help="In place of any that it has.")
@click.option("--tag", "tags", multiple=True, help='In place of any that it has; --tag "" removes them.')
@click.option("--setup", metavar="NAME", help='A saved setup, or a name of your own; --setup "" removes it.')
@click.option("--stop", metavar="PRICE", help='That you had on a trade made elsewhere; --stop "" removes it.')
def label(trade_id: int, note: str | None, tags: tuple[str, ...], setup: str | None, stop: str | None) -> None:
    """Give a trade a note, tags, the name of its setup or, if it was made elsewhere, its stop."""
    if note is None and not tags and setup is None and stop is None:
        raise click.UsageError("Give --note, --tag, --setup or --stop.")
    opened = workspace()
    if stop is not None:
        changed = core.tradebook.set_stop(opened, trade_id, stop or None)
        for warning in core.orders.after_change(opened, changed) if changed.is_working else ():
            warn(warning)
    if setup is not None:
        core.paper.set_setup(opened, trade_id, setup)
    if tags:
        core.paper.set_tags(opened, trade_id, list(tags))
    if note is not None:
        core.paper.set_note(opened, trade_id, note)
    pass_on(opened)
    click.echo("Saved.")


@trade.command()
@trade_id_argument
@click.option("--price", required=True, metavar="PRICE")
@click.option("--date", "day", type=DAY, help="[default: the book's date]")
@click.option("--quantity", type=int, help="In a real book.  [default: what the plan still lacks]")
@json_option
def enter(trade_id: int, price: str, day: date | None, quantity: int | None, as_json: bool) -> None:
    """Fill a pending order at the price at which you entered. In a real book, your broker's file replaces this."""
    opened = workspace()
    report_trade(opened, core.orders.enter_by_hand(opened, trade_id, price, day, quantity), as_json)


@trade.command()
@trade_id_argument
@json_option
def unpair(trade_id: int, as_json: bool) -> None:
    """Part a real book's plan from fills that were not made for it."""
    opened = workspace()
    report_trade(opened, core.tradebook.unpair(opened, trade_id), as_json)


@trade.command()
@book_option
@json_option
def departures(book: str, as_json: bool) -> None:
    """In a real book: where you paid more than planned, bought more or had no plan, and what that cost."""
    found = core.tradebook.list_departures(workspace(), book)
    lines = [f"Trade {each.position}, {each.symbol}: {each.text}" for each in found]
    text = "\n".join([*core.tradebook.departures_in_words(found), *lines])
    report(as_json, list(map(asdict, found)), text or "No entry has departed from a plan.")


@trade.command("list")
@book_option
@click.option("--shadows", is_flag=True, help="The plans that you skipped, changed or did not trade, instead.")
@json_option
def list_trades(book: str, shadows: bool, as_json: bool) -> None:
    """List a book's trades, oldest first."""
    opened = workspace()
    trades = core.list_trades(opened, book, shadows=shadows)
    attention.warn_of_trades(opened, book)
    report(as_json, [shapes.trade_json(item) for item in trades], "\n".join(map(trade_line, trades)) or "No trades.")
