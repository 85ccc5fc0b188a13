"""A condition written out: as text that reads back to the same nodes, and in plain words."""

import numpy as np

from core.base import formats
from core.market.instruments import BANKNIFTY, NIFTY, VIX
from core.technicals.conditions import functions, implied_subjects, nodes
from core.technicals.conditions.functions import FUNCTIONS
from core.technicals.conditions.nodes import CLOSE, Ago, Bars, Call, Node, Number, Operation, Series, Unit

SHORT_NAMES = {NIFTY: "nifty", BANKNIFTY: "banknifty", VIX: "vix"}
TITLES = {NIFTY: "NIFTY 50", BANKNIFTY: "BANK NIFTY", VIX: "India VIX"}
IN_WORDS = {
    ">": "is above",
    ">=": "is at least",
    "<": "is below",
    "<=": "is at most",
    "=": "equals",
    "!=": "is not",
    "-": formats.MINUS,
    "*": "\N{MULTIPLICATION SIGN}",
    "/": "\N{DIVISION SIGN}",
}
# Signs of one rank may follow each other without brackets.
RANKS = {"+": 1, "-": 1, "*": 2, "/": 2}


def _digits(value: float) -> str:
    return np.format_float_positional(value + 0.0, trim="-")


def _has_usual_input(node: Call) -> bool:
    return node.parts == (Call((), FUNCTIONS[node.name].source),)


def _needs_brackets(parent: Operation, place: int) -> bool:
    """Wherever two orders of working could differ, so that the text means the same in Chartink's order."""
    part = parent.parts[place]
    if not isinstance(part, Operation):
        return False
    if parent.sign in nodes.ARITHMETIC:
        return place > 0 or RANKS[part.sign] != RANKS[parent.sign]
    return parent.sign == "not" or part.sign in ("and", "or")


def _tight(node: Node) -> str:
    """As it is written after a prefix or before an offset."""
    return text_of(node) if isinstance(node, Call | Ago) else f"({text_of(node)})"


def text_of(node: Node) -> str:
    match node:
        case Number():
            return _digits(node.value)
        case Call():
            is_implied = _has_usual_input(node) and functions.NEEDED not in FUNCTIONS[node.name].defaults
            inputs = () if is_implied and node.numbers else node.parts
            arguments = ", ".join([*map(text_of, inputs), *map(_digits, node.numbers)])
            daily = "" if implied_subjects.counted_in_longer_bars(node) is node else "daily "
            return f"{daily}{node.name}({arguments})" if arguments else node.name
        case Ago():
            return f"{_tight(node.parts[0])}[{node.bars}]"
        case Bars():
            return f"{node.unit.adjective} {_tight(node.parts[0])}"
        case Series() if node.symbol in SHORT_NAMES:
            return f"{SHORT_NAMES[node.symbol]} {_tight(node.parts[0])}"
        case Series():
            return f"'{node.symbol}'.{_tight(node.parts[0])}"
    assert isinstance(node, Operation)
    parts = [f"({text_of(each)})" if _needs_brackets(node, at) else text_of(each) for at, each in enumerate(node.parts)]
    if node.sign in nodes.COMPARISONS and implied_subjects.is_an_echo(*node.parts):
        parts[1] = f"daily {_tight(node.parts[1])}"
    return f"not {parts[0]}" if node.sign == "not" else f" {node.sign} ".join(parts)


def _grouped(node: Node, unit: Unit) -> str:
    words = words_of(node, unit)
    return f"({words})" if isinstance(node, Operation) else words


def _call_in_words(node: Call, unit: Unit) -> str:
    template = FUNCTIONS[node.name].words
    if "({x})" in template:
        inputs = ", ".join(words_of(part, unit) for part in node.parts)
    else:
        # The bar's length is said once, by the outer indicator.
        is_price = all(isinstance(part, Call) and not part.numbers for part in node.parts)
        inputs = "".join(_grouped(part, Unit.DAY if is_price else unit) for part in node.parts)
    settings = list(map(_digits, node.numbers))
    of = "" if _has_usual_input(node) else f" of {inputs}"
    bare = inputs if "({x})" in template else inputs.removeprefix("the ")
    words = template.format(*settings, all=", ".join(settings), unit=unit, x=bare, of=of)
    if node.is_yes_or_no:
        return f"the {unit} makes {words}"
    if unit is Unit.DAY or node.is_of_the_market or "{unit}" in template or "({x})" in template:
        return words
    return f"the {unit.adjective} {words.removeprefix('the ')}"


def words_of(node: Node, unit: Unit = Unit.DAY) -> str:
    match node:
        case Number():
            places = len(_digits(node.value).partition(".")[2])
            return formats.number(node.value, places)
        case Call():
            return _call_in_words(node, unit)
        case Ago():
            is_plain = isinstance(node.parts[0], Call) and all(not each.parts for each in node.parts[0].parts)
            words = words_of(node.parts[0], unit)
            return f"{words if is_plain else f'({words})'} {formats.count(node.bars, unit)} ago"
        case Bars():
            return _grouped(node.parts[0], node.unit)
        case Series():
            title = TITLES.get(node.symbol, node.symbol)
            if node.parts == (CLOSE,) and unit is Unit.DAY:
                return title
            return f"{title}'s {_grouped(node.parts[0], unit).removeprefix('the ')}"
    assert isinstance(node, Operation)
    parts = [(_grouped if _needs_brackets(node, at) else words_of)(each, unit) for at, each in enumerate(node.parts)]
    if node.sign == "not":
        return f"it is not so that {parts[0]}"
    return (f", {node.sign} " if node.sign in nodes.LOGIC else f" {IN_WORDS.get(node.sign, node.sign)} ").join(parts)
