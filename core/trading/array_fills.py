"""fills.py for many orders at once, for the what-if and for setup tests. Tests hold the two to the same results.

Prices are in paise, multiplied by the side's sign, so that every trade reads as a long.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.base.side import Side
from core.market.candles import Floats, Mask
from core.technicals.plan import UNTIL_SOLD
from core.trading.tactics import EntryKind, Tactics
from core.trading.trade import LEAST_OF_PLANNED_RISK

Rows = NDArray[np.intp]
NEVER = 10_000
HALF = 0.50000001  # a float may fall just short of its half
ON_TIME, STOPPED, AT_TARGET, SIGNALLED, AT_LAST_PRICE = range(5)


def whole(amounts: Floats) -> Floats:
    """To the nearest whole number, halves away from zero."""
    return np.copysign(np.floor(np.abs(amounts) + HALF), amounts)


@dataclass(frozen=True)
class PriceFeeds:
    """Many series of candles in one row. A series' next candle is `step` places on."""

    open: Floats
    best: Floats
    worst: Floats
    close: Floats
    can_enter: Mask  # each is false on a day locked at the circuit where that order would queue
    can_leave: Mask
    atr: Floats  # these two are read only to trail a stop
    tick: Floats
    step: int = 1
    is_signalled: Mask | None = None  # whether the exit condition sends a trade out at this open

    @staticmethod
    def signed(side: Side, opening: Floats, high: Floats, low: Floats, close: Floats) -> list[Floats]:
        """The first four fields, from prices in paise."""
        return [opening, high, low, close] if side is Side.LONG else [-opening, -low, -high, -close]


@dataclass(frozen=True)
class Orders:
    """One value for each order, then what they all share. With no target, it is infinite."""

    first: Rows  # its first unseen candle
    last: Rows  # the last that it may meet
    reference: Floats
    stop: Floats
    target: Floats
    hold: int
    tactics: Tactics
    first_target: Floats | None = None
    slippage_bps: float = 0
    due_out: Rows | None = None  # the candle at whose open a rotation sells it
    days_waited: int = 0
    # For a trade that is open already.
    days_held: int = 0
    cost: Floats | float | None = None
    first_stop: float | None = None

    @property
    def waits_only_for_its_day(self) -> bool:
        """Whether nothing but `due_out` can end it, so that the candles before that need not be read."""
        has_a_level = np.isfinite(self.stop).any() or np.isfinite(self.target).any() or self.first_target is not None
        return self.due_out is not None and self.hold == UNTIL_SOLD and not (has_a_level or self.tactics.moves_the_stop)


@dataclass
class Leg:
    """The price of one fill of each order, and its day, counted from the order's first candle."""

    day: NDArray[np.int64]
    price: Floats

    @classmethod
    def unfilled(cls, orders: int) -> "Leg":
        return cls(np.full(orders, NEVER), np.zeros(orders))

    @property
    def happened(self) -> Mask:
        return self.day < NEVER


@dataclass(frozen=True)
class Outcomes:
    entry: Leg  # on day -1 for a trade that is open already
    first_target: Leg
    last: Leg
    ending: NDArray[np.int64]
    seen_through: Rows  # the last candle that it met
    last_stop: Floats
    is_locked_in: Mask  # it was due to leave on that candle, and a circuit kept it in


def _slipped(prices: Floats, basis_points: float) -> Floats:
    """Higher, which is worse for an entry. Give negative basis points for an exit."""
    return whole(prices + np.abs(prices) * basis_points / 10_000) if basis_points else prices


def _enter(feeds: PriceFeeds, orders: Orders, out: Outcomes) -> tuple[Floats, Floats]:
    """Fills the entries. Returns the open and the best price of what is left of each entry's candle."""
    kind = orders.tactics.entry
    opens, bests = np.zeros(len(orders.first)), np.zeros(len(orders.first))
    waiting = np.flatnonzero(orders.first <= orders.last)
    day = 0
    while len(waiting):
        at = orders.first[waiting] + day * feeds.step
        out.seen_through[waiting] = at
        opening, best, reached = feeds.open[at], feeds.best[at], feeds.can_enter[at]
        if kind is not EntryKind.NEXT_OPEN:
            level = orders.reference[waiting]
            at_open = opening <= level if kind is EntryKind.LIMIT else opening >= level
            inside = ~at_open & (feeds.worst[at] <= level) & (level <= best)
            reached = reached & (at_open | inside)
            opening = np.where(inside, level, opening)
            if kind is EntryKind.LIMIT:
                best = np.where(inside, np.maximum(level, feeds.close[at]), best)
        fills = reached & (opening > orders.stop[waiting]) & (opening < orders.target[waiting])
        filled = waiting[fills]
        opens[filled], bests[filled] = opening[fills], best[fills]
        out.entry.day[filled] = day
        out.entry.price[filled] = _slipped(opens[filled], 0 if kind is EntryKind.LIMIT else orders.slippage_bps)
        day += 1
        if kind is not EntryKind.NEXT_OPEN and orders.days_waited + day >= orders.tactics.expiry:
            break
        waiting = waiting[~reached & (at < orders.last[waiting])]
    return opens, bests


def _tightened(stop: Floats, feeds: PriceFeeds, at: Rows, orders: Orders, held: Rows, out: Outcomes) -> Floats:
    tactics, close = orders.tactics, feeds.close[at]
    cost, planned = out.entry.price[held], orders.first_stop or orders.stop[held]
    risk = close
    if tactics.uses_r:
        risk = np.maximum(cost - planned, np.abs(orders.reference[held] - planned) * LEAST_OF_PLANNED_RISK)
    if tactics.break_even_r:
        stop = np.where(close - cost >= tactics.break_even_r * risk - 1e-7, np.maximum(stop, cost), stop)
    if tactics.trail:
        tick = feeds.tick[at]
        behind = tactics.trailing_by(np.abs(close), feeds.atr[at] if tactics.trail_atrs else close, risk)
        stop = np.fmax(stop, whole((close - np.maximum(behind, tick)) / tick) * tick)
    return stop


def follow(feeds: PriceFeeds, orders: Orders) -> Outcomes:
    """What the candles do to each order. One that runs out of candles has no last leg."""
    count, tactics = len(orders.first), orders.tactics
    entry, first_target, last_leg = (Leg.unfilled(count) for _ in range(3))
    out = Outcomes(
        entry,
        first_target,
        last_leg,
        ending=np.full(count, ON_TIME),
        seen_through=orders.first - feeds.step,
        last_stop=orders.stop.copy(),
        is_locked_in=np.zeros(count, bool),
    )
    if orders.cost is None:
        opens, bests = _enter(feeds, orders, out)
    else:
        out.entry.day[:], out.entry.price[:] = -1, orders.cost
    held = np.flatnonzero(out.entry.happened)
    at = orders.first[held] + np.maximum(out.entry.day[held], 0) * feeds.step
    stop, target, last = orders.stop[held], orders.target[held], orders.last[held]
    is_entry_day, days_held = orders.cost is None, orders.days_held
    skips_ahead = feeds.is_signalled is None and orders.waits_only_for_its_day
    while len(held):
        days_held += 1
        is_signalled = None if is_entry_day or feeds.is_signalled is None else feeds.is_signalled[at]
        if orders.due_out is not None and not is_entry_day:
            if skips_ahead:
                at = np.clip(orders.due_out[held], at, last)
            is_signalled = (at >= orders.due_out[held]) | (False if is_signalled is None else is_signalled)
        can_leave, best = feeds.can_leave[at], bests[held] if is_entry_day else feeds.best[at]
        is_stopped = feeds.worst[at] <= stop
        is_due_out = is_stopped | (best >= target) | (days_held >= orders.hold)
        if is_signalled is not None:
            is_due_out |= is_signalled
        leaves = is_due_out & can_leave

        if orders.first_target is not None:
            part_at = orders.first_target[held]
            opening = opens[held] if is_entry_day else feeds.open[at]
            is_due = can_leave & ~out.first_target.happened[held] & (opening > stop) & (opening < target)
            if is_signalled is not None:
                is_due &= ~is_signalled
            is_due &= (opening >= part_at) | ((best >= part_at) & ~is_stopped)
            out.first_target.day[held[is_due]] = (at[is_due] - orders.first[held[is_due]]) // feeds.step
            out.first_target.price[held[is_due]] = np.maximum(opening[is_due], part_at[is_due])

        some = np.flatnonzero(leaves)
        who, rows, stops, targets = held[some], at[some], stop[some], target[some]
        opening = opens[who] if is_entry_day else feeds.open[rows]
        ways = [  # in the order of fills.exit_on
            (opening <= stops, opening, STOPPED),
            (opening >= targets, opening, AT_TARGET),
            *([] if is_signalled is None else [(is_signalled[some], opening, SIGNALLED)]),
            (is_stopped[some], stops, STOPPED),
            (best[some] >= targets, targets, AT_TARGET),
        ]
        price, ending = feeds.close[rows], np.full(len(some), ON_TIME)
        for applies, at_price, as_ending in reversed(ways):
            price, ending = np.where(applies, at_price, price), np.where(applies, as_ending, ending)
        out.last.price[who], out.ending[who] = price, ending
        out.last.day[who] = (rows - orders.first[who]) // feeds.step

        is_over = leaves | (at >= last)
        out.seen_through[held[is_over]] = at[is_over]
        out.is_locked_in[held[is_over & is_due_out & ~leaves]] = True
        going_on = np.flatnonzero(~is_over)
        held, at, last = held[going_on], at[going_on], last[going_on]
        stop, target = stop[going_on], target[going_on]
        if tactics.moves_the_stop:
            stop = out.last_stop[held] = _tightened(stop, feeds, at, orders, held, out)
        at, is_entry_day = at + feeds.step, False
    if orders.slippage_bps:
        out.last.price = np.where(
            out.ending == AT_TARGET, out.last.price, _slipped(out.last.price, -orders.slippage_bps)
        )
    return out
