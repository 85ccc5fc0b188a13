"""Splits, bonuses, demergers and dividends: which are on record, and which a series includes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

import numpy as np

from core.market import series
from core.market.candles import Candles
from core.store.connection import Store

LARGEST_RATIO = 1000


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
