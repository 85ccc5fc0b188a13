"""A setup as data: a name, a side, a condition and a plan."""

import re
import unicodedata
from dataclasses import dataclass, field

from core.base.errors import Refusal
from core.base.side import Side
from core.technicals import conditions
from core.technicals.conditions import Condition
from core.technicals.plan import Plan

LONGEST_NAME, IN_NAMES = 40, " -_.,&/%+()'"
VERSION = re.compile(r" \(v\d+\)$")

Setup = str  # a definition's label, or a name that the trader gave to a trade


@dataclass(frozen=True)
class Definition:
    """One version of a setup. `when` is a condition, as it was typed or pasted."""

    name: str
    side: Side
    when: str
    plan: Plan = field(default_factory=Plan)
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
    def conditions(self) -> list[Condition]:
        """All that it works out from prices: its entry, any exit condition, and its plan's values."""
        texts = filter(None, (self.when, self.plan.exit_when))
        return [*map(self._read, texts), *(conditions.value(value.text) for value in self.plan.values)]

    @property
    def other_series(self) -> frozenset[str]:
        """The symbols, such as NIFTY50, that it reads."""
        return frozenset().union(*(condition.other_series for condition in self.conditions))

    @property
    def reads_the_market(self) -> bool:
        """Whether it uses breadth or a rank."""
        return any(condition.node.reads_the_market for condition in self.conditions)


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
