"""From the grammar's tree of words to a condition's nodes."""

import re
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from typing import Any

from lark import Token, Tree

from core.base import formats
from core.market.instruments import canonical
from core.technicals.conditions import calls, nodes, writing
from core.technicals.conditions.calls import LOOKS_AHEAD, Uncomputable
from core.technicals.conditions.errors import DEEPEST, LONGEST_PERIOD, NotUnderstood
from core.technicals.conditions.nodes import CLOSE, Ago, Bars, Call, Node, Number, Operation, Series, Unit

Words = Any  # a tree, whose children are trees and tokens in the order of the grammar
MULTIPLES = {"k": 1e3, "la": 1e5, "cr": 1e7}
LARGEST = 1e15
SIGNS = {"\u2212": "-", "\u00d7": "*", "\u00f7": "/"}
# The first pattern that is found in a comparison's words decides its sign.
COMPARISONS = {
    "cross.*(above|over)": nodes.CROSSES_ABOVE,
    "cross": nodes.CROSSES_BELOW,
    "!=|<>|≠|not": "!=",
    ">=|=>|≥|least|(greater|more).*equal": ">=",
    "<=|=<|≤|most|less.*equal": "<=",
    ">|above|over|greater|more": ">",
    "<|below|under|less": "<",
    "": "=",
}
PUBLIC_LISTS = {"33489": "F&O shares", "57960": "NIFTY 500", "46553": "NIFTY 200", "33492": "NIFTY 50"}
TRADING_DAYS = {"day": 1, "week": 252 / 52}


def is_chartink(tree: Words) -> bool:
    """Whether it has a mark that only Chartink's clauses have: a segment, a quoted formula, latest or daily."""
    if any(each.data in ("segment", "quoted") for each in tree.iter_subtrees()):
        return True
    words = (child for each in tree.iter_subtrees() for child in each.children if isinstance(child, Token))
    return any(word.type == "BARS" and word.lower() in ("latest", "daily") for word in words)


def _joined(sign: str, *parts: Node) -> Node:
    node = Operation(parts, sign)
    if node.depth > DEEPEST:
        raise NotUnderstood.too_deep()
    return node


def _all_or_any(sign: str, parts: list[Node]) -> Node:
    flat = [each for part in parts for each in (part.parts if getattr(part, "sign", "") == sign else [part])]
    return _joined(sign, *flat) if flat[1:] else flat[0]


def _of_one_series(left: Node, right: Node) -> tuple[Node, Node]:
    """In "nifty above 200 DMA" the average is Nifty's. Nobody compares an index's level with a share's average."""
    if isinstance(left, Series) and isinstance(right, Call) and left.parts == right.parts == (CLOSE,):
        return left, Series((right,), left.symbol)
    return left, right


class Builder:
    """Reads one text, and gathers what the trader should be told of it."""

    def __init__(self, text: str, tree: Words, inputs: tuple[str, ...] = ()) -> None:
        """`inputs` are the names that a function's formula gives to what it works on."""
        self.text = text
        self.is_chartink = is_chartink(tree)
        self.inputs = inputs
        self.notes: list[str] = []
        self.left_out: list[str] = []
        self._depth = 0
        self._unit = Unit.DAY
        self._list: str | None = None  # the segment of the group being read

    def _refusal(self, tree: Words, problem: str) -> NotUnderstood:
        return NotUnderstood.at(self.text[tree.meta.start_pos : tree.meta.end_pos], tree.meta.start_pos, problem)

    def _deeper(self, steps: int) -> None:
        self._depth += steps
        if self._depth > 2 * DEEPEST:  # before Python's own stack runs out; the nodes' depth is the stated limit
            raise NotUnderstood.too_deep()

    def condition(self, tree: Words) -> Node | None:
        """Without the tests that cannot be computed. None if that leaves nothing."""
        self._deeper(1)
        try:
            if tree.data in ("any", "all"):
                parts = [part for child in tree.children if (part := self.condition(child))]
                return _all_or_any("or" if tree.data == "any" else "and", parts) if parts else None
            if tree.data == "denial":
                part = self.condition(tree.children[0])
                return part and _joined("not", part)
            if tree.data == "segment":
                return self._within_segment(*tree.children)
            if tree.data in ("brackets", "quoted"):
                return self.condition(tree.children[0])
            return self._test(tree)
        except Uncomputable as part:
            self.left_out.append(str(part))
            return None
        finally:
            self._depth -= 1

    def _within_segment(self, word: Token, group: Words) -> Node | None:
        """A segment is the list of shares that Chartink runs a group on."""
        name, outer = word.strip("{} ").lower(), self._list
        if name not in ("cash", outer):
            is_private = name.lstrip("-").isdigit() and name not in PUBLIC_LISTS
            title = f"the list {word}" if is_private else PUBLIC_LISTS.get(name, name.upper())
            if outer and group.data == "denial":
                raise Uncomputable(f"the exclusion of {title} (its members are not known here)")
            if outer and is_private:
                self.left_out.append(f"{title} (a private list)")
            else:
                self.notes.append(f"Chartink runs it on {title}. Here it runs on the instruments that you choose.")
        self._list = name
        try:
            return self.condition(group)
        finally:
            self._list = outer

    def _test(self, tree: Words) -> Node:
        node = self.node(tree)
        if not node.is_yes_or_no:
            raise self._refusal(tree, "is a number, not a test. Compare it with something, as in close > 100.")
        return node

    def _value(self, tree: Words, may_be_percent: bool = False) -> Node:
        node = self.node(tree)
        if node.is_yes_or_no:
            raise self._refusal(tree, "is a test, where a number is needed.")
        if (
            isinstance(node, Number)
            and "%" in self.text[tree.meta.start_pos : tree.meta.end_pos]
            and not may_be_percent
        ):
            raise self._refusal(tree, "could mean several things in a sum. For 2% more, write * 1.02.")
        return node

    def node(self, tree: Words) -> Node:
        self._deeper(1)
        try:
            node: Node = getattr(self, f"_{tree.data}")(tree)
        finally:
            self._depth -= 1
        if node.depth > DEEPEST:
            raise NotUnderstood.too_deep()
        return node

    def _any(self, tree: Words) -> Node:
        return _all_or_any("or", [self._test(child) for child in tree.children])

    def _all(self, tree: Words) -> Node:
        return _all_or_any("and", [self._test(child) for child in tree.children])

    def _denial(self, tree: Words) -> Node:
        return _joined("not", self._test(tree.children[0]))

    def _brackets(self, tree: Words) -> Node:
        return self.node(tree.children[-1])

    _quoted = _where = _brackets

    def _segment(self, tree: Words) -> Node:
        raise self._refusal(tree, "names a list of shares inside a sum or an indicator, where it has no meaning.")

    def _sides(self, trees: list[Words]) -> list[Node]:
        """Every side is read, so that a slip after a part that cannot be computed is still found."""
        sides, missing = [], []
        for tree in trees:
            try:
                sides.append(self._value(tree, may_be_percent=True))
            except Uncomputable as part:
                missing.append(part)
        if missing:
            raise missing[0]
        return sides

    def _comparison(self, tree: Words) -> Node:
        signs = [
            next(sign for pattern, sign in COMPARISONS.items() if re.search(pattern, " ".join(word.lower().split())))
            for word in tree.children[1::2]
        ]
        pairs = (_of_one_series(*pair) for pair in pairwise(self._sides(tree.children[::2])))
        return _all_or_any("and", [_joined(sign, *pair) for sign, pair in zip(signs, pairs, strict=True)])

    def _between(self, tree: Words) -> Node:
        value, low, high = self._sides([tree.children[0], *tree.children[2:]])
        return _joined("and", _joined(">=", value, low), _joined("<=", value, high))

    def _chain(self, tree: Words) -> Node:
        first, *values = [self._value(child) for child in tree.children[::2]]
        steps = list(zip([SIGNS.get(word, str(word)) for word in tree.children[1::2]], values, strict=True))
        if self.is_chartink:
            node = reduce(lambda left, step: _joined(step[0], left, step[1]), steps, first)
            if re.search(r"[-+].*[*/]", "".join(sign for sign, _ in steps)):
                self.notes.append(f"Chartink works from left to right, so this is read as {writing.text_of(node)}.")
            return node
        terms = [("+", first)]
        for sign, value in steps:
            if sign in "*/":
                terms[-1] = terms[-1][0], _joined(sign, terms[-1][1], value)
            else:
                terms.append((sign, value))
        return reduce(lambda left, term: _joined(term[0], left, term[1]), terms[1:], terms[0][1])

    def _sign(self, tree: Words) -> Node:
        word, operand = tree.children
        if word.type == "MINUS" and re.match(r".\d+\s*[a-z]+\s+ago", self.text[word.start_pos :], re.IGNORECASE):
            raise self._refusal(tree, LOOKS_AHEAD)
        value = self._value(operand, may_be_percent=True)
        if word.type == "PLUS":
            return value
        return Number((), -value.value) if isinstance(value, Number) else _joined("*", Number((), -1), value)

    def _number(self, tree: Words) -> Node:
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

    def _call(self, tree: Words) -> Node:
        words, *arguments = tree.children
        name = self.text[words.meta.start_pos : words.meta.end_pos]
        if name in self.inputs:
            return Call((), name)
        node = calls.call(name, [self.node(each) for each in arguments], words.meta.start_pos, self.is_chartink)
        if node.name.startswith("macd"):
            first, second, signal = node.numbers
            if self.is_chartink and arguments and first < second:
                self.notes.append(
                    f"Chartink puts MACD's slow period first, and this has {first:g} first. It is read here as fast "
                    f"{first:g} and slow {second:g}, so Chartink's own results may have the opposite sign."
                )
            return replace(node, numbers=(min(first, second), max(first, second), signal))
        return node

    def _short_call(self, tree: Words) -> Node:
        """As in 200 DMA, RSI 14 and 52 week high."""
        words = next(child for child in tree.children if isinstance(child, Tree))
        name, number = self.text[words.meta.start_pos : words.meta.end_pos], self._number(tree)
        assert isinstance(number, Number)
        if name.lower() == "number":  # as Chartink's page writes a constant
            return number
        if extreme := re.fullmatch(r"(day|week)s?\s+(high|low)", name.lower()):
            days = Number((), round(number.value * TRADING_DAYS[extreme[1]]))
            name = "highest" if extreme[2] == "high" else "lowest"
            return calls.call(name, [Call((), extreme[2]), days], words.meta.start_pos, self.is_chartink)
        return calls.call(name, [number], words.meta.start_pos, self.is_chartink)

    def _prefix(self, tree: Words) -> Node:
        return self._prefixed(*tree.children)

    def _suffix(self, tree: Words) -> Node:
        return self._prefixed(*reversed(tree.children))

    def _prefixed(self, word: Token, operand: Words) -> Node:
        said = word.lower()
        if word.type == "INTRADAY":
            raise Uncomputable(f"{said.split(']')[-1].strip()} candles (intraday)")
        if word.type in ("INDEX", "SYMBOL"):
            symbol = canonical(re.sub(r"^rs:|'s$|[.']", "", said))
            part = self.node(operand)
            return part if isinstance(part, Series | Number) else Series((part,), symbol)
        digits = re.search(r"\d+", said)
        bars = int(digits[0][:12]) if digits else int(word.type == "AGO")
        if bars and "-" in said:
            raise NotUnderstood.at(word, word.start_pos or 0, LOOKS_AHEAD)
        unit = next((each for each in Unit if each in said), Unit.DAY if word.type == "BARS" else None)
        node = self._on_bars(unit or self._unit, operand, bars)
        if max([bars, *(each.bars for each in (node, *node.parts) if isinstance(each, Ago))]) > LONGEST_PERIOD:
            most = formats.number(LONGEST_PERIOD, 0)
            raise NotUnderstood.at(word, word.start_pos or 0, f"goes too far back. The limit is {most} bars.")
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
