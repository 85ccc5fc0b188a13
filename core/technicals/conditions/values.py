"""From the grammar's tree of words to the nodes of a value: a price, an indicator or a sum."""

import re
from functools import reduce
from typing import Any

from lark import Token, Tree

from core.market.instruments import canonical
from core.technicals.conditions import calls, chartink, comparing, functions, implied_subjects, nodes, units, writing
from core.technicals.conditions.calls import LOOKS_AHEAD, Uncomputable
from core.technicals.conditions.errors import NotUnderstood
from core.technicals.conditions.limits import DEEPEST, LONGEST_PERIOD, MOST_PARTS
from core.technicals.conditions.nodes import CLOSE, TRADING_DAYS, Bars, Call, Node, Number, Series, Unit, joined

Words = Any  # a tree, whose children are trees and tokens in the order of the grammar
MULTIPLES = {"k": 1e3, "la": 1e5, "cr": 1e7}
LARGEST = 1e15
SIGNS = {"\u2212": "-", "\u00d7": "*", "\u00f7": "/", "x": "*", "times": "*"}
UNITS = {"w": Unit.WEEK, "m": Unit.MONTH, "y": Unit.YEAR, "d": Unit.DAY}
EXTREMES = {"high": "highest", "low": "lowest"}
# "3 month return" is over 63 days, and not since the end of a month.
OVER_SO_LONG = ("change", "momentum", "rs_rank", "highest", "lowest")
# Before a dot, these are a program's objects and not shares.
IN_PROGRAMS = ("df", "data", "self", "src", "bar", "candle", "stock", "input", "request", "strategy", "syminfo", "bb")


class ValueBuilder:
    """Reads the values in one text, and gathers what the trader should be told of them."""

    def __init__(self, text: str, tree: Words, inputs: tuple[str, ...] = ()) -> None:
        """`inputs` are the names that a function's formula gives to what it works on."""
        self.text = text
        self.is_chartink = chartink.is_a_clause(tree)
        self.inputs = inputs
        self.notes: list[str] = []
        self.is_literal = True  # until a part is read by its context, and not word for word
        self._depth = 0
        self._work = 0
        self._unit = Unit.DAY
        self._said_to_be_daily: Words = None

    def _said(self, tree: Words) -> str:
        return self.text[tree.meta.start_pos : tree.meta.end_pos]

    def _refusal(self, tree: Words, problem: str) -> NotUnderstood:
        return NotUnderstood.at(self._said(tree), tree.meta.start_pos, problem)

    def _deeper(self, steps: int) -> None:
        self._depth += steps
        if self._depth > 2 * DEEPEST:  # before Python's own stack runs out; the nodes' depth is the stated limit
            raise NotUnderstood.too_deep()

    def _read_as(self, meant: Node, literal: Node) -> Node:
        self.is_literal &= meant == literal
        return meant

    def node(self, tree: Words) -> Node:
        self._deeper(1)
        try:
            node = nodes.within_limits(getattr(self, f"_{tree.data}")(tree))
        except comparing.Unclear as problem:
            raise self._refusal(tree, str(problem)) from None
        finally:
            self._depth -= 1
        self._work += node.size
        if self._work > DEEPEST * MOST_PARTS:  # "and below 70" repeats a value of any size in a few letters
            raise NotUnderstood.too_many(MOST_PARTS, "values and signs")
        return node

    def _is_percent(self, tree: Words, node: Node) -> bool:
        return isinstance(node, Number) and bool(re.search("%|percent", self._said(tree), re.IGNORECASE))

    def _value(self, tree: Words, may_be_percent: bool = False) -> Node:
        node = self.node(tree)
        if node.is_yes_or_no:
            raise self._refusal(tree, "is a test, where a number is needed.")
        if self._is_percent(tree, node) and not may_be_percent:
            raise self._refusal(tree, "could mean several things in a sum. For 2% more, write * 1.02.")
        return node

    def _brackets(self, tree: Words) -> Node:
        return self.node(tree.children[-1])

    _quoted = _where = _brackets

    def _chain(self, tree: Words) -> Node:
        first, *values = [self._value(child) for child in tree.children[::2]]
        steps = list(zip([SIGNS.get(word.lower(), str(word)) for word in tree.children[1::2]], values, strict=True))
        does_order_matter = re.search(r"[-+].*[*/]", "".join(sign for sign, _ in steps)[: 2 * DEEPEST])
        if self.is_chartink:
            node = reduce(lambda left, step: joined(step[0], left, step[1]), steps, first)
            if does_order_matter:
                self.notes.append(f"Chartink works from left to right, so this is read as {writing.text_of(node)}.")
            return node
        terms = [("+", first)]
        for sign, value in steps:
            if sign in "*/":
                terms[-1] = terms[-1][0], joined(sign, terms[-1][1], value)
            else:
                terms.append((sign, value))
        node = reduce(lambda left, term: joined(term[0], left, term[1]), terms[1:], terms[0][1])
        if does_order_matter and re.search(r'\b(latest|daily)\b|"', self.text, re.IGNORECASE):
            self.is_literal = False
            if "latest" in self.text.lower():
                self.notes.append(
                    f"This is read in school order, as {writing.text_of(node)}. "
                    "Chartink works from left to right: for that, paste its whole clause."
                )
        return node

    def _sign(self, tree: Words) -> Node:
        word, operand = tree.children
        if word.type == "MINUS" and re.match(r".\d+\s*[a-z]+\s+ago", self.text[word.start_pos :], re.IGNORECASE):
            raise self._refusal(tree, LOOKS_AHEAD)
        value = self._value(operand, may_be_percent=True)
        if word.type == "PLUS":
            return value
        return Number((), -value.value) if isinstance(value, Number) else joined("*", Number((), -1), value)

    def _number(self, tree: Words) -> Number:
        word = next(child for child in tree.children if isinstance(child, Token))
        digits, multiple = re.findall(r"^([\d.]+(?:e[-+]?\d+)?)\s*(k|la|cr)?", word.lower())[0]
        value = float(digits) * MULTIPLES.get(multiple, 1)
        if value > LARGEST:
            raise self._refusal(tree, "is too large a number.")
        return Number((), value)

    def _index(self, tree: Words) -> Node:
        return self._prefixed(tree.children[0], Tree("close", []))

    def _close(self, tree: Words) -> Node:
        return CLOSE

    def _called(self, words: Words, arguments: list[Node], name: str = "") -> Node:
        name = name or self._said(words)
        return calls.call(name, arguments, words.meta.start_pos, self.is_chartink, self.notes)

    def _call(self, tree: Words) -> Node:
        words, *arguments = tree.children
        if self._said(words) in self.inputs:
            return Call((), self._said(words))
        is_daily = self.is_chartink or tree is self._said_to_be_daily
        given = [self.node(each) for each in arguments]
        node = self._called(words, given)
        numbers = [each.value for each in given if isinstance(each, Number)]
        if isinstance(node, Call) and "macd" not in node.name and len(numbers) == 2:
            self.is_literal &= list(node.numbers) != numbers[::-1] or numbers[0] == numbers[1]
        self.is_literal &= not calls.LIBRARY.match(self._said(words))
        return (
            node
            if is_daily or not isinstance(node, Call)
            else self._read_as(implied_subjects.counted_in_longer_bars(node), node)
        )

    def _short_call(self, tree: Words) -> Node:
        """As in 200 DMA and RSI 14."""
        words = next(child for child in tree.children if isinstance(child, Tree))
        name, number = self._said(words).lower(), self._number(tree)
        if name == "number":  # as Chartink's page writes a constant
            return number
        if name == "rs":
            raise self._refusal(tree, "could be rupees or a rank. Write the number alone, or rs_rank(252).")
        if any(re.search("%|percent", word) for word in tree.children if isinstance(word, Token)):
            raise self._refusal(tree, "needs a comparison, as in change > 5%.")
        node = self._called(words, [number])
        if words is tree.children[1] and isinstance(node, Call):
            if node.name in ("atr", "stdev"):
                ways = f"{number.value:g} * {node.name}, or {node.name}({number.value:g})"
                raise self._refusal(tree, f"could be a multiple or a period. Write {ways}.")
            if name == "dema":
                self.notes.append("DEMA is the double EMA. For the EMA of daily closes, write EMA.")
        return node

    def _over_a_period(self, tree: Words) -> Node:
        """As in 20 week EMA, 10-day high and 6 month return."""
        period, (words, *arguments) = tree.children[0], tree.children[1].children
        digits, letter = re.findall(r"(\d+)\W*(.)", period.lower())[0]
        count, unit = int(digits), UNITS.get(letter, self._unit)
        name = self._said(words).lower()
        given = [self.node(each) for each in arguments]
        if name in EXTREMES:
            name, given = EXTREMES[name], [Call((), name), *given]
        node = self._called(words, [*given, Number((), count)], name)
        if unit is self._unit:
            self.is_literal &= unit is Unit.DAY
            return node
        if self._unit is not Unit.DAY or node.has_longer_bars:
            raise self._refusal(tree, "mixes two lengths of bar. Name one, as in weekly ema(close, 20).")
        if not (isinstance(node, Call) and node.name in OVER_SO_LONG):
            return Bars((node,), unit)
        is_a_year = (count, unit) == (52, Unit.WEEK)
        self.is_literal &= is_a_year
        days = TRADING_DAYS[Unit.YEAR] if is_a_year else count * TRADING_DAYS[unit]
        return self._called(words, [*given, Number((), days)], name)

    def _of(self, tree: Words) -> Node:
        """As in 90% of high, and 20 SMA of volume."""
        words, operand = tree.children
        first, value = self._value(words, may_be_percent=True), self._value(operand)
        if isinstance(first, Number) and self._is_percent(words, first):
            return comparing.part_of(first.value, value)
        if len(list(words.find_data("name"))) == 1 and isinstance(first, Call) and not isinstance(value, Number):
            if isinstance(value, Series) and value.parts == (CLOSE,):
                return Series((first,), value.symbol)
            if first.parts == (CLOSE,) and first.numbers:
                return implied_subjects.counted_in_longer_bars(Call((value,), first.name, first.numbers))
        raise self._refusal(tree, "cannot be read. Write it as in sma(volume, 20), or 90% of high.")

    def _prefix(self, tree: Words) -> Node:
        return self._prefixed(*tree.children)

    def _suffix(self, tree: Words) -> Node:
        return self._prefixed(*reversed(tree.children))

    def _of_a_series(self, word: Token, operand: Words) -> Node:
        stem = word.lower().removesuffix(".")
        if word.type == "SYMBOL" and (stem in IN_PROGRAMS or stem in functions.BY_SPELLING):
            hint = f"Leave it out or, for a share of that name, write '{stem.upper()}'.close."
            raise NotUnderstood.at(word, word.start_pos or 0, f"is not a prefix that conditions know. {hint}")
        symbol = canonical(re.sub(r"^rs:|'s$|[.']", "", word.lower()))
        part = self.node(operand)
        is_an_average = isinstance(part, Call) and part.name in units.AVERAGES
        if operand.data == "short_call" and operand.children[0] in ("100", "200", "500") and not is_an_average:
            raise self._refusal(operand, "could name another index. Write that as in 'NIFTY500'.rsi(14).")
        return part if isinstance(part, Series | Number) else Series((part,), symbol)

    def _prefixed(self, word: Token, operand: Words) -> Node:
        said = word.lower()
        if word.type == "INTRADAY":
            raise Uncomputable(f"{said.split(']')[-1].strip()} candles (intraday)")
        if word.type in ("INDEX", "SYMBOL"):
            return self._of_a_series(word, operand)
        digits = re.search(r"\d+", said)
        bars = int(digits[0][:12]) if digits else int(word.type == "AGO")
        if bars and "-" in said:
            raise NotUnderstood.at(word, word.start_pos or 0, LOOKS_AHEAD)
        unit = next((each for each in Unit if each in said), Unit.DAY if word.type == "BARS" else None)
        if word.type == "AGO" and said.endswith("ly"):
            self.is_literal = False  # "previous weekly high" is last week's
        if word.type == "BARS" and unit is Unit.DAY:
            self._said_to_be_daily = operand.children[0] if operand.data == "suffix" else operand
        node = self._on_bars(unit or self._unit, operand, bars)
        if bars > LONGEST_PERIOD:
            raise NotUnderstood.too_far_back()
        return node

    def _on_bars(self, unit: Unit, operand: Words, bars: int) -> Node:
        outer = self._unit
        if outer is not Unit.DAY or unit is Unit.DAY:
            if unit is not outer:
                inside = f"A {unit.adjective} value inside a {outer.adjective} one"
                self.notes.append(f"{inside} has no certain meaning, and is read as {outer.adjective} too.")
            return nodes.earlier(self.node(operand), bars)
        self._unit = unit
        try:
            part = nodes.earlier(self.node(operand), bars)
        finally:
            self._unit = outer
        return part if isinstance(part, Number) else Bars((part,), unit)
