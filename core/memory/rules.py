"""The trader's rules. They load from the store, hold at every date, and hold with Memory off."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum

from core.base import formats
from core.base.errors import Refusal, RefusalCode
from core.base.side import Side
from core.memory import records
from core.memory.records import Details, Memory
from core.memory.rule_kinds import Limit
from core.store.connection import Store
from core.technicals import conditions
from core.trading.discipline_facts import Scope
from core.trading.entry_rules import NO_CAP, Situation, Terms
from core.trading.sizing import Cap


class Layer(StrEnum):
    """In order of precedence. Today's rule stands in for a long-term one of its kind; nothing loosens the profile's."""

    PROFILE = "profile"
    TODAY = "today"
    LONG_TERM = "long-term"


class Rule(Details, frozen=True):
    """With no symbol or no side, it holds for all."""

    limit: Limit
    amount: Decimal | None = None
    symbol: str | None = None
    side: Side | None = None
    layer: Layer = Layer.LONG_TERM
    when: str = ""  # the condition, for the two kinds that have one

    @property
    def subject(self) -> tuple[Limit, str | None, Side | None, str]:
        return self.limit, self.symbol, self.side, self.when

    @property
    def scope(self) -> Scope:
        return Scope(self.symbol, self.side)

    @property
    def terms(self) -> Terms:
        return Terms(self.amount or Decimal(0), self.scope, self.when)

    def check(self) -> None:
        """Refuses an amount or a condition that makes no sense for its kind."""
        kind = self.limit.kind
        unit, amount = kind.unit, self.amount
        if kind.takes_condition and not self.when:
            raise Refusal("That rule needs a condition, such as: close > sma(close, 200)")
        if self.when and (condition := conditions.parse(self.when)).is_constant:
            raise Refusal(f"That would block every trade or none. {' '.join(condition.notes)}")
        if unit is None or (amount is None and kind.wording_without_amount):
            return
        if not amount or not 0 < amount <= unit.most or (unit.is_whole and amount != int(amount)):
            number = "whole number" if unit.is_whole else "number"
            raise Refusal(f"That rule needs a {number} above 0 and up to {formats.number(unit.most, 0)}.")

    def _in_words(self) -> str:
        kind = self.limit.kind
        amount = self.amount or Decimal(0)
        noun = f"{self.side} trade" if self.side else "trade"
        where = f" in {self.symbol}" if self.symbol else ""
        instrument = self.symbol or "any one instrument"
        wording = kind.wording_without_amount if kind.wording_without_amount and not amount else kind.wording
        return wording.format(
            number=f"{amount.normalize():f}",
            count=formats.number(amount, 0),
            rupees=formats.rupees(amount),
            days=formats.count(int(amount), "trading day"),
            lots=formats.count(int(amount), "futures lot"),
            so_many=formats.count(int(amount), noun),
            where=where,
            trade=f"{noun}{where}",
            trades=f"{noun}s{where}",
            on_them=f" on {noun}s{where}" if self.symbol or self.side else "",
            held=f"{instrument} {self.side}" if self.side else instrument,
            condition=conditions.stored(self.when).reading.rstrip(".") if kind.takes_condition else "",
        )

    def __str__(self) -> str:
        return f"Today only: {self._in_words()}" if self.layer is Layer.TODAY else self._in_words()


@dataclass(frozen=True)
class Breach:
    """A rule that something would break, and a sentence or two on how."""

    memory_id: str
    text: str
    way_out: str = ""  # what would keep the rule, where that is not simply to refrain

    @classmethod
    def of(cls, rule: Memory, why: str) -> "Breach":
        return cls(rule.id, f"That breaks your rule {rule.id}: {Rule.of(rule)} {why}")


def in_force(store: Store, symbol: str, today: date, set_aside: frozenset[int]) -> list[Memory]:
    found = records.select(store, "kind = 'rule' AND (symbol IS NULL OR symbol = ?) ORDER BY id", symbol)
    typed = [(memory, Rule.of(memory)) for memory in found if memory.number not in set_aside]
    typed = [(memory, rule) for memory, rule in typed if rule.layer is not Layer.TODAY or memory.known_on == today]
    for_today = {rule.subject for _, rule in typed if rule.layer is Layer.TODAY}
    return [memory for memory, rule in typed if rule.layer is not Layer.LONG_TERM or rule.subject not in for_today]


def why_unchecked(rule: Rule, at: Situation) -> str | None:
    """What is missing, for a rule that holds for this order and cannot be checked."""
    kind = rule.limit.kind
    return kind.why_unchecked(at, rule.terms) if kind.why_unchecked and rule.side in (None, at.side) else None


def cap(memory: Memory, at: Situation) -> Cap:
    """The most that a new order may be. What is already held or ordered counts toward a holding."""
    rule = Rule.of(memory)
    kind = rule.limit.kind
    if rule.side not in (None, at.side):
        return Cap(NO_CAP, memory.id)
    can_check = at.funds.record is not None or not kind.needs_record
    if kind.why_barred and can_check and (why := kind.why_barred(at, rule.terms)):
        return Cap(0, memory.id, why)
    most = kind.largest_order(at, rule.terms) if kind.largest_order else NO_CAP
    return Cap(max(int(most), 0), memory.id)


def breaches(standing: list[Memory], at: Situation, quantity: int, way_out: str = "") -> list[Breach]:
    """Each rule that an order of this quantity would break. `way_out` is offered where a smaller one would not."""
    found = []
    for rule in standing:
        allowed = cap(rule, at)
        if allowed.why:
            found.append(Breach.of(rule, allowed.why))
        elif allowed.quantity < quantity:
            text = f"Your rule {rule.id} allows {allowed.quantity} here, not {quantity}. {Rule.of(rule)}"
            found.append(Breach(rule.id, text, way_out if allowed.quantity else ""))
    return found


def refuse(broken: Sequence[Breach], override: bool) -> None:
    """Raises a Refusal that names every rule broken, unless the trader overrides them."""
    if override or not broken:
        return
    lead = f"{broken[0].way_out}, or override" if all(each.way_out for each in broken) else "To go ahead, override"
    raise Refusal(
        f"{' '.join(each.text for each in broken)} {lead} the {'rules' if len(broken) > 1 else 'rule'}.",
        RefusalCode.BREAKS_A_RULE,
    )
