"""Why a text is not a condition."""

from core.base import formats
from core.base.errors import Refusal
from core.technicals.conditions.limits import DEEPEST, LONGEST_PERIOD


class NotUnderstood(Refusal):
    """The text cannot be read."""

    @classmethod
    def at(cls, word: str, index: int, problem: str) -> "NotUnderstood":
        """Names the word and its place, counting characters from 1."""
        return cls(f"“{word[:60]}” at character {index + 1} {problem}")

    @classmethod
    def too_deep(cls) -> "NotUnderstood":
        return cls(f"A condition can nest {DEEPEST} steps deep, each bracket or sum being one. This one goes deeper.")

    @classmethod
    def too_far_back(cls) -> "NotUnderstood":
        return cls(f"An offset goes too far back. The limit is {formats.number(LONGEST_PERIOD, 0)} bars.")

    @classmethod
    def too_many(cls, most: int, things: str) -> "NotUnderstood":
        return cls(f"A condition can have {formats.number(most, 0)} {things}. This one comes to more.")


class CannotCompute(Refusal):
    """It reads, but needs more than daily candles. `can_leave_out` if something would remain without those parts."""

    def __init__(self, parts: tuple[str, ...], can_leave_out: bool) -> None:
        way_out = "The rest can be tested without it." if can_leave_out else "Nothing would be left to test without it."
        super().__init__(f"This cannot be computed from daily candles: {'; '.join(parts)}. {way_out}")
        self.parts = parts
        self.can_leave_out = can_leave_out
