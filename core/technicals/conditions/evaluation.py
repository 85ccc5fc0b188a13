"""A condition's value at every close of a series. A test is 1 or 0, and whatever cannot be known is NaN."""

import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Protocol

import numpy as np

from core.base.clock import EPOCH_WEEKDAY
from core.market import index_and_vix
from core.market.breadth_and_strength import Standings
from core.market.candles import Candles, Floats, Mask
from core.ranks import on_demand
from core.technicals import indicators
from core.technicals.conditions import functions, grammar, nodes
from core.technicals.conditions.building import Builder
from core.technicals.conditions.functions import FUNCTIONS
from core.technicals.conditions.nodes import Ago, Bars, Call, Node, Number, Operation, Series, Unit
from core.technicals.conditions.weeks_and_months import Method, Rows

INPUT = "x"
SAME_WITHIN = 1e-10  # of their size; two prices that are equal on paper may differ by this much as floats
SIGNS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
}
HOLDS_FOR = {">": [1], ">=": [0, 1], "<": [-1], "<=": [-1, 0], "=": [0], "!=": [-1, 1]}

MONTHS = {Unit.MONTH: 1, Unit.QUARTER: 3, Unit.YEAR: 12}


class LongerBars:
    """Weekly or longer bars: `so_far` has each day's as it stood at that close, and `finished` each on its last day."""

    def __init__(self, daily: Candles, unit: Unit) -> None:
        if unit is Unit.WEEK:
            period = (daily.days.view("i8") + EPOCH_WEEKDAY) // 7
        else:
            period = daily.days.astype("datetime64[M]").view("i8") // MONTHS[unit]
        is_first = np.diff(period, prepend=period[0] - 1) > 0
        first_rows = np.flatnonzero(is_first)
        self.bar_of: Rows = np.cumsum(is_first) - 1
        self.last_rows = np.append(first_rows[1:], len(daily)) - 1
        place = np.arange(len(daily)) - first_rows[self.bar_of]
        cells = place * len(first_rows) + self.bar_of  # in a table with a column for each bar

        def running(how: np.ufunc, values: Floats) -> Floats:
            by_bar = np.zeros((place.max() + 1, len(first_rows)))
            by_bar.ravel()[cells] = values
            so_far: Floats = how.accumulate(by_bar).ravel()[cells]
            return so_far

        self.so_far = Candles(
            daily.days,
            daily.open[first_rows][self.bar_of],
            running(np.maximum, daily.high),
            running(np.minimum, daily.low),
            daily.close,
            np.where(np.isnan(daily.volume), np.nan, running(np.add, np.nan_to_num(daily.volume))),
        )
        self.finished = self.so_far[np.roll(is_first, -1)]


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
    if node.sign not in nodes.CROSSES:
        return node
    now, before = (">", "<=") if node.sign == nodes.CROSSES_ABOVE else ("<", ">=")
    earlier = tuple(map(nodes.at_the_close_before, node.parts))
    return Operation((Operation(node.parts, now), Operation(earlier, before)), "and")


@lru_cache(maxsize=500)
def _read(formula: str) -> Node:
    tree = grammar.tree_of(formula)
    return Builder(formula, tree, (INPUT,)).node(tree)


def _settings(node: Call) -> list[float]:
    """With periods as whole numbers, which TA-Lib insists on."""
    return [type(default)(number) for default, number in zip(FUNCTIONS[node.name].defaults, node.numbers, strict=True)]


def _formula(template: str, node: Call) -> Node:
    return _read(functions.formula_of(template, _settings(node)))


def _inputs_of(node: Call) -> Sequence[Node]:
    return [*node.parts, *(_formula(column, node) for column in FUNCTIONS[node.name].columns)]


def _known(inputs: Sequence[Floats]) -> Mask:
    return reduce(np.logical_and, map(np.isfinite, inputs))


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
            case Call() if not node.is_of_the_market:
                return self._called(node)
        return self._outside(node)

    def _called(self, node: Call) -> Floats:
        how = FUNCTIONS[node.name].how
        if how is None:
            column: Floats = getattr(self.candles, node.name)
            return column
        if isinstance(how, str):
            return self.inside(node).value(_formula(how, node))
        return self._computed(how, node)

    def _computed(self, method: Method, node: Call) -> Floats:
        """Bars with an unknown input are passed over, since TA-Lib would give NaN for ever after one."""
        inputs = [self.value(each) for each in _inputs_of(node)]
        known = _known(inputs)
        values = np.full(len(known), np.nan)
        if known.any():
            values[known] = method.whole([each[known] for each in inputs], _settings(node))
        return _finite(values)


class _BarsInProgress(_Bars):
    """Values on each day, from the finished weeks or months before it and its own as it stood that day."""

    def __init__(
        self, bars: LongerBars, finished: _Bars, outside: Callable[[Node], Floats], given: Floats | None = None
    ) -> None:
        super().__init__(bars.so_far, outside, given)
        self._bars, self._finished = bars, finished

    def inside(self, node: Call) -> _Bars:
        if not node.parts:
            return self
        return _BarsInProgress(self._bars, self._finished.inside(node), self._outside, self.value(node.parts[0]))

    def _worked_out(self, node: Node) -> Floats:
        if isinstance(node, Ago):
            return self._finished.value(node)[self._bars.bar_of]
        return super()._worked_out(node)

    def _computed(self, method: Method, node: Call) -> Floats:
        finished = [self._finished.value(each) for each in _inputs_of(node)]
        today = [self.value(each) for each in _inputs_of(node)]
        known_bars, known_days = _known(finished), _known(today)
        places: Rows = (np.cumsum(known_bars) - known_bars)[self._bars.bar_of[known_days]]
        values = np.full(len(known_days), np.nan)
        values[known_days] = method.in_progress(
            [each[known_bars] for each in finished], [each[known_days] for each in today], places, _settings(node)
        )
        return _finite(values)


class Evaluator:
    """Conditions on one series. What several of them share is worked out once."""

    def __init__(self, candles: Candles, market: Market = NO_MARKET) -> None:
        self._candles, self._market = candles, market
        self._longer: dict[Unit, _BarsInProgress] = {}
        # Weakly, so that one share's values are freed before the next share's are worked out.
        itself = weakref.proxy(self)
        self._daily = _Bars(candles, lambda node: itself._outside(node))

    def _outside(self, node: Node) -> Floats:
        if isinstance(node, Bars):
            if node.unit not in self._longer:
                self._longer[node.unit] = self._longer_bars(node.unit)
            return self._longer[node.unit].value(node.parts[0])
        if isinstance(node, Call):
            return self._standing(node)
        assert isinstance(node, Series)
        other = self._market.candles(node.symbol)
        if other is None:
            return np.full(len(self._candles), np.nan)
        values = Evaluator(other, self._market).values(node.parts[0]) if _reads_others(node) else _of(node, other)
        return index_and_vix.newest_on(self._candles.days, other.days, values)

    def _standing(self, node: Call) -> Floats:
        standings = self._market.standings()
        if standings is None:
            return np.full(len(self._candles), np.nan)
        if node.name == functions.MODEL_RANK:
            return on_demand.of_candles(standings, self._candles)
        values: Floats = getattr(standings, node.name)(self._candles, int(node.numbers[0]))
        return values

    def _longer_bars(self, unit: Unit) -> _BarsInProgress:
        daily = self._daily

        def other_series(inner: Node) -> Floats:
            if isinstance(inner, Call):
                return daily.value(inner)
            assert isinstance(inner, Series)
            return daily.value(Series((Bars(inner.parts, unit),), inner.symbol))

        bars = LongerBars(self._candles, unit)
        finished = _Bars(bars.finished, lambda inner: other_series(inner)[bars.last_rows])
        return _BarsInProgress(bars, finished, other_series)

    def values(self, node: Node) -> Floats:
        """At each close."""
        if not len(self._candles):
            return np.array([])
        with np.errstate(all="ignore"):
            return self._daily.value(node)


def _reads_others(node: Series) -> bool:
    return node.reads_the_market or any(isinstance(each, Series) for each in node.parts[0].walk())


@lru_cache(maxsize=32)
def _of(node: Series, candles: Candles) -> Floats:
    """Kept, because every share of a test asks for the same values of the index."""
    return Evaluator(candles).values(node.parts[0])
