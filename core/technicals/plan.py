"""The plan: how a trade enters and how it leaves, before it has prices. Both engines trade from it."""

import re
from dataclasses import dataclass
from enum import StrEnum

from core.base import formats
from core.base.errors import Refusal
from core.technicals import conditions

LONGEST_HOLD, LONGEST_EXPIRY = 250, 60  # trading days
UNTIL_SOLD = 9_999  # the holding time of a rotation that has none
NEAREST, WIDEST, FURTHEST_TARGET = 0.1, 20, 100  # in ATRs or R
WIDEST_PERCENT, FURTHEST_TARGET_PERCENT = 90, 1000
DISTANCE = re.compile(r"(\d{1,9}(?:\.\d{0,9})?|\.\d{1,9}) *(%|r|atrs?|)")


@dataclass(frozen=True)
class Percent:
    percent: float


@dataclass(frozen=True)
class InR:
    """Times the distance from the entry to the first stop."""

    r: float


@dataclass(frozen=True)
class Value:
    """A price, in the language of conditions, such as `lowest(low, 10)`."""

    text: str


Distance = float | Percent | InR  # a plain number is in ATRs
Level = Distance | Value


class EntryKind(StrEnum):
    NEXT_OPEN = "next_open"
    LIMIT = "limit"
    STOP = "stop"


def in_words(level: Level) -> str:
    """As "1.5 ATR", "5%", "2R" or "at lowest(low, 10)"."""
    match level:
        case Percent(percent):
            return f"{percent:g}%"
        case InR(r):
            return f"{r:g}R"
        case Value(text):
            return f"at {text}"
    return f"{level:g} ATR"


def distance_in(text: str) -> Distance | None:
    """Reads "2" as ATRs, "5%" and "2R". None for "none", 0 or nothing. Refused if it is anything else."""
    typed = text.strip().lower()
    if typed in ("", "none"):
        return None
    found = DISTANCE.fullmatch(typed)
    if not found:
        raise Refusal(f"{text[:40]!r} is not a distance. Give ATRs as 2, a percentage as 5%, or times the risk as 2R.")
    amount = float(found[1])
    if not amount:
        return None
    if found[2] == "%":
        return Percent(amount)
    return InR(amount) if found[2] == "r" else amount


def level_in(text: str, name: str) -> Level | None:
    """A distance, or else a value such as `lowest(low, 10)`. Refused if it is neither."""
    words = set(re.findall("[a-z]+", text.lower()))
    if words <= {"r", "atr", "atrs", "none"} and "(" not in text:
        return distance_in(text)
    try:
        return Value(conditions.value(text).text)
    except Refusal as refusal:
        raise Refusal(
            f"The {name} must be a distance such as 5%, or a value such as lowest(low, 10). {refusal}"
        ) from None


def as_typed(level: Level | None) -> str:
    """What `level_in` reads back as it."""
    if isinstance(level, Value):
        return level.text
    return in_words(level).removesuffix(" ATR") if level else ""


def check_distance(name: str, level: Level | None, *, is_a_target: bool = False) -> None:
    """Refused if it is too near or too far."""
    most, most_percent = (FURTHEST_TARGET, FURTHEST_TARGET_PERCENT) if is_a_target else (WIDEST, WIDEST_PERCENT)
    match level:
        case Percent(percent) if not NEAREST <= percent <= most_percent:
            raise Refusal(f"The {name} must be from {NEAREST}% to {most_percent}% away, not {percent:g}%.")
        case InR(r) if not NEAREST <= r <= most:
            raise Refusal(f"The {name} must be from {NEAREST}R to {most}R away, not {r:g}R.")
        case float() | int() if not NEAREST <= level <= most:
            raise Refusal(f"The {name} must be from {NEAREST} to {most} ATRs away, not {level:g}.")


@dataclass(frozen=True)
class Plan:
    """The entry's level is measured from the signal's close, and the others from the entry's. Zero turns a part off."""

    stop: Level | None = 1.5
    target: Level | None = 3
    hold: int = 10  # candles, the entry's included
    trail: Distance = 0  # the stop follows each close at this distance
    exit_when: str = ""  # a condition; after a close on which it holds, the trade leaves at the next open
    entry: EntryKind = EntryKind.NEXT_OPEN
    entry_at: Level | None = None  # for a limit or a stop entry
    expiry: int = 1  # candles for which that stands
    first_target: Level | None = None
    first_share: float = 0.5  # of the position, which leaves there
    break_even_r: float = 0  # the stop moves to the entry after a close this many R ahead

    def __post_init__(self) -> None:
        if isinstance(self.stop, InR) or isinstance(self.entry_at, InR):
            raise Refusal("R is the distance from the entry to the stop, so give those two in ATRs or percent.")
        has_r = any(isinstance(level, InR) for level in (self.target, self.trail, self.first_target))
        if self.stop is None and (has_r or self.break_even_r):
            raise Refusal("R is the distance from the entry to the stop, so a distance in R needs a stop.")
        if (self.entry is EntryKind.NEXT_OPEN) != (self.entry_at is None):
            raise Refusal("A limit or a stop entry needs its level, and an entry at the next open has none.")
        check_distance("entry", self.entry_at)
        check_distance("stop", self.stop)
        check_distance("target", self.target, is_a_target=True)
        check_distance("first target", self.first_target, is_a_target=True)
        check_distance("trailing stop", self.trail or None)
        check_distance("move to break-even", InR(self.break_even_r) if self.break_even_r else None)
        if not 0 < self.first_share < 1:
            raise Refusal("The part that leaves at the first target must be more than none and less than all.")
        if not 1 <= self.hold <= LONGEST_HOLD and self.hold != UNTIL_SOLD:
            raise Refusal(f"The holding time must be from 1 to {LONGEST_HOLD} trading days, not {self.hold}.")
        if not 1 <= self.expiry <= LONGEST_EXPIRY:
            raise Refusal(f"An entry can stand for 1 to {LONGEST_EXPIRY} trading days, not {self.expiry}.")

    def __str__(self) -> str:
        parts = []
        if self.entry_at:
            way_in = "limit" if self.entry is EntryKind.LIMIT else "stop entry"
            parts.append(f"{way_in} {in_words(self.entry_at)} for {formats.count(self.expiry, 'day')}")
        parts.append(f"stop {in_words(self.stop)}" if self.stop else "no stop")
        if self.first_target:
            parts.append(f"first target {in_words(self.first_target)} for {formats.percent(self.first_share)}")
        parts.append(f"target {in_words(self.target)}" if self.target else "no target")
        if self.break_even_r:
            parts.append(f"break-even after {self.break_even_r:g}R")
        if self.trail:
            parts.append(f"trailing by {in_words(self.trail)}")
        if self.hold != UNTIL_SOLD:
            parts.append(f"up to {formats.count(self.hold, 'day')}")
        if self.exit_when:
            parts.append(f"out when {self.exit_when}")
        return ", ".join(parts)

    @property
    def values(self) -> list[Value]:
        """The levels that are read from the chart."""
        levels = self.entry_at, self.stop, self.target, self.first_target
        return [level for level in levels if isinstance(level, Value)]
