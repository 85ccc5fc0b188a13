"""A habit, as its memory keeps it."""

from datetime import date
from enum import StrEnum

from pydantic import BaseModel

from core.memory.records import Memory
from core.trading.handling import Act

WARNS_FROM = 3  # times
CLEARLY_WORSE = 0.1  # of a habit's loss per trade, by which it must be below the other trades
TAG = "tag:"
OVERSIZED = 1.5  # times the median of the earlier trades
QUICK = 2  # trading days


class HabitKind(StrEnum):
    WIDENED_STOP = Act.WIDENED_STOP.value
    EARLY_EXIT = Act.EARLY_EXIT.value
    OVERSTAYED = Act.OVERSTAYED.value
    OVERSIZED = "oversized"
    QUICK_REENTRY = "quick_reentry"
    CHASED = "chased"
    AVERAGED_DOWN = "averaged_down"
    BROKE_RULE = "broke_rule"
    TAG = "tag"
    HELD_LOSERS = "held_losers"

    @property
    def is_handling(self) -> bool:
        """Whether it is priced against the untouched plan."""
        return self in (HabitKind.WIDENED_STOP, HabitKind.EARLY_EXIT, HabitKind.OVERSTAYED)


class HabitVerdict(StrEnum):
    COSTLY = "costly"
    HELPFUL = "helpful"
    UNCLEAR = "unclear"  # chance could explain its cost


class Words(BaseModel, frozen=True):
    """Something that the trader wrote on one of its trades."""

    day: date  # of writing or, with `symbol`, of the trade
    text: str
    symbol: str = ""  # of the trade, where the day of writing is not known


class Share(BaseModel, frozen=True):
    """So many of so many trades had the habit."""

    times: int
    trades: int


class Month(BaseModel, frozen=True):
    first_day: date
    times: int
    trades: int
    cost: float


class Habit(BaseModel, frozen=True):
    """Amounts are rupees after charges. A cost is positive if the habit lost the trader money."""

    kind: HabitKind
    tag: str = ""
    book: str
    trades: tuple[int, ...]  # in the order of ordering
    closed: int
    lost: int  # of those closed
    priced: int  # of its trades; the rest are open, or their untouched plans are
    cost: float | None  # None for a habit that is measured in days
    verdict: HabitVerdict = HabitVerdict.UNCLEAR
    others_mean: float | None = None  # of the closed trades without it
    lately: Share
    before: Share
    trades_since: int  # closed without it, after the last time
    has_stopped: bool
    months: tuple[Month, ...]
    words: Words | None = None  # the latest
    usual_risk: float | None = None  # for an oversized trade: the medians of every trade so far
    usual_value: float | None = None
    days_held: tuple[float, float] | None = None  # for holding losers: their mean, and the winners'

    @classmethod
    def of(cls, memory: Memory) -> "Habit":
        return cls.model_validate_json(memory.details)

    @property
    def name(self) -> str:
        """As the command line gives it: `widened_stop`, or `tag:fomo`."""
        return f"{TAG}{self.tag}" if self.kind is HabitKind.TAG else self.kind.value

    @property
    def count(self) -> int:
        return len(self.trades)

    @property
    def warns(self) -> bool:
        return self.count >= WARNS_FROM

    @property
    def is_a_drag(self) -> bool:
        """Whether it is repeated and has cost money, and is not simply as bad as the other trades."""
        if not (self.warns and self.cost and self.cost > 0):
            return False
        return self.others_mean is None or -self.cost / self.closed * (1 - CLEARLY_WORSE) < self.others_mean

    @property
    def rank(self) -> tuple[float, int]:
        """Sorts the costliest first."""
        return -(self.cost or 0), -self.count
