"""The parts of a condition. None of them can refer to a later candle."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from core.technicals.conditions.functions import FUNCTIONS, OF_THE_MARKET

ARITHMETIC = ("+", "-", "*", "/")
CROSSES_ABOVE, CROSSES_BELOW = "crosses above", "crosses below"
COMPARISONS = (">", ">=", "<", "<=", "=", "!=", CROSSES_ABOVE, CROSSES_BELOW)
LOGIC = ("and", "or", "not")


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
        yield self
        for part in self.parts:
            yield from part.walk()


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


def earlier(node: Node, bars: int) -> Node:
    if not bars or isinstance(node, Number):
        return node
    return Ago(node.parts, node.bars + bars) if isinstance(node, Ago) else Ago((node,), bars)


def one_bar_before(node: Node) -> Node:
    """What a cross compares with: a weekly value a week before, and a daily one a day before."""
    match node:
        case Bars():
            return Bars((earlier(node.parts[0], 1),), node.unit)
        case Series():
            return Series((one_bar_before(node.parts[0]),), node.symbol)
        case Operation():
            return Operation(tuple(map(one_bar_before, node.parts)), node.sign)
    return earlier(node, 1)
