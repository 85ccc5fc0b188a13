"""What the trader writes in a weekly review, and the focus that they pick for the week after. Both are one memory."""

from dataclasses import dataclass
from datetime import date

from core.base import clock, formats
from core.base.errors import Refusal
from core.habits.what_counts import HabitKind
from core.journal import focus_grades
from core.journal.focus_grades import WEEK
from core.memory import records
from core.memory.notes import ReviewNote
from core.memory.records import Memory, MemoryKind, MemoryStatus, Provenance, Urgency
from core.paper import habit_checks
from core.store.connection import Store
from core.trading import books, trade_rows
from core.trading.books import Book
from core.workspace import Workspace

LONGEST_FOCUS = 120
# Those that code can grade, by the habit that would break each.
FOCUSES = {
    HabitKind.WIDENED_STOP: "Leave my stops where they are",
    HabitKind.EARLY_EXIT: "Let each trade reach its stop or target",
    HabitKind.OVERSTAYED: "Leave when the plan says so",
    HabitKind.OVERSIZED: "Keep to my usual size",
    HabitKind.QUICK_REENTRY: "Wait two days after a loss",
    HabitKind.CHASED: "Do not chase a move",
    HabitKind.AVERAGED_DOWN: "Never add to a loser",
    HabitKind.BROKE_RULE: "Keep my own rules",
    HabitKind.HELD_LOSERS: "Cut my losers sooner",
}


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
    habit_checks.review(workspace)
    last_close = workspace.last_close(book)
    done = focus_grades.times_done(workspace.store, book.name, note.habit, last_close)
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
