"""What a broker's fills were charged: the broker's own figures where the file has them, and otherwise an estimate."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from core.base.money import ZERO
from core.tradebook.broker_fills import BrokerFill
from core.tradebook.lots import Part
from core.trading import charges
from core.trading.charges import NO_CHARGES, Broker
from core.trading.contracts import Product


def part_of(fill: BrokerFill) -> Part:
    """With no order id, the fills of one moment are taken for one order."""
    order = fill.day, fill.is_purchase, fill.order_id or fill.moment
    return Part(fill, order, fill.quantity, fill.value, fill.charges or NO_CHARGES)


def estimate(parts: Iterable[Part], product: Product, broker: Broker, symbol: str, *, same_day: bool = False) -> None:
    """Bills what the broker's own figures leave out, a whole order at a time. They are in time order."""
    orders = defaultdict(list)
    for part in parts:
        if (part.fill.charges is None or part.fill.lacks_stt) and part.value:
            orders[part.order].append(part)
    dp_paid = set[date]()
    for members in orders.values():
        first = members[0].fill
        value = sum((part.value for part in members), ZERO)
        due = charges.for_order(
            product, value, first.day, broker, buying=first.is_purchase, same_day=same_day, symbol=symbol
        )
        if due.dp and first.day in dp_paid:
            due = replace(due, dp=ZERO)
        elif due.dp:
            dp_paid.add(first.day)
        for part, share in zip(members, due.shared([part.quantity for part in members]), strict=True):
            part.charges = replace(part.charges, stt=share.stt) if part.fill.lacks_stt else share
