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
    return frozenset(tables()["words"][name].split())


@cache
def every_word() -> frozenset[str]:
    return frozenset(re.findall("[a-z]+", f"{tables()} {FILLERS}"))
