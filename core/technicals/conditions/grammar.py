"""One grammar for typed conditions and Chartink's clauses. It gives a tree of words, and runs nothing."""

import difflib
import re
from functools import cache

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from core.technicals.conditions.errors import NotUnderstood

# Arithmetic is kept as a flat chain, since Chartink works it out from left to right and a typed condition does not.
GRAMMAR = r"""
?any: all (_OR all)*
?all: test (_AND test)*
?test: _NOT test -> denial
     | SEGMENT test -> segment
     | comparison
?comparison: chain (COMPARE chain)*
     | chain BETWEEN chain _AND chain -> between
?chain: signed ((PLUS | MINUS | TIMES) signed)*
?signed: (PLUS | MINUS) signed -> sign
     | prefixed
?prefixed: (AGO | BARS | INTRADAY) signed -> prefix
     | (INDEX | SYMBOL) prefixed -> prefix
     | suffixed
?suffixed: suffixed (OFFSET | AGO) -> suffix
     | atom
?atom: NUMBER -> number
     | INDEX -> index
     | name -> call
     | name "(" ")" -> call
     | name "(" argument ("," argument)* ")" -> call
     | NUMBER name -> short_call
     | name NUMBER -> short_call
     | "(" any ")" -> brackets
     | "\"" any "\"" -> quoted
?argument: any
     | NUMBER _WHERE any -> where
name: WORD+

_OR.2: /or\b|\|\|/i
_AND.2: /and\b|&&?/i
_NOT.2: /not\b(?!\s+equal)/i
_WHERE.2: /where\b/i
BETWEEN.2: /(is\s+)?between\b/i
COMPARE.2: /[<>!=]=|=[<>]|<>|[<>=≥≤≠]/
     | /(is\s+)?(cross(es|ed)?[\s_]*)?(above|below|over|under)\b/i
     | /(is\s+)?(greater|more|less)\s+than(\s+(or\s+)?equal\s+to)?\b/i
     | /(is\s+)?(at\s+(least|most)|(not\s+)?equal(s|\s+to))\b/i
SEGMENT.4: /\{[^{}]{1,60}\}/
     | /(cash|futures|watchlist|(all\s)?indices|etfs?|(nifty\s)?((next|midcap|smallcap|microcap)\s)\d+|nifty\s\d+)(?=\s*(not\s*)?\()/i
AGO.3: /\d+\s*(day|week|month|quarter|year|candle|bar)s?\s+ago\b/i
     | /(yesterday|previous|prev)('s)?(\s+day('s)?)?(?![a-z])_?/i
BARS.2: /(latest|daily|weekly|monthly|quarterly|yearly|today('s)?)(?![a-z])[_.]?/i
INTRADAY.3: /(\[\s*=?\s*-?\s*\d+\s*\]\s*)?\d+\s*(minute|min|hour)s?\b(?!\s*\()/i
OFFSET: /\[\s*[-+]?\s*\d+\s*\]/
INDEX.3: /(bank\s?nifty|nifty\s?bank|nifty(\s?50)?|(india\s?)?vix)(?![a-z0-9])('s|[._])?/i
SYMBOL.2: /([a-z][a-z0-9&]*|'[^']{1,30}')\.(?=[a-z(])|rs:\s*'[^']{1,30}'/i
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?(\s*(%(?![a-z])|(k|lakhs?|lacs?|crores?|cr)\b))?/i
WORD: /ha-(open|high|low|close)\b|[a-z%][a-z0-9_%]*('s|\[[a-z][a-z ]*\])?/i
PLUS: "+"
MINUS: /[-\u2212]/
TIMES: /[*\/\u00d7\u00f7]/
FILLER.2: /(the|its)\b/i
%ignore FILLER
%ignore /\s+/
"""  # noqa: E501
# Blanked, not removed, so that places in the text stay true: custom indicators' markers, and JSON's escapes.
NOISE = re.compile(r"\{custom_indicator_\d+_(start|end)\}|\\(?=\")|[\u200b\ufeff]")
STRAIGHT_QUOTES = str.maketrans("\u201c\u201d\u2018\u2019", "\"\"''")
JOINING_WORDS = ("and", "or", "crosses above", "crosses below", "above", "below", "between")


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, start="any", parser="lalr", lexer="basic", propagate_positions=True)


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
