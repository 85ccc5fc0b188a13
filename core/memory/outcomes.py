"""The typed facts that a lesson keeps of its trade."""

from datetime import date
from decimal import Decimal

from pydantic import BaseModel

from core.base import formats
from core.base.side import Side
from core.memory import confounders
from core.memory.records import Memory
from core.memory.thesis import Thesis
from core.technicals.definitions import Setup
from core.technicals.regime import Regime
from core.trading.trade import ExitReason, Trade

FREE_FROM = 1000  # times its cost: no share that was paid for gains so much


class Outcome(BaseModel, frozen=True):
    """The facts of a lesson. Pages and prompts read these, never the lesson's text."""

    side: Side
    setup: Setup | None
    regime: Regime | None
    decided_on: date
    r: float | None  # None where no stop is known
    change: float  # the net result, as a share of what was entered
    exit_reason: ExitReason
    days_held: int
    unconfirmed: bool
    is_set_apart: bool
    note: str
    net: Decimal | None = None  # rupees; None in a lesson that an earlier release wrote
    completed_on: date | None = None  # if it tells of an untouched plan that ended after the trade
    text_at_exit: str = ""  # and what it said until then
    later_notes: tuple[str, ...] = ()  # on a position's other lots

    @classmethod
    def of(cls, memory: Memory) -> "Outcome":
        return cls.model_validate_json(memory.details)

    @property
    def notes(self) -> str:
        return "\n".join(dict.fromkeys(filter(None, [self.note, *self.later_notes])))

    @property
    def idea(self) -> str:
        return f"{self.side} {self.setup}" if self.setup else f"{self.side} with no setup"

    @property
    def gain(self) -> str:
        if self.r is None and self.change > FREE_FROM:
            return "on shares that cost nothing"
        return formats.percent(self.change, 1, signed=True) if self.r is None else formats.r_multiple(self.r)

    @property
    def result(self) -> str:
        return f"{self.gain} in {formats.count(self.days_held, 'day')}, {self.exit_reason.label}"


def of_trade(trade: Trade, thesis: Thesis | None) -> Outcome:
    assert trade.entry and trade.exit_reason
    return Outcome(
        side=trade.side,
        setup=trade.setup,
        regime=thesis.regime if thesis else None,
        decided_on=trade.decided_on,
        r=trade.r,
        change=float(trade.realised / trade.invested),
        exit_reason=trade.exit_reason,
        days_held=trade.days_held,
        unconfirmed=trade.is_unconfirmed,
        is_set_apart=bool(thesis and confounders.holds_back(thesis.confounders)),
        note=trade.note,
        net=trade.realised,
        later_notes=tuple(lot.note for lot in trade.lots[1:] if lot.note),
    )
