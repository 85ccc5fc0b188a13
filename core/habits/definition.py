"""What counts as a habit, when it has stopped, and the record that its memory keeps."""

from datetime import date
from enum import StrEnum

from pydantic import BaseModel

from core.memory.records import Memory
from core.trading.handling import Act

WARNS_FROM = 3  # times
TOO_FEW = 10  # times, to judge a cost by
# Some ten things are looked for in every book. At this much luck each, few traders are told of a false one.
BEYOND_CHANCE = 0.003
TAG = "tag:"
OVERSIZED = 1.5  # times the median of the earlier positions, at the least
QUICK = 2  # trading days
LATELY = 10  # positions
STOPPED_AFTER, USUAL_GAPS = 5, 2  # positions without it, or so many of its usual gaps if that is more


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
    SOLD_WINNERS = "sold_winners"
    HELD_LOSERS = "held_losers"

    @property
    def is_handling(self) -> bool:
        """Whether it is priced against the untouched plan."""
        return self in (HabitKind.WIDENED_STOP, HabitKind.EARLY_EXIT, HabitKind.OVERSTAYED)

    @property
    def is_about_selling(self) -> bool:
        """Whether it shows in which positions are sold and which are kept. It has no price."""
        return self in (HabitKind.SOLD_WINNERS, HabitKind.HELD_LOSERS)


WAYS_IN = (HabitKind.AVERAGED_DOWN, HabitKind.OVERSIZED, HabitKind.CHASED, HabitKind.QUICK_REENTRY)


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
    """So many of so many positions had the habit."""

    times: int
    trades: int


class Month(BaseModel, frozen=True):
    first_day: date
    times: int
    trades: int
    cost: float


class Often(BaseModel, frozen=True):
    """How much of it there is, beside what chance or the trader's other positions give."""

    seen: float
    by_chance: float
    luck: float  # the chance of at least so much, with no habit

    @property
    def ratio(self) -> float | None:
        return round(self.seen / self.by_chance, 2) if self.by_chance else None


class Returns(BaseModel, frozen=True):
    """What some entries made, open ones at market. A rate is the mean return on the money put in."""

    net: float
    rate: float | None
    others_rate: float | None


class Held(BaseModel, frozen=True):
    """So many are still open, and stand at so many rupees."""

    count: int
    net: float


class Habit(BaseModel, frozen=True):
    """Something that was looked for and seen. Amounts are rupees after charges, and a loss is a positive cost."""

    kind: HabitKind
    tag: str = ""
    book: str
    trades: tuple[int, ...]  # those that show it, in the order of ordering
    positions: tuple[int, ...] = ()  # that they are in
    closed: int  # these three count positions
    lost: int  # of those closed
    priced: int  # the rest wait for their untouched plans
    cost: float | None  # None for a habit of selling
    verdict: HabitVerdict = HabitVerdict.UNCLEAR  # on its cost
    often: Often | None = None
    is_owned_up: bool = False  # the trader left their own plan or rule, or tagged it so, which chance never does
    returns: Returns | None = None  # of a way of entering, with its rates beyond NIFTY's
    index: str = "NIFTY"  # the demo has another
    has_nifty: bool = False  # whether NIFTY's prices were there to take away
    without_nifty: int = 0  # its positions that cannot be set against NIFTY, and count by their plain result
    whole: Returns | None = None  # for adding to a loser: of the positions, where `returns` is of the added shares
    held: Held | None = None  # of its entries or, for a habit of selling, of the book's losers
    lately: Share
    before: Share
    trades_since: int  # positions closed without it, after the last time
    has_stopped: bool
    months: tuple[Month, ...]
    words: Words | None = None  # the latest
    usual_risk: float | None = None  # for an oversized position: the medians of the latest
    usual_value: float | None = None
    too_big: float = OVERSIZED  # times the usual size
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
        """Of positions. One that was withdrawn before those were kept has only its trades."""
        return len(self.positions or self.trades)

    @property
    def is_repeated(self) -> bool:
        return self.count >= WARNS_FROM

    @property
    def is_frequent(self) -> bool:
        """More so than chance would have it."""
        return self.often is not None and self.often.luck < BEYOND_CHANCE

    @property
    def is_after_a_loss(self) -> bool:
        """Whether it is of size, and the size goes up after a loss."""
        return self.kind is HabitKind.OVERSIZED and self.often is not None

    @property
    def is_established(self) -> bool:
        """Whether it is called a habit. Chance explains the rest."""
        return self.is_repeated and (self.is_owned_up or self.is_frequent or self.verdict is HabitVerdict.COSTLY)

    @property
    def has_hurt(self) -> bool:
        """Whether it has cost money so far, and is not simply as bad as the other entries."""
        if not (self.cost and self.cost > 0):
            return False
        if self.whole or self.returns is None or self.returns.rate is None or self.returns.others_rate is None:
            return True
        return self.returns.rate < self.returns.others_rate

    @property
    def warns(self) -> bool:
        """What has hurt also warns while it is too early to judge."""
        return self.is_established or (self.is_repeated and self.count < TOO_FEW and self.has_hurt)

    @property
    def is_a_drag(self) -> bool:
        return self.is_established and self.has_hurt

    @property
    def rank(self) -> tuple[bool, bool, float, float, int]:
        """Sorts habits first: those with a cost of their own by that cost, and then the rest by how sure they are."""
        has_own_cost = self.verdict is HabitVerdict.COSTLY or (self.is_owned_up and self.has_hurt)
        luck = self.often.luck if self.often and self.is_frequent and not has_own_cost else 1
        return not self.is_established, not has_own_cost, luck, -(self.cost or 0), -self.count


class Findings(BaseModel, frozen=True):
    """What holds for the book as a whole."""

    positions: int = 0
    without_plan: int = 0  # positions, in which no change to a plan can be seen
    without_stop: int = 0
    without_candles: int = 0
    in_doubt: int = 0  # positions that are left out, and are in none of the counts above
    known_on: date = date.min
    rare: tuple[Habit, ...] = ()  # seen once or twice, and not yet memories
    basis: str = ""  # the prices and answers on which all this was found
