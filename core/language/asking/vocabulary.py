"""The words of a question, which are in `vocabulary.toml`."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from core.language.words import FILLERS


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
    return frozenset(tables()["words"].get(name, "").split())


def unused(left_over: list[str], *lists: str) -> list[str]:
    """The words that are neither fillers nor on one of these lists."""
    used = words("fillers").union(FILLERS.split("|"), *map(words, lists))
    return [word for word in left_over if word not in used]


def is_named_in(word: str, pattern: str) -> bool:
    """Whether the pattern spells the word out, or its stem."""
    return any(re.fullmatch(spelt, word) for spelt in re.findall(r"(?<!\\)\b[a-z]{2,}(?:\?|\\w\*)?", pattern))


@cache
def every_word() -> frozenset[str]:
    return frozenset(re.findall("[a-z]+", f"{tables()} {FILLERS}"))
