"""How a real position's entry departed from its plan, and what that came to."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum

from core.base import formats
from core.base.money import ZERO, rounded
from core.base.side import Side
from core.trading.contracts import Product
from core.trading.trade import Trade, TradeKind


class DepartureKind(StrEnum):
    PAID_MORE = "paid_more"
    BOUGHT_MORE = "bought_more"
    NO_PLAN = "no_plan"


@dataclass(frozen=True)
class Departure:
    position: int
    symbol: str
    kind: DepartureKind
    cost: Decimal | None  # rupees, negative if it made money; None until those shares are sold
    text: str


def _paid_more(position: Trade) -> Departure | None:
    plans = [(lot, lot.first_plan) for lot in position.lots if lot.first_plan]
    quantity = sum(plan.quantity for _, plan in plans)
    paid = sum((lot.fills[0].value * plan.quantity / lot.quantity for lot, plan in plans), ZERO)
    planned = sum(((plan.price or ZERO) * plan.quantity for _, plan in plans), ZERO)
    cost = rounded(position.side.sign * (paid - planned))
    if cost < 1:
        return None
    did = "paid" if position.side is Side.LONG else "sold at"
    prices = f"{formats.number(paid / quantity)} against a planned {formats.number(planned / quantity)}"
    text = f"You {did} {prices}, which cost {formats.rupees(cost)}."
    return Departure(position.id, position.symbol, DepartureKind.PAID_MORE, cost, text)


def _unplanned(position: Trade, kind: DepartureKind, shares: Sequence[tuple[Trade, int]], did: str) -> Departure:
    """`shares` are so many of each lot. Their price is their part of its result, after charges."""
    if any(lot.is_working for lot, _ in shares):
        return Departure(position.id, position.symbol, kind, None, f"{did}.")
    made = rounded(sum((lot.realised * count / lot.quantity for lot, count in shares), ZERO))
    text = f"{did}, and that {'made' if made > 0 else 'lost'} {formats.rupees(abs(made))}."
    return Departure(position.id, position.symbol, kind, -made, text)


def of(position: Trade, planning_since: date) -> list[Departure]:
    """Nothing is held against what was bought by `planning_since`, nor against an option, which takes no plan."""
    if position.kind is not TradeKind.IMPORTED or position.product is Product.OPTIONS:
        return []
    found = [departure] if (departure := _paid_more(position)) else []
    did = "You bought" if position.side is Side.LONG else "You sold"
    planned = [(lot, lot.first_plan.quantity) for lot in position.lots if lot.first_plan]
    if extra := [(lot, lot.quantity - quantity) for lot, quantity in planned if lot.quantity > quantity]:
        more, meant = (formats.number(sum(count for _, count in each), 0) for each in (extra, planned))
        words = f"{did} {more} more than the {meant} planned"
        found.append(_unplanned(position, DepartureKind.BOUGHT_MORE, extra, words))
    # A rolled future and a day's sale from a holding are no new decision to enter.
    entries = [lot for lot in position.lots if (lot.side, lot.contract) == (position.side, position.lots[0].contract)]
    if loose := [(lot, lot.quantity) for lot in entries if not lot.first_plan and lot.fills[0].day > planning_since]:
        words = f"{did} {formats.number(sum(count for _, count in loose), 0)} with no plan"
        found.append(_unplanned(position, DepartureKind.NO_PLAN, loose, words))
    return found
