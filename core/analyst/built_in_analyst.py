"""The analyst that needs no key: a setup, weighed against the regime, the models and the precedents."""

from core.analyst import case
from core.analyst.brief import Argument, Brief, Citation
from core.base.side import Side
from core.memory.outcomes import Outcome
from core.memory.recall import Recalled, Role
from core.memory.records import MemoryKind
from core.memory.rules import Rule, why_unchecked
from core.trading import plan_styles, priced_plans, sizing
from core.trading.contracts import Product
from core.trading.priced_plans import PricedPlan

NAME = "rules"
STYLES_BY_CHOICE = ("wide", "swing", "quick")


def _advises(brief: Brief, side: Side) -> bool:
    """The one rule that gives the verdict. The market, the rank and the trader's own record are shown, not weighed."""
    base_rate = brief.base_rate(side)
    if base_rate and (edge := base_rate.deciding_edge):
        # Raw results hold the market's past luck, so they veto only where they lost beyond chance.
        return edge.mean.mean > 0 and not base_rate.clearly_loses
    if side not in brief.snapshot.setups or (base_rate and base_rate.loses):
        return False
    return not case.objection(brief, side) or bool(base_rate and base_rate.clearly_pays)


def plan_for(brief: Brief, side: Side) -> PricedPlan:
    """The usual plan, wider when volatility is forecast to rise, tighter when one lot would risk too much."""
    if plan_styles.OWN in plan_styles.styles_for(brief.snapshot, side):
        return priced_plans.build(brief.snapshot, side, plan_styles.OWN)
    base_rate = brief.base_rate(side)
    # An edge is that of the usual plan, which is the one that a whole market's signals are replayed with.
    may_widen = brief.heeds_models and brief.forecast.is_fitted and not (base_rate and base_rate.deciding_edge)
    is_wilder = plan_styles.are_wilder(brief.forecast.daily_move, float(brief.snapshot.close), brief.snapshot["atr_14"])
    for style in STYLES_BY_CHOICE if may_widen and is_wilder else STYLES_BY_CHOICE[1:]:
        plan = priced_plans.build(brief.snapshot, side, style)
        if sizing.size(plan, brief.funds).quantity:
            return plan
    return priced_plans.build(brief.snapshot, side, "swing")


def _risk(brief: Brief, plan: PricedPlan) -> str:
    move = brief.forecast.daily_move
    line = f"The stop is {float(plan.risk / plan.entry):.1%} away; a typical day moves {move:.1%}."
    if plan.style == "wide":
        line += " It is set wide because wilder days are forecast."
    elif plan.style == "quick":
        line += " It is set tight because the usual stop would not allow one lot."
    if {"stop", "size"} & {each.category for each in brief.recall.cautions.weak}:
        line += " You have rated the stops or sizes as off lately, so check these."
    if plan.contract.product is Product.FUTURES:
        line += " Futures are leveraged; rolling to the next month is not counted."
    return line


def _citation(item: Recalled, brief: Brief, plan: PricedPlan) -> Citation:
    memory_id = item.memory.id
    base_rate = brief.base_rate(plan.side)
    if item.role is Role.RULE:
        if why := why_unchecked(Rule.of(item.memory), brief.situation(plan)):
            return Citation(memory_id, False, f"It cannot be checked: {why}.")
        return Citation(memory_id, brief.size(plan).rule == memory_id)
    if item.role in (Role.NOTE, Role.OBSERVATION):
        return Citation(memory_id, item.memory.symbol is not None)
    if item.memory.kind is MemoryKind.OUTCOME and Outcome.of(item.memory).is_set_apart:
        return Citation(memory_id, False, "An unfair test, so it is left out of the setup's record.")
    if base_rate and base_rate.is_of_other_setups and item.role is Role.PRECEDENT:
        return Citation(memory_id, False)
    is_counted = base_rate is not None and item.memory.number in base_rate.members
    return Citation(memory_id, is_counted or item.role is Role.LAST_LIKE_THIS)


def argue(brief: Brief) -> Argument:
    side = brief.side
    plan, advises = plan_for(brief, side), _advises(brief, side)
    return Argument(
        advises=advises,
        plan=plan,
        points=case.points_for(brief, side) if advises else case.points_for_passing(brief, side),
        risk=_risk(brief, plan),
        citations=tuple(_citation(item, brief, plan) for item in brief.recall.memories),
        analyst=NAME,
    )
