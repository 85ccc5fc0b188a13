"""What an analyst is given, and what it gives back."""

from dataclasses import dataclass
from functools import cached_property

from core.analyst.market_state import MarketState
from core.analyst.points import Point
from core.base.side import Side
from core.habits.warning import HabitWarning
from core.market.instruments import ETFS
from core.memory import rules
from core.memory.recall import Recall
from core.memory.records import Memory
from core.memory.similar_trades import BaseRate
from core.models.forecast import Forecast
from core.ranks.stored import ShareRank
from core.timeline import Snapshot
from core.trading import plan_styles, priced_plans, sizing
from core.trading.contracts import obstacle
from core.trading.entry_rules import Situation
from core.trading.funds import Funds
from core.trading.priced_plans import PricedPlan
from core.trading.sizing import Size


def side_in_question(snapshot: Snapshot, asked: Side | None) -> Side:
    """The trader's choice; else the leading side, unless that is a short which cannot be held."""
    if asked:
        return asked
    return Side.LONG if obstacle(snapshot.instrument, snapshot.leading_side, snapshot.day) else snapshot.leading_side


def side_that_fits(snapshot: Snapshot, funds: Funds) -> Side:
    """The side in question, unless that is a short of which the book cannot take one lot, and it can take a long."""

    def fits(side: Side) -> bool:
        if side is Side.LONG and snapshot.symbol in ETFS:
            return True
        choices = (priced_plans.build(snapshot, side, style) for style in plan_styles.styles_for(snapshot, side))
        return any(sizing.size(plan, funds).quantity for plan in choices)

    side = side_in_question(snapshot, None)
    return Side.LONG if side is Side.SHORT and not fits(side) and fits(Side.LONG) else side


@dataclass(frozen=True)
class Brief:
    snapshot: Snapshot
    forecast: Forecast
    recall: Recall
    funds: Funds
    asked: Side | None = None
    warnings: tuple[HabitWarning, ...] = ()  # about the habits in `recall`, the costliest first
    preferred: Side | None = None  # where none was asked for
    quantity: int | None = None  # what the account of the leading setup buys
    market: MarketState | None = None
    rank: ShareRank | None = None
    heeds_models: bool = True  # whether the forecast may change the verdict or the plan

    @cached_property
    def side(self) -> Side:
        return side_in_question(self.snapshot, self.asked or self.preferred)

    def base_rate(self, side: Side) -> BaseRate | None:
        return self.recall.base_rates.get(side)

    @cached_property
    def plans(self) -> dict[str, PricedPlan]:
        built = [
            priced_plans.build(self.snapshot, side, style)
            for side in Side
            for style in plan_styles.styles_for(self.snapshot, side)
        ]
        return {p.id: p for p in built if p.side is self.side or not (self.asked or p.obstacle)}

    def situation(self, plan: PricedPlan) -> Situation:
        return Situation(
            symbol=plan.symbol,
            side=plan.side,
            price=plan.entry,
            risk=plan.risk,
            lot=plan.contract.futures_lot,
            funds=self.funds,
            vix=self.snapshot.vix,
            reward_to_risk=plan.reward_to_risk,
            days=plan.hold,
        )

    def size(self, plan: PricedPlan, standing: list[Memory] | None = None) -> Size:
        """`standing` are the rules for the plan's instrument, where that is not the one analysed."""
        base_rate = self.base_rate(plan.side)
        caps = [rules.cap(rule, self.situation(plan)) for rule in (self.recall.rules if standing is None else standing)]
        if self.quantity and plan.side is self.side and not plan.obstacle:
            return sizing.capped(Size(self.quantity, "Sized by the setup's account."), plan.contract.lot, caps)
        return sizing.size(plan, self.funds, halve=bool(base_rate and base_rate.loses), caps=caps)


@dataclass(frozen=True)
class Citation:
    id: str
    applies: bool
    why: str = ""


@dataclass(frozen=True)
class Argument:
    """An analyst's answer. Its prose cites memories as [M-41]."""

    advises: bool
    plan: PricedPlan
    points: tuple[Point, ...]
    risk: str
    citations: tuple[Citation, ...]
    analyst: str
