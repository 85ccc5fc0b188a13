"""How an order enters, how its stop moves, and the trader's later changes to either."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import TypeVar

from core.base import formats
from core.market.candles import Floats
from core.technicals.plan import Distance, InR, Percent, Plan, in_words
from core.technicals.plan import EntryKind as EntryKind

Prices = TypeVar("Prices", float, Floats)


def levels_in_words(stop: Decimal | float, target: Decimal | float | None) -> str:
    """As in "stop 95.00, target 110.00"."""
    return f"stop {formats.number(stop)}, {f'target {formats.number(target)}' if target else 'no target'}"


@dataclass(frozen=True)
class Tactics:
    """The parts of a plan, beyond its stop, target and holding time, as an order carries them. Zero turns one off."""

    entry: EntryKind = EntryKind.NEXT_OPEN
    expiry: int = 0  # candles for which a limit or stop entry stands
    break_even_r: float = 0  # the stop moves to the entry after a close this many R ahead
    trail_atrs: float = 0  # the stop follows each close at this distance
    first_target: Decimal | None = None
    first_quantity: int = 0  # how many leave there
    exit_when: str = ""  # a condition; after a close on which it holds, the trade leaves at the next open
    trail_percent: float = 0  # these two are other ways to give the trail
    trail_r: float = 0

    @classmethod
    def of(cls, plan: Plan) -> "Tactics":
        """Without the first target, which needs a price and a quantity."""
        expiry = 0 if plan.entry is EntryKind.NEXT_OPEN else plan.expiry
        return cls(plan.entry, expiry, plan.break_even_r, exit_when=plan.exit_when).with_trail(plan.trail)

    def with_trail(self, trail: Distance) -> "Tactics":
        return replace(
            self,
            trail_atrs=0 if isinstance(trail, Percent | InR) else trail,
            trail_percent=trail.percent if isinstance(trail, Percent) else 0,
            trail_r=trail.r if isinstance(trail, InR) else 0,
        )

    def with_first_target(self, price: Decimal | None, quantity: int) -> "Tactics":
        return replace(self, first_target=price, first_quantity=quantity)

    @property
    def trail(self) -> Distance:
        if self.trail_percent:
            return Percent(self.trail_percent)
        return InR(self.trail_r) if self.trail_r else self.trail_atrs

    def trailing_by(self, close: Prices, atr: Prices, risk: Prices) -> Prices:
        """How far behind a close the stop follows. `risk` is 1 R for one share."""
        if self.trail_percent:
            return close * self.trail_percent / 100
        return risk * self.trail_r if self.trail_r else atr * self.trail_atrs

    @property
    def uses_r(self) -> bool:
        return bool(self.break_even_r or self.trail_r)

    @property
    def moves_the_stop(self) -> bool:
        return bool(self.break_even_r or self.trail)

    def in_words(self, entry_level: Decimal) -> list[str]:
        way_in = "limit" if self.entry is EntryKind.LIMIT else "stop entry"
        said = {
            f"{way_in} at {formats.number(entry_level)} for {formats.count(self.expiry, 'day')}": self.expiry,
            f"{self.first_quantity} out at {formats.number(self.first_target or 0)}": self.first_target,
            f"break-even after {self.break_even_r:g} R": self.break_even_r,
            f"trailing by {in_words(self.trail)}": self.trail,
            f"out when {self.exit_when}": self.exit_when,
        }
        return [words for words, is_on in said.items() if is_on]


@dataclass(frozen=True)
class Amendment:
    """In force from the first candle on or after `since`. What is None stays as it is."""

    since: date
    stop: Decimal | None = None
    target: Decimal | None = None
    hold: int | None = None
    break_even_r: float | None = None
    trail_atrs: float | None = None
    is_in_force: bool = False
    reason: str = ""  # in the trader's words
    made_on: date | None = None  # the book's date; an earlier release did not keep it
    held_through: date | None = None  # the trader stayed in from `since` to this day, whatever the candles reached
    # The rest are for a real position. See `held_levels.py`.
    held_on: date | None = None  # it applies to the position that was held on this day
    close: float | None = None  # the last before `since`, which shows if the prices have been restated
    number: int = 0  # orders the changes of one evening
    is_inherited: bool = False  # a copy of what is stored on another lot

    def __str__(self) -> str:
        if self.held_through:
            return f"held through {formats.day(self.held_through)}"
        said = {
            f"stop {formats.number(self.stop or 0)}": self.stop,
            f"target {formats.number(self.target or 0)}": self.target,
            f"hold {formats.count(self.hold or 0, 'day')}": self.hold,
            f"break-even after {self.break_even_r:g} R" if self.break_even_r else "no break-even": self.break_even_r,
            f"trailing by {self.trail_atrs:g} ATR" if self.trail_atrs else "no trailing": self.trail_atrs,
        }
        return ", ".join(words for words, value in said.items() if value is not None)
