"""Giving and moving a real position's stop and target. `amending.py` sends a broker's lots here."""

from dataclasses import replace

from core.base import formats
from core.base.clock import ONE_DAY
from core.base.errors import Refusal, RefusalCode
from core.market import series
from core.paper import holdings, order_checks, position_lessons, untouched_plans
from core.paper.holdings import Holding
from core.trading import held_levels, trade_rows
from core.trading.books import Book
from core.trading.tactics import Amendment
from core.workspace import Workspace


def dated(workspace: Workspace, holding: Holding, change: Amendment) -> Amendment:
    """By the share's newest candle, and in force from the next."""
    candles = series.cached(workspace.store, holding.lead.symbol)
    last_fill = max(lot.fills[-1].day for lot in holding.lots)
    newest = candles.day(-1) if len(candles) else workspace.today
    # A stop given after a fill cannot have been broken before that fill's day.
    since = max(newest + ONE_DAY, last_fill)
    return replace(
        change,
        since=since,
        made_on=since - ONE_DAY,
        held_on=max(newest, last_fill) if len(candles) else last_fill,
        close=held_levels.close_on(holding.lead, candles, since - ONE_DAY),
        number=1 + max((each.number for lot in holding.lots for each in lot.amendments), default=0),
    )


def check_levels(holding: Holding, change: Amendment) -> None:
    """A first stop that the price has passed is taken, if it is one that the holding could have been bought with."""
    now, side = holding.as_one_trade, holding.lead.side
    if holding.waits_at:
        raise Refusal(
            f"{holding.waits_at} Say first whether it was one, on the Data page or with `trademind adjust`.",
            RefusalCode.NEEDS_AN_ANSWER,
        )
    stop, target = change.stop or now.stop, change.target or now.target
    if (change.trail_atrs or change.break_even_r) and not (stop and holding.is_priced):
        needs = "its prices" if stop else "a stop to start from"
        raise Refusal(f"A stop that follows the price needs {needs}, and {holding.symbol} has none.")
    if change.break_even_r and not replace(now, amendments=(*now.amendments, change)).risk:
        raise Refusal(f"{holding.symbol} has no R, since no stop of it was at a loss. Give its cost as the stop.")
    if not holding.is_priced:
        if stop and target:
            order_checks.check_levels(side, target, stop, None, "its target")
        return
    order_checks.check_levels(side, holding.last, None, change.target, "the last price")
    is_first_stop = now.stop is None and change.stop and side.sign * (holding.cost - change.stop) > 0
    if change.stop and not is_first_stop and side.sign * (holding.last - change.stop) <= 0:
        where = "below" if side.sign > 0 else "above"
        raise Refusal(
            f"{holding.symbol} last closed at {formats.number(holding.last)}, so a stop at "
            f"{formats.number(change.stop)} is broken already. Give one {where} that price, or close it."
        )


def save(workspace: Workspace, book: Book, holding: Holding, change: Amendment) -> None:
    """On its newest lot, which is the last to be sold. Call inside a transaction."""
    store, lot = workspace.store, holding.lots[-1]
    given = None if lot.first_plan else held_levels.as_entered(lot).target
    kept = [held_levels.first_target_of(lot, given, series.cached(store, lot.symbol))] if given else []
    trade_rows.update(store, replace(lot, amendments=(*kept, *lot.amendments, change)))
    holdings.keep_levels(workspace, book, lot.underlying)
    position_lessons.write_for(store, lot)


def word_on_stop(workspace: Workspace, book: Book, holding: Holding) -> str | None:
    """A word on a stop that is being given, if the price is beyond it, or has been while the position was held."""
    lead, stop = holding.lead, holding.stop
    feed = untouched_plans.feed_for_lot(workspace, book, lead)
    if not (stop and feed):
        return None
    if holding.is_past_stop:
        return (
            f"{holding.symbol} last closed at {formats.number(holding.last)}, so its stop at {formats.number(stop)} "
            "is broken already. Close it, or give a stop that you will keep."
        )
    is_first = not lead.first_stop and sum(bool(change.stop) for change in lead.amendments) == 1
    if not is_first or lead.side.sign * (holding.cost - stop) <= 0:
        return None
    candles = feed.candles[feed.candles.count_through(holding.lots[-1].fills[0].day) :]
    worst = candles.low if lead.side.sign > 0 else candles.high
    days = (lead.side.sign * (worst - float(stop)) <= 0).nonzero()[0]
    if not len(days):
        return None
    return (
        f"{holding.symbol} has broken {formats.number(stop)} on {formats.count(len(days), 'day')} since you entered, "
        f"last on {formats.day(candles.day(int(days[-1])))}. The stop counts from the next candle."
    )
