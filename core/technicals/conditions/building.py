"""From the grammar's tree of words to a condition's tests."""

import re
from itertools import pairwise

from lark import Token

from core.technicals.conditions import calls, comparing, implied_subjects, nodes, writing
from core.technicals.conditions.calls import Uncomputable
from core.technicals.conditions.chartink import PUBLIC_LISTS
from core.technicals.conditions.errors import NotUnderstood
from core.technicals.conditions.limits import MOST_INDICATORS
from core.technicals.conditions.nodes import CROSSES, Call, Node, Number, Operation, Series, Unit, all_or_any, joined
from core.technicals.conditions.values import ValueBuilder, Words

NUMBER = re.compile(r"-?[0-9]*\.?[0-9]+")
EXTREME = re.compile(r"high|low|(highest|lowest)\b.*", re.IGNORECASE)
OF_DAYS = re.compile(r"day|daily|latest|dma|\dd\b", re.IGNORECASE)


def _number_in(word: Token) -> float:
    return float(NUMBER.findall(word)[0][:15])


class Builder(ValueBuilder):
    """Reads one text, and gathers what the trader should be told of it."""

    def __init__(self, text: str, tree: Words, inputs: tuple[str, ...] = ()) -> None:
        super().__init__(text, tree, inputs)
        self.left_out: list[str] = []
        self._list: str | None = None  # the segment of the group being read
        self._subject: Words = None  # the first value of the last test, for "and below 70"
        self._unknown = 0

    def condition(self, tree: Words) -> Node | None:
        """Without the tests that cannot be computed. None if that leaves nothing."""
        self._deeper(1)
        try:
            if tree.data in ("any", "all"):
                parts = [part for child in tree.children if (part := self.condition(child))]
                return all_or_any("or" if tree.data == "any" else "and", parts) if parts else None
            if tree.data == "denial":
                part = self.condition(tree.children[0])
                return part and joined("not", part)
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

    def _any(self, tree: Words) -> Node:
        return all_or_any("or", [self._test(child) for child in tree.children])

    def _all(self, tree: Words) -> Node:
        return all_or_any("and", [self._test(child) for child in tree.children])

    def _denial(self, tree: Words) -> Node:
        return joined("not", self._test(tree.children[0]))

    def _segment(self, tree: Words) -> Node:
        raise self._refusal(tree, "names a list of shares inside a sum or an indicator, where it has no meaning.")

    def _lasting(self, tree: Words) -> Node:
        """As in "for 3 days" and "within the last 5 days"."""
        test, word = self._test(tree.children[0]), tree.children[1]
        if self._unit is not Unit.DAY or (test.has_longer_bars and "day" not in word.lower()):
            raise self._refusal(tree, "mixes two lengths of bar. Write it as in weekly count(close > open, 3) = 3.")
        days = Number((), _number_in(word))
        count = calls.call("count", [test, days], word.start_pos, False, self.notes)
        if not word.lower().startswith("for"):
            return joined(">=", count, Number((), 1))
        return joined("=", count, days)

    def _said_of(self, tree: Words) -> Node:
        return self._predicated(*tree.children)

    def _denied_of(self, tree: Words) -> Node:
        return joined("not", self._predicated(*tree.children))

    def _continued(self, tree: Words) -> Node:
        if self._subject is None:
            raise self._refusal(tree, "needs a value before it, such as close.")
        return self._predicated(self._subject, tree.children[0])

    def _predicated(self, subject: Words, predicate: Words) -> Node:
        try:
            node: Node = getattr(self, f"_is_{predicate.data}")(subject, *predicate.children)
        finally:
            self._subject = subject
        return self._of_one_series(node)

    def _each_value(self, trees: list[Words]) -> list[Node]:
        """Every one is read, so that a slip after a part that cannot be computed is still found."""
        values, missing = [], []
        for tree in trees:
            try:
                values.append(self._value(tree, may_be_percent=True))
            except Uncomputable as part:
                missing.append(part)
        self._unknown += len(missing)
        if self._unknown > MOST_INDICATORS:
            raise NotUnderstood.too_many(MOST_INDICATORS, "parts that cannot be computed")
        if missing:
            raise missing[0]
        return values

    def _sides(self, *trees: Words) -> list[Node]:
        """The values of one test, each read in the light of the first."""
        values = self._each_value(list(trees))
        first = next((each for each in values if not isinstance(each, Number)), values[0])
        sides = []
        for tree, value in zip(trees, values, strict=True):
            meant = value
            if isinstance(value, Number) and self._is_percent(tree, value):
                meant = comparing.as_a_number(value, first)
            elif value is not first and not self.is_chartink:
                meant = self._beside(first, tree, value)
            sides.append(self._read_as(meant, value))
        return sides

    def _beside(self, first: Node, tree: Words, literal: Node) -> Node:
        names = list(tree.find_data("name"))
        value = literal
        is_bare = not re.search(r"\(|\d", self._said(tree).split("[")[0])
        if len(names) == 1 and not calls.has_an_input(self._said(names[0])):
            if is_bare:
                value = implied_subjects.with_the_same_settings(first, value)
            value = implied_subjects.of_the_same_value(first, value)
        bars = implied_subjects.longer_bars_of(first)
        if bars is None and tree.data == "suffix":
            return implied_subjects.so_many_days_earlier(value)
        if bars is None or value.has_longer_bars or not nodes.terms(value) or OF_DAYS.search(self._said(tree)):
            return value
        is_another_indicator = isinstance(value, Call) and value.numbers and value != nodes.unwrapped(first)
        is_in_words = (is_bare and is_another_indicator) or any(tree.find_data("short_call"))
        if value != literal or is_in_words or implied_subjects.is_an_echo(first, value):
            return implied_subjects.on_the_same_bars(first, value)
        if value != nodes.CLOSE:
            way = f"For {bars.unit}s, put {bars.unit.adjective} before it too."
            self.notes.append(f"{writing.text_of(value)} is of daily bars. {way}")
        return value

    def _of_one_series(self, test: Node) -> Node:
        """Each comparison in it by itself, so that its text reads back the same."""
        if not isinstance(test, Operation):
            return test
        if test.sign in nodes.LOGIC:
            return joined(test.sign, *map(self._of_one_series, test.parts))
        left, right = test.parts
        meant = joined(test.sign, *implied_subjects.of_one_series([left, right]))
        is_plain = isinstance(left, Series) and isinstance(right, Call) and left.parts == right.parts == (nodes.CLOSE,)
        return meant if is_plain else self._read_as(meant, test)

    def _before_today(self, tree: Words, level: Node) -> Node:
        """Nothing can pass a "20 day high" that includes it, so that is the high of the 20 days before."""
        while tree.data == "brackets" or (tree.data == "prefix" and tree.children[0].type != "AGO"):
            tree = tree.children[-1]
        if tree.data == "over_a_period" and EXTREME.fullmatch(self._said(tree.children[1])):
            return self._read_as(nodes.one_bar_before(level), level)
        return level

    def _test_of(self, sign: str, left: Node, right: Node) -> Node:
        bars, other = implied_subjects.longer_bars_of(left), implied_subjects.longer_bars_of(right)
        if sign in CROSSES and bars and (isinstance(right, Number) or (other and other.unit is bars.unit)):
            self.notes.append(
                f"This holds on the day of the cross. To compare with the {bars.unit} before, as a "
                f"{bars.unit.adjective} chart does, put the whole cross in brackets after one {bars.unit.adjective}."
            )
        return joined(sign, left, right)

    def _dates_the_test(self, subject: Words, sign: str, last: Words) -> bool:
        """Whether a closing "yesterday" says when it happened, as in "rsi crossed above 30 yesterday"."""
        if last.data != "suffix" or last.children[1].type != "AGO":
            return False
        value, level = map(nodes.unwrapped, self._each_value([subject, last.children[0]]))
        is_another_indicator = isinstance(level, Call) and bool(level.numbers) and level != value
        return isinstance(level, Number) or (sign in CROSSES and is_another_indicator)

    def _is_compared(self, *words: Words) -> Node:
        if self._dates_the_test(words[0], comparing.sign_of(words[-2]), words[-1]):
            level, when = words[-1].children
            if not re.search("day|bar|candle", when, re.IGNORECASE):
                raise self._refusal(words[-1], "does not say on which day. Write it as in weekly rsi[1] > 60.")
            self.is_literal = False
            days = _number_in(when) if when[0].isdigit() else 1
            return nodes.earlier(self._of_one_series(self._is_compared(*words[:-1], level)), int(days))
        trees, signs = words[::2], [comparing.sign_of(word) for word in words[1::2]]
        for (before, after), middle in zip(pairwise(words[1::2]), trees[1:], strict=False):
            is_an_amount = not any(middle.find_data("name")) or middle.data == "chain" or not before[0].isalpha()
            if after[0].isalpha() and is_an_amount:
                raise self._refusal(middle, f"cannot come before “{after}”. Write a sum, as in close > sma(50) + 5.")
        sides = self._sides(*trees)
        if signs != ["="]:
            sides = [self._before_today(tree, side) for tree, side in zip(trees, sides, strict=True)]
        return all_or_any(
            "and", [self._test_of(sign, *pair) for sign, pair in zip(signs, pairwise(sides), strict=True)]
        )

    def _cross(self, tree: Words) -> Node:
        """Pine's ta.cross is either way, and AmiBroker's Cross upwards."""
        word, *trees = tree.children
        signs = {"ta.cross": CROSSES, "cross": CROSSES[:1]}.get(word.lower(), (comparing.sign_of(word),))
        sides = self._sides(*trees)
        return self._of_one_series(all_or_any("or", [self._test_of(sign, *sides) for sign in signs]))

    def _is_margin(self, subject: Words, *words: Words) -> Node:
        *before, margin, tree = words
        value, level = self._sides(subject, tree)
        percent = _number_in(margin) * (1 if comparing.sign_of(margin) == ">" else -1)
        is_beyond = ("high" in self._said(tree).lower()) == (percent > 0)
        self.is_literal = False
        return comparing.by_a_margin(
            value, "".join(before), percent, self._before_today(tree, level) if is_beyond else level
        )

    def _is_within(self, subject: Words, word: Token, tree: Words) -> Node:
        value, level = self._sides(subject, tree)
        return comparing.within(value, _number_in(word), level)

    def _is_between(self, *trees: Words) -> Node:
        value, low, high = self._sides(*trees)
        self.is_literal &= isinstance(low, Number) and isinstance(high, Number) and low.value <= high.value
        return comparing.between(value, low, high)

    def _is_range(self, subject: Words, word: Token) -> Node:
        """As in "between 40-55"."""
        [value] = self._sides(subject)
        ends = [Number((), float(end[:15])) for end in NUMBER.findall(re.sub(r"(\d\s*%?\s*)-", r"\1 ", word, count=1))]
        return comparing.between(value, *(comparing.as_a_number(end, value) if "%" in word else end for end in ends))

    def _is_trend(self, subject: Words, word: Token) -> Node:
        [value] = self._sides(subject)
        return self._test_of(
            ">" if word.lower() in ("rising", "increasing") else "<", value, nodes.one_bar_before(value)
        )
