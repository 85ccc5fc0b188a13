"""First in, first out, and what each fill was charged. A fill that opens is a lot, and one order's lots are a trade."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from decimal import Decimal
from itertools import accumulate

from core.base.grouping import grouped
from core.base.money import ZERO, rounded
from core.tradebook.broker_fills import BrokerFill
from core.trading import charges
from core.trading.charges import NO_CHARGES, Broker, Charges
from core.trading.contracts import Product


def time_of(fill: BrokerFill) -> datetime | None:
    """None if its file gave only the day."""
    return None if fill.moment.time() == time() else fill.moment


@dataclass(slots=True)
class Part:
    """A fill, or as much of it as goes one way, with its share of the money."""

    fill: BrokerFill
    order: object  # the same for all the fills of one order
    quantity: int
    value: Decimal
    charges: Charges = NO_CHARGES

    def take(self, quantity: int) -> "Part":
        """Splits off so many. The two add up to the paisa."""
        if quantity == self.quantity:
            taken = Part(self.fill, self.order, quantity, self.value, self.charges)
            self.quantity = 0
            return taken
        value = rounded(self.value * quantity / self.quantity)
        charges, self.charges = self.charges.shared([quantity, self.quantity - quantity])
        self.quantity -= quantity
        self.value -= value
        return Part(self.fill, self.order, quantity, value, charges)


@dataclass(slots=True)
class Closing:
    """What one order, or the expiry, took out of a position."""

    day: date
    is_expiry: bool = False
    time: datetime | None = None  # of its last fill
    quantity: int = 0
    value: Decimal = ZERO
    cost: Decimal = ZERO
    charges: Charges = NO_CHARGES


@dataclass(slots=True)
class Position:
    """What one order opened. Quantities are in the shares of its last day, after any split."""

    first: BrokerFill
    is_intraday: bool
    held: int = 0
    cost: Decimal = ZERO  # of what is held
    charges: Charges = NO_CHARGES
    closings: dict[object, Closing] = field(default_factory=dict)


@dataclass(slots=True)
class Lot:
    position: Position
    quantity: int
    cost: Decimal
    is_in_doubt: bool = True  # nothing has been asked or said about its count

    @property
    def price(self) -> float:
        return float(self.cost) / self.quantity


@dataclass
class Queue:
    """Open lots, oldest first: of one contract, of one share's day trades, or of its holding."""

    is_intraday: bool = False
    lots: deque[Lot] = field(default_factory=deque)
    positions: dict[object, Position] = field(default_factory=dict)
    held: int = 0

    def _close(self, key: object, closing: Closing, part: Part) -> None:
        lot = self.lots[0]
        position = lot.position
        cost = lot.cost if part.quantity == lot.quantity else rounded(lot.cost * part.quantity / lot.quantity)
        closing = position.closings.setdefault(key, closing)
        closing.time = None if closing.is_expiry else time_of(part.fill)
        closing.quantity += part.quantity
        closing.value += part.value
        closing.cost += cost
        closing.charges += part.charges
        self._change(lot, lot.quantity - part.quantity, lot.cost - cost)
        if not lot.quantity:
            self.lots.popleft()

    def _change(self, lot: Lot, quantity: int, cost: Decimal) -> None:
        self.held += quantity - lot.quantity
        lot.position.held += quantity - lot.quantity
        lot.position.cost += cost - lot.cost
        lot.quantity = quantity
        lot.cost = cost

    def close_with(self, part: Part) -> None:
        """Uses as much of the part as there are lots on the other side."""
        while part.quantity and self.lots and self.lots[0].position.first.is_purchase != part.fill.is_purchase:
            self._close(part.order, Closing(part.fill.day), part.take(min(part.quantity, self.lots[0].quantity)))

    def open_with(self, part: Part) -> None:
        position = self.positions.setdefault(part.order, Position(part.fill, self.is_intraday))
        position.charges += part.charges
        self.lots.append(Lot(position, 0, ZERO))
        self._change(self.lots[-1], part.quantity, part.value)

    def is_emptied_and_refilled_by(self, parts: Sequence[Part]) -> bool:
        """Whether a day's times show the whole holding sold, and no more, before another purchase."""
        if not self.held or not all(time_of(part.fill) and not part.fill.is_bonus for part in parts):
            return False
        held = list(
            accumulate((part.quantity * (1 if part.fill.is_purchase else -1) for part in parts), initial=self.held)
        )
        return min(held) == 0 and 0 in held[:-1]

    def settle(self, day: date, price: Decimal, charges: Charges) -> None:
        """Closes everything at expiry."""
        whole = Part(self.lots[0].position.first, None, self.held, rounded(price * self.held), charges)
        while self.lots:
            self._close(None, Closing(day, is_expiry=True), whole.take(self.lots[0].quantity))

    def split(self, ratio: float) -> None:
        """A bonus is worked out on the whole holding, so a fraction carries from one lot to the next.

        What is left of a share at the end is paid out at its cost.
        """
        for position in {id(lot.position): lot.position for lot in self.lots}.values():
            for closing in position.closings.values():
                closing.quantity = max(math.floor(closing.quantity * ratio + 1e-3), 1)
        before = after = 0
        for lot in self.lots:
            before += lot.quantity
            quantity = math.floor(before * ratio + 1e-3) - after
            after += quantity
            self._change(lot, quantity, rounded(lot.cost * quantity / (lot.quantity * Decimal(ratio))))
        self.lots = deque(lot for lot in self.lots if lot.quantity)

    def demerge(self, ratio: float) -> None:
        """The count stays, and the new company's part of the cost leaves with it."""
        for lot in self.lots:
            self._change(lot, lot.quantity, rounded(lot.cost / Decimal(ratio)))

    def set_aside(self) -> None:
        """Leaves what is held open, and out of the way of later sales."""
        self.lots.clear()
        self.held = 0


def part_of(fill: BrokerFill) -> Part:
    """With no order id, the fills of one moment are taken for one order."""
    order = fill.day, fill.is_purchase, fill.order_id or fill.moment
    return Part(fill, order, fill.quantity, fill.value, fill.charges or NO_CHARGES)


def bill(parts: Iterable[Part], product: Product, broker: Broker, symbol: str, *, same_day: bool = False) -> None:
    """Bills what the broker's own figures leave out, a whole order at a time. They are in time order."""
    unbilled = (part for part in parts if (part.fill.charges is None or part.fill.lacks_stt) and part.value)
    dp_paid = set[date]()
    for members in grouped(unbilled, lambda part: part.order).values():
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
