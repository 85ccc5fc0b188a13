"""A setup as data: a name, a side, a condition, a plan, and which of its signals come first."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from enum import StrEnum

from core.base.errors import Refusal
from core.base.side import Side
from core.technicals import conditions
from core.technicals.conditions import Condition
from core.technicals.plan import LONGEST_HOLD, UNTIL_SOLD, WIDEST_PERCENT, Percent, Plan

LONGEST_NAME, IN_NAMES = 40, " -_.,&/%+()'"
MOST_KEPT = 500
VERSION = re.compile(r" \(v\d+\)$")

Setup = str  # a definition's label, or a name that the trader gave to a trade


class Period(StrEnum):
    WEEKLY = "weekly"
    MONTHLY = "monthly"


@dataclass(frozen=True)
class Picking:
    """Which signals an account takes first. With `rebalance` it is a rotation, which trades once a period."""

    rank_by: str = ""  # a value, such as change(close, 126); the highest is taken first
    rebalance: Period | None = None
    keep: int | None = None  # a holding is sold once it has left the best so many; by default, the positions

    def __post_init__(self) -> None:
        if self.keep is not None and not (self.rebalance and self.rank_by):
            raise Refusal("Keeping the best so many needs a value to rank by, and a weekly or monthly rebalance.")
        if self.keep is not None and not 1 <= self.keep <= MOST_KEPT:
            raise Refusal(f"A rotation can keep the best 1 to {MOST_KEPT} shares, not {self.keep}.")

    def __str__(self) -> str:
        parts = [f"highest {self.rank_by} first"] if self.rank_by else []
        if self.rebalance:
            parts.append(f"rebalanced {self.rebalance}")
        if self.keep:
            parts.append(f"each kept while among the best {self.keep}")
        return ", ".join(parts)


@dataclass(frozen=True)
class Definition:
    """One version of a setup. `when` is a condition, as it was typed or pasted."""

    name: str
    side: Side
    when: str
    plan: Plan = field(default_factory=Plan)
    version: int = 0  # from 1 once the trader has saved it
    picking: Picking = field(default_factory=Picking)

    def __post_init__(self) -> None:
        if self.is_rotation:
            if self.plan.entry_at:
                raise Refusal("A rotation buys at the first open of each period, so it takes no entry level.")
        elif self.plan.stop is None:
            raise Refusal("A setup needs a stop, unless it rebalances weekly or monthly.")
        elif self.plan.hold == UNTIL_SOLD:
            raise Refusal(f"A setup needs a holding time of up to {LONGEST_HOLD} days, unless it rebalances.")

    @property
    def is_rotation(self) -> bool:
        return self.picking.rebalance is not None

    @property
    def for_a_ticket(self) -> "Definition":
        """An order needs a stop and a last day, so a rotation that lacks them gets the furthest that there are."""
        stop, hold = self.plan.stop or Percent(WIDEST_PERCENT), min(self.plan.hold, LONGEST_HOLD)
        return replace(self, plan=replace(self.plan, stop=stop, hold=hold))

    @property
    def terms(self) -> str:
        """Its plan and its picking, in words."""
        return ", ".join(filter(None, (str(self.plan), str(self.picking))))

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
        """All that it works out from prices: its entry, any exit condition, its plan's values and its rank."""
        texts = filter(None, (self.when, self.plan.exit_when))
        values = filter(None, (*(value.text for value in self.plan.values), self.picking.rank_by))
        return [*map(self._read, texts), *map(conditions.value, values)]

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
