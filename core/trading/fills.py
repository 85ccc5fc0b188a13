"""What later candles do to a trade. docs/fills-and-charges.md states the same rules in words."""

import math
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal

from core import formats
from core.market.candles import Candle, Candles
from core.money import PAISA, rounded
from core.side import Side
from core.trading import charges
from core.trading.trade import ExitReason, Fill, Origin, Trade, TradeStatus


@dataclass(frozen=True)
class Exit:
    price: Decimal
    reason: ExitReason
    ambiguous: bool = False


def exit_on(candle: Candle, trade: Trade) -> Exit | None:
    """The exit that this candle forces, if any."""
    if trade.stop_reached(candle.open):
        return Exit(candle.open, ExitReason.GAP_STOP)
    if trade.target_reached(candle.open):
        return Exit(candle.open, ExitReason.GAP_TARGET)
    if trade.close_from and candle.day >= trade.close_from:
        return Exit(candle.open, ExitReason.MANUAL)
    reached_target = trade.target_reached(candle.best_for(trade.side))
    # A daily candle does not say which level came first, so assume the worse one.
    if trade.stop_reached(candle.worst_for(trade.side)):
        return Exit(trade.stop, ExitReason.STOP, ambiguous=reached_target)
    if reached_target:
        return Exit(trade.target, ExitReason.TARGET)
    return Exit(candle.close, ExitReason.TIME) if trade.days_held >= trade.hold else None


def slipped(price: Decimal, slippage_bps: float, *, buying: bool) -> Decimal:
    return rounded(price * (1 + (1 if buying else -1) * Decimal(str(slippage_bps)) / 10_000))


def enter(trade: Trade, day: date, price: Decimal, origin: Origin = Origin.CANDLE) -> Trade:
    paid = charges.for_order(trade.product, price * trade.quantity, day, buying=trade.side is Side.LONG)
    entry = Fill(day, price, origin, paid)
    return replace(trade, status=TradeStatus.OPEN, entry=entry, seen_through=day, days_held=1)


def leave(trade: Trade, day: date, way_out: Exit, origin: Origin = Origin.CANDLE) -> Trade:
    assert trade.entry
    values = trade.entry.price * trade.quantity, way_out.price * trade.quantity
    paid_in, paid_out = charges.round_trip(trade.product, trade.side is Side.LONG, values, (trade.entry.day, day))
    return replace(
        trade,
        status=TradeStatus.CLOSED,
        entry=replace(trade.entry, charges=paid_in),
        exit=Fill(day, way_out.price, origin, paid_out),
        exit_reason=way_out.reason,
        ambiguous=way_out.ambiguous,
        close_from=None,
    )


def cancel(trade: Trade, why: str) -> Trade:
    return replace(trade, status=TradeStatus.CANCELLED, remark=why)


def rescale(trade: Trade, ratio: float, *, undoing: bool = False) -> Trade:
    """After a split or a bonus. A fraction of a share is given up at its cost, and an undo gives it back."""

    def lower(price: Decimal) -> Decimal:
        return max(rounded(price / Decimal(ratio)), PAISA)

    entry = trade.entry and replace(trade.entry, price=lower(trade.entry.price))
    reference, stop, target = map(lower, (trade.reference, trade.stop, trade.target))
    quantity = math.ceil(trade.quantity * ratio - 1e-3) if undoing else math.floor(trade.quantity * ratio + 1e-3)
    return replace(trade, quantity=max(quantity, 1), entry=entry, reference=reference, stop=stop, target=target)


def see(trade: Trade, candle: Candle, slippage_bps: float = 0) -> Trade:
    """The trade after one more candle."""
    is_long = trade.side is Side.LONG
    if trade.status is TradeStatus.PENDING:
        if trade.stop_reached(candle.open) or trade.target_reached(candle.open):
            level = "stop" if trade.stop_reached(candle.open) else "target"
            opened = f"{formats.day(candle.day)} opened at {formats.number(candle.open)}"
            return cancel(replace(trade, seen_through=candle.day), f"{opened}, already past the {level}.")
        trade = enter(trade, candle.day, slipped(candle.open, slippage_bps, buying=is_long))
    else:
        trade = replace(trade, seen_through=candle.day, days_held=trade.days_held + 1)
    way_out = exit_on(candle, trade)
    if way_out is None:
        return trade
    # A target is a limit order, which does not slip.
    if way_out.reason not in (ExitReason.TARGET, ExitReason.GAP_TARGET):
        way_out = replace(way_out, price=slipped(way_out.price, slippage_bps, buying=not is_long))
    return leave(trade, candle.day, way_out)


def follow(trade: Trade, candles: Candles, slippage_bps: float = 0) -> Trade:
    """The trade after every candle that it has not seen yet."""
    for candle in candles.after(trade.seen_through):
        if not trade.is_working:
            break
        trade = see(trade, candle, slippage_bps)
    return trade


def confirm(trade: Trade, candles: Candles) -> Trade:
    """Checks prices that the trader gave before their candle existed."""

    def checked(fill: Fill | None) -> Fill | None:
        if (
            fill is None
            or fill.origin is not Origin.UNCONFIRMED
            or not len(candles.after(fill.day - timedelta(days=1)))
        ):
            return fill
        candle = candles.on(fill.day)
        return replace(fill, origin=Origin.CONFIRMED if candle and candle.holds(fill.price) else Origin.CONTRADICTED)

    return replace(trade, entry=checked(trade.entry), exit=checked(trade.exit))
