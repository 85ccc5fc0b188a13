"""Each habit is a memory: from its third time, or from when it is first listed, so that it can be marked wrong.

A book's habits are due to be found again once anything under them has changed.
"""

import zlib
from dataclasses import dataclass
from datetime import date

from core.habits import wording
from core.habits.definition import WARNS_FROM, Findings, Habit
from core.market import series
from core.memory import records
from core.memory.records import Memory, MemoryKind, MemoryStatus, Provenance, Urgency
from core.store.connection import Store
from core.trading import books, trade_queries
from core.trading.books import Book

OF_BOOK = "kind = 'habit' AND id IN (SELECT memory_id FROM habits WHERE book = ?)"


@dataclass(frozen=True)
class Remembered:
    habit: Habit
    memory: Memory


def changes(store: Store, book: str) -> int:
    """Grows whenever one of the trader's own trades in the book changes."""
    return int(store.value("SELECT changes FROM habit_reviews WHERE book = ?", book) or 0)


def _basis(store: Store, book: Book, prices: str) -> str:
    """Changes with what habits rest on besides the trades: prices, the book's date, and the shares in doubt."""
    return f"{zlib.crc32(prices.encode())} {book.clock} {sorted(trade_queries.symbols_in_doubt(store, book.name))}"


def warnings_are_behind(store: Store) -> bool:
    """Whether a trade has changed since habits were found, in a book that has a habit or enough trades for one."""
    changed = store.rows("SELECT book FROM habit_reviews WHERE changes > coalesce(changes_seen, 0)")
    return any(
        trade_queries.count(store, book=book, kind=trade_queries.OWN) >= WARNS_FROM
        or store.value("SELECT 1 FROM habits WHERE book = ?", book)
        for (book,) in changed
    )


def due(store: Store) -> list[Book]:
    """The books in which something has changed since their habits were found."""
    sql = """SELECT book, iif(changes > coalesce(changes_seen, 0), NULL, json_extract(findings, '$.basis'))
             FROM habit_reviews"""
    found_on, prices = dict(store.run(sql)), series.revisions(store)
    traded = (book for book in books.every(store) if book.name in found_on)
    return [book for book in traded if found_on[book.name] != _basis(store, book, prices)]


def _keep(store: Store, book: Book, habit: Habit, known_on: date, memory: Memory | None) -> None:
    text = wording.in_full(habit)
    if memory is None:
        origin = Provenance.IMPORTED if book.is_tradebook else Provenance.TRADED
        number = records.add(store, MemoryKind.HABIT, origin, text, habit, known_on=known_on, symbol=None)
        store.insert("habits", {"book": book.name, "name": habit.name, "memory_id": number})
    elif memory.status is not MemoryStatus.DELETED:
        if (memory.text, Habit.of(memory), memory.known_on) != (text, habit, known_on):
            records.revise(store, memory.number, text, habit, known_on, Urgency.OWN)
        if memory.status is MemoryStatus.WITHDRAWN:
            records.set_status(store, memory.number, MemoryStatus.ACTIVE)


def find_again(store: Store, book: Book) -> None:
    """Call inside a transaction. A habit that the trader marked wrong or deleted stays so."""
    from core.habits import finding  # slow to load, and every command asks whether any book is due

    names = dict(store.run("SELECT memory_id, name FROM habits WHERE book = ?", book.name))
    earlier = {names[memory.number]: memory for memory in records.select(store, OF_BOOK, book.name)}
    habits, findings = finding.find(store, book.name)
    rare = tuple(habit for habit in habits if not (habit.is_repeated or habit.name in earlier))
    findings = findings.model_copy(update={"rare": rare, "basis": _basis(store, book, series.revisions(store))})
    for habit in habits:
        if habit not in rare:
            _keep(store, book, habit, findings.known_on, earlier.pop(habit.name, None))
    for memory in earlier.values():
        if memory.status is MemoryStatus.ACTIVE:
            records.set_status(store, memory.number, MemoryStatus.WITHDRAWN)
    store.run(
        """INSERT INTO habit_reviews VALUES (?, 0, 0, ?)
           ON CONFLICT DO UPDATE SET changes_seen = changes, findings = excluded.findings""",
        book.name,
        findings.model_dump_json(),
    )


def _remembered(store: Store, where: str, *values: object) -> list[Remembered]:
    found = (Remembered(Habit.of(memory), memory) for memory in records.select(store, where, *values))
    return sorted(found, key=lambda each: each.habit.rank)


def of_book(store: Store, book: str, status: MemoryStatus = MemoryStatus.ACTIVE) -> list[Remembered]:
    """The habits first, and then what chance explains."""
    return _remembered(store, f"{OF_BOOK} AND status = ?", book, status)


def that_warn(store: Store, book: str | None, today: date) -> dict[str, Remembered]:
    """By name: the book's own or, where it has too few, another book's if the whole of that was known by `today`.

    One that is marked wrong or deleted in this book is not taken from another.
    """
    mine = "SELECT name FROM habits JOIN memories ON id = memory_id WHERE book = ?1 AND status IN ('wrong', 'deleted')"
    usable = f"""kind = 'habit' AND status = 'active' AND id IN (
                 SELECT memory_id FROM habits WHERE (book = ?1 OR known_on <= ?2) AND name NOT IN ({mine}))"""
    warning = [each for each in _remembered(store, usable, book, today.isoformat()) if each.habit.warns]
    best_last = sorted(warning, key=lambda each: (each.habit.book == book, each.habit.count))
    return {each.habit.name: each for each in best_last}


def findings_of(store: Store, book: str) -> Findings:
    return Findings.model_validate_json(store.value("SELECT findings FROM habit_reviews WHERE book = ?", book) or "{}")


def remember_the_rare(store: Store, book: Book) -> None:
    """Call before a book's habits are listed."""
    if not findings_of(store, book.name).rare:
        return
    with store.write():
        findings = findings_of(store, book.name)
        for habit in findings.rare:
            _keep(store, book, habit.model_copy(update={"book": book.name}), findings.known_on, None)
        without_them = findings.model_copy(update={"rare": ()}).model_dump_json()
        store.run("UPDATE habit_reviews SET findings = ? WHERE book = ?", without_them, book.name)
