"""Marking a memory wrong, and taking the mark back. Neither touches a trade or its P&L."""

from dataclasses import dataclass
from datetime import datetime

from core.errors import Refusal
from core.memory import records
from core.memory.records import Memory, MemoryStatus, Urgency
from core.store.connection import Store

UNREAD = "unread_correction"


@dataclass(frozen=True)
class Correction:
    status: MemoryStatus
    reason: str
    made_at: datetime


def set_status(store: Store, memory_id: str, status: MemoryStatus, reason: str, moment: datetime) -> Memory:
    if status is MemoryStatus.WRONG and not reason:
        raise Refusal("Say why the memory is wrong, so that you can judge the mark later.")
    with store.write():
        memory = records.get(store, memory_id)
        if memory.status is MemoryStatus.WITHDRAWN:
            raise Refusal(f"{memory.id} was withdrawn with its trade, so it cannot be marked or restored.")
        if memory.status is not status:
            store.run("UPDATE memories SET status = ? WHERE id = ?", status, memory.number)
            mark = {"memory_id": memory.number, "status": status, "reason": reason, "made_at": moment.isoformat()}
            store.insert("corrections", mark)
            records.enqueue(store, memory.number, Urgency.CORRECTION)
            store.set_meta(UNREAD, memory.id)
    return records.get(store, memory_id)


def withdraw(store: Store, memory: Memory) -> None:
    store.run("UPDATE memories SET status = ? WHERE id = ?", MemoryStatus.WITHDRAWN, memory.number)
    records.enqueue(store, memory.number, Urgency.CORRECTION)


def history(store: Store, memory: Memory) -> list[Correction]:
    rows = store.run("SELECT status, reason, made_at FROM corrections WHERE memory_id = ? ORDER BY id", memory.number)
    return [Correction(MemoryStatus(status), reason, datetime.fromisoformat(at)) for status, reason, at in rows]


def unread(store: Store) -> Memory | None:
    """The memory last corrected, until the trader dismisses the Desk's account of it or moves a clock."""
    memory_id = store.meta(UNREAD)
    return records.get(store, memory_id) if memory_id else None


def dismiss(store: Store) -> None:
    store.set_meta(UNREAD, None)
