"""How big a plan may be, and what an order puts at stake."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from enum import Enum, auto

from core.base import formats
from core.base.money import PAISA, ZERO, rounded
from core.trading import legs
from core.trading.charges import Broker, Charges
from core.trading.funds import Funds
from core.trading.legs import Exit
from core.trading.priced_plans import PricedPlan
from core.trading.trade import ExitReason, Trade

MOST_IN_ONE_POSITION = Decimal("0.20")
ROOM_FOR_CHARGES = Decimal("0.002")


@dataclass(frozen=True)
class Cap:
    """A ceiling on the quantity, from one of the trader's rules."""

    quantity: int
    memory_id: str
    why: str = ""  # how a rule of discipline bars the order, and until when


@dataclass(frozen=True)
class Size:
    quantity: int
    reason: str  # the limit that decided it
    rule: str | None = None
    is_halved: bool = False
    is_book_full: bool = False  # the open trades leave too little cash or risk for the usual size


class Limit(Enum):
    """What a book allows."""

    RISK = auto()
    OPEN_RISK = auto()
    ONE_POSITION = auto()
    CASH = auto()

    def in_words(self, funds: Funds) -> str:
        return {
            Limit.RISK: f"{funds.risk_percent:g}% of the book at risk",
            Limit.OPEN_RISK: f"{funds.open_risk_percent:g}% at risk on all open trades",
            Limit.ONE_POSITION: f"{MOST_IN_ONE_POSITION:.0%} of the book in one position",
            Limit.CASH: "the free cash",
        }[self]


def limits(plan: PricedPlan, funds: Funds) -> dict[Limit, Decimal]:
    """The most that each of the book's limits allows, in shares or units."""
    blocks = plan.entry * plan.contract.margin
    one, together = (funds.equity * Decimal(str(each)) / 100 for each in (funds.risk_percent, funds.open_risk_percent))
    room = funds.equity * MOST_IN_ONE_POSITION - funds.tied_up.get(plan.symbol, ZERO)
    return {
        Limit.RISK: one / plan.risk,
        Limit.OPEN_RISK: (together - funds.open_risk) / plan.risk,
        Limit.ONE_POSITION: room / blocks,
        Limit.CASH: funds.free_cash / (blocks + plan.entry * ROOM_FOR_CHARGES),
    }


def size(plan: PricedPlan, funds: Funds, *, halve: bool = False, caps: Sequence[Cap] = ()) -> Size:
    """Whole lots, never rounded up."""
    if plan.obstacle:
        return Size(0, plan.obstacle)
    lot = plan.contract.lot
    allows = limits(plan, funds)
    tightest = min(allows, key=lambda limit: allows[limit])
    reason = tightest.in_words(funds)
    lots = max(int(allows[tightest] / lot), 0)
    if barred := _ruled_out(caps):
        return barred
    if not lots and tightest is Limit.ONE_POSITION and (held := funds.tied_up.get(plan.symbol)):
        return Size(0, f"You already have {formats.rupees(held)} in {plan.symbol}, and the limit is {reason}.")
    if not lots and tightest is Limit.OPEN_RISK and funds.without_stop:
        held_so = f"You hold {formats.rupees(funds.without_stop)} with no stop"
        return Size(0, f"{held_so}, and the limit is {reason}. Give those holdings stops on Trades.")
    if not lots:
        risks = formats.rupees(plan.risk * lot)
        blocks = formats.rupees(plan.entry * plan.contract.margin * lot)
        return Size(0, f"The smallest order risks {risks} and blocks {blocks}, which is more than {reason} allows.")
    is_full = bool(funds.tied_up) and tightest in (Limit.OPEN_RISK, Limit.CASH)
    best = Size(lots * lot, f"Sized to {reason}.", is_book_full=is_full)
    if halve and lots > 1:
        best = Size(lots // 2 * lot, "Halved: similar trades lost money.", is_halved=True)
    return capped(best, lot, caps)


def _ruled_out(caps: Sequence[Cap]) -> Size | None:
    first = next((cap for cap in caps if not cap.quantity), None)
    if first is None:
        return None
    return Size(0, f"Ruled out by your rule [{first.memory_id}]. {first.why}".strip(), first.memory_id)


def capped(best: Size, lot: int, caps: Sequence[Cap]) -> Size:
    """Within the trader's rules."""
    if barred := _ruled_out(caps):
        return barred
    for cap in caps:
        if cap.quantity < best.quantity:
            allowed = cap.quantity // lot * lot
            under = f", which allows less than one lot of {lot}" if not allowed else ""
            best = Size(
                allowed, f"Capped at {formats.number(allowed, 0)} by your rule [{cap.memory_id}]{under}.", cap.memory_id
            )
    return best


@dataclass(frozen=True)
class Stakes:
    """What an order puts at stake, if it fills at its planned price and runs its full time."""

    risk: Decimal
    reward_to_risk: float
    blocked: Decimal
    charges: Charges
    break_even: Decimal  # the exit price that just pays the charges


def reward_to_risk(order: Trade) -> float:
    """Before charges, with what leaves at a first target counted there. Infinite with no target."""
    if order.target is None:
        return math.inf
    first = order.tactics.first_target or order.target
    return order.in_r(order.gain_at(order.target) - abs(order.target - first) * order.tactics.first_quantity) or 0


def stakes(order: Trade, broker: Broker) -> Stakes:
    assert order.risk
    day = order.seen_through + timedelta(days=1)
    held = legs.enter(order, day, order.reference, broker)

    def left_at(price: Decimal) -> Trade:
        last_day = day + timedelta(days=(order.hold - 1) * 7 // 5)
        return legs.leave(held, last_day, Exit(price, ExitReason.TIME), broker)

    level = order.reference
    for _ in range(20):  # the charges move a little with the exit price
        short_by = -left_at(level).realised
        if short_by <= ZERO:
            break
        level = max(level + order.side.sign * max(rounded(short_by / order.quantity), PAISA), PAISA)
    return Stakes(order.risk, reward_to_risk(order), order.blocked, left_at(level).charges, level)
