"""From a name and its arguments, as traders spell and order them, to a call of a known function."""

import difflib
import re
from collections.abc import Sequence

from core.base import formats
from core.technicals.conditions import functions
from core.technicals.conditions.errors import LONGEST_PERIOD, NotUnderstood
from core.technicals.conditions.functions import BY_SPELLING, FUNCTIONS, Function
from core.technicals.conditions.nodes import CLOSE, Call, Node, Number

LOOKS_AHEAD = "looks ahead. A condition can use only the day's own candle and earlier ones."
LATER = re.compile(r"\b(tomorrow|next|future|later|ahead|forward)(\b|_)|lagging span|chikou")
COMPANY_FIGURES = re.compile(
    r"\b(market ?cap\w*|mcap|p ?e|p ?b|eps|roe|roce|ttm|profit|sales|revenue|income|debt|loans?|equity|book|face value"
    r"|dividend|yield|margin|promoters?|holdings?|investors|fii|dii|reserves?|assets?|liabilities|net ?worth|ebitda?"
    r"|earnings?|tax|cash|capital|ratio|interest|depreciation|expenses?|percentage|shareholders?|sector|industry)\b"
)
EXCHANGE_FIGURES = re.compile(r"\b(vwap|fno|lot size|open interest|oi|deliver\w*|buyer|seller|orders?|trades)\b")
NEEDS_TWO_BARS = {"rsi", "stoch_rsi", "adx", "cci", "mfi", "williams_r", "stdev", "cmo", "percent_b"}
NEEDS_TWO_BARS |= {"upper_band", "lower_band", "aroon_up", "aroon_down", "aroon_osc"}
KNOWN_WORDS = sorted(
    {word for spelling in functions.SPELLINGS for word in spelling.split()}
    | {"latest", "daily", "weekly", "monthly", "days", "ago", "nifty", "and", "or", "crosses", "above", "below"}
)
ACROSS = {"highest": "greatest", "lowest": "least"}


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
    if len(given) > len(function.defaults):
        most = formats.count(len(function.defaults), "number") if function.defaults else "no number"
        raise NotUnderstood.at(name, index, f"takes {most}, and has {len(given)}.")
    if function.name == "sar" and len(given) == 2:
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
    if function.columns and all(isinstance(each, Call) and each.name in function.columns for each in given):
        return ()  # as in atr(high, low, close, 14)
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
    return tuple(given) or (CLOSE,) * function.inputs


def call(name: str, arguments: Sequence[Node], index: int, is_chartink: bool) -> Call:
    """Numbers are settings and the rest are inputs, so max(20, high) and highest(high, 20) are the same."""
    function = BY_SPELLING.get(functions.squeezed(name))
    if function is None and (joined := re.fullmatch(r"([a-z_]+?)_?([0-9]{1,6})", name.lower())):
        function = BY_SPELLING.get(functions.squeezed(joined[1]))
        arguments = [*arguments, Number((), float(joined[2]))]  # as in sma50
    if function is None:
        raise _unknown(name, index, is_chartink)
    numbers = [each.value for each in arguments if isinstance(each, Number)]
    inputs = [each for each in arguments if not isinstance(each, Number)]
    if function.name in ACROSS and len(inputs) > 1:
        function = FUNCTIONS[ACROSS[function.name]]
    if function in functions.ARITHMETIC:
        numbers, inputs = [], list(arguments)
    return Call(_inputs(function, inputs, name, index), function.name, _settings(function, numbers, name, index))
