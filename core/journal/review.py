"""One week of a book, from Monday to Sunday: what it made, how it was traded, and what to fix."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pandas as pd

from core.base import clock, formats
from core.base.errors import Refusal
from core.habits import memories
from core.habits.definition import Habit, HabitKind
from core.journal import weekly_focus
from core.journal.summary import Realised
from core.journal.weekly_focus import WEEK, Focus
from core.market import series
from core.market.candles import Candles
from core.memory import notes, records
from core.memory.records import Memory
from core.paper import heeding, position_lessons
from core.paper.heeding import Heeding
from core.reflection import steps
from core.reflection.facts import Past
from core.reflection.steps import Step
from core.trade_table.filters import Filter
from core.trade_table.query import Answer, Query
from core.trade_table.statistics import Figures
from core.trade_table.table import TradeTable
from core.trading import books, excursions, handling_rows, trade_rows
from core.trading.books import Book
from core.trading.handling import Handling
from core.trading.trade import LIVE, Trade
from core.workspace import Workspace

WEEKS_BEFORE = 4  # that a habit's week is set beside
A_CHANGE = 0.5  # times a week: once, after an average of 1.25, is steady
MOST_CHARTS = 60
CANDLES_BEFORE, CANDLES_AFTER = 15, 3


@dataclass(frozen=True)
class ClosesAround:
    """For a trade's small chart, at the trade's own prices."""

    closes: list[float]
    entered: int  # these two are places in `closes`
    left: int


@dataclass(frozen=True)
class Reviewed:
    """A position that closed in the week."""

    trade: Trade
    handling: Handling
    words: str  # the trader's own on it
    around: ClosesAround | None  # None with no candles
    step: Step | None  # its reflection's; None if its lesson is set aside, or it is one of very many small results

    @property
    def is_plan_followed(self) -> bool | None:
        """None if it had no plan."""
        if self.handling.interventions:
            return False
        return True if self.trade.first_plan else None


@dataclass(frozen=True)
class HabitInWeek:
    habit: Habit
    memory: Memory
    trades: tuple[int, ...]  # that had it this week
    before: int  # times, in the weeks before

    @property
    def is_rising(self) -> bool:
        return len(self.trades) >= self.before / WEEKS_BEFORE + A_CHANGE

    @property
    def is_fading(self) -> bool:
        return len(self.trades) <= self.before / WEEKS_BEFORE - A_CHANGE


@dataclass(frozen=True)
class Review:
    """Amounts are rupees after charges."""

    book: Book
    monday: date
    is_over: bool
    figures: Figures | None  # of the positions that closed in it, with the money of each of its sales
    week_before: Figures | None
    realised: Realised
    entered: int  # positions
    trades: list[Reviewed]  # in the order of closing
    habits: list[HabitInWeek]  # the costliest first
    warnings: Heeding
    notes: list[Memory]
    focus: Focus | None  # that was picked for this week
    written: Focus | None  # of this week, with the focus for the next
    broke_the_focus: tuple[int, ...] = ()  # the trades that had the habit which the week's focus was on
    cannot_tell: str = ""  # why the trades may not show whether it was kept
    has_orders_waiting: bool = False

    @property
    def sunday(self) -> date:
        return self.monday + timedelta(days=6)


def _times(table: TradeTable, kind: HabitKind, lots: Iterable[int]) -> tuple[int, ...]:
    """A trade for each time. What is done to a position's stop or exit shows on all its lots, and counts once."""
    numbers = sorted(lots)
    if not kind.is_handling:
        return tuple(numbers)
    return tuple(table.lots["position"].loc[numbers].drop_duplicates().index.tolist())


def _habits(table: TradeTable, monday: date) -> list[HabitInWeek]:
    store, since = table.store, monday - WEEKS_BEFORE * WEEK
    recent = handling_rows.recent(store, table.book, since)
    found = []
    for each in memories.of_book(store, table.book):
        if not (each.habit.is_established or each.habit.is_owned_up):
            continue
        done = weekly_focus.days_done(store, each.habit, recent)
        this_week = (number for number, days in done.items() if any(monday <= day < monday + WEEK for day in days))
        earlier = (number for number, days in done.items() if any(since <= day < monday for day in days))
        now, before = (_times(table, each.habit.kind, lots) for lots in (this_week, earlier))
        if now or before:
            found.append(HabitInWeek(each.habit, each.memory, now, len(before)))
    return found


def _closes_around(trade: Trade, candles: Candles) -> ClosesAround | None:
    if not (trade.entry and trade.exit and excursions.are_stored(trade, candles)):
        return None
    entered, left = (candles.count_through(fill.day) - 1 for fill in (trade.entry, trade.exit))
    first = max(entered - CANDLES_BEFORE, 0)
    closes = candles.close[first : left + CANDLES_AFTER + 1] * excursions.basis(trade, candles)
    return ClosesAround(closes.tolist(), entered - first, left - first)


def _reviewed(workspace: Workspace, book: Book, table: TradeTable, closed: pd.DataFrame) -> list[Reviewed]:
    """A day trader's week has too many to draw, so the largest results get the charts and the next steps."""
    store, trades = workspace.store, table.joined(closed)
    written = table.words_on(closed)
    drawn = set(closed["net_pnl"].abs().nlargest(MOST_CHARTS).index)
    past = Past(table, workspace.date_in(book))
    found = []
    for trade in trades:
        handling = position_lessons.handling_of(store, trade.lots).as_of(workspace.date_in(book))
        around = step = None
        if trade.id in drawn:
            around = _closes_around(trade, series.cached(store, trade.symbol).through(workspace.last_close(book)))
            step = steps.next_step(past.facts(trade)) if trade.id in past.records.lots.index else None
        found.append(Reviewed(trade, handling, written.get(trade.id, ""), around, step))
    return found


def _usual_week(table: TradeTable, book: Book, today: date) -> date:
    """The book's own or, since a tradebook ends where its files do, the last in which it closed a trade."""
    closed_on = table.rows["exit_date"].dropna()
    return pd.Timestamp(closed_on.max()).date() if book.is_tradebook and len(closed_on) else today


def read_review(workspace: Workspace, book: str = LIVE, week: date | None = None) -> Review:
    """Of the week that has this day, as the book knows it now. Refused for one that has not begun."""
    store = workspace.store
    account = books.get(store, book)
    memories.remember_the_rare(store, account)
    table, today = TradeTable(store, account.name), workspace.date_in(account)
    if week and not 1970 < week.year <= today.year + 1:
        raise Refusal(f"{formats.day(week)} is outside this book's dates.")
    monday = clock.monday_of(week or _usual_week(table, account, today))
    if monday > today:
        raise Refusal(
            f"The week of {formats.day(monday)} has not begun in this book, whose date is {formats.day(today)}."
        )
    sunday = monday + timedelta(days=6)
    this, before = (
        Answer(table, Query(Filter(period=(day, day + (sunday - monday))))) for day in (monday, monday - WEEK)
    )
    entries = table.rows["entry_date"].to_numpy()[~table.rows["is_shadow"].to_numpy()]
    warned = heeding.by_habit(workspace, account, monday, sunday).values()
    told = records.select(
        store, "kind = 'note' AND status = 'active' AND known_on BETWEEN ? AND ?", str(monday), str(sunday)
    )
    focus = weekly_focus.of_week(store, account.name, monday - WEEK)
    note = focus.note if focus and focus.note.habit else None
    broken_by = _times(table, HabitKind(note.habit), weekly_focus.broken_by(store, note, monday)) if note else ()
    return Review(
        book=account,
        monday=monday,
        is_over=today >= monday + timedelta(days=4),
        figures=this.figures,
        week_before=before.figures,
        realised=Realised.of(this),
        entered=int(((entries >= np.datetime64(monday)) & (entries <= np.datetime64(sunday))).sum()),
        trades=_reviewed(workspace, account, table, this.trades),
        habits=_habits(table, monday),
        warnings=Heeding(sum(each.ignored for each in warned), [saved for each in warned for saved in each.savings]),
        notes=[memory for memory in told if not notes.is_a_review(memory)],
        focus=focus,
        written=weekly_focus.of_week(store, account.name, monday),
        broke_the_focus=broken_by,
        cannot_tell=weekly_focus.why_unknown(table, HabitKind(note.habit), monday) if note else "",
        has_orders_waiting=any(
            not each.entry and each.decided_on <= sunday for each in trade_rows.working(store, account.name)
        ),
    )
