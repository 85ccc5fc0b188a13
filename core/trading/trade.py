"""A paper trade and what it earned."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from enum import StrEnum
from functools import cached_property

from core.money import ZERO, rounded
from core.side import Side
from core.trading.charges import Charges
from core.trading.contracts import Product

LIVE, STUDY = "live", "(study)"  # the two books that every profile has


class TradeStatus(StrEnum):
    PENDING = "pending"
    OPEN = "open"
    CLOSED = "closed"
    CANCELLED = "cancelled"


class ExitReason(StrEnum):
    STOP = "stop"
    GAP_STOP = "gap_stop"
    TARGET = "target"
    GAP_TARGET = "gap_target"
    TIME = "time"
    MANUAL = "manual"

    @property
    def label(self) -> str:
        return {
            "stop": "stop hit",
            "gap_stop": "gapped through the stop",
            "target": "target reached",
            "gap_target": "gapped past the target",
            "time": "time ran out",
            "manual": "closed by hand",
        }[self]


class Origin(StrEnum):
    """Where a fill's price came from. All but the first are the trader's own."""

    CANDLE = "candle"
    CONFIRMED = "confirmed"
    UNCONFIRMED = "unconfirmed"
    CONTRADICTED = "contradicted"


@dataclass(frozen=True)
class Fill:
    day: date
    price: Decimal
    origin: Origin = Origin.CANDLE
    charges: Charges = field(default_factory=Charges)

    @property
    def is_in_doubt(self) -> bool:
        return self.origin in (Origin.UNCONFIRMED, Origin.CONTRADICTED)


@dataclass(frozen=True)
class Trade:
    id: int
    book: str
    symbol: str
    side: Side
    product: Product
    margin: Decimal
    quantity: int
    reference: Decimal  # the price that the order was planned on
    stop: Decimal
    target: Decimal
    hold: int  # candles, the entry's included
    decided_on: date
    seen_through: date  # only later candles can change the trade
    status: TradeStatus = TradeStatus.PENDING
    days_held: int = 0
    entry: Fill | None = None
    exit: Fill | None = None
    close_from: date | None = None  # the trader asked to leave at the first open on or after this day
    exit_reason: ExitReason | None = None
    ambiguous: bool = False
    remark: str = ""  # why the trader closed it, or why it was cancelled
    note: str = ""

    def stop_reached(self, price: Decimal) -> bool:
        return self.side.sign * (price - self.stop) <= 0

    def target_reached(self, price: Decimal) -> bool:
        return self.side.sign * (price - self.target) >= 0

    @property
    def is_replayed(self) -> bool:
        return self.book == STUDY

    @property
    def is_working(self) -> bool:
        return self.status in (TradeStatus.PENDING, TradeStatus.OPEN)

    @property
    def fills(self) -> list[Fill]:
        return [fill for fill in (self.entry, self.exit) if fill]

    @property
    def is_unconfirmed(self) -> bool:
        return any(fill.origin is Origin.UNCONFIRMED for fill in self.fills)

    @property
    def priced_on(self) -> date:
        """The day whose prices its levels were set against."""
        return self.entry.day if self.entry and self.entry.origin is not Origin.CANDLE else self.decided_on

    @property
    def cost(self) -> Decimal:
        return self.entry.price if self.entry else self.reference

    @property
    def blocked(self) -> Decimal:
        """The cash or margin that it ties up while it works."""
        return rounded(self.cost * self.quantity * self.margin) if self.is_working else ZERO

    @property
    def risk(self) -> Decimal:
        """1 R in rupees. An entry that gaps almost to the stop would make it tiny and every R huge,
        so it is never less than half of what was planned."""
        return max(abs(self.cost - self.stop), abs(self.reference - self.stop) / 2) * self.quantity

    def gain_at(self, price: Decimal) -> Decimal:
        return self.side.sign * (price - self.cost) * self.quantity

    @cached_property
    def charges(self) -> Charges:
        return sum((fill.charges for fill in self.fills), Charges())

    @property
    def gross_pnl(self) -> Decimal | None:
        return self.gain_at(self.exit.price) if self.exit else None

    @cached_property
    def net_pnl(self) -> Decimal | None:
        return self.gain_at(self.exit.price) - self.charges.total if self.exit else None

    @property
    def r(self) -> float | None:
        """The result after charges, in units of the risk taken."""
        net = self.net_pnl
        return None if net is None else float(net / self.risk)
