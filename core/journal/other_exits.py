"""What the trader's own entries would have made with other exits, on the fast engine.

Levels are measured from a position's first entry, and start the next day. They are laid over the real fills: once one
is reached, all that is held is sold, and that day's fills and later ones are dropped.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from core.base.side import Side
from core.journal.positions_on_candles import Charted
from core.market.candles import Floats, Mask
from core.market.panel import Rows
from core.technicals.plan import InR, Percent, Plan
from core.trading import array_charges, array_fills, array_trades, charges, levels
from core.trading.array_fills import NEVER, Orders
from core.trading.charges import DATED_RATES, Broker
from core.trading.contracts import Product
from core.trading.levels import Levels
from core.trading.tactics import Tactics

GRID_STOPS, GRID_TARGETS = (3, 5, 8, 10, 15), (5, 10, 20, 40, None)  # percent
GRID = [
    Plan(stop=Percent(stop), target=Percent(target) if target else None)
    for stop in GRID_STOPS
    for target in GRID_TARGETS
]


@dataclass(frozen=True)
class OtherExit:
    """By position id, in rupees after charges. One that the prices cannot check keeps its real result."""

    plan: Plan
    ignores_real_exits: bool
    actual: "pd.Series[float]"
    instead: "pd.Series[float]"
    unchecked: int

    @cached_property
    def changes(self) -> "pd.Series[float]":
        """Of the positions whose result would have changed."""
        differences = (self.instead - self.actual).round(2)
        return differences[differences != 0]

    @property
    def difference(self) -> float:
        return round(float(self.changes.sum()), 2)


@dataclass(frozen=True)
class _Exits:
    """One for each plan and position, plan by plan. `row` is the exit's candle, or the last if it is still held."""

    row: Rows
    price: Floats  # rupees, as the candles have them
    has_left: Mask
    is_at_the_close: Mask


def _levels(charted: Charted, side: Side, plans: Sequence[Plan]) -> Levels:
    trader = array_trades.trader(charted.panel, side)
    eves = np.maximum(charted.first_row - 1, charted.panel.starts[charted.panel.owner[charted.first_row]])
    chart = levels.Chart(
        side=side,
        close=side.sign * array_fills.whole(charted.first_price * 100),
        atr=trader.feeds.atr[eves],
        tick=trader.feeds.tick[charted.first_row],
        values={},
    )
    each = [levels.of(plan, chart) for plan in plans]
    priced = Levels(*(np.concatenate([getattr(one, name) for one in each]) for name in vars(each[0])))
    trail = plans[0].trail
    if not trail or isinstance(trail, InR):
        return priced
    trailing_from_the_entry = levels.of(Plan(stop=trail), chart).stop
    return replace(priced, stop=np.fmax(priced.stop, np.tile(trailing_from_the_entry, len(plans))))


def _exits(charted: Charted, side: Side, plans: Sequence[Plan], hold: int | None) -> _Exits:
    """The plans must trail alike, since they are followed together."""
    feeds = array_trades.trader(charted.panel, side).feeds
    first_row = np.tile(charted.first_row, len(plans))
    last_row = np.tile(charted.newest_row if hold else charted.last_row, len(plans))
    closes, every = charted.panel.candles.close, np.ones(len(first_row), bool)
    if hold == 1:  # the entry's candle is day 1
        return _Exits(first_row, closes[first_row], has_left=every, is_at_the_close=every)
    found = _Exits(last_row.copy(), closes[last_row], has_left=~every, is_at_the_close=every)
    priced = _levels(charted, side, plans)
    goes_on = np.flatnonzero(first_row < last_row)
    orders = Orders(
        first=first_row[goes_on] + 1,
        last=last_row[goes_on],
        reference=priced.entry[goes_on],
        stop=priced.stop[goes_on],
        target=priced.target[goes_on],
        hold=hold or NEVER,
        tactics=Tactics.of(plans[0]),
        days_held=1,
        cost=priced.entry[goes_on],
    )
    out = array_fills.follow(feeds, orders)
    left = goes_on[out.last.happened]
    found.row[left], found.has_left[left] = out.seen_through[out.last.happened], True
    found.price[left] = np.abs(out.last.price[out.last.happened]) / 100
    found.is_at_the_close[left] = out.ending[out.last.happened] == array_fills.ON_TIME
    return found


def _exit_charges(charted: Charted, side: Side, values: Floats, rows: Rows, broker: Broker) -> Floats:
    """In rupees, for orders in the positions' order, repeated plan by plan."""
    kinds = charted.positions[["product", "symbol"]].astype(str)
    which_kind, billed_as = pd.factorize(pd.MultiIndex.from_frame(kinds))
    rates = [
        charges.rates_for(Product(product), since, broker, buying=side is Side.SHORT, same_day=False, symbol=symbol)
        for product, symbol in billed_as
        for since, _ in DATED_RATES
    ]
    period = np.searchsorted(array_charges.RATES_FROM, charted.panel.days[rows], side="right")
    which = np.resize(which_kind, len(rows)) * len(DATED_RATES) + period
    return array_charges.total(array_charges.lines(np.rint(values * 100), rates, which)) / 100


def _instead(charted: Charted, side: Side, plans: Sequence[Plan], hold: int | None, broker: Broker) -> Floats:
    """A row for each plan. NaN where the real exits stand."""
    exits = _exits(charted, side, plans, hold)
    places = np.resize(np.arange(len(charted.positions)), len(exits.row))
    through = exits.row - ~exits.is_at_the_close
    cash, held = charted.so_far(places, through, with_exits=not hold)
    paid = _exit_charges(charted, side, held * exits.price, exits.row, broker) * exits.has_left
    instead = cash + charted.dividends_by(places, exits.row) + side.sign * held * exits.price - paid
    return np.where(exits.has_left | bool(hold), instead, np.nan).reshape(len(plans), -1)


def with_other_exits(
    actual: "pd.Series[float]",
    charted: Charted | None,
    plans: Sequence[Plan],
    broker: Broker,
    *,
    ignores_real_exits: bool,
) -> list[OtherExit]:
    """One for each plan. They differ only in their stops and targets."""
    hold = plans[0].hold if ignores_real_exits else None
    instead = np.tile(actual.to_numpy(), (len(plans), 1))
    checked = 0
    for side in Side:
        own = charted and charted.on_side(side, is_held_on=ignores_real_exits)
        if own and len(own.positions):
            places = actual.index.get_indexer(own.positions.index)
            results = _instead(own, side, plans, hold, broker)
            instead[:, places] = np.where(np.isnan(results), instead[:, places], results.round(2))
            checked += len(places)
    return [
        OtherExit(plan, ignores_real_exits, actual, pd.Series(results, actual.index), len(actual) - checked)
        for plan, results in zip(plans, instead, strict=True)
    ]
