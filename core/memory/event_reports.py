"""An event that the trader reported, what was advised and chosen, and how it turned out."""

from datetime import date
from enum import StrEnum

from pydantic import BaseModel

from core.base import formats
from core.base.side import Side
from core.memory.records import Memory


class EventType(StrEnum):
    RATES = "RBI or rates"
    RESULTS = "results"
    BUDGET = "Budget"
    ELECTION = "election"
    GLOBAL = "global shock"
    REGULATION = "regulation"
    OTHER = "other"


class Response(StrEnum):
    HOLD = "hold"
    HALVE = "halve"
    TIGHTEN = "tighten"
    EXIT = "exit"


class Report(BaseModel, frozen=True):
    said: str
    type: EventType
    symbol: str
    direction: int  # of the price: 1, -1, or 0 if unknown
    side: Side
    day: date
    book: str
    advised: Response | None  # None with no like case to go by
    answer: str | None = None  # accepted, modified or rejected
    chosen: Response | None = None
    returns: dict[Response, float] | None = None  # what each then returned

    @classmethod
    def of(cls, memory: Memory) -> "Report":
        return cls.model_validate_json(memory.details)

    def __str__(self) -> str:
        moved = {1: "up", -1: "down", 0: "with no clear direction"}[self.direction]
        returns = ", ".join(
            f"{name} {formats.percent(gain, 1, signed=True)}" for name, gain in (self.returns or {}).items()
        )
        lines = [
            f"Event on {formats.day(self.day)} ({self.type}): {self.symbol} {moved}, while you were {self.side}.",
            f"You said: {self.said}",
            f"Advised: {self.advised or 'nothing, for want of like cases'}.",
            self.answer and f"You {self.answer} that{f', and chose to {self.chosen}' * (self.answer == 'modified')}.",
            returns and f"Five days on, before charges: {returns}.",
        ]
        return "\n".join(line for line in lines if line)
