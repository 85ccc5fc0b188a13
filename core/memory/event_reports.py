"""An event that the trader reported, what was advised and chosen, and how it turned out."""

from datetime import date
from enum import StrEnum

from core.base import formats
from core.base.side import Side
from core.memory.records import Details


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


class Report(Details, frozen=True):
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

    @property
    def since(self) -> list[str]:
        """What the trader chose, and how each response turned out, as far as those are known."""
        lines = []
        if self.answer == "modified":
            lines.append(f"You modified that, and chose to {self.chosen}.")
        elif self.answer:
            lines.append(f"You {self.answer} that.")
        if self.returns:
            each = (f"{name} {formats.percent(gain, 1, signed=True)}" for name, gain in self.returns.items())
            lines.append(f"Five days on, before charges: {', '.join(each)}.")
        return lines

    def __str__(self) -> str:
        moved = {1: "up", -1: "down", 0: "with no clear direction"}[self.direction]
        lines = [
            f"Event on {formats.day(self.day)} ({self.type}): {self.symbol} {moved}, while you were {self.side}.",
            f"You said: {self.said}",
            f"Advised: {self.advised or 'nothing, for want of like cases'}.",
        ]
        return "\n".join([*lines, *self.since])
