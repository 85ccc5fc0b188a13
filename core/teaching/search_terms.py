"""What is typed into a search, as SQL over memories: ids, instruments by any name, and words in any form."""

import re

from core.base.errors import Refusal
from core.market import company_names, series
from core.store.connection import Store, marks

LONGEST_SEARCH = 200
LONGEST_NAME = 4  # words
MEMORY_ID = re.compile(r"(?<![\w&])M[-\u2010-\u2015]?([0-9]{1,15})\b", re.IGNORECASE)
# Gapped and gapping are gap, losses is loss, and stops is stop.
ENDING = re.compile(r"(?<=[a-z]{3})(?:(?:(?<=([bdgmnprt]))\1)?(?:ed|ing)|(?<=[sxh])es|(?<!s)s)$")
IN_TEXT = "+id IN (SELECT rowid FROM memory_words(?))"


def _quoted(text: str, any_ending: bool = False) -> list[str]:
    """Each word is quoted, so nothing typed is read as SQLite's query language."""
    found = re.findall(r"[\w\u0900-\u0963]+", text)
    if any_ending:
        found = [ENDING.sub("", word) for word in found]
    return [f'"{word}"*' if len(word) > 2 else f'"{word}"' for word in found]


def _instruments(text: str, stored: list[str]) -> tuple[dict[str, str], str]:
    """The phrases that name an instrument, each with its symbol, and the rest of the text."""
    tokens = [token.strip(".,;:!?\"'()") for token in text.split()]
    named = {}
    rest = []
    while tokens:
        for size in range(min(LONGEST_NAME, len(tokens)), 0, -1):
            phrase = " ".join(tokens[:size])
            if _quoted(phrase) and (symbol := company_names.in_a_sentence(tokens[:size], stored)):
                named[phrase] = symbol
                del tokens[:size]
                break
        else:
            rest.append(tokens.pop(0))
    return named, " ".join(rest)


def as_sql(store: Store, typed: str, any_word: bool) -> tuple[str, list[object]]:
    """A test that a memory has all that was typed, or with `any_word` some of it, and the test's values.

    If no memory has the words as typed, they may have any ending.
    """
    if len(typed) > LONGEST_SEARCH and not any_word:
        raise Refusal(f"A search has at most {LONGEST_SEARCH} characters. Shorten it.")
    numbers = [int(number) for number in MEMORY_ID.findall(typed)]
    named, rest = _instruments(MEMORY_ID.sub(" ", typed).lower(), series.symbols(store))
    joiner = " OR " if any_word else " AND "
    tests = [f"id IN ({marks(numbers)})"] if numbers else []
    values: list[object] = [*numbers]
    for phrase, symbol in named.items():
        names = [f"({' '.join(_quoted(phrase))})", *(f'"{name}"' for name in company_names.names_of(symbol))]
        tests.append(f"(symbol = ? OR {IN_TEXT})")
        values += [symbol, " OR ".join(names)]
    if not _quoted(rest):
        return f"({joiner.join(tests) or 'FALSE'})", values
    test = f"({joiner.join([*tests, IN_TEXT])})"
    as_typed = [*values, joiner.join(_quoted(rest))]
    if store.value(f"SELECT 1 FROM memories WHERE {test} LIMIT 1", *as_typed):
        return test, as_typed
    return test, [*values, joiner.join(_quoted(rest, any_ending=True))]
