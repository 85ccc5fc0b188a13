"""When a habit was seen, and so whether a week's focus on it was kept, broken, or cannot be told."""

from datetime import date, timedelta

import pandas as pd

from core.base import formats
from core.habits import memories, signs
from core.habits.conduct import Conduct
from core.habits.what_counts import Habit, HabitKind
from core.memory.notes import ReviewNote
from core.memory.records import MemoryStatus
from core.store.connection import Store
from core.trade_table.table import TradeTable
from core.trading import handling_rows
from core.trading.handling import Act, Handling

WEEK = timedelta(days=7)
SET_ASIDE = "SELECT 1 FROM habits JOIN memories ON id = memory_id WHERE book = ? AND name = ? AND status = ?"


def days_done(store: Store, habit: Habit, since: date) -> dict[int, list[date]]:
    """When each recent trade showed it: at its order, at a change to it or, for a loser held long, at its end."""
    found = {}
    trades = set(habit.trades)
    for number, ordered_on, ended_on, is_touched in handling_rows.recent(store, habit.book, since):
        if number not in trades:
            continue
        if habit.kind.is_handling and is_touched:
            handling = handling_rows.of(store, number) or Handling()
            found[number] = [each.day for each in handling.interventions if Act(habit.kind) in each.acts]
        elif day := (ended_on if habit.kind.is_handling or habit.kind.is_about_selling else ordered_on):
            found[number] = [date.fromisoformat(day)]
    return found


def times_done(store: Store, book: str, name: str, since: date) -> list[tuple[int, date]]:
    """Each trade and day on which a habit was seen, from `since` on."""
    habits = [each.habit for each in memories.of_book(store, book) if each.habit.name == name]
    habits += [habit for habit in memories.findings_of(store, book).rare if habit.name == name]
    done = days_done(store, habits[0], since) if habits else {}
    return sorted((number, day) for number, days in done.items() for day in days if day >= since)


def broken_by(store: Store, note: ReviewNote, monday: date) -> tuple[int, ...]:
    """The trades that had the focus's habit, from when it was picked to the end of its week."""
    done = times_done(store, note.book, note.habit, min(note.picked_after or monday, monday))
    return tuple(
        sorted({number for number, day in done if day < monday + WEEK and (number, day) not in note.done_before})
    )


def _unseen(rows: pd.DataFrame, kind: HabitKind) -> tuple["pd.Series[bool]", str]:
    """The trades in which the habit could not show, and what they lack."""
    if kind in (HabitKind.WIDENED_STOP, HabitKind.EARLY_EXIT):
        return ~rows["has_levels"], "no plan, with its stop and target, is known for {}"
    if kind is HabitKind.OVERSTAYED:
        return rows["planned_risk"].isna(), "no stop is known for {}"
    if kind is HabitKind.BROKE_RULE:
        return ~rows["has_plan"], "your rules were not checked on {}, made elsewhere"
    if kind is HabitKind.CHASED:
        return rows["atrs_run"].isna(), "the candles before {} are missing"
    if kind is HabitKind.OVERSIZED:
        is_early = signs.sizes(rows)["times_usual"].isna()
        return is_early, "too few trades came before {} to give a usual size"
    if kind is HabitKind.HELD_LOSERS:
        is_too_few = min((rows["result"] > 0).sum(), (rows["result"] < 0).sum()) < signs.LEAST_OF_EACH
        return (rows["result"] < 0) & is_too_few, "there are too few winners and losers to compare {} with"
    return pd.Series(False, rows.index), ""


def why_unknown(table: TradeTable, kind: HabitKind, monday: date) -> str:
    """Why the week's trades may not show the habit. Empty if they would."""
    for status in (MemoryStatus.WRONG, MemoryStatus.DELETED):
        if table.store.value(SET_ASIDE, table.book, kind, status):
            return f"you {'marked that habit wrong' if status is MemoryStatus.WRONG else 'deleted that habit'}"
    book = Conduct(table)
    if not len(book.entries):
        return ""
    rows = book.positions
    first, after = pd.Timestamp(monday), pd.Timestamp(monday + WEEK)
    is_in_week = (rows["ordered_on"] < after) & (rows["entry_date"] >= first)
    if kind.is_handling or kind is HabitKind.HELD_LOSERS:
        is_in_week = (rows["entry_date"] < after) & ~(rows["exit_date"] < first)
    is_unseen, why = _unseen(rows, kind)
    unseen, count = int((is_unseen & is_in_week).sum()), int(is_in_week.sum())
    every = f"the week's {formats.count(count, 'trade') if count > 1 else 'trade'}"
    return why.format(every if unseen == count else f"{unseen} of {every}") if unseen else ""
