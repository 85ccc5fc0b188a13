"""The trader's size rules. They load from the store, hold at every date, and hold with Memory off."""

from datetime import date
from decimal import Decimal
from enum import StrEnum

from pydantic import BaseModel

from core import formats
from core.errors import Refusal
from core.memory import records
from core.memory.records import Memory, MemoryKind, Provenance
from core.store.connection import Store
from core.trading.sizing import Cap


class Limit(StrEnum):
    QUANTITY = "quantity"
    RISK_PERCENT = "risk_percent"


class SizeRule(BaseModel, frozen=True):
    limit: Limit
    amount: Decimal


def _sentence(rule: SizeRule, symbol: str | None) -> str:
    if rule.limit is Limit.QUANTITY:
        return f"Never more than {formats.number(rule.amount, 0)} of {symbol or 'anything'} in one order."
    return f"Risk at most {rule.amount.normalize():f}% of the book on one trade{f' in {symbol}' if symbol else ''}."


def add(store: Store, limit: Limit, amount: float, symbol: str | None, today: date, provenance: Provenance) -> Memory:
    """Stating a rule that already stands changes nothing."""
    if limit is Limit.QUANTITY and not (1 <= amount < 10**9 and amount == int(amount)):
        raise Refusal(f"A quantity rule needs a whole number of 1 or more, not {amount:g}.")
    if limit is Limit.RISK_PERCENT and not 0 < amount <= 100:
        raise Refusal(f"A risk rule needs a percentage above 0 and up to 100, not {amount:g}.")
    rule = SizeRule(limit=limit, amount=Decimal(str(amount)))
    text = ("Sample rule: " if provenance is Provenance.SAMPLE else "") + _sentence(rule, symbol)
    with store.write():
        standing = "kind = 'rule' AND status = 'active' AND text = ?"
        if not records.select(store, standing, text):
            records.add(store, MemoryKind.RULE, provenance, text, rule, known_on=today, symbol=symbol)
        return records.select(store, standing, text)[0]


def in_force(store: Store, symbol: str, set_aside: frozenset[int]) -> list[Memory]:
    rules = records.select(store, "kind = 'rule' AND (symbol IS NULL OR symbol = ?) ORDER BY id", symbol)
    return [rule for rule in rules if rule.number not in set_aside]


def cap(memory: Memory, risk_a_unit: Decimal, equity: Decimal) -> Cap:
    rule = SizeRule.model_validate_json(memory.details)
    most = rule.amount if rule.limit is Limit.QUANTITY else equity * rule.amount / 100 / risk_a_unit
    return Cap(max(int(most), 0), memory.id)


def enforce(
    store: Store,
    symbol: str,
    quantity: int,
    risk_a_unit: Decimal,
    equity: Decimal,
    override: bool,
    *,
    wider_stop: bool = False,
) -> list[Cap]:
    """Refuses a quantity that breaks a rule, unless the trader overrides it. Returns what each rule allows."""
    standing = in_force(store, symbol, records.set_aside(store))
    if wider_stop:  # which cannot break a rule on quantity
        standing = [rule for rule in standing if SizeRule.model_validate_json(rule.details).limit is Limit.RISK_PERCENT]
    caps = [cap(rule, risk_a_unit, equity) for rule in standing]
    for each in caps:
        if each.quantity < quantity and not override:
            raise Refusal(
                f"Your rule {each.memory_id} allows {each.quantity} here, not {quantity}. "
                f"{'Keep the stop nearer' if wider_stop else 'Lower the quantity'}, or override the rule."
            )
    return caps
