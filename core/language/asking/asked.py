"""A question as it was understood."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

from core.technicals.plan import Plan
from core.trade_table.filters import Filter
from core.trade_table.query import Query


class Topic(StrEnum):
    """The part of the product that answers."""

    TRADES = "trades"
    HABITS = "habits"
    NOTES = "notes"
    RULES = "rules"
    SETUP_TEST = "setup_test"
    OTHER_EXITS = "other_exits"
    AFTER_SALE = "after_sale"
    DESK = "desk"
    SCAN = "scan"
    OPEN = "open"
    REVIEW = "review"
    FORECAST = "forecast"  # which none can
    OTHER = "other"


@dataclass(frozen=True)
class Known:
    """What a question may name, and the day on which it is asked."""

    today: date
    symbols: Collection[str] = ()  # stored or traded
    setups: Collection[str] = ()
    tags: Collection[str] = ()


@dataclass(frozen=True)
class Asked:
    """Every topic keeps what it is narrowed to in the query's filter."""

    topic: Topic
    query: Query = field(default_factory=Query)
    habit: str = ""  # empty for all
    about: str = ""  # the words to find in notes
    exit_part: str = ""  # of a setup's plan to vary: stop, target or hold
    exit_values: tuple[float, ...] = ()
    is_in_r: bool = False  # those values; or else they are ATRs or days
    other_exit: Plan | None = None  # for the trader's own positions; None asks for a grid of them
    ignores_real_exits: bool = False  # and holds for that plan's time instead
    wants_why: bool = False
    unread: tuple[str, ...] = ()  # words that could change the answer, and were not understood
    subject: Filter | None = None  # the trades that its answer singled out, which "it" then stands for

    @property
    def is_understood(self) -> bool:
        return not self.unread and self.topic not in (Topic.FORECAST, Topic.OTHER)
