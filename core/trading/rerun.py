"""Running a trade again from its first plan, under the same fill rules: to check it, correct it or settle it anew."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from core.base.clock import ONE_DAY
from core.base.side import Side
from core.market.candles import Candle, Candles
from core.trading import fills, legs, manual_fills
from core.trading.charges import Costs
from core.trading.legs import Exit
from core.trading.price_feed import PriceFeed
from core.trading.tactics import Amendment
from core.trading.trade import ExitReason, Fill, Origin, Trade, TradeStatus

SAME_PRICE = Decimal("0.0005")  # rounding in adjusted history, and a vendor's small revisions, contradict nothing


def as_ordered(trade: Trade) -> Trade:
    """As it stood when it was placed: pending, or entered at the trader's own price. Its words are kept."""
    plan = trade.first_plan
    assert plan
    order = replace(
        trade,
        stop=plan.stop,
        target=plan.target,
        hold=plan.hold,
        tactics=plan.tactics,
        seen_through=plan.after,
        amendments=(),
        status=TradeStatus.PENDING,
        days_waited=0,
        days_held=0,
        first_stop=None,
        entry=None,
        exits=(),
        payouts=(),
        close_from=None,
        close_quantity=None,
        ambiguous=False,
        anchor=None,
        remark="" if trade.cancel_reason else trade.remark,
        cancel_reason=None,
        is_contradicted=False,
    )
    if trade.entry and trade.entry.origin is not Origin.CANDLE:
        order = replace(order, first_stop=trade.first_stop)
        return legs.enter(order, trade.entry.day, trade.entry.price, plan.costs.broker, Origin.UNCONFIRMED)
    return order


def _was_at_the_open(fill: Fill, candle: Candle, slippage_bps: float, *, buying: bool) -> bool:
    """A practice book closes at the newest close or at the next open, and only the price says which it was."""
    from_open, from_close = (
        abs(fill.price - fills.slipped(quoted, slippage_bps, buying=buying)) for quoted in (candle.open, candle.close)
    )
    return from_open < from_close


def _leave_by_hand(result: Trade, original: Trade, fill: Fill, feed: PriceFeed, costs: Costs, at_opens: bool) -> Trade:
    """Follows the candles up to one of the trader's own exits, and makes it if the trade is still open."""
    candle = feed.candles.on(fill.day)
    quantity = None if fill is original.exit else fill.quantity
    is_the_candles_price = fill.origin is Origin.CANDLE and candle is not None
    slippage = costs.slippage_of(original.fills.index(fill))
    buying = original.side is Side.SHORT
    if is_the_candles_price and candle and (at_opens or _was_at_the_open(fill, candle, slippage, buying=buying)):
        result = fills.follow(result, feed.through(fill.day - ONE_DAY), costs)
        if result.status is TradeStatus.OPEN and result.seen_through < fill.day:
            waiting = replace(result, close_from=fill.day, close_quantity=quantity)
            return fills.follow(waiting, feed.through(fill.day), costs)
    earlier = original.fills[: original.fills.index(fill)]
    sees_the_day = is_the_candles_price or any(
        each.day == fill.day and each.origin is Origin.CANDLE for each in earlier
    )
    result = fills.follow(result, feed.through(fill.day if sees_the_day else fill.day - ONE_DAY), costs)
    if result.status is not TradeStatus.OPEN:
        return result
    if is_the_candles_price and candle:
        price = fills.slipped(candle.close, slippage, buying=buying)
        return legs.leave(result, fill.day, Exit(price, ExitReason.MANUAL, quantity), costs.broker)
    return legs.leave(result, fill.day, Exit(fill.price, ExitReason.MANUAL, quantity), costs.broker, Origin.UNCONFIRMED)


def _held_on(result: Trade, stay: Amendment, feed: PriceFeed, costs: Costs) -> Trade:
    """Passes the candles through which the trader says that they stayed in. A first target among them is spent."""
    assert stay.held_through
    result = fills.follow(result, feed.through(stay.since - ONE_DAY), costs)
    if result.status is not TradeStatus.OPEN or result.seen_through >= stay.held_through:
        return result
    by_candles = fills.follow(result, feed.through(stay.held_through), costs)
    result = replace(result, seen_through=stay.held_through, tactics=by_candles.tactics)
    return replace(result, days_held=manual_fills.days_held(result, feed.candles))


def as_handled(trade: Trade, feed: PriceFeed, *, at_opens: bool) -> Trade:
    """What these candles make of the order, with each change and exit that the trader made, on its date.

    `at_opens` is for the live book, in which a close at no price of the trader's own is always at an open.
    """
    assert trade.first_plan
    costs = trade.first_plan.costs
    changes = tuple(replace(change, is_in_force=False) for change in trade.amendments)
    result = replace(as_ordered(trade), amendments=changes)
    stays = sorted((change for change in changes if change.held_through), key=lambda change: change.since)
    for fill in trade.exits:
        if fill.reason is ExitReason.MANUAL and result.is_working:
            while stays and stays[0].since <= fill.day:
                result = _held_on(result, stays.pop(0), feed, costs)
            result = _leave_by_hand(result, trade, fill, feed, costs, at_opens)
    for stay in stays:
        result = _held_on(result, stay, feed, costs)
    if result.is_working:
        result = replace(result, close_from=trade.close_from, close_quantity=trade.close_quantity)
        result = fills.follow(fills.amended(result, result.seen_through + ONE_DAY), feed, costs)
    result = legs.with_dividends(manual_fills.confirmed(result, feed.candles), feed.dividends)
    return replace(result, days_held=manual_fills.days_held(result, feed.candles)) if result.entry else result


def same_fills(ours: Sequence[Fill], theirs: Sequence[Fill]) -> bool:
    def is_same(one: Fill, other: Fill) -> bool:
        facts = [(fill.day, fill.quantity, fill.reason, fill.origin is Origin.CONTRADICTED) for fill in (one, other)]
        return facts[0] == facts[1] and abs(one.price - other.price) <= one.price * SAME_PRICE + Decimal("0.02")

    return len(ours) == len(theirs) and all(map(is_same, ours, theirs))


def agree(one: Trade, other: Trade) -> bool:
    """Whether two versions of a trade stand alike, with the same fills."""
    return (one.status, one.quantity) == (other.status, other.quantity) and same_fills(one.fills, other.fills)


def rescaled_by(trade: Trade, candles: Candles) -> float:
    """What turns today's candles into the prices that the order was placed on. 1 if that is not known."""
    then = trade.first_plan.close if trade.first_plan else None
    if not (then and candles.on(trade.decided_on)):
        return 1
    # Not rounded to the paisa, since that error would move every other price, and could tip a stop or a target.
    return float(then) / float(candles.through(trade.decided_on).close[-1])


def with_slippage(trade: Trade, of_first_fills: list[float], later: float) -> Trade:
    """The trade, to be run again with these basis points."""
    assert trade.first_plan
    costs = replace(trade.first_plan.costs, slippage_bps=later, earlier_slippage=tuple(of_first_fills))
    return replace(trade, first_plan=replace(trade.first_plan, costs=costs))
