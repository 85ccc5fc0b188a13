"""A setup as data: a name, a side, a condition and an exit plan."""

from dataclasses import dataclass

from core.base import formats
from core.base.errors import Refusal
from core.base.side import Side

LONGEST_HOLD = 250  # trading days
WIDEST_ATRS, FURTHEST_TARGET_ATRS = 20, 100
NEAREST_ATRS = 0.1


@dataclass(frozen=True)
class ExitPlan:
    """How a trade that enters at the next open ends. Levels are in ATRs from the signal's close."""

    stop: float = 1.5
    target: float | None = 3
    hold: int = 10  # candles, the entry's included
    trail: float = 0  # the stop follows each close at this many ATRs; 0 is off
    exit_when: str = ""  # a condition; after a close on which it holds, the trade leaves at the next open

    def __post_init__(self) -> None:
        for name, atrs, most in (
            ("stop", self.stop, WIDEST_ATRS),
            ("target", self.target, FURTHEST_TARGET_ATRS),
            ("trailing stop", self.trail or None, WIDEST_ATRS),
        ):
            if atrs is not None and not NEAREST_ATRS <= atrs <= most:
                raise Refusal(f"The {name} must be from {NEAREST_ATRS} to {most} ATRs away, not {atrs:g}.")
        if not 1 <= self.hold <= LONGEST_HOLD:
            raise Refusal(f"The holding time must be from 1 to {LONGEST_HOLD} trading days, not {self.hold}.")

    def __str__(self) -> str:
        parts = [f"stop {self.stop:g} ATR", f"target {self.target:g} ATR" if self.target else "no target"]
        if self.trail:
            parts.append(f"trailing by {self.trail:g} ATR")
        parts.append(f"up to {formats.count(self.hold, 'day')}")
        if self.exit_when:
            parts.append(f"out when {self.exit_when}")
        return ", ".join(parts)


@dataclass(frozen=True)
class Definition:
    """One version of a setup. `when` is a condition, as it was typed or pasted."""

    name: str
    side: Side
    when: str
    plan: ExitPlan = ExitPlan()
    version: int = 0  # from 1 once the trader has saved it
