"""One thing about the trader's own trades that needs them tonight."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from core.base.money import ZERO
from core.trading.trade import Trade


class Need(StrEnum):
    """In the order in which they are told."""

    BEHIND = "behind"  # the book, or its prices
    STOP_BROKEN = "stop_broken"
    WAITING = "waiting"  # for an answer about prices
    NO_STOP = "no_stop"
    ENDED = "ended"
    EXIT_DUE = "exit_due"  # its target, its time or its reason has come
    EVENT = "event"
    NEAR_STOP = "near_stop"
    STOP_MOVED = "stop_moved"
    NOTE = "note"


@dataclass(frozen=True)
class Concern:
    kind: Need
    text: str
    trade: Trade | None = None  # None for the whole book
    unguarded: Decimal = ZERO  # what is held with no stop, at cost

    @property
    def symbol(self) -> str | None:
        return self.trade.symbol if self.trade else None

    def __str__(self) -> str:
        return f"{self.trade.traded_as}: {self.text}" if self.trade else self.text
