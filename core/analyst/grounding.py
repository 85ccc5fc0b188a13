"""Holds a model's reply to the brief. Nothing from a rejected reply is ever shown."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace

from pydantic import BaseModel, ConfigDict, Field, field_validator

from core.analyst import case, prompt
from core.analyst.brief import Argument, Brief, Citation
from core.analyst.hypothesis import Direction
from core.analyst.points import Point, Subject
from core.trading.priced_plans import PricedPlan

LONGEST_SENTENCE = 400
# Models write a hyphen in any of these ways, and an id alone or in a list, in any brackets or none.
HYPHEN = "[-\u2010-\u2015\u2212]"
ONE_ID = rf"\bM{HYPHEN}(\d+)\b"
IDS = re.compile(rf"(?:[\[【]+ ?)?{ONE_ID}(?:[\[\]【】,; ]+{ONE_ID})*(?: ?[\]】]+)?")
PLACEHOLDER = re.compile(r"\[\[\s*([^\[\]]*?)\s*\]\]")
# The number in an indicator's or an index's name is no claim. Only the usual periods pass: "a 37-day high" is one.
_AVERAGE = r"(?:[ESD]?MA|(?:simple |exponential )?(?:moving )?average)s?"
_PERIODS = r"(?:20|50|200)(?:(?:-day|-)?(?:/|, | and )(?:20|50|200))*"
_NAMES = (
    rf"{_PERIODS}[- ]?(?:(?:day|period)[- ])?{_AVERAGE}",
    r"20[- ]day[- ](?:high|low|range|breakout|breakdown|volume|volatility)s?",
    r"52[- ]week[- ](?:high|low|range)s?",
    r"14[- ](?:day|period)[- ](?:RSI|ADX|ATR)",
    r"[ESD]MA[-_ ]?\(?(?:20|50|200)",
    r"(?:RSI|ADX|ATR)[-_ ]?\(?14",
    r"NIFTY ?(?:NEXT ?)?50",
)
NAME_WITH_A_NUMBER = re.compile(rf"\b(?:{'|'.join(_NAMES)})\b(?! ?%| points| rupees)", re.IGNORECASE)
# "One" alone is left out: it is usually a pronoun.
NUMBER_WORD = re.compile(
    r"\b(zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(thir|four|fif|six|seven|eigh|nine)teen"
    r"|(twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|lakh|crore|million|billion|dozen"
    r"|per ?cent|twice|thrice|half|(one|a)[ -](third|quarter|fifth))s?\b",
    re.IGNORECASE,
)
WRONG_FORM = "it was not JSON in the required form"


class Ungrounded(Exception):
    """The message is written here and quotes nothing from the reply."""


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Judgement(_Strict):
    id: str
    applies: bool
    why: str

    @field_validator("id")
    @classmethod
    def _plain(cls, written: str) -> str:
        """The schema lists the ids, but not every server behind GROQ_BASE_URL enforces it."""
        return " ".join(_ids_in(written))


class _Wording(_Strict):
    subject: Subject
    text: str


class Reply(_Strict):
    direction: Direction
    plan: str
    points: list[_Wording] = Field(min_length=1)
    risk: str
    memories: list[_Judgement]


def _ids_in(text: str) -> list[str]:
    return [f"M-{number}" for number in re.findall(ONE_ID, text)]


def _has_a_number(words: str) -> bool:
    visible = "".join(char for char in words if unicodedata.category(char) != "Cf")
    claims = NAME_WITH_A_NUMBER.sub(" ", re.sub(HYPHEN, "-", visible))
    return any(char.isnumeric() for char in claims) or bool(NUMBER_WORD.search(unicodedata.normalize("NFKC", claims)))


def fill(prose: str, values: Mapping[str, str]) -> str:
    """The prose with code's values in place of its placeholders and ids. Raises Ungrounded."""
    prose = " ".join(prose.split())
    if not 0 < len(prose) <= LONGEST_SENTENCE:
        raise Ungrounded(f"a sentence was empty or longer than {LONGEST_SENTENCE} characters")
    prose = IDS.sub(lambda ids: " ".join(f"[[{each}]]" for each in _ids_in(ids[0])), prose)

    def value(placeholder: re.Match[str]) -> str:
        name = placeholder[1]
        if name not in values:
            is_id = name.startswith("M-")
            raise Ungrounded("it cited a memory that was not recalled" if is_id else "it used an unknown placeholder")
        return values[name]

    filled = PLACEHOLDER.sub(value, prose)
    own_words = PLACEHOLDER.sub(" ", prose)
    if "[[" in own_words or "]]" in own_words:
        raise Ungrounded("it used an unknown placeholder")
    if _has_a_number(own_words):
        raise Ungrounded("its prose held a number of its own")
    return filled


def _worded(reply: Reply, brief: Brief, plan: PricedPlan, values: Mapping[str, str]) -> tuple[Point, ...]:
    """Code's points in the model's words. One that it passed over stays as code wrote it, so nothing bad is lost."""
    words = {point.subject: fill(point.text, values) for point in reply.points}
    if len(words) < len(reply.points) or not words.keys() <= {point.subject for point in prompt.to_word(brief)}:
        raise Ungrounded("it made a point twice, or one that was not in the brief")
    found = case.points_for(brief, plan.side)
    if plan.side is not brief.side:  # it worded the other side's points
        return found
    return tuple(replace(point, text=words.get(point.subject, point.text)) for point in found)


def ground(reply: Reply, brief: Brief) -> Argument:
    """The argument in a reply that keeps to the brief. Raises Ungrounded for any other."""
    plan = brief.plans.get(reply.plan)
    if plan is None:
        raise Ungrounded("it chose a plan that was not offered")
    if reply.direction not in (Direction(plan.side), Direction.NO_TRADE):
        raise Ungrounded("its direction and its plan were on opposite sides")
    judged = [item.id for item in reply.memories]
    recalled = [item.memory.id for item in prompt.shown(brief)]
    if set(judged) - set(recalled):
        raise Ungrounded("it cited a memory that was not recalled")
    if sorted(judged) != sorted(recalled):
        raise Ungrounded("it did not say, once for each memory, whether it applies")
    values = prompt.placeholders(brief, plan)
    return Argument(
        advises=reply.direction is not Direction.NO_TRADE,
        plan=plan,
        points=_worded(reply, brief, plan, values),
        risk=fill(reply.risk, values),
        citations=tuple(Citation(item.id, item.applies, fill(item.why, values)) for item in reply.memories),
        analyst="groq",
    )
