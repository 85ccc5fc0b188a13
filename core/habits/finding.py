"""Finds a book's habits in its trade table, with what each has cost."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel

from core.habits import evidence, last_words, signs
from core.habits.habit import WARNS_FROM, Habit, HabitKind, HabitVerdict, Month, Share
from core.market import trading_days
from core.market.candles import Floats, Mask
from core.memory.confounders import OFF_PLAN_TAGS
from core.store.connection import Store
from core.trade_table.table import TradeTable
from core.trading import chasing

# Any other tag is a habit only once it has proved costly.
OWNING_UP = OFF_PLAN_TAGS | {"anger", "bored", "boredom", "fear", "gamble", "greed", "gut", "hope", "panic", "yolo"}
LATELY = 10  # trades
STOPPED_AFTER = 5  # trades without it, or twice its usual gap if that is more
MONTHS_KEPT = 24
SEARCHED_FOR_WORDS = 50  # of a habit's latest trades


class Findings(BaseModel, frozen=True):
    """What holds for the book as a whole. Amounts are rupees."""

    trades: int = 0
    total_cost: float = 0  # of the habits together, with no trade counted twice
    without_plan: int = 0  # trades, in which no change to a plan can be seen
    without_stop: int = 0
    without_candles: int = 0
    known_on: date = date.min
    rare: tuple[Habit, ...] = ()  # seen once or twice, and not yet memories


@dataclass(frozen=True)
class Found:
    habit: Habit
    has_it: Mask
    costs: Floats  # NaN where it is not known yet


@dataclass(frozen=True)
class _Book:
    store: Store
    name: str
    rows: pd.DataFrame
    net: Floats  # NaN while open

    def _months(self, has_it: Mask, costs: Floats) -> tuple[Month, ...]:
        months, of_trade = np.unique(self.rows["ordered_on"].to_numpy("M8[M]"), return_inverse=True)
        counted = (np.bincount(of_trade, weights) for weights in (has_it, None, np.nan_to_num(costs) * has_it))
        latest = list(zip(months.tolist(), *counted, strict=True))[-MONTHS_KEPT:]
        return tuple(
            Month(first_day=day, times=times, trades=trades, cost=round(cost, 2)) for day, times, trades, cost in latest
        )

    def found(self, kind: HabitKind, has_it: Mask, costs: Floats | None, **more: Any) -> Iterator[Found]:
        """Nothing, if no trade has it."""
        if not has_it.any():
            return
        is_closed = np.isfinite(self.net)
        known = np.full(len(has_it), np.nan) if costs is None else costs.round(2)
        is_priced = has_it & np.isfinite(known)
        times = np.flatnonzero(has_it)
        is_since = is_closed & (np.arange(len(has_it)) > times[-1])
        if kind is HabitKind.HELD_LOSERS:  # it lasts until the loser is sold, whatever is bought and sold meanwhile
            is_since &= (self.rows["exit_date"] > self.rows["exit_date"][has_it].max()).to_numpy()
        since = int(is_since.sum())
        usual_gap = (times[-1] - times[0] + 1) / len(times)
        trades = self.rows.index[has_it].tolist()
        habit = Habit(
            kind=kind,
            book=self.name,
            trades=tuple(trades),
            closed=int(is_closed[has_it].sum()),
            lost=int((self.net[has_it] < 0).sum()),
            priced=int(is_priced.sum()),
            cost=None if costs is None else round(float(known[is_priced].sum()), 2),
            lately=Share(times=int(has_it[-LATELY:].sum()), trades=len(has_it[-LATELY:])),
            before=Share(times=int(has_it[:-LATELY].sum()), trades=len(has_it[:-LATELY])),
            trades_since=since,
            has_stopped=bool(len(times) >= WARNS_FROM and since >= max(STOPPED_AFTER, 2 * usual_gap)),
            months=self._months(has_it, known),
            words=last_words.about(self.store, kind, more.get("tag", ""), trades[-SEARCHED_FOR_WORDS:]),
            **more,
        )
        yield Found(habit, has_it, known)

    def against_another_result(self, kind: HabitKind, has_it: Mask, costs: Floats, **more: Any) -> Iterator[Found]:
        verdict = evidence.against_zero(costs[has_it & np.isfinite(costs)])
        return self.found(kind, has_it, costs, verdict=verdict, **more)

    def against_not_trading(self, kind: HabitKind, has_it: Mask, **more: Any) -> Iterator[Found]:
        is_closed = np.isfinite(self.net)
        others = self.net[is_closed & ~has_it]
        verdict = evidence.beside_others(self.net[is_closed & has_it], others)
        mean = round(float(others.mean()), 2) if len(others) else None
        return self.found(kind, has_it, -self.net, verdict=verdict, others_mean=mean, **more)


def _median(amounts: "pd.Series[float]") -> float | None:
    return round(float(amounts.median()), 2) if amounts.count() >= signs.LEAST_EARLIER else None


def _oversized(book: _Book) -> Iterator[Found]:
    rows = book.rows
    times_usual = signs.times_usual_size(rows)
    usual = {"usual_risk": _median(rows["planned_risk"]), "usual_value": _median(rows["entered"][rows["market"] == 0])}
    costs = signs.cost_of_size(rows, times_usual)
    return book.against_another_result(HabitKind.OVERSIZED, signs.is_oversized(times_usual), costs, **usual)


def _tagged(book: _Book, tags: "pd.Series[str]") -> Iterator[Found]:
    for tag, places in tags.groupby(tags, observed=True).indices.items():
        if tag in OWNING_UP or len(places) >= evidence.TOO_FEW:
            has_it = book.rows.index.isin(tags.index[places])
            for found in book.against_not_trading(HabitKind.TAG, has_it, tag=tag):
                if tag in OWNING_UP or found.habit.verdict is HabitVerdict.COSTLY:
                    yield found


def _every_habit(book: _Book, tags: "pd.Series[str]") -> Iterator[Found]:
    """Those that price the whole trade come first, then its size, and then its handling."""
    rows = book.rows
    holidays = trading_days.added_holidays(book.store)
    yield from book.against_not_trading(HabitKind.QUICK_REENTRY, signs.quick_reentries(rows, holidays))
    yield from book.against_not_trading(HabitKind.CHASED, (rows["atrs_run"] > chasing.TOO_FAR).to_numpy())
    yield from book.against_not_trading(HabitKind.AVERAGED_DOWN, signs.averaged_down(rows))
    yield from book.against_not_trading(HabitKind.BROKE_RULE, rows["broke_rule"].to_numpy())
    yield from _tagged(book, tags)
    yield from _oversized(book)
    for kind in HabitKind:
        if kind.is_handling:
            yield from book.against_another_result(kind, rows[kind].to_numpy(), rows["handling_cost"].to_numpy())
    if days := signs.days_held(rows):
        yield from book.found(HabitKind.HELD_LOSERS, signs.held_losers(rows, days[1]), None, days_held=days)


def _total_cost(found: list[Found], count: int) -> float:
    """A trade counts under the first of its habits that has a price."""
    costs = np.full(count, np.nan)
    for each in found:
        costs = np.where(each.has_it & np.isnan(costs), each.costs, costs)
    return round(float(np.nansum(costs)), 2)


def find(table: TradeTable, silent: frozenset[str] = frozenset()) -> tuple[list[Habit], Findings]:
    """The costliest first. The habits named in `silent` are found too, but are in no total."""
    rows = table.handled
    if not len(rows):
        return [], Findings()
    found = list(_every_habit(_Book(table.store, table.book, rows, rows["net_pnl"].to_numpy()), table.tags))
    findings = Findings(
        trades=len(rows),
        total_cost=_total_cost(
            [each for each in found if each.habit.warns and each.habit.name not in silent], len(rows)
        ),
        without_plan=int((~rows["has_plan"]).sum()),
        without_stop=int(rows["planned_risk"].isna().sum()),
        without_candles=int(rows["atrs_run"].isna().sum()),
        known_on=rows[["entry_date", "exit_date", "priced_on"]].max().max().date(),
    )
    return sorted((each.habit for each in found), key=lambda habit: habit.rank), findings
