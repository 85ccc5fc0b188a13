"""Tests whose answer is the same on any candles, such as a close above a high that includes today."""

from collections import defaultdict
from dataclasses import dataclass

from core.technicals.conditions import functions, writing
from core.technicals.conditions.functions import FUNCTIONS
from core.technicals.conditions.nodes import Ago, Bars, Call, Node, Number, Operation, Series

NEVER_BELOW = {("high", "open"), ("high", "close"), ("high", "low"), ("open", "low"), ("close", "low")}


def _bounds(node: Node) -> tuple[float, float]:
    match node:
        case Number():
            return node.value, node.value
        case Call() if node.name in functions.COUNTS:
            return 0, node.numbers[0]
        case Call() if node.name in ("sma", "ema", "wma", "highest", "lowest"):
            return _bounds(node.parts[0])
        case Call():
            return FUNCTIONS[node.name].bounds
        case Ago() | Bars() | Series():
            return _bounds(node.parts[0])
    return functions.ANY


def _unwrapped(big: Node, small: Node) -> tuple[Node, Node]:
    """Without the offset, bar length or series that both share."""
    while isinstance(big, Ago | Bars | Series) and type(big) is type(small):
        if any(getattr(big, name, None) != getattr(small, name, None) for name in ("bars", "unit", "symbol")):
            break
        big, small = big.parts[0], small.parts[0]
    return big, small


def _never_below(big: Node, small: Node) -> bool:
    big, small = _unwrapped(big, small)
    if big == small or _bounds(big)[0] >= _bounds(small)[1]:
        return True
    # A weekly high takes in today's, and a weekly low likewise.
    if isinstance(big, Bars) and _extreme(big.parts[0], "highest") == Call((), "high"):
        return _never_below(Call((), "high"), small)
    if isinstance(small, Bars) and _extreme(small.parts[0], "lowest") == Call((), "low"):
        return _never_below(big, Call((), "low"))
    inner = _extreme(big, "highest"), _extreme(small, "lowest")
    if inner != (big, small):
        return _never_below(*inner)
    return isinstance(big, Call) and isinstance(small, Call) and (big.name, small.name) in NEVER_BELOW


def _extreme(node: Node, name: str) -> Node:
    """What it is the highest or lowest of, or else itself."""
    return node.parts[0] if isinstance(node, Call) and node.name == name else node


@dataclass(frozen=True)
class _Order:
    """The claim that one value is above another or, unless `is_strict`, equal to it."""

    big: Node
    small: Node
    is_strict: bool

    @classmethod
    def of(cls, node: Node) -> "_Order | None":
        if not (isinstance(node, Operation) and node.sign in (">", ">=", "<", "<=")):
            return None
        big, small = node.parts if ">" in node.sign else reversed(node.parts)
        return cls(big, small, "=" not in node.sign)

    @property
    def opposite(self) -> "_Order":
        return _Order(self.small, self.big, not self.is_strict)

    @property
    def is_impossible(self) -> bool:
        if self.is_strict:
            return _never_below(self.small, self.big)
        return _bounds(self.big)[1] < _bounds(self.small)[0]


def _clash(orders: list[_Order]) -> bool:
    """Whether some value must be both above one thing and below another that is no higher."""
    by_big = defaultdict(list)
    for order in orders:
        by_big[order.big].append(order)
    return any(
        _Order(upper.big, lower.small, upper.is_strict or lower.is_strict).is_impossible
        for upper in orders
        if not isinstance(upper.small, Number)
        for lower in by_big.get(upper.small, [])[:20]
    )


def answer(node: Node) -> bool | None:
    """True if it always holds, False if it never can, and None if that depends on the candles."""
    if order := _Order.of(node):
        return False if order.is_impossible else True if order.opposite.is_impossible else None
    if not isinstance(node, Operation):
        return answer(node.parts[0]) if isinstance(node, Ago | Bars | Series) else None
    if node.sign == "not":
        inner = answer(node.parts[0])
        return None if inner is None else not inner
    if node.sign in ("and", "or"):
        decisive = node.sign == "or"
        answers = [answer(part) for part in node.parts]
        orders = [order.opposite if decisive else order for part in node.parts if (order := _Order.of(part))]
        if decisive in answers or _clash(orders):
            return decisive
        return None if None in answers else not decisive
    left, right = node.parts
    is_apart = _Order(left, right, False).is_impossible or _Order(right, left, False).is_impossible
    if node.sign in ("=", "!="):
        return (left == right) == (node.sign == "=") if left == right or is_apart else None
    return False if _never_below(left, right) or _never_below(right, left) else None  # a cross


def warnings(node: Node) -> list[str]:
    """What a trader should know before testing it."""
    tests = [each for each in node.walk() if isinstance(each, Operation) and each.sign not in ("and", "or", "not")]
    impossible = [each for each in tests if each.is_yes_or_no and answer(each) is False]
    found = []
    if (whole := answer(node)) is not None:
        found.append("This condition always holds, so it picks no day." if whole else "This condition never holds.")
    for test in impossible[:3]:
        has_extreme = any(isinstance(each, Call) and each.name in ("highest", "lowest") for each in test.walk())
        why = " The highest and lowest include today: add [1] for the days before." if has_extreme else ""
        if why or test != node:
            found.append(f"{writing.text_of(test)} can never be true.{why}")
    return found
