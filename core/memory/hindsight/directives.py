"""The trader's rules as directives, which Hindsight's model is told to obey in every reflection."""

from core.memory import records
from core.memory.rules import Layer, Rule
from core.store.connection import Store


def of(store: Store) -> set[str]:
    """One for each standing rule. A rule for today alone says nothing of earlier trades."""
    rules = map(Rule.of, records.select(store, "kind = 'rule' AND status = 'active'"))
    return {
        f"Judge trades by this rule of the trader's, and never advise breaking it: {rule}"
        for rule in rules
        if rule.layer is not Layer.TODAY
    }
