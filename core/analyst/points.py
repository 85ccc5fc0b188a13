"""The points of a hypothesis: what each is about, and which way it weighs."""

from dataclasses import dataclass
from enum import StrEnum


class Subject(StrEnum):
    """What a point is about. A hypothesis has at most one point on each."""

    RECENT_LOSS = "recent_loss"
    SETUP = "setup"
    OBJECTION = "objection"
    RECORD = "record"
    MODEL = "model"
    RANK = "rank"
    MARKET = "market"
    RULE = "rule"
    HABIT = "habit"
    OWN_SHARE = "own_share"
    OWN_SETUP = "own_setup"
    LAST_TRADE = "last_trade"


class Weight(StrEnum):
    """In the order in which a hypothesis gives its points. What chance explains is neither for nor against."""

    FIRST = "first"
    FOR = "for"
    AGAINST = "against"
    NEITHER = "neither"

    @classmethod
    def of(cls, *, is_for: bool, is_against: bool) -> "Weight":
        return cls.AGAINST if is_against else cls.FOR if is_for else cls.NEITHER


@dataclass(frozen=True)
class Point:
    """One thing to weigh. Its text cites memories as [M-41], at the end of the sentence that rests on them."""

    subject: Subject
    weight: Weight
    text: str

    def __str__(self) -> str:
        takes_a_side = self.weight in (Weight.FOR, Weight.AGAINST)
        return f"{self.weight.capitalize()}: {self.text}" if takes_a_side else self.text
