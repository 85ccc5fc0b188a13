"""Which of a trader's usual mistakes a sentence is about, told by the phrases that Hindsight finds nearest to it."""

import hashlib
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib.resources import files
from statistics import fmean

from core.memory.hindsight.bank import Bank

BANK = "trademind-phrasebook"  # one for the whole server: it holds nothing of the trader's
FLOOR = 0.2  # a lower similarity says nothing
WEIGHTS = (3, 2, 1)  # of a topic's nearest phrases, whose mean similarity is its score
LEAD_OVER_ORDINARY = 0.05
LEAD_OVER_RUNNER_UP = 0.02


def id_of(text: str) -> str:
    """The id of the document that holds exactly this text."""
    return hashlib.sha256(text.encode()).hexdigest()[:20]


@cache
def _book() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(files(__package__).joinpath("phrasebook.toml").read_text(encoding="utf-8"))


def phrases() -> dict[str, str]:
    """Every phrase, by its document id."""
    topics = _book()["mistakes"] | _book()["ordinary"]
    return {id_of(phrase): phrase for said in topics.values() for phrase in said}


@cache
def edition() -> str:
    """Changes with anything that could change a sentence's topic."""
    return id_of(repr((_book(), FLOOR, WEIGHTS, LEAD_OVER_ORDINARY, LEAD_OVER_RUNNER_UP)))


def bank_beside(bank: Bank) -> Bank:
    """The phrasebook's bank on the same server."""
    return replace(bank, id=BANK)


def _score(said: list[str], similarities: Mapping[str, float]) -> float:
    nearest = sorted((similarities.get(id_of(phrase), FLOOR) for phrase in said), reverse=True)
    return fmean(nearest[: len(WEIGHTS)], WEIGHTS)


def mistake_in(similarities: Mapping[str, float]) -> str | None:
    """From a sentence's similarity to each phrase, by id. None for an ordinary reason, or a near tie."""
    scores = {mistake: _score(said, similarities) for mistake, said in _book()["mistakes"].items()}
    ordinary = max(_score(said, similarities) for said in _book()["ordinary"].values())
    best, runner_up = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    is_a_mistake = scores[best] - ordinary >= LEAD_OVER_ORDINARY
    is_clear_which = scores[best] - scores[runner_up] >= LEAD_OVER_RUNNER_UP
    return best if is_a_mistake and is_clear_which else None
