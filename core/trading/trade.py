"""A trade and what it earned."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from decimal import Decimal
from enum import StrEnum
from functools import cached_property

from core.base.money import ZERO, rounded
from core.base.side import Side
from core.technicals.definitions import Setup
from core.technicals.regime import Regime
from core.trading.charges import NO_CHARGES, Charges, Costs
from core.trading.contracts import Product
from core.trading.tactics import Amendment, Tactics

LIVE, STUDY = "live", "(study)"  # the two books that every profile has
# An entry that gaps almost to the stop would make 1 R tiny and every R huge.
LEAST_OF_PLANNED_RISK = 0.5


class TradeKind(StrEnum):
    """Where a trade came from."""

    PAPER = "paper"  # placed on the Desk, and settled by candles
    SHADOW = "shadow"  # a plan that was not taken, followed all the same; it touches no cash
    REPLAYED = "replayed"  # by a study of history
    IMPORTED = "imported"  # matched from a broker's fills
    PLAN = "plan"  # in a real book, with no fill: candles never give it one
    PAST = "past"  # typed in after it had closed


class TradeStatus(StrEnum):
    """A pending order waits for its entry. A cancelled one never entered, or was voided."""

    PENDING = "pending"
    OPEN = "open"
    CLOSED = "closed"
    CANCELLED = "cancelled"


class ExitReason(StrEnum):
    STOP = "stop"
    GAP_STOP = "gap_stop"
    TARGET = "target"
    GAP_TARGET = "gap_target"
    FIRST_TARGET = "first_target"
    TIME = "time"
    CONDITION = "condition"
    MANUAL = "manual"
    BROKER = "broker"
    EXPIRY = "expiry"
    LAST_PRICE = "last_price"  # of a replayed trade whose prices ended

    @property
    def label(self) -> str:
        return EXIT_LABELS[self]


EXIT_LABELS = {
    "stop": "stop hit",
    "gap_stop": "gapped through the stop",
    "target": "target reached",
    "gap_target": "gapped past the target",
    "first_target": "first target reached",
    "time": "time ran out",
    "condition": "exit condition met",
    "manual": "closed by hand",
    "broker": "closed at your broker",
    "expiry": "settled at expiry",
    "last_price": "closed at its last price",
}


class CancelReason(StrEnum):
    BY_THE_TRADER = "by_the_trader"
    BY_A_CANDLE = "by_a_candle"  # its entry expired, or the open was past its stop or target
    NO_CASH = "no_cash"  # at the price at which it would have filled
    CHOSE_AGAIN = "chose_again"  # a shadow of a choice that the trader took back on the same day
    VOIDED = "voided"  # it never happened
    BOOK_DELETED = "book_deleted"


class Origin(StrEnum):
    """Where a fill's price came from. The last three are the trader's own."""

    CANDLE = "candle"
    BROKER = "broker"
    CONFIRMED = "confirmed"
    UNCONFIRMED = "unconfirmed"
    CONTRADICTED = "contradicted"


@dataclass(frozen=True)
class Fill:
    """A split restates the price and the quantity. The money is in `value`, which it leaves alone."""

    day: date
    price: Decimal
    quantity: int
    value: Decimal
    origin: Origin = Origin.CANDLE
    charges: Charges = field(default_factory=Charges)
    gain: Decimal = ZERO  # an exit's, before charges
    reason: ExitReason | None = None
    time: datetime | None = None  # IST, where a broker's file gives it

    @property
    def is_in_doubt(self) -> bool:
        return self.origin in (Origin.UNCONFIRMED, Origin.CONTRADICTED)


@dataclass(frozen=True)
class Dividend:
    day: date  # the ex-date
    amount: Decimal


@dataclass(frozen=True)
class FirstPlan:
    """An order as it was placed, from which its trade can be run again. A split restates its prices."""

    stop: Decimal
    target: Decimal | None
    hold: int
    tactics: Tactics
    after: date  # only later candles could fill it
    close: Decimal | None  # of the day it was decided on, which shows if the stored prices have been rescaled since
    costs: Costs
    # For a broker's lot: the plan that it joined, that plan's entry, and how many of its shares were planned.
    id: int = 0
    price: Decimal | None = None
    quantity: int = 0


def joined_words(earlier: str, later: str) -> str:
    """Adds to what the trader wrote, so that nothing typed is lost and nothing is said twice."""
    if not later or later in earlier.split("\n"):
        return earlier
    return later if later.startswith(earlier) else f"{earlier}\n{later}"


@dataclass(frozen=True)
class Trade:
    """One entry, and as many exits as it takes. A trade from the trader's history may have no stop or target."""

    id: int
    book: str
    symbol: str
    side: Side
    product: Product
    margin: Decimal
    quantity: int
    reference: Decimal  # the price that the order was planned on: the last close, its limit or its trigger
    stop: Decimal | None
    target: Decimal | None
    hold: int  # candles, the entry's included; 0 if there was no plan
    decided_on: date
    seen_through: date  # only later candles can change the trade
    tactics: Tactics = field(default_factory=Tactics)
    amendments: tuple[Amendment, ...] = ()
    kind: TradeKind = TradeKind.PAPER
    status: TradeStatus = TradeStatus.PENDING
    days_waited: int = 0
    days_held: int = 0
    first_stop: Decimal | None = None  # as it stood at the entry
    entry: Fill | None = None
    exits: tuple[Fill, ...] = ()
    payouts: tuple[Dividend, ...] = ()
    close_from: date | None = None  # the trader asked to leave at the first open on or after this day
    close_quantity: int | None = None  # and this many, if not all
    ambiguous: bool = False
    anchor: float | None = None  # once ended: the close of `decided_on` at its prices, which later splits do not move
    remark: str = ""  # why the trader closed it, or why it was cancelled
    note: str = ""
    setup: Setup | None = None  # as the chart showed it, or as the trader named it
    regime: Regime | None = None  # at the close of `decided_on`; None if there was too little history to tell
    cancel_reason: CancelReason | None = None
    first_plan: FirstPlan | None = None  # None for a replay, and for a trade made elsewhere
    is_contradicted: bool = False  # the stored candles now give another result, and the trader has yet to choose
    contract: str = ""  # the name of a broker's future or option
    account: str = ""  # in a tradebook's book, whose accounts are never matched with each other

    def stop_reached(self, price: Decimal) -> bool:
        return self.stop is not None and self.side.sign * (price - self.stop) <= 0

    def target_reached(self, price: Decimal) -> bool:
        return self.target is not None and self.side.sign * (price - self.target) >= 0

    @property
    def name(self) -> str:
        return f"Trade {self.id}" if self.is_own else self.kind.capitalize()

    @property
    def underlying(self) -> str:
        """An option's symbol is its underlying's, then a space and its terms."""
        return self.symbol.partition(" ")[0]

    @property
    def lots(self) -> tuple["Trade", ...]:
        """Itself, unless it stands for a position of several."""
        return (self,)

    @property
    def invested(self) -> Decimal:
        """The most that it held at once, at cost."""
        return self.entry.value if self.entry else ZERO

    @property
    def traded_as(self) -> str:
        """Its contract, or else its symbol."""
        return self.contract or self.symbol

    @property
    def is_own(self) -> bool:
        """Whether the trader took it."""
        return self.kind not in (TradeKind.SHADOW, TradeKind.REPLAYED)

    @property
    def is_touched(self) -> bool:
        """Whether the trader changed it, or closed any of it by hand."""
        return bool(self.amendments) or any(fill.reason is ExitReason.MANUAL for fill in self.exits)

    @property
    def own_words(self) -> list[str]:
        """What the trader wrote on it: each reason for a change, the reason for closing, and the note."""
        written = [*(change.reason for change in self.amendments), self.remark, self.note]
        return list(dict.fromkeys(filter(None, written)))

    @property
    def is_intraday(self) -> bool:
        """Shares that all left on the day of their entry."""
        is_shares = self.product in (Product.DELIVERY, Product.ETF)
        return self.exit is not None and is_shares and self.exit.day == self.fills[0].day

    @property
    def is_working(self) -> bool:
        return self.status in (TradeStatus.PENDING, TradeStatus.OPEN)

    @property
    def fills(self) -> list[Fill]:
        return [self.entry, *self.exits] if self.entry else []

    @property
    def exit(self) -> Fill | None:
        """The fill that closed it."""
        return self.exits[-1] if self.status is TradeStatus.CLOSED else None

    @property
    def exit_reason(self) -> ExitReason | None:
        return self.exit.reason if self.exit else None

    @property
    def known_on(self) -> date:
        """When a closed trade's result could first be known. That a price was the last shows only after its day."""
        assert self.exit
        return self.exit.day + timedelta(days=self.exit.reason is ExitReason.LAST_PRICE)

    @property
    def exit_price(self) -> Decimal | None:
        """The average over its exits, once closed."""
        return rounded(sum(fill.value for fill in self.exits) / Decimal(self.quantity)) if self.exit else None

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
    def remaining(self) -> int:
        return self.quantity - sum(fill.quantity for fill in self.exits)

    def cost_of(self, way_out: Fill) -> Decimal:
        """What the shares in an exit were entered for."""
        return way_out.value - self.side.sign * way_out.gain

    @property
    def open_cost(self) -> Decimal:
        """What the shares that remain were, or would be, entered for."""
        whole = self.entry.value if self.entry else self.reference * self.quantity
        return whole - sum(map(self.cost_of, self.exits))

    @property
    def blocked(self) -> Decimal:
        """The cash or margin that it ties up while it works."""
        return rounded(self.open_cost * self.margin) if self.is_working else ZERO

    @property
    def risk_stop(self) -> Decimal | None:
        """The stop that sets 1 R. A broker's lot that was bought with none takes its first, if that is at a loss."""
        if self.first_stop or self.kind is not TradeKind.IMPORTED:
            return self.first_stop or self.stop
        given = [change for change in self.amendments if change.stop]
        # One that was replaced before any candle met it, such as a slip of the finger, never stood.
        stops = (change.stop for change in reversed(given) if change.since == given[0].since)
        return next((stop for stop in stops if stop and self.side.sign * (self.cost - stop) > 0), None)

    @property
    def risk(self) -> Decimal | None:
        """1 R in rupees, set by the stop at the entry, and never far below what was planned."""
        stop = self.risk_stop
        if stop is None:
            return None
        least = abs(self.reference - stop) * Decimal(LEAST_OF_PLANNED_RISK)
        return max(abs(self.cost - stop), least, Decimal("0.01")) * self.quantity

    @property
    def open_risk(self) -> Decimal:
        """What the stop, as it stands, would lose of the capital put in. With no stop, that is all of it."""
        if not self.is_working:
            return ZERO
        return max(-self.gain_at(self.stop), ZERO) if self.stop else self.open_cost

    def gain_at(self, price: Decimal) -> Decimal:
        """On what remains, before charges."""
        return self.side.sign * (price * self.remaining - self.open_cost)

    @cached_property
    def charges(self) -> Charges:
        return sum((fill.charges for fill in self.fills), NO_CHARGES)

    @property
    def dividends(self) -> Decimal:
        return sum((payout.amount for payout in self.payouts), ZERO)

    @cached_property
    def realised(self) -> Decimal:
        """What it has added to the book's cash so far."""
        return sum((fill.gain for fill in self.exits), ZERO) + self.dividends - self.charges.total

    @property
    def gross_pnl(self) -> Decimal | None:
        return sum((fill.gain for fill in self.exits), ZERO) if self.exit else None

    @property
    def net_pnl(self) -> Decimal | None:
        return self.realised if self.exit else None

    def in_r(self, amount: Decimal | None) -> float | None:
        risk = self.risk
        return None if amount is None or risk is None else float(amount / risk)

    @property
    def r(self) -> float | None:
        """The result after charges, in units of the risk taken. None where no stop is known."""
        return self.in_r(self.net_pnl)
