"""core/trading/fills.py for every world at once. A test holds the two to the same results.

Prices are multiplied by the side's sign, so that every trade reads as a long.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.market.candles import Floats, Mask
from core.market.instruments import Instrument, Kind
from core.trading.tactics import EntryKind
from core.trading.tape import NARROWEST_BAND
from core.trading.trade import Trade
from core.whatif.worlds import Paths

NEVER = 10_000
STOPPED, AT_TARGET = 1, 2


@dataclass
class Leg:
    """The day and the signed price of one fill in each world."""

    day: NDArray[np.int64]
    price: Floats

    @classmethod
    def unfilled(cls, worlds: int) -> "Leg":
        return cls(np.full(worlds, NEVER), np.zeros(worlds))

    @property
    def happened(self) -> Mask:
        return self.day < NEVER

    def fill(self, where: Mask, day: int, price: Floats | float) -> None:
        worlds = np.flatnonzero(where)  # usually few
        self.day[worlds], self.price[worlds] = day, price[worlds] if isinstance(price, np.ndarray) else price


@dataclass(frozen=True)
class Outcomes:
    entry: Leg  # on day -1 for a trade that is open already
    first_target: Leg
    last: Leg
    ending: NDArray[np.int64]  # STOPPED, AT_TARGET or 0


def _locked(paths: Paths, before: Floats, instrument: Instrument) -> Mask:
    moved = np.abs(paths.close / before - 1) >= NARROWEST_BAND
    locked: Mask = (paths.high == paths.low) & moved & (instrument.kind is not Kind.INDEX)
    return locked


def follow(trade: Trade, paths: Paths, instrument: Instrument, atr: float, slippage_bps: float) -> Outcomes:
    """`trade` has no close waiting, and its amendments are in force. `atr` is that of the last real candle."""
    assert trade.stop and trade.target
    (days, worlds), tactics, sign = paths.close.shape, trade.tactics, trade.side.sign
    before = np.vstack([np.full((1, worlds), paths.last_close), paths.close[:-1]])
    can_trade = ~_locked(paths, before, instrument)
    slip = sign * slippage_bps / 10_000
    level, target, first = (
        sign * float(each or np.nan) for each in (trade.reference, trade.target, tactics.first_target)
    )
    stop, atrs = np.full(worlds, sign * float(trade.stop)), np.full(worlds, atr)
    tick = float(instrument.tick(trade.seen_through, trade.cost))
    planned_stop = sign * float(trade.first_stop or trade.stop)
    out = Outcomes(Leg.unfilled(worlds), Leg.unfilled(worlds), Leg.unfilled(worlds), np.zeros(worlds, int))
    held, waiting = np.full(worlds, bool(trade.entry)), np.full(worlds, not trade.entry)
    out.entry.fill(held, -1, sign * float(trade.cost))

    def paisa(prices: Floats) -> Floats:
        halves_up: Floats = np.sign(prices) * np.floor(np.abs(prices) * 100 + 0.500001) / 100
        return halves_up

    def leave(where: Mask, day: int, price: Floats | float, ending: int) -> None:
        where = where & held
        if where.any():
            out.last.fill(where, day, price)
            out.ending[where], held[where] = ending, False

    for day in range(days):
        opening = sign * paths.open[day]
        close = sign * paths.close[day]
        is_open = can_trade[day]
        best, worst = (sign * each[day] for each in (paths.high, paths.low)[::sign])
        if waiting.any():
            towards = -1 if tactics.entry is EntryKind.LIMIT else 1
            at_open = (towards * (opening - level) >= 0) | (tactics.entry is EntryKind.NEXT_OPEN)
            inside = waiting & is_open & ~at_open & (worst <= level) & (level <= best)
            reached = (waiting & is_open & at_open) | inside
            opening = np.where(inside, level, opening)
            if tactics.entry is EntryKind.LIMIT:
                best = np.where(inside, np.maximum(level, close), best)
            entering = reached & (opening > stop) & (opening < target)
            out.entry.fill(entering, day, opening if towards < 0 else paisa(opening * (1 + slip)))
            held |= entering
            waiting &= ~reached & (not tactics.expiry or trade.days_waited + day + 1 < tactics.expiry)
        leave(is_open & (opening <= stop), day, opening, STOPPED)
        leave(is_open & (opening >= target), day, opening, AT_TARGET)
        if tactics.first_target:
            out.first_target.fill(held & is_open & ~out.first_target.happened & (opening >= first), day, opening)
        leave(is_open & (worst <= stop), day, stop, STOPPED)
        if tactics.first_target:
            out.first_target.fill(held & is_open & ~out.first_target.happened & (best >= first), day, first)
        leave(is_open & (best >= target), day, target, AT_TARGET)
        leave(is_open & (trade.days_held + day - out.entry.day + (not trade.entry) >= trade.hold), day, close, 0)
        if tactics.break_even_r:
            risk = np.maximum(out.entry.price - planned_stop, abs(level - planned_stop) / 2)
            is_ahead = held & (close - out.entry.price >= tactics.break_even_r * risk - 1e-9)
            stop = np.where(is_ahead, np.maximum(stop, out.entry.price), stop)
        if tactics.trail_atrs:
            atrs += (np.maximum(paths.high[day], before[day]) - np.minimum(paths.low[day], before[day]) - atrs) / 14
            trailed = (np.round((close - np.maximum(tactics.trail_atrs * atrs, tick)) / tick) * tick).round(2)
            stop = np.where(held, np.maximum(stop, trailed), stop)
    out.last.price = np.where(out.ending == AT_TARGET, out.last.price, paisa(out.last.price * (1 - slip)))
    return out
