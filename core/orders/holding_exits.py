"""Leaving a real position at the price that the trader really got. `closing.py` sends a broker's lots here."""

from dataclasses import replace
from datetime import date

from core.base import formats
from core.base.errors import Refusal
from core.base.money import ZERO, Price, positive_amount
from core.memory import lessons
from core.paper import discipline, habit_checks, order_checks, position_lessons
from core.paper.habit_checks import Concerns
from core.paper.holdings import Holding
from core.tradebook import real_plans
from core.trading import joined_lots, legs, trade_rows
from core.trading.books import Book
from core.trading.legs import Exit
from core.trading.trade import ExitReason, Origin, Trade, joined_words
from core.workspace import Workspace


def way_out(holding: Holding, price: Price | None, quantity: int | None) -> Exit:
    if price is None:
        raise Refusal(f"TradeMind places no order. Close {holding.symbol} at your broker, and give the price you got.")
    if quantity is not None and not 0 < quantity <= holding.quantity:
        raise Refusal(f"{holding.symbol} can close from 1 to {holding.quantity}; not {quantity}.")
    return Exit(positive_amount(price, "exit price"), ExitReason.BROKER, quantity or holding.quantity)


def concerns(workspace: Workspace, book: Book, holding: Holding, leaving: Exit, day: date | None) -> Concerns:
    now = holding.as_one_trade
    closed = legs.leave(now, day or order_checks.latest_session(workspace, book, now.symbol), leaving, book.broker)
    breaches = discipline.broken_by_close(workspace, book, now, leaving.price)
    return habit_checks.of_close(workspace, book, now, closed, leaving.price, breaches)


def preview(workspace: Workspace, book: Book, holding: Holding, leaving: Exit, day: date | None) -> Trade:
    """The whole position as one trade, after its oldest shares have left."""
    day = day or order_checks.latest_session(workspace, book, holding.lead.symbol)
    if day < (entered := holding.lots[0].fills[0].day):
        raise Refusal(f"The exit cannot come before the entry, which was on {formats.day(entered)}.")
    lots = {lot.id: lot for lot in position_lessons.told_of(workspace.store, holding.lead).lots}
    wanted = leaving.quantity or 0
    for lot in holding.lots:
        if quantity := min(wanted, lot.remaining):
            left = legs.leave(lot, day, replace(leaving, quantity=quantity), book.broker, Origin.BROKER)
            sale = left.exits[-1]
            if lot is not holding.lots[0]:  # one sale pays one DP charge
                sale = replace(sale, charges=replace(sale.charges, dp=ZERO))
            lots[lot.id] = replace(left, exits=(*lot.exits, sale))
            wanted -= quantity
    return joined_lots.joined(list(lots.values()))


def close(workspace: Workspace, holding: Holding, leaving: Exit, day: date | None, reason: str, note: str) -> Trade:
    """Returns the whole position as one trade. Call inside a transaction."""
    store, lot = workspace.store, holding.lots[0]
    reason, note = workspace.own_words(reason, "reason"), workspace.own_words(note, "note")
    trade_rows.update(store, replace(lot, remark=joined_words(lot.remark, reason), note=joined_words(lot.note, note)))
    real_plans.type_exit(workspace, lot.id, leaving.quantity or holding.quantity, leaving.price, day)
    whole = position_lessons.told_of(store, trade_rows.get(store, lot.id))
    lessons.ask_for_reflection(store, whole.id)
    return whole
