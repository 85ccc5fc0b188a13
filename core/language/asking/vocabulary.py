"""The words of a question, which are in `vocabulary.toml`, and the mending of their spelling."""

import difflib
import re
import tomllib
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

SHORTEST_MENDED = 6  # letters; a shorter word is too near to others


@cache
def tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def patterns(table: dict[str, Any]) -> dict[str, str]:
    """One regular expression for each key."""
    return {key: entry if isinstance(entry, str) else "|".join(entry) for key, entry in table.items()}


@cache
def cue(name: str) -> str:
    return patterns(tables()["cues"])[name]


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(tables()["words"][name].split())


@cache
def every_word() -> frozenset[str]:
    return frozenset(re.findall("[a-z]+", str(tables())))


def _is_one_slip(word: str, meant: str) -> bool:
    """A letter dropped, added, changed or swapped with the next, and not the first."""
    changes = [each for each in difflib.SequenceMatcher(None, word, meant).get_opcodes() if each[0] != "equal"]
    size = sum(max(i2 - i1, j2 - j1) for _, i1, i2, j1, j2 in changes)
    return word[0] == meant[0] and (size == 1 or (size == 2 and sorted(word) == sorted(meant)))


def mended(word: str, names: Collection[str]) -> str:
    """`names` are the trader's own, in lower case."""
    if len(word) < SHORTEST_MENDED - 1 or word in every_word() or word in names or word.rstrip("s") in names:
        return word
    meant = [each for each in (*words("often_misspelt"), *names) if len(each) >= SHORTEST_MENDED and each[0] == word[0]]
    found = [each for each in meant if abs(len(each) - len(word)) < 2 and _is_one_slip(word, each)]
    return found[0] if len(found) == 1 else word
