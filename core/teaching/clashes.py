"""Which rules cannot stand beside a new rule, or beside a sentence that lifts one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, product

from core.language.rules.lifting import Lift
from core.memory.rule_kinds import Limit
from core.memory.rules import Rule
from core.technicals import conditions
from core.technicals.conditions import always_or_never
from core.technicals.conditions.nodes import Call, Node, Number, Operation

OPPOSITE = {">": "<=", ">=": "<", "<": ">=", "<=": ">", "=": "!=", "!=": "="}
MOST_WAYS = 64
Way = tuple[Node, ...]  # tests that must all hold


def covers(old: Rule, new: Rule) -> bool:
    """Whether the old rule holds for every trade that the new one does."""
    return old.symbol in (None, new.symbol) and old.side in (None, new.side)


def _overlap(old: Rule, new: Rule | Lift) -> bool:
    pairs = (old.symbol, new.symbol), (old.side, new.side)
    return all(not (one and other) or one == other for one, other in pairs)


def _not(test: Node) -> Node:
    if isinstance(test, Operation) and test.sign in OPPOSITE:
        return replace(test, sign=OPPOSITE[test.sign])
    return test.parts[0] if isinstance(test, Operation) and test.sign == "not" else Operation((test,), "not")


def _ways(node: Node) -> list[Way]:
    """Each way in which it can hold. One with too many is left whole."""
    if not isinstance(node, Operation):
        return [(node,)]
    if node.sign == "or":
        return [way for part in node.parts for way in _ways(part)]
    if node.sign == "and":
        ways = [sum(each, ()) for each in islice(product(*map(_ways, node.parts)), MOST_WAYS + 1)]
        return ways if len(ways) <= MOST_WAYS else [node.parts]
    if node.sign != "not":
        return [(node,)]
    inner = node.parts[0]
    if isinstance(inner, Operation) and inner.sign in ("and", "or"):
        return _ways(Operation(tuple(map(_not, inner.parts)), "or" if inner.sign == "and" else "and"))
    return [(node,)] if _not(inner) == node else _ways(_not(inner))


def _never_together(tests: Sequence[Node]) -> bool:
    return all(
        any(_not(test) in way for test in way) or always_or_never.answer(Operation(way, "and")) is False
        for way in _ways(Operation(tuple(tests), "and"))
    )


def _allows_when(rule: Rule) -> Node | None:
    """What must hold for the rule to allow a trade. None for the kinds that are not about the market."""
    kind = rule.limit.kind
    if not kind.condition:
        return None
    node = conditions.stored(kind.condition.format(when=rule.when, days=int(rule.amount or 1))).node
    return node if kind.must_hold else _not(node)


def bar_every_trade(standing: Sequence[Rule], new: Rule) -> list[Rule]:
    """The rules that, with the new one, would leave no day on which to trade."""
    wanted = _allows_when(new)
    if wanted is None:
        return []
    tests = {old: test for old in standing if old != new and _overlap(old, new) and (test := _allows_when(old))}
    if alone := [old for old, test in tests.items() if _never_together([wanted, test])]:
        return alone
    together = [old for old in tests if covers(old, new)]
    if not _never_together([wanted, *(tests[old] for old in together)]):
        return []
    for old in list(together):
        if _never_together([wanted, *(tests[other] for other in together if other != old)]):
            together.remove(old)
    return together


def _without_numbers(node: Node) -> Node:
    return Number((), 0) if isinstance(node, Number) else replace(node, parts=tuple(map(_without_numbers, node.parts)))


def is_restated(old: Rule, new: Rule) -> bool:
    """Whether the new rule gives the old one another number, or allows some of what it bans."""
    if old.limit is Limit.BAN:
        return new.limit.kind.allows_some and covers(old, new)
    if old.when and new.when and (old.limit, old.scope) == (new.limit, new.scope):
        before, now = (conditions.stored(rule.when).node for rule in (old, new))
        return before != now and _without_numbers(before) == _without_numbers(now)
    return old.subject == new.subject and old.amount != new.amount


def is_lifted(old: Rule, lift: Lift) -> bool:
    """Whether the sentence ends the rule, or allows something that it forbids."""
    if old.limit is Limit.BAN and (allowed_in := lift.unbans):
        pairs = (old.symbol, allowed_in.symbol), (old.side, allowed_in.side)
        return {banned == named for banned, named in pairs if banned and named} == {True}
    if not _overlap(old, lift):
        return False
    if lift.when and (allowed := _allows_when(old)):
        if _never_together([allowed, conditions.parse(lift.when).node]):
            return True
    elif old.when:
        return any(
            isinstance(each, Call) and each.name in lift.words for each in conditions.stored(old.when).node.walk()
        )
    if old.limit not in lift.limits or old.when:
        return False
    if lift.amount is None or old.amount is None or old.limit.kind.condition:
        return True
    return lift.amount < old.amount if old.limit.kind.is_floor else lift.amount > old.amount
