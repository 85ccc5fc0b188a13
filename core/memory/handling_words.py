"""A trade's handling in words: whether the plan was followed, and what each change cost or saved."""

from collections.abc import Mapping
from decimal import Decimal

from core.base import formats
from core.trading.handling import Act, Ending, Handling, Intervention

DID = {
    Act.WIDENED_STOP: "widened a stop",
    Act.EARLY_EXIT: "closed a trade early",
    Act.OVERSTAYED: "stayed in a trade past its plan",
}


def made_or_lost(net: Decimal | float) -> str:
    """As in "lost ₹1,250"."""
    return f"{'lost' if net < 0 else 'made'} {formats.rupees(abs(float(net)))}"


def cost_or_saved(cost: Decimal | float) -> str:
    """As in "saved ₹1,250", for a negative cost."""
    if abs(float(cost)) < 0.5:
        return "made no difference"
    return f"{'cost' if cost > 0 else 'saved'} {formats.rupees(abs(float(cost)))}"


def _left_alone(plan: Ending) -> str:
    if plan.reason is None:
        return "Left alone, the order would not have entered."
    return f"Left alone, it would have {made_or_lost(plan.net)} ({plan.reason.label} on {formats.day(plan.day)})."


def _priced(done: Intervention) -> str:
    what = f"{done.words} on {formats.day(done.day)}"
    return f"{what} {cost_or_saved(done.price.cost)}." if done.price else f"{what} is not priced yet."


def lines(handling: Handling) -> list[str]:
    """None for a trade that was left to its plan."""
    if not handling.interventions:
        return []
    plan = _left_alone(handling.plan) if handling.plan else "The cost is not known yet: later candles will tell."
    total = ""
    if handling.price and handling.interventions[1:]:
        total = f" In all, your handling {cost_or_saved(handling.price.cost)}."
    return [f"You left the plan. {plan}{total}", *map(_priced, handling.interventions)]


def how_often(times: Mapping[Act, int]) -> str:
    return " ".join(f"That is the {formats.ordinal(count)} time you have {DID[act]}." for act, count in times.items())
