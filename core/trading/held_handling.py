"""The handling of a real lot, which no candle closes. Its plan is the first levels that it was given.

After each change and each sale, the lot is run on by candles as if the trader did nothing more. As in `handling.py`, a
step's price is the difference between one run and the next.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from core.base import formats
from core.base.clock import ONE_DAY
from core.base.grouping import grouped
from core.base.money import ZERO
from core.trading import fills, handling, held_levels, legs
from core.trading.charges import Costs
from core.trading.handling import NO_TIME_LIMIT, Act, Ending, Handling, Intervention, Price
from core.trading.legs import Exit
from core.trading.price_feed import PriceFeed
from core.trading.tactics import Amendment
from core.trading.trade import ExitReason, Fill, Origin, Trade, TradeStatus

STOPPED = (ExitReason.STOP, ExitReason.GAP_STOP)


def has_only_a_stop(standing: Trade) -> bool:
    """Such a plan does not say when to take a profit, so any sale short of the stop is within it."""
    return not (standing.target or standing.tactics.trail) and standing.hold in (0, NO_TIME_LIMIT)


def _at_the_open(lot: Trade, feed: PriceFeed, day: date, sold: int) -> Trade:
    """As it really stood on that morning, after its first `sold` exits, and with no change to come."""
    standing = fills.amended(held_levels.before(lot, feed, day), day)
    entered = lot.fills[0].day
    seen_through = max(day - ONE_DAY, entered)
    return replace(
        standing,
        exits=lot.exits[:sold],
        payouts=(),
        amendments=(),
        hold=standing.hold or NO_TIME_LIMIT,
        tactics=standing.tactics.with_first_target(None, 0) if sold else standing.tactics,
        seen_through=seen_through,
        days_held=feed.candles.count_through(seen_through) - feed.candles.count_through(entered) + 1,
    )


def _sold_as(run: Trade, fill: Fill) -> Trade:
    status = TradeStatus.CLOSED if fill.quantity == run.remaining else TradeStatus.OPEN
    return replace(run, exits=(*run.exits, fill), status=status, seen_through=fill.day)


def _run_on(run: Trade, lot: Trade, feed: PriceFeed, costs: Costs) -> Trade:
    """Lots that are sold together pay one DP charge, so a run pays what the lot's own last sale did."""
    ended = _followed(run, lot, feed, costs)
    if not (ended.exit and lot.exit):
        return ended
    last = replace(ended.exit, charges=replace(ended.exit.charges, dp=lot.exit.charges.dp))
    return replace(ended, exits=(*ended.exits[:-1], last))


def _followed(run: Trade, lot: Trade, feed: PriceFeed, costs: Costs) -> Trade:
    if not has_only_a_stop(run):
        return fills.follow(run, feed, costs)
    for fill in lot.exits[len(run.exits) :]:
        is_stopped = run.stop_reached(fill.price)
        run = fills.follow(run, feed.through(fill.day if is_stopped else fill.day - ONE_DAY), costs)
        if not run.is_working:
            return run
        if run.stop and is_stopped:  # before that day's candle has come
            return legs.leave(run, fill.day, Exit(run.stop, ExitReason.STOP), costs.broker, Origin.CANDLE)
        run = _sold_as(run, fill)
    return legs.with_dividends(fills.follow(run, feed, costs), feed.dividends)


def left_alone(standing: Trade, feed: PriceFeed, costs: Costs) -> Trade:
    """As candles would end it, with every change that it has in force."""
    run = fills.amended(standing, date.max)
    return fills.follow(replace(run, hold=run.hold or NO_TIME_LIMIT), feed, costs)


def _untouched(lot: Trade, feed: PriceFeed, costs: Costs, start: date) -> Trade:
    run = _at_the_open(lot, feed, start, sum(fill.day < start for fill in lot.exits))
    if start == lot.fills[0].day and run.stop_reached(lot.cost):  # which, kept to, would have bought nothing
        return legs.leave(run, start, Exit(lot.cost, ExitReason.STOP), costs.broker, Origin.CANDLE)
    candle = feed.candles.on(start) if start == lot.fills[0].day else None
    if candle and (broken := held_levels.broken_by(candle, run)):
        return legs.leave(run, start, Exit(broken.price, ExitReason.STOP), costs.broker, Origin.CANDLE)
    return _run_on(run, lot, feed, costs)


def _staying_in(without: Trade) -> Intervention:
    assert without.exit
    if without.stop and without.exit.day == without.fills[0].day and without.stop_reached(without.cost):
        return Intervention(
            without.exit.day, f"Adding past the stop at {formats.number(without.stop)}", (Act.OVERSTAYED,)
        )
    why = "the plan had ended"
    if without.stop and without.exit_reason in STOPPED:
        why = f"the stop at {formats.number(without.stop)} was broken"
    return Intervention(without.exit.day, f"Staying in after {why}", (Act.OVERSTAYED,))


def _change(lot: Trade, feed: PriceFeed, changes: list[Amendment], without: Trade) -> Intervention | None:
    since = changes[0].since
    found = handling.of_change(held_levels.before(lot, feed, since), changes)
    if not (without.exit and without.exit.day < since):
        return found
    stayed = _staying_in(without)
    if found is None:
        return stayed
    words = f"{stayed.words}, and {found.words[0].lower()}{found.words[1:]}"
    return Intervention(found.day, words, tuple(dict.fromkeys([*found.acts, *stayed.acts])))


def _sale(standing: Trade, fill: Fill, without: Trade) -> Intervention:
    ended = without.exit
    if ended and ended.day < fill.day:
        return _staying_in(without)
    is_same_day = ended is not None and ended.day == fill.day
    gapped = ended.price if ended and is_same_day and ended.reason is ExitReason.GAP_STOP else None
    acts = handling.acts_of_exit(standing, fill.price, gapped)
    first = standing.tactics.first_target
    if is_same_day or has_only_a_stop(standing) or (first and standing.side.sign * (fill.price - first) >= 0):
        acts = tuple(act for act in acts if act is not Act.EARLY_EXIT)
    past = ", past the stop," if Act.OVERSTAYED in acts else ""
    return Intervention(fill.day, f"Closing at {formats.number(fill.price)}{past}", acts)


def of_lot(lot: Trade, feed: PriceFeed, costs: Costs) -> Handling:
    """For a broker's lot with a plan or a change. `feed` is at the lot's own prices."""
    entered = lot.fills[0].day
    start = entered if lot.first_plan or lot.first_stop else max(lot.amendments[0].since, entered)
    if lot.exit and lot.exit.day < start:
        return Handling()
    plan = without = _untouched(lot, feed, costs, start)
    done: list[Intervention] = []
    made = [change for change in lot.amendments if start < change.since <= (lot.exit.day if lot.exit else date.max)]
    for step in handling.in_order(made, (fill for fill in lot.exits if fill.day >= start)):
        if isinstance(step, list):
            found = _change(lot, feed, step, without)
            day = step[0].since
            sold = sum(fill.day < day for fill in lot.exits)
        else:
            place = next(at for at, fill in enumerate(lot.exits) if fill is step)
            found = _sale(_at_the_open(lot, feed, step.day, place), step, without)
            day, sold = step.day + ONE_DAY, place + 1
        is_all_sold = lot.exit and sold == len(lot.exits)
        with_it = lot if is_all_sold else _run_on(_at_the_open(lot, feed, day, sold), lot, feed, costs)
        if found:
            found = replace(found, price=handling.price_of(without, with_it, found.day))
            # A sale within the plan is told only where it moved the result of a plan that had been left already.
            if isinstance(step, list) or found.acts or (done and not (found.price and found.price.cost == 0)):
                done.append(found)
        without = with_it
    if lot.is_working and without.exit and without.exit_reason in STOPPED:
        done.append(_staying_in(without))
    if not done:
        return Handling()
    return Handling(tuple(done), handling.ending(plan), handling.price_of(plan, lot, done[-1].day))


def _summed(prices: Sequence[Price | None]) -> Price | None:
    known = [price for price in prices if price]
    if len(known) < len(prices):
        return None
    return Price(sum((price.cost for price in known), ZERO), max(price.known_on for price in known))


def of_position(lots: Sequence[Trade], handlings: Sequence[Handling]) -> Handling:
    """Its lots' handlings as one. What was done to several at once is told once."""
    handled = [each for each in handlings if each.interventions]
    if not handled or len(lots) == 1:
        return handlings[0]
    alike = grouped((done for each in handled for done in each.interventions), lambda done: (done.day, done.words))
    told = [replace(same[0], price=_summed([done.price for done in same])) for same in alike.values()]
    plans = [each.plan for each in handled if each.plan]
    plan = None
    if len(plans) == len(handled):
        rest: Decimal = sum(
            (lot.realised for lot, each in zip(lots, handlings, strict=True) if not each.interventions), ZERO
        )
        last = max(plans, key=lambda ending: ending.day)
        plan = Ending(last.day, rest + sum(ending.net for ending in plans), last.reason)
    return Handling(tuple(sorted(told, key=lambda done: done.day)), plan, _summed([each.price for each in handled]))
