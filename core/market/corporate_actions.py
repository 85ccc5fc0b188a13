"""Splits, bonuses, demergers and dividends: which a series includes, and jumps that look like one it does not."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

import numpy as np

from core.base import formats
from core.base.caches import by_revision
from core.market import series
from core.market.candles import Candles
from core.market.instruments import Instrument, InstrumentKind
from core.store.connection import Store

# What earlier prices are divided by: a 1:1 bonus is 2, a 1:2 bonus 1.5, a split of ten rupees into two is 5.
FORWARD = (4 / 3, 1.5, 5 / 3, 2, 2.5, 3, 4, 5, 6, 8, 10, 20, 25, 50, 100)
COMMON_RATIOS = (*FORWARD, *(1 / ratio for ratio in FORWARD if ratio >= 2))
NEAR_A_RATIO = 0.06  # the market also moves on the day
BEYOND_ANY_CRASH = 1.9


class ActionKind(StrEnum):
    SPLIT = "split"  # or bonus
    DEMERGER = "demerger"  # it divides earlier prices as a split does, but adds no shares
    DIVIDEND = "dividend"


class ActionState(StrEnum):
    WAITING = "waiting"  # the series does not span its date yet
    APPLIED = "applied"  # earlier prices were rescaled here
    INCLUDED = "included"  # the prices came adjusted
    REAL_MOVE = "real move"  # the trader says that there was no action
    NOTED = "noted"  # a dividend, for which prices are never adjusted


@dataclass(frozen=True)
class Action:
    symbol: str
    day: date
    kind: ActionKind
    amount: float  # what earlier prices are divided by, or a dividend's rupees a share
    state: ActionState
    source: str


@dataclass(frozen=True)
class PriceJump:
    """A move from one close to the next open that no known action explains, and the ratio that it resembles."""

    symbol: str
    day: date
    since: date  # the candle before
    before: float
    after: float
    ratio: float

    @property
    def may_be_demerger(self) -> bool:
        return self.after < self.before

    def __str__(self) -> str:
        when = "overnight on" if (self.day - self.since).days < 7 else f"between {formats.day(self.since)} and"
        return (
            f"{self.symbol} went from {formats.number(self.before)} to {formats.number(self.after)} {when} "
            f"{formats.day(self.day)}, like a split or bonus that divides earlier prices by {self.ratio:.4g}."
        )


def common_ratio(measured: float, tolerance: float) -> float | None:
    nearest = min(COMMON_RATIOS, key=lambda ratio: abs(math.log(measured / ratio)))
    return nearest if abs(math.log(measured / nearest)) <= tolerance else None


def shows(measured: float, ratio: float) -> bool:
    """Whether a change in price is nearer to a split's ratio than to no change."""
    return abs(math.log(measured / ratio)) < abs(math.log(measured))


def unexplained_jumps(instrument: Instrument, candles: Candles, known: Sequence[Action]) -> list[PriceJump]:
    if instrument.kind not in (InstrumentKind.SHARE, InstrumentKind.ETF):
        return []
    answered = {action.day for action in known if action.state is ActionState.REAL_MOVE}
    before = candles.close[:-1]
    after = candles.open[1:]
    jumps = []
    # Under a rupee, one tick can halve a price.
    for at in np.flatnonzero((np.abs(np.log(before / after)) > 0.2) & (np.maximum(before, after) >= 1)).tolist():
        measured = float(before[at] / after[at])
        day = candles.day(at + 1)
        ratio = common_ratio(measured, NEAR_A_RATIO)
        if ratio is None and max(measured, 1 / measured) > BEYOND_ANY_CRASH:
            ratio = float(f"{measured:.2g}")
        # After a split the whole day trades near the new price; a crash keeps moving or comes back.
        is_calm = candles.high[at + 1] / candles.low[at + 1] < 1.15
        if ratio and day not in answered and (is_calm or not 1 / 1.6 < ratio < 1.6):
            jumps.append(PriceJump(instrument.symbol, day, candles.day(at), float(before[at]), float(after[at]), ratio))
    return jumps


def gap_at(candles: Candles, day: date) -> float | None:
    """The last close before `day` over the first open from it, if the candles span it."""
    at = int(np.searchsorted(candles.days, np.datetime64(day)))
    return float(candles.close[at - 1] / candles.open[at]) if 0 < at < len(candles) else None


def rescaled(candles: Candles, day: date, ratio: float) -> Candles:
    factor = np.where(candles.days < np.datetime64(day), ratio, 1)
    opening, high, low, close = (column / factor for column in (candles.open, candles.high, candles.low, candles.close))
    return Candles(candles.days, opening, high, low, close, candles.volume * factor)


def of(store: Store, symbol: str) -> list[Action]:
    """Oldest first."""
    rows = store.run("SELECT day, kind, amount, state, source FROM actions WHERE symbol = ? ORDER BY day", symbol)
    return [
        Action(symbol, date.fromisoformat(day), ActionKind(kind), amount, ActionState(state), source)
        for day, kind, amount, state, source in rows
    ]


@by_revision(series.revision, most=4096)
def jumps_in(store: Store, symbol: str) -> list[PriceJump]:
    """Those of a stored series that the trader has yet to answer."""
    return unexplained_jumps(series.instrument(store, symbol), series.cached(store, symbol), of(store, symbol))


def split_on(store: Store, symbol: str, day: date) -> Action | None:
    return next((action for action in of(store, symbol) if (action.day, action.kind) == (day, ActionKind.SPLIT)), None)


def adjustment_on(store: Store, symbol: str, day: date) -> Action | None:
    """The split or demerger for which earlier prices were rescaled on that day."""
    return next(
        (action for action in of(store, symbol) if (action.day, action.state) == (day, ActionState.APPLIED)), None
    )


def save(store: Store, action: Action) -> None:
    values = action.symbol, action.day.isoformat(), action.kind, action.amount, action.state, action.source
    store.run("INSERT OR REPLACE INTO actions VALUES (?, ?, ?, ?, ?, ?)", *values)
    series.touch(store, action.symbol)


def forget(store: Store, action: Action) -> None:
    sql = "DELETE FROM actions WHERE symbol = ? AND day = ? AND kind = ?"
    store.run(sql, action.symbol, action.day.isoformat(), action.kind)
    series.touch(store, action.symbol)


def rescale_history(store: Store, symbol: str, day: date, ratio: float) -> None:
    prices = ", ".join(f"{name} = {name} / ?1" for name in ("open", "high", "low", "close"))
    earlier = "symbol = ?2 AND day < ?3"
    values = float(ratio), symbol, day.isoformat()
    store.run(f"UPDATE candles SET {prices}, volume = volume * ?1 WHERE {earlier} AND {series.PUBLISHED}", *values)
    store.run(f"UPDATE actions SET amount = amount / ?1 WHERE {earlier} AND kind = 'dividend'", *values)
    series.touch(store, symbol)


def split_ratio_since(known: Sequence[Action], day: date) -> float:
    """What that day's prices have been divided by since, for splits and demergers."""
    counted = (ActionState.APPLIED, ActionState.INCLUDED)
    return math.prod(action.amount for action in known if action.state in counted and action.day > day)


def demergers(known: Sequence[Action]) -> dict[date, float]:
    """Each ratio, by its ex-date."""
    return {action.day: action.amount for action in known if action.kind is ActionKind.DEMERGER}
