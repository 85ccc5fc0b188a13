"""Which of a trader's usual mistakes a sentence is about, told by the phrases that Hindsight finds nearest to it."""

import hashlib
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib.resources import files

from core.memory.hindsight.bank import Bank

BANK = "trademind-phrasebook"  # one for the whole server: it holds nothing of the trader's
FLOOR = 0.2  # a lower similarity says nothing
NEAREST = 4  # phrases of each topic
LEAD = 0.035  # of the best topic over the next, in mean similarity


def id_of(text: str) -> str:
    """The id of the document that holds exactly this text."""
    return hashlib.sha256(text.encode()).hexdigest()[:20]


@cache
def _book() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(files(__package__).joinpath("phrasebook.toml").read_text(encoding="utf-8"))


def _topics() -> dict[str, list[str]]:
    return _book()["mistakes"] | _book()["ordinary"]


def phrases() -> dict[str, str]:
    """Every phrase, by its document id."""
    return {id_of(phrase): phrase for said in _topics().values() for phrase in said}


@cache
def edition() -> str:
    """Changes with anything that could change a sentence's topic."""
    return id_of(repr((_book(), FLOOR, NEAREST, LEAD)))


def bank_beside(bank: Bank) -> Bank:
    """The phrasebook's bank on the same server."""
    return replace(bank, id=BANK)


def mistake_in(similarities: Mapping[str, float]) -> str | None:
    """From a sentence's similarity to each phrase, by id. None for an ordinary reason, or a near tie."""
    means = {}
    for topic, said in _topics().items():
        nearest = sorted(similarities.get(id_of(phrase), FLOOR) for phrase in said)[-NEAREST:]
        means[topic] = sum(nearest) / NEAREST
    runner_up, best = sorted(means, key=means.__getitem__)[-2:]
    return best if best in _book()["mistakes"] and means[best] - means[runner_up] >= LEAD else None
