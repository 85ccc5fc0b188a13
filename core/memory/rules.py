"""The trader's rules. They load from the store, hold at every date, and hold with Memory off."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum

from pydantic import BaseModel

from core.base import formats
from core.base.errors import Refusal
from core.base.side import Side
from core.memory import records
from core.memory.records import Memory
from core.store.connection import Store
from core.trading.funds import Funds
from core.trading.sizing import Cap

NO_CAP = 10**9


class Limit(StrEnum):
    QUANTITY = "quantity"
    LOTS = "lots"
    RISK_PERCENT = "risk_percent"
    RISK_RUPEES = "risk_rupees"
    VALUE = "value"
    POSITIONS = "positions"
    BAN = "ban"
    VIX = "vix"


class Layer(StrEnum):
    """In order of precedence. Today's rule stands in for a long-term one of its kind; nothing loosens the profile's."""

    PROFILE = "profile"
    TODAY = "today"
    LONG_TERM = "long-term"


class Rule(BaseModel, frozen=True):
    limit: Limit
    amount: Decimal | None = None
    symbol: str | None = None
    side: Side | None = None
    layer: Layer = Layer.LONG_TERM

    @classmethod
    def of(cls, memory: Memory) -> "Rule":
        return cls.model_validate_json(memory.details)

    @property
    def subject(self) -> tuple[Limit, str | None, Side | None]:
        return self.limit, self.symbol, self.side

    def check(self) -> None:
        amount = self.amount
        is_count = self.limit in (Limit.QUANTITY, Limit.LOTS, Limit.POSITIONS)
        most = 100 if self.limit in (Limit.RISK_PERCENT, Limit.VIX) else NO_CAP if is_count else 10**12
        if self.limit is not Limit.BAN and not (
            amount and 0 < amount <= most and (not is_count or amount == int(amount))
        ):
            raise Refusal(
                f"That rule needs a {'whole ' if is_count else ''}number above 0 and up to {formats.number(most, 0)}."
            )

    def __str__(self) -> str:
        amount = self.amount or Decimal(0)
        trade = f"{self.side} trade" if self.side else "trade"
        number = f"{amount.normalize():f}"
        rupees = formats.rupees(amount)
        where = f" in {self.symbol}" if self.symbol else ""
        held = f"{self.symbol or 'any one instrument'}{f' {self.side}' if self.side else ''}"
        return ("Today only: " if self.layer is Layer.TODAY else "") + {
            Limit.QUANTITY: f"Hold at most {formats.number(amount, 0)} of {held}.",
            Limit.LOTS: f"Hold at most {formats.count(int(amount), 'futures lot')} of {held}.",
            Limit.VALUE: f"Hold at most {rupees} worth of {held}.",
            Limit.RISK_PERCENT: f"Risk at most {number}% of the book on one {trade}{where}.",
            Limit.RISK_RUPEES: f"Risk at most {rupees} on one {trade}{where}.",
            Limit.POSITIONS: f"No new {trade}{where} with {formats.count(int(amount), 'trade')} open or ordered.",
            Limit.BAN: f"No {trade}s{where}.",
            Limit.VIX: f"No {trade}s{where} while India VIX is above {number}.",
        }[self.limit]


@dataclass(frozen=True)
class Situation:
    """What a rule is checked against."""

    symbol: str
    side: Side
    price: Decimal
    risk: Decimal  # for one share or unit
    lot: int | None  # None unless it is a future
    funds: Funds
    vix: float | None


def in_force(store: Store, symbol: str, today: date, set_aside: frozenset[int]) -> list[Memory]:
    found = records.select(store, "kind = 'rule' AND (symbol IS NULL OR symbol = ?) ORDER BY id", symbol)
    typed = [(memory, Rule.of(memory)) for memory in found if memory.number not in set_aside]
    typed = [(memory, rule) for memory, rule in typed if rule.layer is not Layer.TODAY or memory.known_on == today]
    for_today = {rule.subject for _, rule in typed if rule.layer is Layer.TODAY}
    return [memory for memory, rule in typed if rule.layer is not Layer.LONG_TERM or rule.subject not in for_today]


def cap(memory: Memory, at: Situation) -> Cap:
    """The most that a new order may be. What is already held or ordered counts toward a holding."""
    rule = Rule.of(memory)
    held = at.funds.held.get(at.symbol, 0)
    amount = rule.amount or Decimal(0)
    working = sum(count for name, count in at.funds.working.items() if rule.symbol in (None, name))
    most = {
        Limit.QUANTITY: amount - held,
        Limit.LOTS: amount * at.lot - held if at.lot else NO_CAP,
        Limit.VALUE: amount / at.price - held,
        Limit.RISK_PERCENT: at.funds.equity * amount / 100 / at.risk,
        Limit.RISK_RUPEES: amount / at.risk,
        Limit.POSITIONS: NO_CAP if working < amount else 0,
        Limit.BAN: 0,
        Limit.VIX: NO_CAP if at.vix is None or at.vix <= amount else 0,
    }[rule.limit]
    return Cap(max(int(most), 0) if rule.side in (None, at.side) else NO_CAP, memory.id)


def enforce(standing: list[Memory], at: Situation, quantity: int, override: bool, way_out: str) -> list[Cap]:
    """Refuses a quantity that breaks a rule, unless the trader overrides it. Returns what each rule allows."""
    caps = [cap(rule, at) for rule in standing]
    for rule, each in zip(standing, caps, strict=True):
        if each.quantity < quantity and not override:
            raise Refusal(
                f"Your rule {rule.id} allows {each.quantity} here, not {quantity}. {Rule.of(rule)} "
                f"{f'{way_out}, or override' if each.quantity else 'To go ahead, override'} the rule."
            )
    return [each for each in caps if each.quantity < NO_CAP]
