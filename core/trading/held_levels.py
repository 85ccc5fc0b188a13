"""A real position's stop and target, from day to day. Candles move a trailing stop and break one, but close nothing.

A change is stored on one lot, with the day on which it was made. Whatever lots the fills then give, it applies to the
position that was held on that day, and each of its lots inherits a copy at its own prices.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from core.base.clock import ONE_DAY
from core.base.money import PAISA, rounded
from core.market.candles import Candle, Candles
from core.trading import excursions, fills, joined_lots
from core.trading.price_feed import PriceFeed
from core.trading.tactics import Amendment, Tactics
from core.trading.trade import Trade, TradeStatus


@dataclass(frozen=True)
class Break:
    """The first candle through a stop."""

    day: date
    stop: Decimal
    price: Decimal  # at which a stop order would have filled: the stop, or the open after a gap


def by_holding(lots: Iterable[Trade]) -> list[list[Trade]]:
    """The lots that share a stop, oldest first: a position's, apart from other contracts and the other side."""
    found: dict[tuple[int, str, str], list[Trade]] = {}
    for number, position in enumerate(joined_lots.by_position(lots)):
        for lot in sorted(position, key=lambda lot: (joined_lots.moment(lot.fills[0]), lot.id)):
            found.setdefault((number, lot.traded_as, lot.side), []).append(lot)
    return list(found.values())


def scaled(change: Amendment, factor: float) -> Amendment:
    """At the prices after a split. A smaller difference is a corrected candle, and moves nothing."""
    if abs(factor - 1) < excursions.REVISION:
        return change
    stop, target = (level and max(rounded(level * Decimal(factor)), PAISA) for level in (change.stop, change.target))
    return replace(change, stop=stop, target=target, close=change.close and change.close * factor)


def close_on(lot: Trade, candles: Candles, day: date) -> float | None:
    """The last one by that day, at the lot's own prices."""
    known = candles.count_through(day)
    return float(candles.close[known - 1]) * excursions.basis(lot, candles) if known else None


def _restated(change: Amendment, lot: Trade, candles: Candles) -> Amendment:
    close = close_on(lot, candles, change.since - ONE_DAY)
    return scaled(change, close / change.close) if close and change.close else change


def as_entered(lot: Trade) -> Trade:
    """With only the levels that it was bought with, and all its changes still to come."""
    plan = lot.first_plan
    has_other_target = any(change.target for change in lot.amendments)
    return replace(
        lot,
        stop=plan.stop if plan else lot.first_stop,
        target=plan.target if plan else None if has_other_target else lot.target,
        hold=plan.hold if plan else 0,
        tactics=plan.tactics if plan else Tactics(),
        amendments=tuple(replace(change, is_in_force=False) for change in lot.amendments),
        exits=(),
        status=TradeStatus.OPEN,
    )


def _day_by_day(lot: Trade, feed: PriceFeed, through: date) -> Iterator[tuple[Candle, Trade, Trade]]:
    """Each candle from the first that has a level, with the lot as it stood at its open and after its close."""
    standing, candles, entered = as_entered(lot), feed.candles, lot.fills[0].day
    first = entered if standing.stop else min((change.since for change in lot.amendments), default=date.max)
    for index in range(candles.count_through(max(first, entered) - ONE_DAY), candles.count_through(through)):
        candle = candles.at(index)
        at_open = fills.amended(standing, candle.day)
        standing = fills.tightened(at_open, candle, feed, index)
        yield candle, at_open, standing


def before(lot: Trade, feed: PriceFeed | None, day: date) -> Trade:
    """Its levels after every candle and change before `day`."""
    standing = as_entered(lot)
    if feed and (standing.tactics.moves_the_stop or any(c.trail_atrs or c.break_even_r for c in lot.amendments)):
        for _, _, after_close in _day_by_day(lot, feed, day - ONE_DAY):
            standing = after_close
    return fills.amended(standing, day - ONE_DAY)


def broken_by(candle: Candle, standing: Trade) -> Break | None:
    """On the day of the entry, only the close is known to have come after it."""
    if standing.stop is None:
        return None
    if candle.day == standing.fills[0].day:
        price = standing.cost if standing.stop_reached(standing.cost) else standing.stop
        return Break(candle.day, standing.stop, price) if standing.stop_reached(candle.close) else None
    if not standing.stop_reached(candle.worst_for(standing.side)):
        return None
    return Break(candle.day, standing.stop, candle.open if standing.stop_reached(candle.open) else standing.stop)


def first_break(lot: Trade, feed: PriceFeed) -> Break | None:
    """Since the trader last gave a stop."""
    given = max((change.since for change in lot.amendments if change.stop), default=date.min)
    breaks = (broken_by(candle, at_open) for candle, at_open, _ in _day_by_day(lot, feed, date.max))
    return next((found for found in breaks if found and found.day >= given), None)


def _levels_of(standing: Trade, since: date, candles: Candles) -> Amendment:
    tactics = standing.tactics
    return Amendment(
        since=since,
        stop=standing.stop,
        target=standing.target,
        break_even_r=tactics.break_even_r or None,
        trail_atrs=tactics.trail_atrs or None,
        close=close_on(standing, candles, since - ONE_DAY),
    )


def own_changes(lot: Trade) -> list[Amendment]:
    """Those that are stored on it, and that it did not inherit."""
    return [change for change in lot.amendments if not change.is_inherited]


def _was_held(lots: Sequence[Trade], day: date) -> bool:
    return lots[0].fills[0].day <= day and any(lot.is_working or day <= lot.fills[-1].day for lot in lots)


def changes_to(holdings: Sequence[Sequence[Trade]], stored_on: Sequence[Trade]) -> list[list[Amendment]]:
    """For each holding, the changes that were made while it was held. `stored_on` may include cancelled lots."""
    found: list[list[Amendment]] = [[] for _ in holdings]
    for lot in stored_on:
        for change in own_changes(lot):
            if change.held_on is None:
                continue
            alike = [
                (lots[0].fills[0].day, at)
                for at, lots in enumerate(holdings)
                if (lots[0].account, lots[0].traded_as, lots[0].side) == (lot.account, lot.traded_as, lot.side)
                and _was_held(lots, change.held_on)
            ]
            its_own = [at for at, lots in enumerate(holdings) if any(each.id == lot.id for each in lots)]
            for at in [max(alike)[1]] if alike else its_own:
                found[at].append(change)
    return found


def _first_of_its_plan(lot: Trade, lots: Sequence[Trade]) -> Trade:
    """A plan that is filled in parts brings its levels once."""
    plan = lot.first_plan
    return next((each for each in lots if plan and each.first_plan and each.first_plan.id == plan.id), lot)


def _inherited(lot: Trade, lots: Sequence[Trade], changes: Sequence[Amendment], candles: Candles) -> list[Amendment]:
    """The changes since its entry, and the levels that later lots were bought with."""
    first = _first_of_its_plan(lot, lots)
    entered = first.fills[0].day
    later = [each for each in lots[lots.index(lot) + 1 :] if _first_of_its_plan(each, lots) is each]
    has_a_stop = lot.first_plan or lot.first_stop or any(change.stop for change in changes)
    with_levels = [each for each in later if each.first_plan or (each.first_stop and not has_a_stop)]
    bought = [_levels_of(as_entered(each), each.fills[0].day + ONE_DAY, candles) for each in with_levels]
    since_entry = [change for change in changes if change.since > entered or (change.held_on or date.min) >= entered]
    return [*bought, *(changes if first is lots[0] else since_entry)]


def with_levels(
    lots: Sequence[Trade], changes: Sequence[Amendment], candles: Candles, feeds: Sequence[PriceFeed | None]
) -> list[Trade]:
    """A holding's lots, each with its levels as they stand, or as they stood when it was sold."""
    done: list[Trade] = []
    for lot, feed in zip(lots, feeds, strict=True):
        entered, own = lot.fills[0].day, own_changes(lot)
        inherited = _inherited(lot, lots, changes, candles)
        if done and not (lot.first_plan or lot.first_stop):
            longest = max(range(len(done)), key=lambda at: (done[at].is_working, done[at].fills[-1].day, at))
            standing = fills.amended(before(done[longest], feeds[longest], entered), entered)
            if standing.stop or standing.target:
                inherited.insert(0, _levels_of(standing, entered, candles))
        last = lot.exit.day if lot.exit else date.max
        copies = [
            replace(change, is_inherited=True, reason="")
            for change in inherited
            if change not in own and change.since <= last
        ]
        if not lot.first_plan and (target := as_entered(lot).target) and any(change.target for change in copies):
            own.append(first_target_of(lot, target, candles))
        in_turn = sorted([*copies, *own], key=lambda change: (change.since, change.number))
        bare = replace(as_entered(lot), amendments=tuple(_restated(change, lot, candles) for change in in_turn))
        now = fills.amended(before(bare, feed, last), last)
        levels = {name: getattr(now, name) for name in ("stop", "target", "hold", "tactics", "amendments")}
        done.append(replace(lot, **levels))
    return done


def first_target_of(lot: Trade, target: Decimal, candles: Candles) -> Amendment:
    """A target from the trader's own sheet has no other place to be kept once it is moved."""
    entered = lot.fills[0].day
    return Amendment(entered, target=target, close=close_on(lot, candles, entered - ONE_DAY))
