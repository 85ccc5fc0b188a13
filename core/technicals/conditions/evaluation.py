"""A condition's value at every close of a series. A test is 1 or 0, and whatever cannot be known is NaN."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from core.market import backdrop
from core.market.candles import Candles, Floats, Mask
from core.market.standings import Standings
from core.technicals import indicators
from core.technicals.conditions import functions, grammar, nodes
from core.technicals.conditions.building import Builder
from core.technicals.conditions.functions import FUNCTIONS, Function
from core.technicals.conditions.longer_bars import LongerBars
from core.technicals.conditions.nodes import Ago, Bars, Call, Node, Number, Operation, Series, Unit

Rows = NDArray[np.intp]
INPUT = "x"
SAME_WITHIN = 1e-10  # of their size; two prices that are equal on paper may differ by this much as floats
SIGNS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
}
HOLDS_FOR = {">": [1], ">=": [0, 1], "<": [-1], "<=": [-1, 0], "=": [0], "!=": [-1, 1]}


class Market(Protocol):
    def candles(self, symbol: str) -> Candles | None:
        """Another series, if it is stored."""

    def standings(self) -> Standings | None:
        """The whole market's, if enough shares are stored."""


@dataclass(frozen=True)
class Sources:
    """The part of a market that one condition reads. Two are equal while that part is unchanged."""

    series: tuple[tuple[str, Candles | None], ...] = ()
    whole: Standings | None = None

    def candles(self, symbol: str) -> Candles | None:
        return dict(self.series).get(symbol)

    def standings(self) -> Standings | None:
        return self.whole


NO_MARKET: Market = Sources()


def _finite(values: Floats) -> Floats:
    return np.where(np.isinf(values), np.nan, values)


def _operate(sign: str, parts: Sequence[Floats]) -> Floats:
    if sign in SIGNS:
        return _finite(SIGNS[sign](*parts))
    if sign == "not":
        return 1 - parts[0]
    if sign in ("and", "or"):
        # One false part settles "and", and one true part settles "or", whatever else is unknown.
        decisive = float(sign == "or")
        is_settled = reduce(np.logical_or, [part == decisive for part in parts])
        return np.where(is_settled, decisive, reduce(np.minimum, parts))
    left, right = parts
    apart = left - right
    order = np.sign(apart) * (np.abs(apart) > SAME_WITHIN * np.abs(left))
    holds = reduce(np.logical_or, [order == each for each in HOLDS_FOR[sign]])
    return np.where(np.isnan(apart), np.nan, holds)


def _without_crosses(node: Operation) -> Operation:
    if node.sign not in (nodes.CROSSES_ABOVE, nodes.CROSSES_BELOW):
        return node
    now, before = (">", "<=") if node.sign == nodes.CROSSES_ABOVE else ("<", ">=")
    earlier = tuple(map(nodes.one_bar_before, node.parts))
    return Operation((Operation(node.parts, now), Operation(earlier, before)), "and")


@lru_cache(maxsize=500)
def _formula(name: str, numbers: tuple[float, ...]) -> Node:
    function = FUNCTIONS[name]
    assert isinstance(function.how, str)
    period = int(numbers[0]) if numbers else 1
    settings = functions.settings_of(function, numbers)
    text = function.how.format(*settings, half=max(period // 2, 1), root=max(round(math.sqrt(period)), 1))
    tree = grammar.tree_of(text)
    return Builder(text, tree, (INPUT,)).node(tree)


def _inputs_of(node: Call) -> Sequence[Node]:
    return [*node.parts, *(Call((), name) for name in FUNCTIONS[node.name].columns)]


def _known(inputs: Sequence[Floats]) -> Mask:
    return reduce(np.logical_and, map(np.isfinite, inputs))


def _computed(function: Function, inputs: Sequence[Floats], numbers: tuple[float, ...]) -> Floats:
    """Bars with an unknown input are passed over, since TA-Lib would give NaN for ever after one."""
    assert callable(function.how)
    known = _known(inputs)
    values = np.full(len(known), np.nan)
    if known.any():
        values[known] = function.how(*(each[known] for each in inputs), *functions.settings_of(function, numbers))
    return _finite(values)


class _Bars:
    """Values on one row of candles. `outside` gives those that come from other series or longer bars."""

    def __init__(self, candles: Candles, outside: Callable[[Node], Floats], given: Floats | None = None) -> None:
        self.candles = candles
        self._outside = outside
        self._kept: dict[Node, Floats] = {} if given is None else {Call((), INPUT): given}

    def value(self, node: Node) -> Floats:
        if (kept := self._kept.get(node)) is None:
            kept = self._kept[node] = self._worked_out(node)
        return kept

    def inside(self, node: Call) -> "_Bars":
        """Where a function's formula is worked out."""
        return _Bars(self.candles, self._outside, self.value(node.parts[0])) if node.parts else self

    def _worked_out(self, node: Node) -> Floats:
        match node:
            case Number():
                return np.full(len(self.candles), node.value)
            case Operation():
                node = _without_crosses(node)
                return _operate(node.sign, [self.value(part) for part in node.parts])
            case Ago():
                return indicators.earlier(self.value(node.parts[0]), node.bars)
            case Call() if node.is_of_the_market:
                pass
            case Call() if FUNCTIONS[node.name].how is None:
                column: Floats = getattr(self.candles, node.name)
                return column
            case Call() if isinstance(FUNCTIONS[node.name].how, str):
                return self.inside(node).value(_formula(node.name, node.numbers))
            case Call():
                return _computed(FUNCTIONS[node.name], [self.value(each) for each in _inputs_of(node)], node.numbers)
        return self._outside(node)


class _BarsInProgress:
    """Values on chosen days, from the finished weeks or months before each and its own as it stood that day."""

    def __init__(
        self,
        bars: LongerBars,
        finished: _Bars,
        rows: Rows,
        outside: Callable[[Node], Floats],
        given: Mapping[Node, Floats],
    ) -> None:
        self._bars, self._finished, self._rows, self._outside = bars, finished, rows, outside
        self._kept = dict(given)

    def value(self, node: Node) -> Floats:
        if (kept := self._kept.get(node)) is None:
            kept = self._kept[node] = self._worked_out(node)
        return kept

    def _worked_out(self, node: Node) -> Floats:
        rows = self._rows
        match node:
            case Number() | Ago():
                return self._finished.value(node)[self._bars.bar_of[rows]]
            case Operation():
                node = _without_crosses(node)
                return _operate(node.sign, [self.value(part) for part in node.parts])
            case Call() if node.is_of_the_market:
                pass
            case Call() if FUNCTIONS[node.name].how is None:
                column: Floats = getattr(self._bars.so_far, node.name)[rows]
                return column
            case Call() if isinstance(FUNCTIONS[node.name].how, str):
                given: dict[Node, Floats] = {Call((), INPUT): self.value(part) for part in node.parts}
                inside = _BarsInProgress(self._bars, self._finished.inside(node), rows, self._outside, given)
                return inside.value(_formula(node.name, node.numbers))
            case Call() if FUNCTIONS[node.name] in functions.ARITHMETIC:
                return _computed(FUNCTIONS[node.name], [self.value(part) for part in node.parts], ())
            case Call():
                return self._day_by_day(node)
        return self._outside(node)[rows]

    def _day_by_day(self, node: Call) -> Floats:
        function = FUNCTIONS[node.name]
        assert callable(function.how)
        settings = functions.settings_of(function, node.numbers)
        finished = [self._finished.value(each) for each in _inputs_of(node)]
        today = [self.value(each) for each in _inputs_of(node)]
        known = _known(finished)
        bar_of = self._bars.bar_of[self._rows]
        # On a bar's last day it is the finished bar. On the others, that day's values take its place.
        is_last = self._bars.last_rows[bar_of] == self._rows
        values = np.where(is_last, self._finished.value(node)[bar_of], np.nan)
        places: Rows = (np.cumsum(known) - known)[bar_of]
        columns = np.array([np.append(each[known], 0) for each in finished])
        todays = np.array(today).T
        for at in np.flatnonzero(~is_last & _known(today)).tolist():
            window = columns[:, : places[at] + 1].copy()
            window[:, -1] = todays[at]
            values[at] = function.how(*window, *settings)[-1]
        return _finite(values)


class Evaluator:
    """Conditions on one series. What several of them share is worked out once."""

    def __init__(self, candles: Candles, market: Market = NO_MARKET) -> None:
        self._candles, self._market = candles, market
        self._longer: dict[Unit, tuple[LongerBars, _Bars]] = {}

    @cached_property
    def _daily(self) -> _Bars:
        return _Bars(self._candles, self._outside)

    def _outside(self, node: Node) -> Floats:
        if isinstance(node, Bars):
            return self._on_longer_bars(node, np.arange(len(self._candles)))
        if isinstance(node, Call):
            return self._standing(node)
        assert isinstance(node, Series)
        other = self._market.candles(node.symbol)
        if other is None:
            return np.full(len(self._candles), np.nan)
        values = Evaluator(other, self._market).values(node.parts[0]) if _reads_others(node) else _of(node, other)
        return backdrop.newest_on(self._candles.days, other.days, values)

    def _standing(self, node: Call) -> Floats:
        standings = self._market.standings()
        if standings is None:
            return np.full(len(self._candles), np.nan)
        values: Floats = getattr(standings, node.name)(self._candles, int(node.numbers[0]))
        return values

    def _on_longer_bars(self, node: Bars, rows: Rows) -> Floats:
        def other_series(inner: Node) -> Floats:
            if isinstance(inner, Call):
                return self._daily.value(inner)
            assert isinstance(inner, Series)
            return self._daily.value(Series((Bars(inner.parts, node.unit),), inner.symbol))

        if node.unit not in self._longer:
            made = LongerBars(self._candles, node.unit)
            self._longer[node.unit] = made, _Bars(made.finished, lambda inner: other_series(inner)[made.last_rows])
        bars, finished = self._longer[node.unit]
        return _BarsInProgress(bars, finished, rows, other_series, {}).value(node.parts[0])

    def _on_rows(self, node: Node, rows: Rows) -> Floats:
        """Weekly and monthly indicators cost a call a day, so they are worked out only on days still in question."""
        if isinstance(node, Bars):
            return self._on_longer_bars(node, rows)
        if not (isinstance(node, Operation) and node.has_longer_bars):
            return self._daily.value(node)[rows]
        node = _without_crosses(node)
        if node.sign not in ("and", "or"):
            return _operate(node.sign, [self._on_rows(part, rows) for part in node.parts])
        decisive = float(node.sign == "or")
        values = np.full(len(rows), 1 - decisive)
        for part in sorted(node.parts, key=lambda each: each.has_longer_bars):
            is_open = values != decisive
            values[is_open] = _operate(node.sign, [values[is_open], self._on_rows(part, rows[is_open])])
        return values

    def values(self, node: Node) -> Floats:
        """At each close."""
        if not len(self._candles):
            return np.array([])
        with np.errstate(all="ignore"):
            return self._on_rows(node, np.arange(len(self._candles)))


def _reads_others(node: Series) -> bool:
    return node.reads_the_market or any(isinstance(each, Series) for each in node.parts[0].walk())


@lru_cache(maxsize=32)
def _of(node: Series, candles: Candles) -> Floats:
    """Kept, because every share of a test asks for the same values of the index."""
    return Evaluator(candles).values(node.parts[0])
