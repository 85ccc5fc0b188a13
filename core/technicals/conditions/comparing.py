"""The ways of comparing values, each put in terms of the plain signs."""

import re

from core.technicals.conditions import nodes, units
from core.technicals.conditions.nodes import Node, Number, all_or_any, joined
from core.technicals.conditions.units import Scale

UPWARDS = "above|over|greater|more|higher"
DOWNWARDS = "below|under|less|lower"
# The first pattern that is found in a comparison's words decides its sign.
SIGNS = {
    "cross.*(above|over)": nodes.CROSSES_ABOVE,
    "cross": nodes.CROSSES_BELOW,
    "!=|<>|≠|not": "!=",
    f">=|=>|≥|least|({UPWARDS}).*equal|at or ({UPWARDS})": ">=",
    f"<=|=<|≤|most|({DOWNWARDS}).*equal|at or ({DOWNWARDS})": "<=",
    f">|{UPWARDS}": ">",
    f"<|{DOWNWARDS}": "<",
    "": "=",
}
FLIPPED = {">": "<", ">=": "<="}


class Unclear(Exception):
    """Words that could mean several things. The message follows them."""


def sign_of(words: str) -> str:
    return next(sign for pattern, sign in SIGNS.items() if re.search(pattern, " ".join(words.lower().split())))


def between(value: Node, one: Node, other: Node) -> Node:
    """Whichever end is the higher."""
    low: Node
    high: Node
    if isinstance(one, Number) and isinstance(other, Number):
        low, high = sorted((one, other), key=lambda end: end.value)
    else:
        low, high = nodes.Call((one, other), "least"), nodes.Call((one, other), "greatest")
    return all_or_any("and", [joined(">=", value, low), joined("<=", value, high)])


def as_a_number(percent: Number, beside: Node) -> Number:
    """2% is 2 beside a change in percent, and 0.02 beside a ratio."""
    scale = units.of(beside)
    if scale not in (Scale.PERCENT, Scale.RATIO):
        raise Unclear("does not say of what. Write it as in close > 2% above close[1], or change > 2%.")
    return percent if scale is Scale.PERCENT else Number((), round(percent.value / 100, 12))


def part_of(percent: float, level: Node) -> Node:
    return joined("*", level, Number((), round(percent / 100, 12)))


def moved(level: Node, percent: float) -> Node:
    """So many percent above a level, or below it if that is negative."""
    if not units.is_a_size(level) or percent <= -100:
        raise Unclear("has no one meaning for that value. Write it as a sum, such as rsi[1] + 5 or rsi[1] * 1.05.")
    return part_of(100 + percent, level)


def within(value: Node, percent: float, level: Node) -> Node:
    return all_or_any("and", [joined(">=", value, moved(level, -percent)), joined("<=", value, moved(level, percent))])


def by_a_margin(value: Node, words: str, percent: float, level: Node) -> Node:
    """As in "close more than 5% below sma(50)". `words` come before the percentage, which is negative for below."""
    sign, mark = sign_of(words or "at least"), moved(level, percent)
    is_of_the_gap = not words or bool(re.search("than|least|most", words, re.IGNORECASE))
    if is_of_the_gap and sign in ("<", "<="):
        signs = (">=", sign) if percent > 0 else ("<=", sign.replace("<", ">"))
        return all_or_any("and", [joined(signs[0], value, level), joined(signs[1], value, mark)])
    if percent < 0 and sign in FLIPPED:
        if not is_of_the_gap:
            raise Unclear("could mean either side of that level. Write “more than 5% below”, or “> 95% of”.")
        sign = FLIPPED[sign]
    return joined(sign, value, mark)
