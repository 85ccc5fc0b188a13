"""What later candles do to a trade. docs/fills-and-charges.md states the same rules in words."""

import math
from dataclasses import replace
from datetime import date
from decimal import Decimal

from core.base import formats
from core.base.clock import ONE_DAY
from core.base.money import rounded
from core.base.side import Side
from core.market.candles import Candle, Candles
from core.trading import legs
from core.trading.charges import STANDARD, Costs
from core.trading.legs import Exit
from core.trading.price_feed import PriceFeed
from core.trading.tactics import EntryKind
from core.trading.trade import CancelReason, ExitReason, Trade, TradeStatus

AT_A_LIMIT = (ExitReason.TARGET, ExitReason.GAP_TARGET, ExitReason.FIRST_TARGET)  # which does not slip
BY_THE_TRADER = "Cancelled by you."
UNLIMITED = Decimal("Infinity")


def entry_on(candle: Candle, trade: Trade) -> Candle | None:
    """What is left of the candle once the order has filled, opening at the fill. None if it does not fill."""
    kind, price, sign = trade.tactics.entry, trade.reference, trade.side.sign
    towards = -sign if kind is EntryKind.LIMIT else sign
    if kind is EntryKind.NEXT_OPEN or towards * (candle.open - price) >= 0:
        return candle
    if not candle.holds(price):
        return None
    if kind is EntryKind.STOP:
        return replace(candle, open=price)
    # The day's best price may have come before the limit filled. Only the close is known to have come after.
    ends = price, candle.close, candle.worst_for(trade.side)
    return replace(candle, open=price, high=max(ends), low=min(ends))


def exit_on(candle: Candle, trade: Trade, is_signalled: bool = False) -> Exit | None:
    """The first exit that this candle forces, if any. `is_signalled` if its exit condition held the day before."""
    first = trade.tactics.first_target
    part = trade.tactics.first_quantity
    best = candle.best_for(trade.side)
    if trade.stop_reached(candle.open):
        return Exit(candle.open, ExitReason.GAP_STOP)
    if trade.target_reached(candle.open):
        return Exit(candle.open, ExitReason.GAP_TARGET)
    if is_signalled:
        return Exit(candle.open, ExitReason.CONDITION)
    if trade.close_from and candle.day >= trade.close_from:
        return Exit(candle.open, ExitReason.MANUAL, trade.close_quantity)
    if first and trade.side.sign * (candle.open - first) >= 0:
        return Exit(candle.open, ExitReason.FIRST_TARGET, part)
    reached_first = first is not None and trade.side.sign * (best - first) >= 0
    # A daily candle does not say which level came first, so assume the worse one.
    if trade.stop and trade.stop_reached(candle.worst_for(trade.side)):
        return Exit(trade.stop, ExitReason.STOP, ambiguous=reached_first or trade.target_reached(best))
    if first and reached_first:
        return Exit(first, ExitReason.FIRST_TARGET, part)
    if trade.target and trade.target_reached(best):
        return Exit(trade.target, ExitReason.TARGET)
    return Exit(candle.close, ExitReason.TIME) if trade.days_held >= trade.hold else None


def slipped(price: Decimal, slippage_bps: float, *, buying: bool) -> Decimal:
    return rounded(price * (1 + (1 if buying else -1) * Decimal(str(slippage_bps)) / 10_000))


def amended(trade: Trade, day: date) -> Trade:
    """With every change that the trader made in time for the open of `day`."""
    for at, change in enumerate(trade.amendments):
        if not change.is_in_force and change.since <= day:
            tactics = trade.tactics
            if change.break_even_r is not None:
                tactics = replace(tactics, break_even_r=change.break_even_r)
            if change.trail_atrs is not None:
                tactics = tactics.with_trail(change.trail_atrs)
            trade = replace(
                trade,
                stop=change.stop or trade.stop,
                target=change.target or trade.target,
                hold=change.hold or trade.hold,
                tactics=tactics,
                amendments=(*trade.amendments[:at], replace(change, is_in_force=True), *trade.amendments[at + 1 :]),
            )
    return trade


def tightened(trade: Trade, candle: Candle, feed: PriceFeed, index: int) -> Trade:
    """Judged on the close, so a moved stop is in force from the next candle. It never loosens."""
    tactics = trade.tactics
    sign = trade.side.sign
    if not (trade.stop and trade.risk and tactics.moves_the_stop):
        return trade
    stops = [trade.stop]
    ahead = sign * (candle.close - trade.cost) * trade.quantity / trade.risk
    if tactics.break_even_r and ahead >= Decimal(str(tactics.break_even_r)):
        stops.append(trade.cost)
    behind = tactics.trailing_by(float(candle.close), float(feed.atr[index]), float(trade.risk / trade.quantity))
    if tactics.trail and math.isfinite(behind):
        tick = feed.instrument.tick(candle.day, candle.close)
        stops.append(rounded(candle.close - sign * max(Decimal(f"{behind:.9f}"), tick), tick))
    return replace(trade, stop=max(stops, key=lambda stop: sign * stop))


def _exits(trade: Trade, candle: Candle, costs: Costs, is_signalled: bool = False) -> Trade:
    while trade.is_working and (way_out := exit_on(candle, trade, is_signalled)):
        if way_out.reason is ExitReason.MANUAL:
            trade = replace(trade, close_from=None, close_quantity=None)
        if way_out.reason is ExitReason.FIRST_TARGET:
            trade = replace(trade, tactics=replace(trade.tactics, first_quantity=0, first_target=None))
        if way_out.reason not in AT_A_LIMIT:
            price = slipped(way_out.price, costs.slippage_of(len(trade.fills)), buying=trade.side is Side.SHORT)
            way_out = replace(way_out, price=price)
        trade = legs.leave(trade, candle.day, way_out, costs.broker)
    return trade


def _withdrawn(trade: Trade, day: date) -> Trade:
    """An order that the trader cancelled while the market may have been open, once it is known not to have filled."""
    if trade.status is TradeStatus.PENDING and trade.close_from and trade.close_from <= day:
        return legs.cancel(replace(trade, close_from=None), CancelReason.BY_THE_TRADER, BY_THE_TRADER)
    return trade


def _waiting(trade: Trade, day: date) -> Trade:
    trade, tactics = replace(trade, seen_through=day, days_waited=trade.days_waited + 1), trade.tactics
    if tactics.entry is EntryKind.NEXT_OPEN or trade.days_waited < tactics.expiry:
        return trade
    words = f"Its entry at {formats.number(trade.reference)} expired on {formats.day(day)}."
    return legs.cancel(trade, CancelReason.BY_A_CANDLE, words)


def _entering(order: Trade, candle: Candle, rest: Candle, costs: Costs, spare_cash: Decimal, can_leave: bool) -> Trade:
    def cancelled(why: str, reason: CancelReason = CancelReason.BY_A_CANDLE) -> Trade:
        opened = f"{formats.day(candle.day)} opened at {formats.number(candle.open)}"
        return legs.cancel(replace(order, seen_through=candle.day), reason, f"{opened}, {why}.")

    if order.stop_reached(rest.open) or order.target_reached(rest.open):
        return cancelled(f"already past the {'stop' if order.stop_reached(rest.open) else 'target'}")
    slippage = 0 if order.tactics.entry is EntryKind.LIMIT else costs.slippage_of(0)
    trade = legs.enter(order, candle.day, slipped(rest.open, slippage, buying=order.side is Side.LONG), costs.broker)
    if spare_cash != UNLIMITED and trade.blocked + trade.charges.total - order.blocked > spare_cash:
        return cancelled("at which the order needs more cash than the book has free", CancelReason.NO_CASH)
    if can_leave:
        trade = _exits(trade, rest, costs)
    # After a stop entry, the day's worst price may have come before the fill.
    may_have_survived = order.tactics.entry is EntryKind.STOP and rest is not candle
    if may_have_survived and trade.exit_reason is ExitReason.STOP and not trade.stop_reached(candle.close):
        return replace(trade, ambiguous=True)
    return trade


def _is_signalled(trade: Trade, feed: PriceFeed, index: int) -> bool:
    condition = trade.tactics.exit_when
    return bool(condition) and feed.has_signalled(condition, trade.side, index)


def see(trade: Trade, feed: PriceFeed, index: int, costs: Costs, spare_cash: Decimal = UNLIMITED) -> Trade:
    """The trade after one more candle."""
    candle = feed.candles.at(index)
    can_leave = feed.can_leave(trade.side, index)
    trade = _withdrawn(amended(trade, candle.day), candle.day)
    if not trade.is_working:
        return trade
    if trade.status is TradeStatus.PENDING:
        rest = entry_on(candle, trade) if feed.can_enter(trade.side, index) else None
        trade = _entering(trade, candle, rest, costs, spare_cash, can_leave) if rest else _waiting(trade, candle.day)
    else:
        trade = replace(trade, seen_through=candle.day, days_held=trade.days_held + 1)
        if can_leave:
            trade = _exits(trade, candle, costs, _is_signalled(trade, feed, index))
    if trade.status is TradeStatus.OPEN:
        trade = tightened(trade, candle, feed, index)
    return _withdrawn(amended(trade, candle.day + ONE_DAY), candle.day + ONE_DAY) if trade.is_working else trade


def _quiet_candles(trade: Trade, candles: Candles, index: int) -> int:
    """How many candles from `index` surely change nothing. Most are such, and floats tell that many times faster."""
    tactics = trade.tactics
    is_managed = tactics.moves_the_stop or tactics.first_target or trade.amendments
    if trade.status is not TradeStatus.OPEN or is_managed or tactics.exit_when or trade.close_from or not trade.stop:
        return 0
    floor, ceiling = sorted((float(trade.stop), float(trade.target or trade.side.sign * math.inf)))
    span = slice(index, index + max(trade.hold - trade.days_held - 1, 0))
    touches = (candles.low[span] < floor + 0.01) | (candles.high[span] > ceiling - 0.01)
    return int(touches.argmax()) if touches.any() else len(touches)


def follow(trade: Trade, feed: PriceFeed, costs: Costs = STANDARD, spare_cash: Decimal = UNLIMITED) -> Trade:
    """The trade after every candle that it has not seen yet. `spare_cash` is what its entry may cost beyond plan."""
    if not trade.is_working:
        return trade
    candles = feed.candles
    index = candles.count_through(trade.seen_through)
    while trade.is_working and index < len(candles):
        if quiet := _quiet_candles(trade, candles, index):
            index += quiet
            trade = replace(trade, seen_through=candles.day(index - 1), days_held=trade.days_held + quiet)
        if index < len(candles):
            trade = see(trade, feed, index, costs, spare_cash)
            index = index + 1
    return legs.with_dividends(trade, feed.dividends)
