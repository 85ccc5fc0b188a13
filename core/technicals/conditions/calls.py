"""From a name and its arguments, as traders spell and order them, to a call of a known function."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import replace

from core.base import formats
from core.market.candles import COLUMNS
from core.technicals.conditions import chartink, functions, nodes
from core.technicals.conditions.errors import NotUnderstood
from core.technicals.conditions.functions import BY_SPELLING, FUNCTIONS, Function
from core.technicals.conditions.limits import LONGEST_PERIOD
from core.technicals.conditions.nodes import Call, Node, Number

LOOKS_AHEAD = "looks ahead. A condition can use only the day's own candle and earlier ones."
LATER = re.compile(r"\b(tomorrow|next|future|later|ahead|forward)(\b|_)|lagging span|chikou")
COMPANY_FIGURES = re.compile(
    r"\b(market ?cap\w*|mcap|p ?e|p ?b|eps|roe|roce|ttm|profit|sales|revenue|income|debt|loans?|equity|book|face value"
    r"|dividend|yield|margin|promoters?|holdings?|investors|fii|dii|reserves?|assets?|liabilities|net ?worth|ebitda?"
    r"|earnings?|tax|cash|capital|ratio|interest|depreciation|expenses?|percentage|shareholders?|sector|industry)\b"
)
EXCHANGE_FIGURES = re.compile(r"\b(vwap|fno|lot size|open interest|oi|deliver\w*|buyer|seller|orders?|trades)\b")
NEEDS_TWO_BARS = {"rsi", "stoch_rsi", "adx", "cci", "mfi", "williams_r", "stdev", "cmo", "percent_b"}
NEEDS_TWO_BARS |= {"upper_band", "lower_band", "aroon_up", "aroon_down", "aroon_osc", "percent_rank"}
KNOWN_WORDS = sorted(
    {word for spelling in functions.SPELLINGS for word in spelling.split()}
    | {"latest", "daily", "weekly", "monthly", "days", "ago", "nifty", "and", "or", "crosses", "above", "below"}
)
ACROSS = {"highest": "greatest", "lowest": "least"}
LIBRARY = re.compile(r"\A(ta|talib|math|np)\.", re.IGNORECASE)
# Names that mean something else after a library's prefix.
IN_LIBRARIES = {"ta.change": "momentum", "ta.stoch": "fast_k", "math.max": "greatest", "math.min": "least"}
NOT_OURS = ("ta.max", "ta.min", "ta.range", "math.avg")
PINE_SOURCES = {"ta.highest": "high", "ta.lowest": "low"}
WIDEST_MULTIPLE = 6  # of an ATR or a deviation; a larger number is a period


class Uncomputable(Exception):
    """A part that needs more than daily candles. The message names it."""


def _unknown(name: str, index: int, is_chartink: bool) -> Exception:
    lowered = name.lower().replace("_", " ")
    if LATER.search(lowered):
        return NotUnderstood.at(name, index, LOOKS_AHEAD)
    if EXCHANGE_FIGURES.search(lowered):
        return Uncomputable(f"{lowered} (not in a daily candle)")
    if COMPANY_FIGURES.search(lowered):
        return Uncomputable(f"{lowered} (a company figure)")
    # In a Chartink clause, a word that is like none of ours is more likely an indicator that we lack than a slip.
    likeness = 0.8 if is_chartink else 0.6
    strange = next((word for word in re.finditer(r"\S+", name) if word[0].lower() not in KNOWN_WORDS), None)
    guesses = [(name, index, [*functions.SPELLINGS], 0.85)]
    if strange:
        guesses.append((strange[0], index + strange.start(), KNOWN_WORDS, likeness))
    for word, place, known, cutoff in guesses:
        if nearest := difflib.get_close_matches(word[:60].lower(), known, 1, cutoff):
            return NotUnderstood.at(word, place, f"is not a word that conditions know. Did you mean “{nearest[0]}”?")
    if is_chartink:
        return Uncomputable(f"{lowered[:60]} (not among the indicators here)")
    return NotUnderstood.at(
        name, index, "is not a price or an indicator. Try close, volume, sma(close, 50) or rsi(14)."
    )


def _settings(function: Function, given: Sequence[float], name: str, index: int) -> tuple[float, ...]:
    if function.defaults == functions.STOCHASTIC and len(given) == 3 and given[1] == given[2]:
        given = given[:2]  # as in (14, 3, 3)
    if len(given) > len(function.defaults):
        most = formats.count(len(function.defaults), "number") if function.defaults else "no number"
        raise NotUnderstood.at(name, index, f"takes {most}, and has {len(given)}.")
    if function.defaults == functions.PACES and len(given) == 2:
        given = (given[0], *given)  # the step is also the start
    if functions.NEEDED in function.defaults[len(given) :]:
        example = "close > open" if function.name in functions.COUNTS else "close"
        raise NotUnderstood.at(name, index, f"needs a period, as in {function.name}({example}, 20).")
    for place, (default, number) in enumerate(zip(function.defaults, given, strict=False)):
        least = (
            2 if (function.name in NEEDS_TWO_BARS and not place) or (function.name[:4] == "macd" and place < 2) else 1
        )
        if isinstance(default, int) and not (number == int(number) and least <= number <= LONGEST_PERIOD):
            limits = f"a whole number from {least} to {formats.number(LONGEST_PERIOD, 0)}"
            raise NotUnderstood.at(name, index, f"needs a period that is {limits}, not {number:g}.")
        if isinstance(default, float) and not 0 < number <= 100:
            raise NotUnderstood.at(name, index, f"needs a setting above 0 and up to 100, not {number:g}.")
    return tuple(map(float, (*given, *function.defaults[len(given) :])))


def _inputs(function: Function, given: Sequence[Node], name: str, index: int) -> tuple[Node, ...]:
    columns = COLUMNS[1:] if function.source == "hlc3" else function.columns
    if len(given) > function.inputs and all(isinstance(each, Call) and each.name in columns for each in given):
        given = ()  # as in atr(high, low, close, 14)
    if len(given) > function.inputs:
        most = formats.count(function.inputs, "value") if function.inputs else "no value"
        raise NotUnderstood.at(name, index, f"takes {most} to work on, and has {len(given)}.")
    if function.name in functions.COUNTS:
        if not (given and given[0].is_yes_or_no):
            raise NotUnderstood.at(name, index, f"needs a test to count, as in {function.name}(close > open, 10).")
    elif any(each.is_yes_or_no for each in given):
        raise NotUnderstood.at(name, index, "works on a number, not a test. To count tests, use count.")
    elif not given and function in functions.ARITHMETIC:
        raise NotUnderstood.at(name, index, f"needs a value, as in {function.name}(close - open).")
    return tuple(given) or (Call((), function.source),) * function.inputs


def _named(name: str) -> tuple[Function, list[Node]] | None:
    """The function, and the arguments that are part of its name, as in sma50 and average volume."""
    lowered = LIBRARY.sub("", IN_LIBRARIES.get(name.lower(), name.lower()))
    if function := BY_SPELLING.get(functions.squeezed(lowered)):
        return function, []
    if (joined := re.fullmatch(r"([a-z_]+?)_?([0-9]{1,6})", lowered)) and (found := _named(joined[1])):
        return found[0], [*found[1], Number((), float(joined[2]))]
    words = lowered.split()
    for value, rest in ((words[0], words[1:]), (words[-1], words[:-1])):
        of, function = BY_SPELLING.get(value), BY_SPELLING.get(functions.squeezed("".join(rest)))
        if of and function and not of.defaults and not of.inputs and functions.NEEDED in function.defaults:
            return function, [Call((), of.name)]
    return None


def has_an_input(name: str) -> bool:
    """Whether the name says what it works on."""
    found = _named(name)
    return bool(found and any(isinstance(each, Call) for each in found[1]))


def _ref(arguments: Sequence[Node], name: str, index: int) -> Node:
    """AmiBroker's, which counts back with negative numbers."""
    match arguments:
        case [value, Number(value=bars)] if bars == int(bars) and -LONGEST_PERIOD <= bars <= 0:
            return nodes.earlier(value, -int(bars))
        case [_, Number(value=bars)] if bars > 0:
            raise NotUnderstood.at(name, index, LOOKS_AHEAD)
    raise NotUnderstood.at(name, index, "needs a value and a number of bars back, as in Ref(close, -1).")


def _in_order(function: Function, numbers: list[float], name: str, notes: list[str]) -> list[float]:
    """A period and a multiple, whichever was given first."""
    if list(map(type, function.defaults)) != [int, float] or len(numbers) != 2:
        return numbers
    period, multiple = reversed(numbers) if name.lower() == "ta.supertrend" else numbers
    if period >= multiple:
        return [period, multiple]
    if multiple == int(multiple) and (multiple > WIDEST_MULTIPLE or period != int(period)):
        period, multiple = multiple, period
    notes.append(
        f"{function.name} takes its period first, and then its multiple. "
        f"This is read as a period of {period:g} and a multiple of {multiple:g}."
    )
    return [period, multiple]


def _fast_first(node: Call, numbers: Sequence[float], is_chartink: bool, notes: list[str]) -> Call:
    first, second, signal = node.numbers
    if is_chartink and numbers and first < second:
        notes.append(
            f"Chartink puts MACD's slow period first, and this has {first:g} first. It is read here as fast "
            f"{first:g} and slow {second:g}, so Chartink's own results may have the opposite sign."
        )
    return replace(node, numbers=(min(first, second), max(first, second), signal))


def call(name: str, arguments: Sequence[Node], index: int, is_chartink: bool, notes: list[str]) -> Node:
    """Numbers are settings and the rest are inputs, so max(20, high) and highest(high, 20) are the same.

    What the trader should be told of the reading is added to `notes`.
    """
    if name.lower() == "ref":
        return _ref(arguments, name, index)
    if name.lower() in NOT_OURS or (found := _named(name)) is None:
        raise _unknown(name, index, is_chartink)
    function, arguments = found[0], [*found[1], *arguments]
    numbers = [each.value for each in arguments if isinstance(each, Number)]
    inputs = [each for each in arguments if not isinstance(each, Number)]
    if function.name in ACROSS and len(inputs) > 1:
        function = FUNCTIONS[ACROSS[function.name]]
    elif name.lower() in ("max", "min") and inputs and numbers and arguments[0] is inputs[0]:
        other = ACROSS[function.name]
        notes.append(f"{name} is read as the {function.name} of so many bars. For one of two values, write {other}.")
    if function in functions.ARITHMETIC:
        numbers, inputs = [], list(arguments)
    if name.lower() in PINE_SOURCES and not inputs:
        inputs = [Call((), PINE_SOURCES[name.lower()])]
    if name.lower() == "ta.change" and not numbers:
        numbers = [1]
    if len(numbers) == len(function.defaults) + 1 and numbers[-1] <= 0:  # Streak's offset, as in High(-1)
        value = call(function.name, [*inputs, *(Number((), each) for each in numbers[:-1])], index, is_chartink, notes)
        return _ref([value, Number((), numbers[-1])], name, index)
    settings = _settings(function, _in_order(function, numbers, name, notes), name, index)
    node = Call(_inputs(function, inputs, name, index), function.name, settings)
    if function.defaults == functions.MACD:
        return _fast_first(node, numbers, is_chartink, notes)
    return chartink.own_form(node, len(numbers)) if is_chartink else node
