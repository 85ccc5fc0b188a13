"""The bookkeeping of one trade: entering, leaving in whole or in part, splits and dividends."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from core.base.money import PAISA, ZERO, rounded
from core.base.side import Side
from core.trading import charges
from core.trading.charges import Broker, Charges
from core.trading.contracts import Product
from core.trading.tactics import Tactics
from core.trading.trade import CancelReason, Dividend, ExitReason, Fill, Origin, Trade, TradeStatus, joined_words


@dataclass(frozen=True)
class Exit:
    price: Decimal  # finer than a paisa where it is the average of a broker's fills
    reason: ExitReason
    quantity: int | None = None  # all that remains
    ambiguous: bool = False


def enter(trade: Trade, day: date, price: Decimal, broker: Broker, origin: Origin = Origin.CANDLE) -> Trade:
    value = rounded(price * trade.quantity)
    paid = charges.for_order(trade.product, value, day, broker, buying=trade.side is Side.LONG, symbol=trade.symbol)
    entry = Fill(day, rounded(price), trade.quantity, value, origin, paid)
    first_stop = trade.first_stop or trade.stop
    return replace(trade, status=TradeStatus.OPEN, entry=entry, first_stop=first_stop, seen_through=day, days_held=1)


def _rebilled(trade: Trade, entry: Fill, delivered: Decimal, broker: Broker) -> Fill:
    """The shares that left on the day of their entry were bought intraday, and only the rest for delivery."""
    buying = trade.side is Side.LONG
    paid = charges.for_order(
        trade.product, entry.value - delivered, entry.day, broker, buying=buying, same_day=True, symbol=trade.symbol
    )
    if delivered:
        paid += charges.for_order(trade.product, delivered, entry.day, broker, buying=buying, symbol=trade.symbol)
    return replace(entry, charges=paid)


def leave(trade: Trade, day: date, way_out: Exit, broker: Broker, origin: Origin = Origin.CANDLE) -> Trade:
    assert trade.entry
    entry = trade.entry
    remaining = trade.remaining
    is_long = trade.side is Side.LONG
    quantity = min(way_out.quantity or remaining, remaining)
    value, cost = rounded(way_out.price * quantity), rounded(trade.open_cost * quantity / remaining)
    paid = charges.for_order(
        trade.product, value, day, broker, buying=not is_long, same_day=day == entry.day, symbol=trade.symbol
    )
    if trade.product is Product.FUTURES:
        paid += Charges(carry=charges.carry(cost, (day - entry.day).days, broker) if is_long else ZERO)
    elif day == entry.day:
        entry = _rebilled(trade, entry, trade.open_cost - cost, broker)
    elif any(fill.day == day and fill.charges.dp for fill in trade.exits):
        paid = replace(paid, dp=ZERO)
    gain = trade.side.sign * (value - cost)
    fill = Fill(day, rounded(way_out.price), quantity, value, origin, paid, gain, way_out.reason)
    trade = replace(trade, entry=entry, exits=(*trade.exits, fill), ambiguous=way_out.ambiguous)
    if quantity < remaining:
        return trade
    return replace(trade, status=TradeStatus.CLOSED, close_from=None, close_quantity=None)


def cancel(trade: Trade, reason: CancelReason, words: str) -> Trade:
    return replace(trade, status=TradeStatus.CANCELLED, cancel_reason=reason, remark=joined_words(trade.remark, words))


def with_dividends(trade: Trade, dividends: Iterable[tuple[date, Decimal]]) -> Trade:
    """Paid on what was held at the close before the ex-date.

    Spot falls by the dividend and a future does not, so a future priced from spot is credited too, or debited if short.
    """
    payouts = []
    for day, amount in dividends:
        if trade.entry and trade.entry.day < day <= max(trade.seen_through, trade.fills[-1].day):
            held = trade.quantity - sum(fill.quantity for fill in trade.exits if fill.day < day)
            payouts += [Dividend(day, rounded(trade.side.sign * amount * held))] if held else []
    return trade if tuple(payouts) == trade.payouts else replace(trade, payouts=tuple(payouts))


def rescale(trade: Trade, ratio: float, *, undoing: bool = False, is_demerger: bool = False) -> Trade:
    """After a split or a bonus. A fraction of a share is paid out at its cost, and an undo takes it back.

    A demerger adds no shares: the part of the cost that goes to the new company is paid out instead.
    """

    def lower(price: Decimal) -> Decimal:
        return max(rounded(price / Decimal(ratio)), PAISA)

    def level(price: Decimal | None) -> Decimal | None:
        return price and lower(price)

    def more(quantity: int) -> int:
        if is_demerger:
            return quantity
        whole = math.ceil(quantity * ratio - 1e-3) if undoing else math.floor(quantity * ratio + 1e-3)
        return max(whole, 1) if quantity else 0

    def restated(tactics: Tactics) -> Tactics:
        return tactics.with_first_target(level(tactics.first_target), more(tactics.first_quantity))

    exits = tuple(replace(fill, price=lower(fill.price), quantity=more(fill.quantity)) for fill in trade.exits)
    remaining = more(trade.remaining)
    entry = trade.entry
    quantity = remaining + sum(fill.quantity for fill in exits)
    if entry:
        paid_out = rounded(trade.open_cost * (1 - Decimal(remaining) / Decimal(trade.remaining * ratio)))
        entry = replace(entry, price=lower(entry.price), quantity=quantity, value=entry.value - paid_out)
    plan = trade.first_plan
    if plan:
        planned = restated(plan.tactics)
        plan = replace(plan, stop=lower(plan.stop), target=level(plan.target), close=level(plan.close), tactics=planned)
    return replace(
        trade,
        first_plan=plan,
        quantity=quantity,
        entry=entry,
        exits=exits,
        reference=lower(trade.reference),
        stop=level(trade.stop),
        first_stop=level(trade.first_stop),
        target=level(trade.target),
        close_quantity=trade.close_quantity and more(trade.close_quantity),
        tactics=restated(trade.tactics),
        amendments=tuple(replace(each, stop=level(each.stop), target=level(each.target)) for each in trade.amendments),
    )
