"""A setup as data: a name, a side, a condition and an exit plan."""

import re
import unicodedata
from dataclasses import dataclass

from core.base import formats
from core.base.errors import Refusal
from core.base.side import Side
from core.technicals import conditions
from core.technicals.conditions import Condition

LONGEST_HOLD = 250  # trading days
WIDEST_ATRS, FURTHEST_TARGET_ATRS = 20, 100
NEAREST_ATRS = 0.1
LONGEST_NAME, IN_NAMES = 40, " -_.,&/%+()'"
VERSION = re.compile(r" \(v\d+\)$")

Setup = str  # a definition's label, or a name that the trader gave to a trade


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

    @property
    def is_saved(self) -> bool:
        return self.version > 0

    @property
    def label(self) -> Setup:
        """What its trades and precedents are filed under, so that no two versions mix."""
        return f"{self.name} (v{self.version})" if self.version > 1 else self.name

    @property
    def condition(self) -> Condition:
        return self._read(self.when)

    def _read(self, text: str) -> Condition:
        return conditions.stored(text) if self.is_saved else conditions.parse(text)

    @property
    def other_series(self) -> frozenset[str]:
        """The symbols, such as NIFTY50, that its entry or its exit reads."""
        return frozenset().union(*(self._read(text).other_series for text in (self.when, self.plan.exit_when) if text))

    @property
    def reads_the_market(self) -> bool:
        """Whether its entry or its exit uses breadth or a rank."""
        return any(self._read(text).node.reads_the_market for text in (self.when, self.plan.exit_when) if text)


def name_of(label: Setup) -> str:
    """Without its version."""
    return VERSION.sub("", label)


def checked_name(typed: str) -> str:
    """With single spaces. Refused if it is empty, too long, or could be taken for markup or a version."""
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    is_plain = all(unicodedata.category(char)[0] in "LMN" or char in IN_NAMES for char in name)
    if not (name[:1].isalnum() and is_plain and len(name) <= LONGEST_NAME):
        raise Refusal(
            f"A setup's name starts with a letter or a digit and has up to {LONGEST_NAME} characters: "
            f"letters, digits, spaces and {' '.join(IN_NAMES.strip())}"
        )
    if VERSION.search(name):
        raise Refusal(f"Leave the version out of the name: {name_of(name)} gets a new one each time you change it.")
    return name
