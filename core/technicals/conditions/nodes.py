"""The parts of a condition. None of them can refer to a later candle."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from core.base.clock import TRADING_YEAR
from core.technicals.conditions.errors import NotUnderstood
from core.technicals.conditions.functions import FUNCTIONS, OF_THE_MARKET
from core.technicals.conditions.limits import (
    BARS_A_COUNT,
    DEEPEST,
    LONGEST_PERIOD,
    MOST_INDICATORS,
    MOST_OF_THE_MARKET,
    MOST_PARTS,
)

ARITHMETIC = ("+", "-", "*", "/")
CROSSES_ABOVE, CROSSES_BELOW = "crosses above", "crosses below"
CROSSES = (CROSSES_ABOVE, CROSSES_BELOW)
COMPARISONS = (">", ">=", "<", "<=", "=", "!=", *CROSSES)
LOGIC = ("and", "or", "not")


Where = tuple[object, ...]


class Unit(StrEnum):
    """The length of a bar."""

    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"

    @property
    def adjective(self) -> str:
        return "daily" if self is Unit.DAY else f"{self}ly"


@dataclass(frozen=True)
class Node:
    parts: tuple["Node", ...]

    @cached_property
    def size(self) -> int:
        return 1 + sum(part.size for part in self.parts)

    @cached_property
    def depth(self) -> int:
        return 1 + max((part.depth for part in self.parts), default=0)

    @cached_property
    def has_longer_bars(self) -> bool:
        return isinstance(self, Bars) or any(part.has_longer_bars for part in self.parts)

    @cached_property
    def reads_the_market(self) -> bool:
        """Whether it needs every stored share, for breadth or a rank."""
        return any(isinstance(each, Call) and each.is_of_the_market for each in self.walk())

    @property
    def is_yes_or_no(self) -> bool:
        """Whether it is a test, as opposed to a number."""
        return self.parts[0].is_yes_or_no if isinstance(self, Ago | Bars | Series) else False

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(node.parts))


@dataclass(frozen=True)
class Number(Node):
    value: float


@dataclass(frozen=True)
class Call(Node):
    """A price or an indicator, of its parts. `numbers` are its settings, such as a period."""

    name: str
    numbers: tuple[float, ...] = ()

    @property
    def is_yes_or_no(self) -> bool:
        return self.name in FUNCTIONS and FUNCTIONS[self.name].is_test

    @property
    def is_of_the_market(self) -> bool:
        return any(self.name == each.name for each in OF_THE_MARKET)


@dataclass(frozen=True)
class Operation(Node):
    sign: str  # one of ARITHMETIC, COMPARISONS or LOGIC

    @property
    def is_yes_or_no(self) -> bool:
        return self.sign not in ARITHMETIC


@dataclass(frozen=True)
class Ago(Node):
    """Its one part, so many bars earlier."""

    bars: int


@dataclass(frozen=True)
class Bars(Node):
    """Its one part, on longer bars as they stood on the day. These do not nest."""

    unit: Unit


@dataclass(frozen=True)
class Series(Node):
    """Its one part, on another instrument's candles."""

    symbol: str


CLOSE = Call((), "close")
TRADING_DAYS = {Unit.DAY: 1, Unit.WEEK: 5, Unit.MONTH: 21, Unit.QUARTER: 63, Unit.YEAR: TRADING_YEAR}


def earlier(node: Node, bars: int) -> Node:
    if not bars or isinstance(node, Number):
        return node
    return Ago(node.parts, node.bars + bars) if isinstance(node, Ago) else Ago((node,), bars)


def within_limits(node: Node) -> Node:
    """A phrase such as "between" uses one value twice, so nesting it doubles the size at each step."""
    if node.depth > DEEPEST:
        raise NotUnderstood.too_deep()
    if node.size > MOST_PARTS:
        raise NotUnderstood.too_many(MOST_PARTS, "values and signs")
    return node


def joined(sign: str, *parts: Node) -> Node:
    return within_limits(Operation(parts, sign))


def all_or_any(sign: str, parts: list[Node]) -> Node:
    flat = [each for part in parts for each in (part.parts if getattr(part, "sign", "") == sign else [part])]
    return joined(sign, *flat) if len(flat) > 1 else flat[0]


def terms(node: Node) -> list[Node]:
    """The values in a sum, without its numbers."""
    if isinstance(node, Operation):
        return [term for part in node.parts for term in terms(part)]
    return [] if isinstance(node, Number) else [node]


def reads_own_candles(node: Node) -> bool:
    """False for what is the same in every share on a day, such as NIFTY's close or breadth."""
    if isinstance(node, Call) and not node.parts:
        return node.name != "breadth"
    return not isinstance(node, Series) and any(map(reads_own_candles, node.parts))


def with_terms(node: Node, change: Callable[[Node], Node]) -> Node:
    """The same sum, with each of its values changed."""
    if isinstance(node, Operation):
        return Operation(tuple(with_terms(part, change) for part in node.parts), node.sign)
    return node if isinstance(node, Number) else change(node)


def unwrapped(node: Node) -> Node:
    """Without its offset, bar length and series."""
    return unwrapped(node.parts[0]) if isinstance(node, Ago | Bars | Series) else node


def one_bar_before(node: Node) -> Node:
    """A weekly value a week before, and a daily one a day before."""

    def before(term: Node) -> Node:
        return (
            replace(term, parts=(one_bar_before(term.parts[0]),))
            if isinstance(term, Bars | Series)
            else earlier(term, 1)
        )

    return with_terms(node, before)


def at_the_close_before(node: Node) -> Node:
    """What a cross compares with. A weekly value is as it stood yesterday, so that a cross happens on one day."""

    def before(term: Node) -> Node:
        return (
            Series((at_the_close_before(term.parts[0]),), term.symbol) if isinstance(term, Series) else earlier(term, 1)
        )

    return with_terms(node, before)


def _pieces(node: Node, where: Where = ()) -> Iterator[tuple[Node, Where]]:
    """What takes time, with the bars and the series that it is worked out on. Other series share no work."""
    if isinstance(node, Series):
        where = (*where, node)
    elif isinstance(node, Bars):
        where = (*where, node.unit)
    if isinstance(node, Series) or (isinstance(node, Call) and FUNCTIONS[node.name].how is not None):
        yield node, where
    for part in node.parts:
        yield from _pieces(part, where)


def _weight(piece: Node, where: Where) -> int:
    period = max(piece.numbers, default=0) if isinstance(piece, Call) else 0
    return 1 + any(isinstance(each, Unit) for each in where) + int(period // BARS_A_COUNT)


def check_cost(node: Node) -> None:
    """Refuses a condition that would take more than a second or so on one series."""
    if any(isinstance(each, Ago) and each.bars > LONGEST_PERIOD for each in node.walk()):
        raise NotUnderstood.too_far_back()
    if sum(_weight(*each) for each in set(_pieces(node))) > MOST_INDICATORS:
        things = "different indicators, of which those with long periods or weekly bars count as several"
        raise NotUnderstood.too_many(MOST_INDICATORS, things)
    if len({each for each in node.walk() if isinstance(each, Call) and each.is_of_the_market}) > MOST_OF_THE_MARKET:
        raise NotUnderstood.too_many(MOST_OF_THE_MARKET, "different ranks and breadths")
