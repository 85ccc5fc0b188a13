"""One grammar for typed conditions and Chartink's clauses. It gives a tree of words, and runs nothing."""

import difflib
import re
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from core.technicals.conditions.errors import NotUnderstood

# Arithmetic is kept as a flat chain, since Chartink works it out from left to right and a typed condition does not.
GRAMMAR = r"""
?any: all (_OR all)*
?all: test (_AND test)*
?test: _NOT test -> denial
     | SEGMENT test -> segment
     | comparison LASTING -> lasting
     | comparison
?comparison: chain
     | chain predicate -> said_of
     | chain _NOT predicate -> denied_of
     | predicate -> continued
predicate: (COMPARE chain)+ -> compared
     | COMPARE? MARGIN chain -> margin
     | _BETWEEN chain _AND chain -> between
     | RANGE -> range
     | WITHIN chain -> within
     | TREND -> trend
?chain: signed ((PLUS | MINUS | TIMES) signed)*
?signed: (PLUS | MINUS) signed -> sign
     | prefixed
?prefixed: (AGO | BARS | INTRADAY) signed -> prefix
     | (INDEX | SYMBOL) prefixed -> prefix
     | suffixed _OF prefixed -> of
     | suffixed
?suffixed: suffixed (OFFSET | AGO) -> suffix
     | atom
?atom: NUMBER -> number
     | INDEX -> index
     | call
     | PERIOD call -> over_a_period
     | CROSS "(" any "," any ")" -> cross
     | NUMBER name -> short_call
     | name NUMBER -> short_call
     | "(" any ")" -> brackets
     | "\"" any "\"" -> quoted
call: name ("(" (argument ("," argument)*)? ")")?
?argument: any
     | NUMBER _WHERE any -> where
name: WORD+

_OR.2: /or\b|\|\|/i
_AND.2: /and\b|&&?/i
_NOT.2: /not\b(?!\s+equal)/i
_WHERE.2: /where\b/i
_OF.2: /of\b/i
_BETWEEN.2: /between\b/i
RANGE.3: /between\s+-?[0-9]+(\.[0-9]+)?\s*%?\s*([-\u2013\u2014]|to\b)\s*-?[0-9]+(\.[0-9]+)?(\s*%)?/i
COMPARE.2: /[<>!=]=|=[<>]|<>|[<>=≥≤≠]/
     | /(cross(es|ed|ing)?[\s_]*|at\s+or\s+)?(above|below|over|under)\b(\s+or\s+equal\s+to\b)?/i
     | /(greater|more|higher|less|lower)\s+than(\s+(or\s+)?equal\s+to)?\b/i
     | /(at\s+(least|most)|(not\s+)?equal(s|\s+to))\b/i
CROSS.3: /(ta\.)?cross(over|under)?(?=\()/i
MARGIN.3: /[0-9]*\.?[0-9]{1,9}\s*(%|percent)\s*(above|below|over|under|(greater|more|higher|less|lower)\s+than)\b/i
WITHIN.3: /within\s+[0-9]*\.?[0-9]{1,9}\s*(%|percent)\s*of\b/i
TREND.2: /(rising|increasing|falling|decreasing)\b/i
LASTING.3: /(for|within|in(?=\s+(the\s+)?(last|past)))\s+(the\s+)?((last|past)\s+)?[0-9]{1,9}\s+(consecutive\s+)?(day|session|candle|bar)s?\b(\s+in\s+a\s+row\b)?/i
PERIOD.3: /((last|past)\s+)?[0-9]{1,9}[\s-]*((day|week|month|year|period|bar)s?|d|w)\b-?/i
SEGMENT.4: /\{[^{}]{1,60}\}/
     | /(cash|futures|watchlist|(all\s)?indices|etfs?|(nifty\s)?((next|midcap|smallcap|microcap)\s)\d+|nifty\s\d+)(?=\s*(not\s*)?\()/i
AGO.4: /\d+\s*(day|week|month|quarter|year|candle|bar)s?\s+(ago|back)\b/i
     | /(yesterday|previous|prev|prior)('s)?([\s_]+(day|week|month|quarter|year|candle|bar)(ly|'s|s)?)?(?![a-z])_?/i
     | /last\s+(week|month|quarter|year)('?s)?\b/i
BARS.2: /(latest|daily|weekly|monthly|quarterly|yearly|(today|this\s+(week|month|quarter|year))('s)?)(?![a-z])[_.]?/i
INTRADAY.3: /(\[\s*=?\s*-?\s*\d+\s*\]\s*)?\d+\s*(minute|min|hour)s?\b(?!\s*\()/i
OFFSET: /\[\s*[-+]?\s*\d+\s*\]/
INDEX.3: /(bank\s?nifty|nifty\s?bank|nifty(\s?50)?|(india\s?)?vix)(?![a-z0-9])('s|[._])?/i
SYMBOL.2: /(?!(ta|talib|math|np)\.)([a-z][a-z0-9&]*|'[^']{1,30}')\.(?=[a-z(])|rs:\s*'[^']{1,30}'/i
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?(\s*(%(?![a-z])|(percent|k|lakhs?|lacs?|crores?|cr)\b))?/i
WORD: /ha-(open|high|low|close)\b|((ta|talib|math|np)\.)?[a-z%][a-z0-9_%]*('s|\[[a-z][a-z ]*\])?/i
PLUS: "+"
MINUS: /[-\u2212]/
TIMES.2: /[*\/\u00d7\u00f7]|times\b|(?<=\d)x\b|(?<=\d\s)x\b/i
FILLER.2: /(the|its|is)\b|₹/i
%ignore FILLER
%ignore /\s+/
"""  # noqa: E501
# Blanked, not removed, so that places in the text stay true: custom indicators' markers, JSON's escapes,
# and the name and the semicolon around a line of Pine or AmiBroker.
NOISE = re.compile(
    r"\{custom_indicator_\d+_(start|end)\}|\\(?=\")|[\u200b\ufeff]"
    r"|\A\s*(buy|sell|short|cover|filter|long|entry|exit)(_?(condition|cond|signal|entry))?\s*=(?!=)|;\s*\Z",
    re.IGNORECASE,
)
STRAIGHT_QUOTES = str.maketrans("\u201c\u201d\u2018\u2019", "\"\"''")
JOINING_WORDS = ("and", "or", "crosses above", "crosses below", "above", "below", "between")


@cache
def _parser() -> Lark:
    """Lark keeps its tables as a pickle, so they lie with the bytecode, and not in the shared temporary folder."""
    tables = Path(cache_from_source(__file__)).with_suffix(".lark")
    with suppress(OSError):  # Lark then builds them each time
        tables.parent.mkdir(parents=True, exist_ok=True)
    return Lark(GRAMMAR, start="any", parser="lalr", lexer="basic", propagate_positions=True, cache=str(tables))


def _unexpected(token: Token, text: str) -> NotUnderstood:
    if token.type == "$END":
        if text.count("(") > text.count(")"):
            return NotUnderstood(f"It ends at character {len(text.rstrip())} with a bracket still open. Add a “)”.")
        return NotUnderstood.at(token.value or text.split()[-1], token.start_pos or 0, "needs something after it.")
    if token.value == ")" and text.count(")") > text.count("("):
        hint = "No bracket is open there."
    elif token.value == ",":
        hint = "Write numbers without commas, and join tests with “and”."
    elif nearest := difflib.get_close_matches(token.value.lower(), JOINING_WORDS, 1):
        hint = f"Did you mean “{nearest[0]}”?" if nearest[0] != token.value.lower() else "Is a value missing before it?"
    else:
        hint = "Is a value, a comparison or an “and” missing before it?"
    return NotUnderstood.at(token.value, token.start_pos or 0, f"was not expected. {hint}")


def tree_of(typed: str) -> Tree[Token]:
    """Refused, with the place, if the words are not in an order that can be read."""
    text = NOISE.sub(lambda noise: " " * len(noise[0]), typed).translate(STRAIGHT_QUOTES)
    if not text.strip():
        raise NotUnderstood("The condition is empty. Try one such as close > sma(close, 50).")
    if re.match(r"\s*(https?://|(www\.)?chartink\.com)", text, re.IGNORECASE):
        raise NotUnderstood("That is a web address. Paste the scan's clause instead: the text that starts ( {cash} (.")
    try:
        return _parser().parse(text)
    except UnexpectedToken as error:
        raise _unexpected(error.token, text) from None
    except UnexpectedCharacters as error:
        raise NotUnderstood.at(error.char, error.pos_in_stream or 0, "has no meaning in a condition.") from None
