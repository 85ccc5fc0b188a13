"""Wrong, restore, edit and delete, with their history. None of them touches a trade or its P&L."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel

from core.base.errors import Refusal, RefusalCode
from core.memory import observations, records
from core.memory.hindsight import recurring
from core.memory.records import Details, Memory, MemoryStatus, Provenance
from core.store.connection import Store

UNREAD, UNREAD_IN = "unread_correction", "unread_correction_book"
ERASED = "(deleted)"
WRITTEN = "written reflection "  # in `meta`, with a lesson's number: what Groq wrote of it


class Change(StrEnum):
    WRONG = "marked wrong"
    RESTORED = "restored"
    EDITED = "edited"
    DELETED = "deleted"
    REPLACED = "replaced"


@dataclass(frozen=True)
class Correction:
    change: Change
    reason: str
    was: str  # the text before an edit
    made_at: datetime


@dataclass(frozen=True)
class CitingAnswer:
    """A stored answer of the Advisor's that cites a memory."""

    id: int
    book: str
    question: str


def _log(store: Store, memory: Memory, change: Change, reason: str, moment: datetime, was: str = "") -> None:
    row = {"memory_id": memory.number, "change": change, "reason": reason, "was": was, "made_at": moment.isoformat()}
    store.insert("corrections", row)


def require_present(memory: Memory) -> None:
    if memory.status in (MemoryStatus.WITHDRAWN, MemoryStatus.DELETED):
        raise Refusal(
            f"{memory.id} was {memory.status}, so it cannot be marked, edited or restored.", RefusalCode.WRONG_STATE
        )


def withdraw(store: Store, memory: Memory) -> None:
    if memory.status is not MemoryStatus.DELETED:
        records.set_status(store, memory.number, MemoryStatus.WITHDRAWN)
        observations.touch(store, memory.number)


def set_status(store: Store, memory: Memory, status: MemoryStatus, reason: str, moment: datetime) -> None:
    """Call inside a transaction."""
    if status is MemoryStatus.WRONG and not reason:
        raise Refusal("Say why the memory is wrong, so that you can judge the mark later.")
    require_present(memory)
    if memory.status is not status:
        change = {MemoryStatus.WRONG: Change.WRONG, MemoryStatus.REPLACED: Change.REPLACED}.get(status, Change.RESTORED)
        records.set_status(store, memory.number, status)
        observations.touch(store, memory.number)
        _log(store, memory, change, reason, moment)
        store.set_meta(UNREAD, None if status is MemoryStatus.REPLACED else memory.id)
        store.set_meta(UNREAD_IN, None)


def carry_wrong_mark(store: Store, earlier: Sequence[Memory], successor: Memory) -> None:
    """If the trader's last word on any of `earlier` was that it is wrong, the mark moves with its reason."""
    for memory in earlier:
        marks = [each for each in history(store, memory) if each.change in (Change.WRONG, Change.RESTORED)]
        if not marks or marks[-1].change is not Change.WRONG or successor.status is MemoryStatus.DELETED:
            continue
        if memory.number != successor.number:
            store.run("DELETE FROM corrections WHERE memory_id = ? AND change = ?", memory.number, Change.WRONG)
            _log(store, successor, Change.WRONG, marks[-1].reason, marks[-1].made_at)
        if successor.status is MemoryStatus.ACTIVE:
            records.set_status(store, successor.number, MemoryStatus.WRONG)
            observations.touch(store, successor.number)


def edit(store: Store, memory: Memory, text: str, details: BaseModel, reason: str, moment: datetime) -> None:
    require_present(memory)
    records.revise(store, memory.number, text, details)
    _log(store, memory, Change.EDITED, reason, moment, was=memory.text)


def answers_citing(store: Store, memories: Sequence[Memory]) -> list[CitingAnswer]:
    """In every book, oldest first."""
    ids = [memory.id for memory in memories]
    sql = """WITH chosen AS (SELECT value FROM json_each(?))
              SELECT id, book, json_extract(body, '$.question') FROM exchanges
              WHERE EXISTS (SELECT 1 FROM json_each(body, '$.cited') WHERE value IN chosen)
                 OR EXISTS (SELECT 1 FROM json_each(body, '$.reflection_sources') WHERE value IN chosen)
              ORDER BY id"""
    return [CitingAnswer(*row) for row in store.run(sql, json.dumps(ids))]


def _erase_written(store: Store, memory: Memory) -> None:
    """What Groq wrote of its trade may quote it, and what it wrote of later ones may cite it."""
    lesson = records.lesson_of(store, memory.trade_id or 0) or memory
    sql = "DELETE FROM meta WHERE key = ? OR (key GLOB ? AND instr(value, ?))"
    store.run(sql, f"{WRITTEN}{lesson.number}", f"{WRITTEN}*", f"[{memory.id}]")


def delete(store: Store, memory: Memory, reason: str, moment: datetime) -> None:
    """Its words go for good, here and in Hindsight. An empty row stays, so that nothing writes it again."""
    if memory.status is not MemoryStatus.DELETED:
        records.revise(store, memory.number, ERASED, Details())
        records.set_status(store, memory.number, MemoryStatus.DELETED)
        observations.touch(store, memory.number)
        store.run("UPDATE corrections SET was = '' WHERE memory_id = ?", memory.number)
        # Stored answers may quote it, and a reported event's question is its own words.
        for answer in answers_citing(store, [memory]):
            store.run("DELETE FROM exchanges WHERE id = ?", answer.id)
        store.run("DELETE FROM syntheses WHERE memory_id = ?", memory.number)
        if memory.provenance is not Provenance.REPLAYED:
            recurring.erase(store)
            _erase_written(store, memory)
        _log(store, memory, Change.DELETED, reason, moment)
        dismiss(store)


def history(store: Store, memory: Memory) -> list[Correction]:
    rows = store.run(
        "SELECT change, reason, was, made_at FROM corrections WHERE memory_id = ? ORDER BY id", memory.number
    )
    return [Correction(Change(change), reason, was, datetime.fromisoformat(at)) for change, reason, was, at in rows]


def unread(store: Store, book: str | None) -> Memory | None:
    """The memory last corrected, until the trader dismisses the Desk's account of it or moves a clock."""
    memory_id = store.meta(UNREAD)
    return records.get(store, memory_id) if memory_id and store.meta(UNREAD_IN) in (None, book) else None


def dismiss(store: Store) -> None:
    store.set_meta(UNREAD, None)
