"""A condition: a test of each day's candles, read from text. docs/conditions.md describes the language."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from core.base import formats
from core.base.errors import Refusal
from core.market.candles import Candles, Floats, Mask
from core.market.panel import Panel
from core.technicals.conditions import always_or_never, grammar, nodes, writing
from core.technicals.conditions.building import Builder
from core.technicals.conditions.errors import CannotCompute, NotUnderstood
from core.technicals.conditions.evaluation import NO_MARKET, Evaluator, Market, Sources
from core.technicals.conditions.limits import LONGEST_TEXT
from core.technicals.conditions.nodes import COMPARISONS, Node, Operation, Series


@dataclass(frozen=True)
class Condition:
    node: Node
    notes: tuple[str, ...] = ()  # what the trader should know of how it was read
    left_out: tuple[str, ...] = ()
    is_literal: bool = field(default=True, compare=False)  # no part was read by its context
    is_chartink: bool = field(default=False, compare=False)

    @cached_property
    def text(self) -> str:
        """One spelling for all the ways of writing it."""
        return writing.text_of(self.node)

    @cached_property
    def reading(self) -> str:
        """In plain words."""
        words = writing.words_of(self.node)
        return f"{words[0].upper()}{words[1:]}."

    @cached_property
    def other_series(self) -> frozenset[str]:
        return frozenset(each.symbol for each in self.node.walk() if isinstance(each, Series))

    def sources(self, market: Market) -> Sources:
        """What it reads beyond an instrument's own candles."""
        series = tuple((symbol, market.candles(symbol)) for symbol in sorted(self.other_series))
        return Sources(series, market.standings() if self.node.reads_the_market else None)

    @property
    def is_constant(self) -> bool:
        """Whether it always holds, or never can. Its first notes then say why."""
        return always_or_never.answer(self.node) is not None

    @property
    def _tests(self) -> tuple[Node, ...]:
        """The parts that must all hold."""
        return self.node.parts if isinstance(self.node, Operation) and self.node.sign == "and" else (self.node,)

    @property
    def market_filter(self) -> "Condition | None":
        """The parts that pick days and not shares, such as NIFTY above its average."""
        tests = [
            test for test in self._tests if not nodes.reads_own_candles(test) and always_or_never.answer(test) is None
        ]
        return Condition(nodes.all_or_any("and", tests)) if tests else None

    @property
    def rows(self) -> list[tuple[str, str, str]] | None:
        """As comparisons that must all hold. None if it is more than that."""
        tests = self._tests
        found = [
            (writing.text_of(each.parts[0]), each.sign, writing.text_of(each.parts[1]))
            for each in tests
            if isinstance(each, Operation) and each.sign in COMPARISONS
        ]
        return found if len(found) == len(tests) else None

    def holds(self, evaluator: Evaluator) -> Mask:
        """At each close. Where it cannot be known, as before an average has enough candles, it does not hold."""
        known: Mask = evaluator.values(self.node) == 1
        return known

    def holds_at(self, evaluator: Evaluator, index: int) -> bool:
        """At one close. The smallest tests go first, and the first that fails spares the rest."""
        return all(evaluator.values(test)[index] == 1 for test in sorted(self._tests, key=lambda test: test.size))

    def holds_in(self, candles: Candles, sources: Sources) -> Mask:
        """At each close. Never, while a series that it reads is not stored."""
        known: Mask = self.values_in(candles, sources) == 1
        return known

    def values_in(self, candles: Candles, sources: Sources) -> Floats:
        """Of a `value`, at each close. NaN where it cannot be known."""
        if any(other is None for _, other in sources.series):
            return np.full(len(candles), np.nan)
        return Evaluator(candles, sources).values(self.node)

    def values_across(self, panel: Panel, market: Market) -> Floats:
        """Of a `value`, on every row."""
        return _values_across(Condition(self.node), panel, self.sources(market))

    def holds_across(self, panel: Panel, market: Market) -> Mask:
        """On every row."""
        return _across(Condition(self.node), panel, self.sources(market))


@lru_cache(maxsize=8)
def _across(condition: Condition, panel: Panel, sources: Sources) -> Mask:
    return np.concatenate([condition.holds(Evaluator(each.candles, sources)) for each in panel.members])


@lru_cache(maxsize=4)
def _values_across(value: Condition, panel: Panel, sources: Sources) -> Floats:
    return np.concatenate([value.values_in(member.candles, sources) for member in panel.members])


def _within_limit(text: str) -> None:
    if len(text) > LONGEST_TEXT:
        most, has = formats.number(LONGEST_TEXT, 0), formats.number(len(text), 0)
        raise NotUnderstood(f"A condition can have {most} characters, and this one comes to {has}.")


@lru_cache(maxsize=500)
def parse(text: str, *, leave_out: bool = False) -> Condition:
    """Reads typed text or a Chartink clause.

    Raises NotUnderstood, or CannotCompute if a part needs more than daily candles and is not to be left out.
    """
    _within_limit(text)
    tree = grammar.tree_of(text)
    builder = Builder(text, tree)
    node = builder.condition(tree)
    left_out = tuple(dict.fromkeys(builder.left_out))
    if node is None or (left_out and not leave_out):
        raise CannotCompute(left_out, can_leave_out=node is not None)
    nodes.check_cost(nodes.within_limits(node))
    notes = tuple(dict.fromkeys([*always_or_never.warnings(node), *builder.notes]))
    condition = Condition(node, notes, left_out, builder.is_literal, builder.is_chartink)
    _within_limit(condition.text)
    return condition


@dataclass(frozen=True)
class _Unreadable(Condition):
    typed: str = ""

    @cached_property
    def text(self) -> str:
        return self.typed

    @cached_property
    def reading(self) -> str:
        return f"It can no longer be read, and so never holds. {self.notes[0]}"


@lru_cache(maxsize=500)
def stored(text: str) -> Condition:
    """Text that was read when it was saved. If it is refused today, it never holds, and its reading says why."""
    try:
        return parse(text)
    except Refusal as refusal:
        return _Unreadable(parse("0 > 1").node, (str(refusal),), typed=text)


@lru_cache(maxsize=500)
def value(text: str) -> Condition:
    """One side of a comparison, such as `lowest(low, 10)`. Refused if it cannot be read as a number."""
    return Condition(parse(f"({text}) > 0").node.parts[0])


@lru_cache(maxsize=500)
def value_in_words(text: str) -> str:
    """One side of a comparison, as a menu shows it. Text that is not one is given back."""
    try:
        sides = parse(f"{text} > 0").node.parts
    except Refusal:
        return text
    return writing.words_of(sides[0]).removeprefix("the ")


def sign_in_words(sign: str) -> str:
    return writing.IN_WORDS.get(sign, sign)
