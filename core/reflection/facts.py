"""The facts of a closed position. They come from its trades and from prices, and never from a lesson's text."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd

from core.habits import memories
from core.habits.definition import WAYS_IN, Habit, HabitKind
from core.market.candles import Mask
from core.memory.reasons import Reason
from core.paper import position_lessons
from core.reflection import moves
from core.reflection.moves import Moves
from core.store.connection import Store
from core.trade_table import parts
from core.trade_table.parts import Parts
from core.trade_table.table import TradeTable
from core.trade_table.track_record import TrackRecord, TrackRecords
from core.trading import departures, handling_rows, plan_rows, trade_queries, trade_words
from core.trading.departures import Departure
from core.trading.handling import Act, Handling
from core.trading.trade import Origin, Trade

A_FAR_STOP = 1.5  # times the distance that was planned
LEAST_LOSERS = 5  # before any loss is called usual


@dataclass(frozen=True)
class Repeat:
    """A way of leaving the plan, and the earlier positions that had it too."""

    act: Act
    earlier: tuple[int, ...]
    cost: float | None  # of the changes to those, as far as it was known


@dataclass(frozen=True)
class WayIn:
    """A habit of entering that this position had."""

    habit: Habit
    record: TrackRecord  # of the entries that had it, this one included
    net: float  # of this position's
    nth: int  # in the order of entering


@dataclass(frozen=True)
class Facts:
    """Other trades count as they were known at its exit. Only its own untouched plan may have ended later."""

    trade: Trade  # the whole position
    parts: Parts
    index: str  # the name of what stands for the market
    moves: Moves
    handling: Handling
    departures: list[Departure]
    broke_a_rule: bool
    words: str  # the reason given for the order
    reason: Reason | None
    reason_record: TrackRecord | None  # this one included
    share_record: TrackRecord | None  # of the others in its instrument
    repeats: list[Repeat]
    ways_in: list[WayIn]
    usual_loss: float | None  # the median of the earlier losers of its product, in rupees
    has_other_books: bool  # with lessons by then, which none of these figures count

    @property
    def is_planned(self) -> bool:
        return any(lot.first_plan for lot in self.trade.lots)

    @property
    def risk_past_the_plan(self) -> float | None:
        """For a paper order that filled far past the price on which it was sized: its risk, over what was meant."""
        trade = self.trade
        entry, stop = trade.fills[0], trade.risk_stop
        if entry.origin is not Origin.CANDLE or len(trade.lots) > 1 or not stop or stop == trade.reference:
            return None
        times = float((trade.cost - stop) / (trade.reference - stop))
        return times if times >= A_FAR_STOP else None

    @property
    def has_stop(self) -> bool:
        return any(lot.stop for lot in self.trade.lots)


@dataclass(frozen=True)
class Past:
    """One book, read once for any number of its positions."""

    table: TradeTable
    today: date  # of the book from which it is seen

    @property
    def store(self) -> Store:
        return self.table.store

    @cached_property
    def records(self) -> TrackRecords:
        return TrackRecords(self.table)

    @cached_property
    def _parts(self) -> pd.DataFrame:
        return parts.of_lots(self.table)

    @cached_property
    def _habits(self) -> list[Habit]:
        found = (each.habit for each in memories.of_book(self.store, self.table.book))
        return [habit for habit in found if habit.kind in WAYS_IN and habit.warns]

    def _closed_before(self, trade: Trade) -> pd.DataFrame:
        """The lots of the positions that had closed when this one did."""
        lots, day = self.records.lots, np.datetime64(trade.known_on)
        ended = lots["ended"].to_numpy()
        is_before: Mask = (ended < day) | ((ended == day) & (lots["position"].to_numpy() < trade.id))
        return lots[is_before & ~lots.index.isin([lot.id for lot in trade.lots])]

    def _repeat(self, act: Act, before: pd.DataFrame, day: date) -> Repeat:
        handled = self.table.handled
        same = handled[handled[act] & handled.index.isin(before.index)]
        costs = same["handling_cost"][same["priced_on"] <= pd.Timestamp(day)]
        earlier = tuple(dict.fromkeys(before["position"][same.index].tolist()))
        return Repeat(act, earlier, float(costs.sum()) if len(same) and len(costs) == len(same) else None)

    def _ways_in(self, trade: Trade) -> list[WayIn]:
        found = []
        for habit in self._habits:
            own = [lot.id for lot in trade.lots if lot.id in habit.trades]
            title = "The added shares" if habit.kind is HabitKind.AVERAGED_DOWN else "Such entries"
            if own and (record := self.records.of_lots(title, habit.trades, trade.known_on)):
                net = float(self.records.lots["net"].reindex(own).sum())
                found.append(WayIn(habit, record, net, self._nth(habit, own)))
        return found

    def _nth(self, habit: Habit, own: list[int]) -> int:
        """Entries that were made while this position was open came after it."""
        lots = self.table.lots
        in_order = lots[lots.index.isin(list(habit.trades))].sort_index().sort_values("entry_date", kind="stable")
        so_far = in_order.index[: in_order.index.isin(own).argmax() + 1]
        return int(self.records.lots["position"].reindex(so_far).nunique())

    def _usual_loss(self, trade: Trade, before: pd.DataFrame) -> float | None:
        is_alike = before["product"].to_numpy() == self.table.lots.at[trade.id, "product"]
        results = np.bincount(pd.factorize(before["position"])[0], before["net"].to_numpy() * is_alike).round(2)
        losses = results[results < 0]
        return -float(np.median(losses)) if len(losses) >= LEAST_LOSERS else None

    def facts(self, trade: Trade) -> Facts:
        """`trade` is a closed position of this book, as one trade."""
        store, day, ids = self.store, trade.known_on, [lot.id for lot in trade.lots]
        whole = position_lessons.handling_of(store, trade.lots)
        handling = whole.as_of(max(self.today, day))
        split = self._parts if handling == whole else self.records.parts_at_exit
        reason = next((reason for number in ids for reason in self.records.reasons_for(number)), None)
        lots, before = self.records.lots, self._closed_before(trade)
        has_other_books = trade_queries.has_lessons_outside(store, self.table.book, day)
        share_title = f"{trade.underlying} before this{', in this book' if has_other_books else ''}"
        in_share = before.index[before["symbol"] == trade.underlying]
        return Facts(
            trade=trade,
            parts=parts.total(split.loc[ids]),
            index=parts.index_name(store),
            moves=moves.of(store, trade, handling.plan.day if handling.plan and handling.plan.reason else None),
            handling=handling,
            departures=departures.of(trade, plan_rows.first_day(store, trade.book)),
            broke_a_rule=any(handling_rows.broke_a_rule(store, number) for number in ids),
            words=next(filter(None, (trade_words.for_the_order(store, number) for number in ids)), ""),
            reason=reason,
            reason_record=self.records.of_reason(reason, day) if reason else None,
            share_record=self.records.of_lots(share_title, in_share, day),
            repeats=[self._repeat(act, before, day) for act in handling.acts],
            ways_in=self._ways_in(trade) if trade.id in lots.index else [],
            usual_loss=self._usual_loss(trade, before),
            has_other_books=has_other_books,
        )
