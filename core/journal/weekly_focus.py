"""What the trader writes in a weekly review, the focus that they pick for the week after, and whether they kept it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

import pandas as pd

from core.base import clock, formats
from core.base.errors import Refusal
from core.habits import detection, memories
from core.habits.book_positions import Conduct
from core.habits.definition import Habit, HabitKind
from core.habits.kinds import KINDS
from core.memory import records
from core.memory.notes import ReviewNote
from core.memory.records import Memory, MemoryKind, MemoryStatus, Provenance, Urgency
from core.paper.memory_updates import update_memory
from core.store.connection import Store
from core.trade_table.table import TradeTable
from core.trading import books, handling_rows, trade_rows
from core.trading.books import Book
from core.trading.handling import Act, Handling
from core.trading.handling_rows import Recent
from core.workspace import Workspace

LONGEST_FOCUS = 120
FOCUSES = {kind: about.focus for kind, about in KINDS.items() if about.focus}  # by the habit that would break each
WEEK = timedelta(days=7)
SET_ASIDE = "SELECT 1 FROM habits JOIN memories ON id = memory_id WHERE book = ? AND name = ? AND status = ?"


def days_done(store: Store, habit: Habit, recent: Iterable[Recent]) -> dict[int, list[date]]:
    """When each recent trade showed it: at its order, at a change to it or, for a loser held long, at its end."""
    found = {}
    trades = set(habit.trades)
    for number, ordered_on, ended_on, is_touched in recent:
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
    done = days_done(store, habits[0], handling_rows.recent(store, book, since)) if habits else {}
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
        is_early = detection.sizes(rows)["times_usual"].isna()
        return is_early, "too few trades came before {} to give a usual size"
    if kind is HabitKind.HELD_LOSERS:
        is_too_few = min((rows["result"] > 0).sum(), (rows["result"] < 0).sum()) < detection.LEAST_OF_EACH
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
    verb = "opened"
    if kind.is_handling or kind is HabitKind.HELD_LOSERS:
        verb = "held"
        is_in_week = (rows["entry_date"] < after) & ~(rows["exit_date"] < first)
    is_unseen, why = _unseen(rows, kind)
    unseen, count = int((is_unseen & is_in_week).sum()), int(is_in_week.sum())
    every = f"the {formats.count(count, 'position') if count > 1 else 'position'} {verb} this week"
    return why.format(every if unseen == count else f"{unseen} of {every}") if unseen else ""


@dataclass(frozen=True)
class Focus:
    """A review as the trader left it."""

    note: ReviewNote
    memory: Memory


def _active(store: Store, where: str, *values: object) -> list[Focus]:
    found = records.select(store, f"status = 'active' AND id IN (SELECT memory_id FROM reviews WHERE {where})", *values)
    return [Focus(ReviewNote.model_validate_json(memory.details), memory) for memory in found]


def of_week(store: Store, book: str, monday: date) -> Focus | None:
    """None if nothing was written, or it has been marked wrong or deleted."""
    return next(iter(_active(store, "book = ? AND week = ?", book, monday.isoformat())), None)


def focus_now(workspace: Workspace, book: Book) -> Focus | None:
    """The one for the book's date: from when it was picked to the end of the week after its review.

    The book's own comes first, so that a tradebook's review also reaches the live book's ticket.
    """
    today = workspace.date_in(book)
    monday = clock.monday_of(today)
    lately = _active(workspace.store, "week IN (?, ?)", monday.isoformat(), (monday - WEEK).isoformat())
    usable = [each for each in lately if each.note.focus and each.memory.known_on <= today]
    return max(usable, key=lambda each: (each.note.book == book.name, each.note.week), default=None)


def _text(note: ReviewNote) -> str:
    lines = [f"Your review of the week of {formats.day(note.week)}.", note.words]
    if note.focus:
        lines.append(f"Your focus for the week after: {note.focus}")
    return "\n".join(filter(None, lines))


def _from_now(workspace: Workspace, book: Book, note: ReviewNote) -> ReviewNote:
    """So that tonight's order can break the focus, and one from before it was picked cannot."""
    update_memory(workspace)
    last_close = workspace.last_close(book)
    done = times_done(workspace.store, book.name, note.habit, last_close)
    waiting = [
        (order.id, order.decided_on)
        for order in trade_rows.working(workspace.store, book.name)
        if not order.entry and (order.amendments or not HabitKind(note.habit).is_handling)
    ]
    return note.model_copy(update={"picked_after": last_close, "done_before": (*done, *waiting)})


def save_review(workspace: Workspace, book: str, week: date, words: str, focus: str) -> Memory:
    """For the week that has this day, in place of what was written of it. `focus` may be a habit's name."""
    store = workspace.store
    words, focus = workspace.own_words(words, "review"), " ".join(workspace.own_words(focus, "focus").split())
    if not (words or focus):
        raise Refusal("Write a few lines, or pick a focus for next week.")
    if len(focus) > LONGEST_FOCUS:
        raise Refusal(f"A focus has to fit on the ticket, so keep it to {LONGEST_FOCUS} characters.")
    habit = next((kind for kind, said in FOCUSES.items() if focus.casefold() in (kind, said.casefold())), None)
    with store.write():
        account = books.get(store, book)
        today, monday = workspace.date_in(account), clock.monday_of(week)
        if monday > today:
            raise Refusal(f"The week of {formats.day(monday)} has not begun in this book.")
        note = ReviewNote(
            book=account.name, week=monday, words=words, focus=FOCUSES[habit] if habit else focus, habit=habit or ""
        )
        earlier = of_week(store, account.name, monday)
        if earlier and earlier.note.focus == note.focus:
            note = earlier.note.model_copy(update={"words": words})
        elif habit and today < monday + WEEK:  # one picked late is graded on its own week
            note = _from_now(workspace, account, note)
        if earlier:
            number = earlier.memory.number
            records.revise(store, number, _text(note), note, urgency=Urgency.OWN)
        else:
            number = records.add(
                store, MemoryKind.NOTE, Provenance.STATED, _text(note), note, known_on=today, symbol=None
            )
            store.run("INSERT OR REPLACE INTO reviews VALUES (?, ?, ?)", account.name, monday.isoformat(), number)
        return records.by_numbers(store, [number])[0]


def grade_focus(workspace: Workspace, book: str, week: date, *, was_kept: bool) -> None:
    """The trader's own word on the focus that they had in the week that has this day."""
    store = workspace.store
    with store.write():
        earlier = of_week(store, books.get(store, book).name, clock.monday_of(week) - WEEK)
        if earlier is None or not earlier.note.focus or earlier.memory.status is not MemoryStatus.ACTIVE:
            raise Refusal("You had picked no focus for that week.")
        if earlier.note.habit:
            raise Refusal("That focus is graded by your trades.")
        note = earlier.note.model_copy(update={"was_kept": was_kept})
        records.revise(store, earlier.memory.number, earlier.memory.text, note, urgency=Urgency.OWN)
