"""The plans that code builds for an analyst to choose from, and how big each may be."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal

from core import formats
from core.money import rounded
from core.side import Side
from core.timeline import Snapshot
from core.trading import charges
from core.trading.books import Funds
from core.trading.contracts import Contract, contract_for, obstacle

# Stop and target in ATRs from the close, and the most candles to hold.
STYLES = {"swing": (1.5, 3.0, 10), "quick": (1.0, 2.0, 5), "wide": (2.0, 4.0, 15)}
RISK_A_TRADE = Decimal("0.01")
MOST_IN_ONE_POSITION = Decimal("0.20")
ROOM_FOR_CHARGES = Decimal("0.002")


@dataclass(frozen=True)
class Plan:
    style: str
    side: Side
    contract: Contract
    entry: Decimal  # the last close, standing in for the next open
    stop: Decimal
    target: Decimal
    hold: int
    obstacle: str | None

    @property
    def id(self) -> str:
        return f"{self.side}-{self.style}"

    @property
    def risk(self) -> Decimal:
        """For one share or unit."""
        return abs(self.entry - self.stop)

    @property
    def reward_to_risk(self) -> float:
        return float(abs(self.target - self.entry) / self.risk)


def build(snapshot: Snapshot, side: Side, style: str) -> Plan:
    instrument, day, close = snapshot.instrument, snapshot.day, snapshot.close
    tick = instrument.tick(day, close)

    def level(atrs: float, direction: int) -> Decimal:
        # Flat or wild prices must still give levels that are apart from the close and above zero.
        distance = min(max(Decimal(atrs * snapshot["atr_14"]), 2 * tick), close * Decimal("0.9"))
        on_grid = rounded(close + direction * distance, tick)
        return on_grid if on_grid > 0 and direction * (on_grid - close) > 0 else close + direction * close / 2

    stop, target, hold = STYLES[style]
    levels = level(stop, -side.sign), level(target, side.sign)
    return Plan(style, side, contract_for(instrument, side, day), close, *levels, hold, obstacle(instrument, side, day))


@dataclass(frozen=True)
class Cap:
    """A ceiling on the quantity, from one of the trader's rules."""

    quantity: int
    memory_id: str


@dataclass(frozen=True)
class Size:
    quantity: int
    reason: str  # the limit that decided it
    rule: str | None = None


def size(plan: Plan, funds: Funds, *, halve: bool = False, caps: Sequence[Cap] = ()) -> Size:
    """Whole lots, never rounded up."""
    if plan.obstacle:
        return Size(0, plan.obstacle)
    lot, blocks = plan.contract.lot, plan.entry * plan.contract.margin
    limits = {
        f"{RISK_A_TRADE:.0%} of the book at risk": funds.equity * RISK_A_TRADE / plan.risk,
        f"{MOST_IN_ONE_POSITION:.0%} of the book in one position": funds.equity * MOST_IN_ONE_POSITION / blocks,
        "the free cash": funds.free_cash / (blocks + plan.entry * ROOM_FOR_CHARGES),
    }
    reason = min(limits, key=lambda name: limits[name])
    lots = max(int(limits[reason] / lot), 0)
    if not lots:
        needs = f"risks {formats.rupees(plan.risk * lot)} and blocks {formats.rupees(blocks * lot)}"
        return Size(0, f"The smallest order {needs}, which is more than {reason} allows.")
    best = Size(lots * lot, f"Sized to {reason}.")
    if halve and lots > 1:
        best = Size(lots // 2 * lot, "Halved: its precedents lost money.")
    for cap in caps:
        if cap.quantity < best.quantity:
            allowed = cap.quantity // lot * lot
            under = "" if allowed else f", which allows less than one lot of {lot}"
            best = Size(allowed, f"Capped at {allowed} by your rule [{cap.memory_id}]{under}.", cap.memory_id)
    return best


@dataclass(frozen=True)
class Stakes:
    """What a ticket puts at stake, if it fills at its entry price."""

    risk: Decimal
    reward_to_risk: float
    blocked: Decimal
    charges: Decimal


def stakes(plan: Plan, quantity: int, snapshot: Snapshot) -> Stakes:
    value = plan.entry * quantity
    days = snapshot.day, snapshot.day + timedelta(days=plan.hold * 7 // 5)
    paid_in, paid_out = charges.round_trip(plan.contract.product, plan.side is Side.LONG, (value, value), days)
    return Stakes(plan.risk * quantity, plan.reward_to_risk, value * plan.contract.margin, (paid_in + paid_out).total)
