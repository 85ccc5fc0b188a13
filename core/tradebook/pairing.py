"""Which lots join which plan. It is worked out from what is stored, so the order of arrival makes no difference."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal

from core.market.candles import Candles
from core.tradebook.matching import Stored
from core.tradebook.typed_fills import TypedFill
from core.trading import excursions, joined_lots, legs, manual_fills, rerun
from core.trading.contracts import Product
from core.trading.plan_rows import RealPlan
from core.trading.trade import Trade

FAR = Decimal("1.3")  # times the planned price, either way: another trade, or a split that is not recorded yet


@dataclass
class Pairing:
    """A plan and its lots, by ticket and earliest first."""

    plan: RealPlan
    typed: Sequence[TypedFill]  # on this plan
    lots: dict[str, Trade] = field(default_factory=dict)
    room: Decimal = Decimal(1)  # the share of its quantity that is not filled


def restated(plan: RealPlan, candles: Candles, scale: float = 1) -> Trade:
    """Its order after any split since, in prices that are `scale` times the stored ones."""
    ratio = rerun.rescaled_by(plan.order, candles) / scale
    return legs.rescale(plan.order, ratio) if abs(ratio - 1) >= excursions.REVISION else plan.order


def _is_waiting_on(pairing: Pairing, day: date, candles: Candles) -> bool:
    plan = pairing.plan
    if day in plan.unpaired:
        return False
    is_being_filled = pairing.room > 0 or any(lot.fills[0].day == day for lot in pairing.lots.values())
    if is_being_filled and any(typed.day == day for typed in pairing.typed):
        return True
    is_in_time = plan.order.decided_on < day <= (plan.cancelled_on or date.max)
    return is_in_time and manual_fills.days_between(plan.order.decided_on, day, candles) - 1 <= plan.days


def _may_join(lot: Trade, order: Trade) -> bool:
    """A lot bought beyond the plan's stop cannot take that stop."""
    is_same_thing = lot.product is not Product.OPTIONS and (lot.product.is_future or not order.product.is_future)
    is_same_way = lot.side is order.side and (is_same_thing or lot.is_intraday)
    return is_same_way and 1 / FAR < lot.cost / order.reference < FAR and not order.stop_reached(lot.cost)


def _likeness(pairing: Pairing, order: Trade, lot: Trade) -> tuple[object, ...]:
    """Greatest for the likeliest plan: one with room, typed on, of that size, nearest in price, and then the newest."""
    typed = [each for each in pairing.typed if each.day == lot.fills[0].day]
    terms = [(each.quantity, each.price) for each in typed] or [(order.quantity, order.reference)]
    nearest = max((quantity == lot.quantity, -abs(price - lot.cost)) for quantity, price in terms)
    has_room = pairing.room > 0
    return has_room, bool(typed), has_room and bool(pairing.lots), nearest, order.decided_on, order.stop, order.id


def _with_plan(lot: Trade, order: Trade, quantity: int) -> Trade:
    """`quantity` is how many of the lot's shares were planned."""
    assert order.first_plan
    tactics = order.tactics
    part = tactics.first_quantity * lot.quantity // order.quantity
    tactics = tactics.with_first_target(tactics.first_target if part else None, part)
    return replace(
        lot,
        stop=order.stop,
        first_stop=order.stop,
        target=order.target,
        hold=order.hold,
        tactics=tactics,
        decided_on=order.decided_on,
        setup=order.setup,
        regime=order.regime,
        first_plan=replace(order.first_plan, tactics=tactics, price=order.reference, quantity=quantity, id=order.id),
    )


def pair(
    plans: Sequence[RealPlan], typed: Sequence[TypedFill], lots: Mapping[str, Trade], stored: Stored, today: date
) -> list[Pairing]:
    """One for each plan. Its lots are all of one position, and have its levels. `lots` are in the order of entry."""
    pairings = [Pairing(plan, [each for each in typed if each.plan == plan.id]) for plan in plans]
    if not plans:
        return []
    positions = {id(lot): place for place, each in enumerate(joined_lots.by_position(lots.values())) for lot in each}
    position_of: dict[int, int] = {}  # by plan
    for ticket, lot in sorted(lots.items(), key=lambda item: item[1].fills[0].day):
        waiting = [
            pairing
            for pairing in pairings
            if _is_waiting_on(pairing, lot.fills[0].day, stored.candles)
            and position_of.get(pairing.plan.id) in (None, positions[id(lot)])
        ]
        scale = stored.scale_of(lot) if waiting else 1
        orders = [(pairing, restated(pairing.plan, stored.candles, scale)) for pairing in waiting]
        if possible := [(pairing, order) for pairing, order in orders if _may_join(lot, order)]:
            pairing, order = max(possible, key=lambda each: _likeness(each[0], each[1], lot))
            planned = min(lot.quantity, max(round(pairing.room * order.quantity), 0))
            pairing.lots[ticket] = stored.completed(_with_plan(lot, order, planned), scale, today)
            pairing.room = Decimal(round(pairing.room * order.quantity) - planned) / order.quantity
            position_of[pairing.plan.id] = positions[id(lot)]
    return pairings
