"""Keeps each plan's row as the fills and candles now have it: waiting, filled, or ended and running on as a shadow.

A plan's first lot takes the plan's row, and with it the number, reason, tags and evidence.
"""

from collections.abc import Sequence
from dataclasses import replace

from core.base import formats
from core.market import series
from core.market.candles import Candles
from core.memory import thesis
from core.paper import settlement, trade_corrections
from core.tradebook import added_by_trader, pairing
from core.tradebook.pairing import Pairing
from core.trading import fills, legs, trade_queries, trade_rows
from core.trading.books import Book
from core.trading.plan_rows import RealPlan
from core.trading.trade import CancelReason, Trade, TradeKind, TradeStatus, joined_words
from core.workspace import Workspace


def _not_traded(plan: RealPlan, order: Trade, candles: Candles) -> Trade:
    if plan.cancelled_on:
        cancelled = replace(order, seen_through=plan.cancelled_on)
        return legs.cancel(cancelled, CancelReason.BY_THE_TRADER, fills.BY_THE_TRADER)
    later = candles.after(order.decided_on)
    if len(later) < plan.days:
        return order
    last = later.day(plan.days - 1)
    words = f"The plan expired on {formats.day(last)} with no fill."
    return legs.cancel(replace(order, seen_through=last), CancelReason.BY_A_CANDLE, words)


def _keep_unfilled(workspace: Workspace, plan: RealPlan, row: Trade, candles: Candles) -> None:
    """What the trader wrote and changed stays on the row, for the fill that may yet come."""
    order = replace(pairing.restated(plan, candles), note=row.note, setup=row.setup)
    wanted = replace(_not_traded(plan, order, candles), amendments=row.amendments)
    if (row.kind, row.status, row.cancel_reason) != (wanted.kind, wanted.status, wanted.cancel_reason):
        trade_rows.update_terms(workspace.store, wanted)
        settlement.save_instead(workspace, row, wanted)


def _keep_shadow(workspace: Workspace, book: Book, plan: RealPlan, candles: Candles, *, is_wanted: bool) -> None:
    store = workspace.store
    found = trade_queries.find(
        store, book=book.name, kind=TradeKind.SHADOW, status=tuple(TradeStatus), ticket=plan.shadow_ticket
    )
    shadow = next((each for each in found if each.cancel_reason is not CancelReason.VOIDED), None)
    if shadow and not is_wanted:
        trade_corrections.void(workspace, shadow, f"Plan {plan.id} was traded after all.")
    elif is_wanted and not shadow and len(candles):
        order = replace(pairing.restated(plan, candles), kind=TradeKind.SHADOW)
        shadow = thesis.insert_trade(store, order, plan.shadow_ticket, settlement.thesis_of(workspace, plan.order))
        settlement.save(workspace, fills.follow(shadow, settlement.feed_for(workspace, book, shadow), book.costs))


def _is_replaced(plan: RealPlan, pairings: Sequence[Pairing]) -> bool:
    """Whether it was cancelled for another that was made on the same evening."""
    day, side = plan.order.decided_on, plan.order.side
    later = (each.plan.order for each in pairings if each.plan.id > plan.id)
    return plan.cancelled_on == day and any((order.decided_on, order.side) == (day, side) for order in later)


def seat(
    workspace: Workspace, book: Book, pairings: Sequence[Pairing], present: dict[str, Trade], matched: dict[str, Trade]
) -> None:
    """Gives each plan's row to its first lot, or back to the plan. Call inside a transaction.

    `present` and `matched` are changed to agree.
    """
    store = workspace.store
    tickets = {trade.id: ticket for ticket, trade in present.items()}
    moved = [each for each in pairings if tickets.get(each.plan.id) != next(iter(each.lots), None)]
    released = {}
    for each in moved:
        trade_rows.set_ticket(store, each.plan.id, f"plan {each.plan.id}")
        if ticket := tickets.get(each.plan.id):
            released[ticket] = present.pop(ticket)
            if ticket in matched:  # the lot lives on in another row, and its changes go with it
                trade_rows.update(store, replace(released[ticket], amendments=()))
    seated = {next(iter(each.lots)): each.plan.id for each in moved if each.lots}
    for ticket, number in seated.items():
        row = trade_rows.get(store, number)
        if lot := present.get(ticket):
            trade_rows.copy_tags_and_picture(store, lot.id, number)
            added_by_trader.set_aside(workspace, lot)
            row = replace(row, note=joined_words(row.note, lot.note))
        elif lot := released.get(ticket):
            row = replace(row, note=joined_words(row.note, lot.note), amendments=lot.amendments)
        trade_rows.set_ticket(store, number, ticket)
        present[ticket] = row
    for ticket in (released.keys() & matched.keys()) - seated.keys():
        matched[ticket] = added_by_trader.carried_over(released[ticket], matched[ticket])
    for each in pairings:
        plan = each.plan
        candles = series.cached(store, plan.order.symbol).through(workspace.last_close(book))
        if not each.lots:
            _keep_unfilled(workspace, plan, trade_rows.get(store, plan.id), candles)
        has_ended = not each.lots and trade_rows.get(store, plan.id).status is TradeStatus.CANCELLED
        _keep_shadow(workspace, book, plan, candles, is_wanted=has_ended and not _is_replaced(plan, pairings))
