"""Holds a model's reply to the brief. Nothing from a rejected reply is ever shown."""

import re
import unicodedata
from collections.abc import Mapping

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from core.analyst import prompt
from core.analyst.brief import Argument, Brief, Citation
from core.analyst.hypothesis import Direction

LONGEST_SENTENCE = 400
# A placeholder, or a memory's id however it is bracketed.
REFERENCE = re.compile(r"\[\[\s*([^\[\]]*?)\s*\]\]|\[(M-\d+)\]|\b(M-\d+)\b")
# "One" alone is left out: it is usually a pronoun.
NUMBER_WORD = re.compile(
    r"\b(zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(thir|four|fif|six|seven|eigh|nine)teen"
    r"|(twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|lakh|crore|million|billion|dozen"
    r"|per ?cent|twice|thrice|half|(one|a)[ -](third|quarter|fifth))s?\b",
    re.IGNORECASE,
)


class Ungrounded(Exception):
    """The message is written here and quotes nothing from the reply."""


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Judgement(_Strict):
    id: str
    applies: bool
    why: str


class _Reply(_Strict):
    direction: Direction
    plan: str
    evidence: list[str] = Field(min_length=1, max_length=4)
    risk: str
    memories: list[_Judgement]


def fill(prose: str, values: Mapping[str, str]) -> str:
    """The prose with code's values in place of its placeholders."""
    # Models write ids with a non-breaking hyphen as often as a plain one.
    prose = " ".join(re.sub("[\u2010\u2011]", "-", prose).split())
    if not 0 < len(prose) <= LONGEST_SENTENCE:
        raise Ungrounded(f"a sentence was empty or longer than {LONGEST_SENTENCE} characters")

    def value(reference: re.Match[str]) -> str:
        name = reference[1] or reference[2] or reference[3] or ""
        if name not in values:
            is_id = name.startswith("M-")
            raise Ungrounded("it cited a memory that was not recalled" if is_id else "it used an unknown placeholder")
        return values[name]

    filled, own_words = REFERENCE.sub(value, prose), REFERENCE.sub(" ", prose)
    if "[[" in own_words or "]]" in own_words:
        raise Ungrounded("it used an unknown placeholder")
    visible = "".join(char for char in own_words if unicodedata.category(char) != "Cf")
    if any(char.isnumeric() for char in visible) or NUMBER_WORD.search(unicodedata.normalize("NFKC", visible)):
        raise Ungrounded("its prose held a number of its own")
    return filled


def ground(content: str, brief: Brief) -> Argument:
    try:
        reply = _Reply.model_validate_json(content)
    except ValidationError:
        raise Ungrounded("it was not JSON in the required form") from None
    plan = brief.plans.get(reply.plan)
    if plan is None:
        raise Ungrounded("it chose a plan that was not offered")
    if reply.direction not in (Direction(plan.side), Direction.NO_TRADE):
        raise Ungrounded("its direction and its plan were on opposite sides")
    judged, recalled = [item.id for item in reply.memories], [item.memory.id for item in prompt.shown(brief)]
    if set(judged) - set(recalled):
        raise Ungrounded("it cited a memory that was not recalled")
    if sorted(judged) != sorted(recalled):
        raise Ungrounded("it did not say, once for each memory, whether it applies")
    values = prompt.placeholders(brief, plan)
    return Argument(
        advises=reply.direction is not Direction.NO_TRADE,
        plan=plan,
        evidence=tuple(fill(sentence, values) for sentence in reply.evidence),
        risk=fill(reply.risk, values),
        citations=tuple(Citation(item.id, item.applies, fill(item.why, values)) for item in reply.memories),
        analyst="groq",
    )
