"""Fills that came from the trader and not from a candle, and what becomes of them when candles arrive."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from core.base import formats
from core.base.clock import ONE_DAY
from core.market import trading_days
from core.market.candles import Candles
from core.trading import fills, legs
from core.trading.charges import Broker, Costs
from core.trading.legs import Exit
from core.trading.price_feed import PriceFeed
from core.trading.tactics import Amendment
from core.trading.trade import ExitReason, Fill, Origin, Trade, TradeStatus


def days_between(first: date, last: date, candles: Candles) -> int:
    """In trading days, both included. The calendar counts those that have no candle yet."""
    if last <= first:
        return 1
    if not len(candles) or first < candles.day(0):
        return trading_days.count_between(first, last) + 2
    newest = max(candles.day(-1), first)
    ahead = trading_days.count_between(newest, last) + 1 if last > newest else 0
    return 1 + candles.count_through(last) - candles.count_through(first) + ahead


def days_held(trade: Trade, candles: Candles) -> int:
    assert trade.entry
    return days_between(trade.entry.day, trade.exit.day if trade.exit else trade.seen_through, candles)


def leave_again(trade: Trade, fill: Fill, broker: Broker, *, closing: bool) -> Trade:
    way_out = Exit(fill.price, fill.reason or ExitReason.MANUAL, None if closing else fill.quantity, trade.ambiguous)
    return legs.leave(trade, fill.day, way_out, broker, fill.origin)


def _before(trade: Trade, day: date) -> tuple[Trade, Sequence[Fill]]:
    """The trade without its unconfirmed exits from `day` on, and those exits."""
    later = [fill for fill in trade.exits if fill.origin is Origin.UNCONFIRMED and fill.day >= day]
    if not later:
        return trade, later
    return replace(trade, status=TradeStatus.OPEN, exits=trade.exits[: -len(later)], anchor=None), later


def across_split(trade: Trade, day: date, ratio: float, broker: Broker, *, is_demerger: bool = False) -> Trade:
    """Rescales what came before the ex-date. An exit typed since then was at the new prices already."""
    earlier, later = _before(trade, day)
    if not earlier.is_working:
        return trade
    result = legs.rescale(earlier, ratio, is_demerger=is_demerger)
    for fill in later:
        result = leave_again(result, fill, broker, closing=fill is trade.exit) if result.is_working else result
    return result


def confirmed(trade: Trade, candles: Candles) -> Trade:
    """With each of the trader's own prices checked against its candle, where that has arrived."""

    def checked(fill: Fill) -> Fill:
        if fill.origin is not Origin.UNCONFIRMED or not len(candles.after(fill.day - ONE_DAY)):
            return fill
        candle = candles.on(fill.day)
        return replace(fill, origin=Origin.CONFIRMED if candle and candle.holds(fill.price) else Origin.CONTRADICTED)

    return replace(trade, entry=trade.entry and checked(trade.entry), exits=tuple(map(checked, trade.exits)))


def _up_to(trade: Trade, day: date, feed: PriceFeed, costs: Costs) -> Trade:
    """Follows the candles before an exit of the trader's own. They cannot end a trade that was entered elsewhere."""
    followed = fills.follow(trade, feed.through(day - ONE_DAY), costs)
    if not (followed.exit and trade.first_plan and trade.entry and trade.entry.origin is not Origin.CANDLE):
        return followed
    held = fills.follow(trade, feed.through(followed.exit.day - ONE_DAY), costs)
    stay = Amendment(followed.exit.day, is_in_force=True, held_through=day)
    return replace(held, amendments=(*held.amendments, stay), seen_through=day)


def settle(trade: Trade, feed: PriceFeed, costs: Costs) -> Trade:
    """Candles and the trader's own exits take effect in the order of their dates."""
    result, later = _before(trade, trade.seen_through + ONE_DAY)
    if not later or not len(feed.candles.after(trade.seen_through)):
        return fills.follow(confirmed(trade, feed.candles), feed, costs)
    result = replace(result, days_held=days_held(result, feed.candles))
    for fill in later:
        result = _up_to(result, fill.day, feed, costs)
        if not result.is_working:
            void = f"Candles that arrived later had ended it before your exit of {formats.day(fill.day)}."
            return confirmed(replace(result, remark=f"{result.remark} ({void})".strip()), feed.candles)
        result = leave_again(result, fill, costs.broker, closing=fill is trade.exit)
    result = legs.with_dividends(fills.follow(confirmed(result, feed.candles), feed, costs), feed.dividends)
    return replace(result, days_held=days_held(result, feed.candles))
