"""What the market and the share did while a position was held. Moves are fractions, and a rise is positive."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

import numpy as np

from core.market import series
from core.market.candles import Candles
from core.market.index_and_vix import newest_on
from core.memory.outcomes import FREE_FROM
from core.store.connection import Store
from core.trade_table import parts
from core.trading import excursions
from core.trading.contracts import Product
from core.trading.trade import Trade


@dataclass(frozen=True)
class DayMove:
    """From the close before to that day's close."""

    day: date
    share: float
    index: float | None


@dataclass(frozen=True)
class Close:
    day: date
    gain: float  # from the first entry, and positive if the trade was ahead


@dataclass(frozen=True)
class Moves:
    """Each is None where the stored prices cannot say."""

    own: float | None  # from its entries to its exits
    index: float | None  # over the same days, close to close, weighted by the money that was in
    underlying: float | None  # of an option, likewise
    index_over_plan: float | None  # from the entry to the end of the untouched plan, if that was another day
    last_day: DayMove | None
    best: Close | None  # these two are of the closes through which it was held
    worst: Close | None


def _between(candles: Candles, first: date, last: date) -> float | None:
    if not len(candles) or last > candles.day(-1):
        return None
    start, end = newest_on(np.array([first, last], "M8[D]"), candles.days, candles.close)
    return None if np.isnan(end / start) else float(end / start - 1)


def _on(candles: Candles, day: date) -> float | None:
    place = candles.count_through(day) - 1
    return float(candles.close[place] / candles.close[place - 1] - 1) if place > 0 and candles.on(day) else None


def _while_held(candles: Candles, lots: list[Trade]) -> float | None:
    made = staked = 0.0
    for lot in lots:
        for fill in lot.exits:
            move = _between(candles, lot.fills[0].day, fill.day)
            if move is None:
                return None
            made += move * float(lot.cost_of(fill))
            staked += float(lot.cost_of(fill))
    return made / staked if staked else None


def _own(trade: Trade, lots: list[Trade]) -> float | None:
    """The legs of a spread have no one price, and shares that cost nothing have no move."""
    if trade.product is Product.OPTIONS and len({(lot.contract, lot.side) for lot in trade.lots}) > 1:
        return None
    cost = sum((lot.invested for lot in lots), Decimal(0))
    gain = sum((fill.gain for lot in lots for fill in lot.exits), Decimal(0))
    return float(trade.side.sign * gain / cost) if cost and gain < FREE_FROM * cost else None


def _closes(trade: Trade, candles: Candles) -> list[Close]:
    first = trade.lots[0]
    if not excursions.are_stored(trade, candles) or trade.contract:  # a broker's future is not priced by these
        return []
    entry = float(first.cost) / excursions.basis(first, candles)
    start, end = (candles.count_through(fill.day) - 1 for fill in (trade.fills[0], trade.fills[-1]))
    # A price far from its day's candle is on another scale, as after a split that is not on record.
    if not candles.low[start] * 0.9 <= entry <= candles.high[start] * 1.1:
        return []
    sign = trade.side.sign
    return [Close(candles.day(at), sign * (float(candles.close[at]) / entry - 1)) for at in range(start, end)]


def of(store: Store, trade: Trade, plan_ended: date | None) -> Moves:
    """For a closed position, as one trade."""
    lots = [lot for lot in trade.lots if lot.side is trade.side]
    candles, index = series.cached(store, trade.underlying), series.cached(store, parts.index_of(store) or "")
    left_on = trade.fills[-1].day
    that_day = _on(candles, left_on)
    closes = _closes(trade, candles)
    other_day = None if plan_ended == left_on else plan_ended
    return Moves(
        own=_own(trade, lots),
        index=_while_held(index, lots),
        underlying=_while_held(candles, lots) if trade.product is Product.OPTIONS else None,
        index_over_plan=_between(index, trade.fills[0].day, other_day) if other_day else None,
        last_day=None if that_day is None else DayMove(left_on, that_day, _on(index, left_on)),
        best=max(closes, key=lambda close: close.gain, default=None),
        worst=min(closes, key=lambda close: close.gain, default=None),
    )
