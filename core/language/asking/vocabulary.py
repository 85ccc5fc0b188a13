"""The words of a question, which are in `vocabulary.toml`."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from core.language.vocabulary import FILLER
from core.language.words import Words


@cache
def tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def patterns(table: dict[str, Any]) -> dict[str, str]:
    """One regular expression for each key."""
    return {key: entry if isinstance(entry, str) else "|".join(entry) for key, entry in table.items()}


@cache
def cue(name: str) -> str:
    return patterns(tables()["cues"])[name]


def words(name: str) -> list[str]:
    return str(tables()["words"].get(name, "")).split()


def unused(text: Words, *lists: str) -> list[str]:
    """The words left over that are neither fillers nor on one of these lists."""
    return text.left_over(FILLER, *("|".join(words(name)) for name in ("fillers", *lists)))


def is_named_in(word: str, pattern: str) -> bool:
    """Whether the pattern spells the word out, or its stem."""
    return any(re.fullmatch(spelt, word) for spelt in re.findall(r"(?<!\\)\b[a-z]{2,}(?:\?|\\w\*)?", pattern))


@cache
def every_word() -> frozenset[str]:
    return frozenset(re.findall("[a-z]+", f"{tables()} {FILLER}"))
