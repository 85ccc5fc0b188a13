"""What was recommended, what the trader did, and why. A decision is recalled, but counts in no statistic."""

from datetime import date
from decimal import Decimal
from enum import StrEnum

from pydantic import BaseModel

from core.base import formats
from core.base.side import Side
from core.memory.records import Details
from core.technicals.definitions import Setup
from core.technicals.regime import Regime
from core.trading.tactics import levels_in_words


class Choice(StrEnum):
    TAKE = "take"
    MODIFY = "modify"
    SKIP = "skip"


class Terms(BaseModel, frozen=True):
    quantity: int
    stop: Decimal
    target: Decimal | None
    hold: int
    tactics: str = ""  # in words

    def __str__(self) -> str:
        levels = levels_in_words(self.stop, self.target)
        extra = f", {self.tactics}" if self.tactics else ""
        return f"quantity {formats.number(self.quantity, 0)}, {levels}, {formats.count(self.hold, 'day')}{extra}"


class Decision(Details, frozen=True):
    choice: Choice
    side: Side
    setup: Setup | None
    regime: Regime
    decided_on: date
    advised: bool
    recommended: Terms
    done: Terms | None
    reason: str

    @property
    def idea(self) -> str:
        return f"{self.side} {self.setup}" if self.setup else f"{self.side} with no setup"

    @property
    def in_short(self) -> str:
        did = {Choice.TAKE: "took", Choice.MODIFY: "modified", Choice.SKIP: "skipped"}[self.choice]
        return f"{did} a plan that was {'advised' if self.advised else 'not advised'}"

    def text(self, symbol: str) -> str:
        verdict = self.side if self.advised else f"no trade; the best plan was {self.side}"
        lines = [
            f"{symbol} {self.idea}, on the chart of {formats.day(self.decided_on)} ({self.regime}).",
            f"Recommended: {verdict}, {self.recommended}.",
            f"You {self.in_short}{f': {self.done}' if self.choice is Choice.MODIFY else ''}.",
            self.reason and f"Your reason: {self.reason}",
        ]
        return "\n".join(line for line in lines if line)
