"""The untouched plan, and the price of each thing that the trader did to it.

The trade is run with none of its changes, then with the first, then with the first two, and so on. A change's price is
the difference between one run and the next, so the prices add up to the difference between the plan and the result.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from enum import StrEnum
from itertools import groupby

from core.base import formats
from core.base.clock import ONE_DAY
from core.base.money import ZERO
from core.trading import fills, legs, rerun
from core.trading.charges import Costs
from core.trading.legs import Exit
from core.trading.price_feed import PriceFeed
from core.trading.tactics import Amendment
from core.trading.trade import ExitReason, Fill, Origin, Trade, TradeStatus

SLIPPAGE = Decimal("0.1")  # of the risk: a real stop order can fill this far past its price
NO_TIME_LIMIT = 10**6
Step = list[Amendment] | Fill


class Act(StrEnum):
    """The habits that are measured against the untouched plan."""

    WIDENED_STOP = "widened_stop"
    EARLY_EXIT = "early_exit"
    OVERSTAYED = "overstayed"


@dataclass(frozen=True)
class Stake:
    """Rupees that were in the market from one day to another."""

    rupees: Decimal
    since: date
    until: date


@dataclass(frozen=True)
class Ending:
    """How a run of the trade ended. An order that never entered made nothing, and has no reason."""

    day: date
    net: Decimal
    reason: ExitReason | None
    # These two are not compared, since no lesson is written from them.
    gross: Decimal | None = field(default=None, compare=False)  # before charges, with dividends
    stakes: tuple[Stake, ...] = field(default=(), compare=False)  # one for each exit


@dataclass(frozen=True)
class Price:
    """Rupees after charges: positive if it cost the trader, negative if it saved."""

    cost: Decimal
    known_on: date


@dataclass(frozen=True)
class Intervention:
    day: date
    words: str  # what was done, as in "Widening the stop from 95.00 to 90.00"
    acts: tuple[Act, ...] = ()
    price: Price | None = None  # None until the runs with it and without it have both ended


@dataclass(frozen=True)
class Handling:
    """What the trader did to a trade after placing it. With no interventions, they left it to its plan."""

    interventions: tuple[Intervention, ...] = ()
    plan: Ending | None = None  # None until candles end the untouched plan
    price: Price | None = None  # of them all together

    @property
    def acts(self) -> list[Act]:
        return [act for act in Act if any(act in each.acts for each in self.interventions)]

    @property
    def is_pending(self) -> bool:
        return bool(self.interventions) and not (self.price and all(each.price for each in self.interventions))

    @property
    def known_on(self) -> date | None:
        """The latest day on which anything in it became known."""
        prices = [self.price, *(each.price for each in self.interventions)]
        return max((price.known_on for price in prices if price), default=None)

    def as_of(self, day: date) -> "Handling":
        """Without what became known later."""

        def known(price: Price | None) -> Price | None:
            return price if price and price.known_on <= day else None

        return Handling(
            tuple(replace(each, price=known(each.price)) for each in self.interventions),
            self.plan if self.plan and self.plan.day <= day else None,
            known(self.price),
        )


def ending(run: Trade | None) -> Ending | None:
    """None while it is still working."""
    if run is None or run.is_working:
        return None
    return Ending(
        day=run.exit.day if run.exit else run.seen_through,
        net=run.realised,
        reason=run.exit_reason,
        gross=run.realised + run.charges.total,
        stakes=tuple(Stake(run.cost_of(fill), run.fills[0].day, fill.day) for fill in run.exits),
    )


def price_of(without: Trade | None, with_it: Trade | None, done_on: date) -> Price | None:
    before, after = ending(without), ending(with_it)
    if not (without and with_it and before and after):
        return None
    # The same fills may differ in charges, if the book's rates changed or another sale paid the day's DP.
    is_same = [(fill.day, fill.value) for fill in without.fills] == [(fill.day, fill.value) for fill in with_it.fills]
    return Price(ZERO if is_same else before.net - after.net, max(before.day, after.day, done_on))


def _stays_until(trade: Trade, fill: Fill) -> list[Amendment]:
    """An exit that replaced the candles' is one step with the stay that leads up to it."""
    is_own = fill.reason is ExitReason.MANUAL and fill.origin is not Origin.CANDLE
    return [change for change in trade.amendments if is_own and change.held_through == fill.day]


def in_order(changes: Iterable[Amendment], exits: Iterable[Fill]) -> list[Step]:
    """Each evening's changes together, before the exits of the day on which they start."""
    steps: list[Step] = [list(same_day) for _, same_day in groupby(changes, lambda change: change.since)]
    return sorted([*steps, *exits], key=lambda step: step[0].since if isinstance(step, list) else step.day)


def _steps(trade: Trade) -> list[Step]:
    """Its changes and its exits by hand. A change that met no candle is left out."""
    last = trade.exit.day if trade.exit else date.max
    with_exits = [stay for fill in trade.exits for stay in _stays_until(trade, fill)]
    made = [change for change in trade.amendments if change.since <= last and change not in with_exits]
    return in_order(made, (fill for fill in trade.exits if fill.reason is ExitReason.MANUAL))


def _with_step(version: Trade, trade: Trade, step: Step) -> Trade:
    if isinstance(step, list):
        return replace(version, amendments=(*version.amendments, *step))
    so_far = trade.exits[: next(leg for leg, fill in enumerate(trade.exits, 1) if fill is step)]
    version = replace(version, amendments=(*version.amendments, *_stays_until(trade, step)))
    return replace(version, exits=so_far, status=trade.status if step is trade.exit else TradeStatus.OPEN)


def _levels_before(version: Trade, feed: PriceFeed | None, day: date, at_opens: bool) -> Trade:
    """The trade with its stop, target and holding time as they stood before the open of `day`."""
    waiting = tuple(replace(change, is_in_force=False) for change in version.amendments)
    standing = replace(rerun.as_ordered(version), amendments=waiting)
    was_set_to_move = standing.tactics.moves_the_stop
    may_have_moved = was_set_to_move or any(change.break_even_r or change.trail_atrs for change in waiting)
    if feed and may_have_moved and day > version.priced_on:
        standing = rerun.as_handled(version, feed.through(day - ONE_DAY), at_opens=at_opens)
    return fills.amended(standing, date.max)


def acts_of_change(before: Trade, after: Trade) -> tuple[Act, ...]:
    """What a change of levels amounts to."""
    acts = []
    if before.stop and after.stop and before.side.sign * (after.stop - before.stop) < 0:
        acts.append(Act.WIDENED_STOP)
    if after.hold > before.hold:
        acts.append(Act.OVERSTAYED)
    return tuple(acts)


def of_change(before: Trade, changes: list[Amendment]) -> Intervention | None:
    """None if one evening's changes undid each other."""
    waiting = tuple(replace(change, is_in_force=False) for change in changes)
    after = fills.amended(replace(before, amendments=waiting), date.max)
    acts = acts_of_change(before, after)
    said = []
    if before.stop and after.stop and after.stop != before.stop:
        verb = "widening" if Act.WIDENED_STOP in acts else "tightening"
        said.append(f"{verb} the stop from {formats.between(before.stop, after.stop, formats.number)}")
    elif after.stop and not before.stop:
        said.append(f"setting a stop of {formats.number(after.stop)}")
    if before.target and after.target and after.target != before.target:
        said.append(f"moving the target from {formats.between(before.target, after.target, formats.number)}")
    elif after.target and not before.target:
        said.append(f"setting a target of {formats.number(after.target)}")
    if after.hold != before.hold:
        verb = "extending" if after.hold > before.hold else "cutting"
        said.append(f"{verb} the holding time from {before.hold} to {formats.count(after.hold, 'day')}")
    if after.tactics != before.tactics:
        said.append("changing how the stop follows the price")
    day = changes[0].since - ONE_DAY
    if any(change.held_through for change in changes):
        said.append("staying in when the plan said to leave")
        acts, day = tuple(dict.fromkeys([*acts, Act.OVERSTAYED])), changes[0].since
    return Intervention(day, " and ".join(said).capitalize(), acts) if said else None


def acts_of_exit(standing: Trade, price: Decimal, stopped_at: Decimal | None = None) -> tuple[Act, ...]:
    """What an exit by hand amounts to. `stopped_at` is where a gap would have filled the stop, if one did."""
    if standing.stop and standing.stop_reached(price):
        leeway = SLIPPAGE * abs(standing.cost - (standing.risk_stop or standing.stop))
        is_beyond = standing.side.sign * (price - (stopped_at or standing.stop)) < -leeway
        return (Act.OVERSTAYED,) if is_beyond else ()
    return () if standing.target_reached(price) else (Act.EARLY_EXIT,)


def _exit(trade: Trade, standing: Trade, fill: Fill, plan: Trade | None, without: Trade | None) -> Intervention:
    gapped = without.exit if without and without.exit_reason is ExitReason.GAP_STOP else None
    standing = replace(standing, entry=trade.entry, first_stop=trade.first_stop)
    acts = acts_of_exit(standing, fill.price, gapped.price if gapped and gapped.day <= fill.day else None)
    ended = ending(plan)
    # Only a change can keep a trade open after its plan has ended, or on the day that it does.
    outlived_the_plan = ended and (ended.day < fill.day or (ended.day == fill.day and standing.amendments))
    is_on_its_last_day = ended and ended.day == fill.day and ended.reason is ExitReason.TIME
    if outlived_the_plan or is_on_its_last_day:
        acts = tuple(act for act in acts if act is not Act.EARLY_EXIT)
    part = "" if fill is trade.exit else f" {formats.number(fill.quantity, 0)}"
    past = ", past the stop," if Act.OVERSTAYED in acts else ""
    if not past and _stays_until(trade, fill) and without and without.exit and without.exit.day < fill.day:
        acts, past = (Act.OVERSTAYED,), ", after the plan had ended,"
    return Intervention(fill.day, f"Closing{part} by hand at {formats.number(fill.price)}{past}", acts)


def of_planned(trade: Trade, feed: PriceFeed | None, *, at_opens: bool) -> Handling:
    """For a trade with a first plan. `feed` is at the trade's own prices; without one, nothing can be priced."""

    def run(version: Trade) -> Trade | None:
        return rerun.as_handled(version, feed, at_opens=at_opens) if feed else None

    steps = _steps(trade)
    version = replace(trade, amendments=(), exits=(), status=TradeStatus.OPEN, close_from=None, close_quantity=None)
    plan = without = run(version) if steps else None
    done: list[Intervention] = []
    for step in steps:
        if isinstance(step, list):
            found = of_change(_levels_before(version, feed, step[0].since, at_opens), step)
        else:
            found = _exit(trade, _levels_before(version, feed, step.day, at_opens), step, plan, without)
            if not (found.acts or done):  # the plan's own end, which the trader reported before its candle came
                found = None
        version = _with_step(version, trade, step)
        with_it = trade if step is steps[-1] else run(version)
        if found:
            done.append(replace(found, price=price_of(without, with_it, found.day)))
        without = with_it
    return Handling(tuple(done), ending(plan), price_of(plan, trade, done[-1].day)) if done else Handling()


def of_past_trade(trade: Trade, feed: PriceFeed | None, costs: Costs) -> Handling:
    """A trade entered after the fact has a stop at most. Its plan was to leave there, so only a later exit counts."""
    fill = trade.exit
    if not (fill and trade.entry and trade.stop and trade.stop_reached(fill.price)):
        return Handling()
    plan = replace(trade, exits=(), status=TradeStatus.OPEN, hold=NO_TIME_LIMIT, seen_through=trade.entry.day)
    if feed:
        plan = fills.follow(plan, feed.through(fill.day), costs)
    if plan.is_working:
        plan = legs.leave(plan, fill.day, Exit(trade.stop, ExitReason.STOP), costs.broker, Origin.CANDLE)
    found = _exit(trade, trade, fill, plan, plan)
    price = price_of(plan, trade, fill.day)
    return Handling((replace(found, price=price),), ending(plan), price) if found.acts else Handling()
