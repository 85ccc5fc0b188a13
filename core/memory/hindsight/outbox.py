"""Carries memories to Hindsight: one sender at a time, each row's current state, corrections first."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from filelock import Timeout

from core.base.deadline import backoff
from core.base.errors import ServiceError
from core.memory import observations, records
from core.memory.hindsight import tags
from core.memory.hindsight.bank import Bank
from core.memory.records import Memory, MemoryKind, MemoryStatus, Provenance, Urgency
from core.store import private_files
from core.store.connection import Row, Store

BATCH = 10
LONGEST_CALL = 30.0
MOST_REPLAYED = 5000  # lessons; a whole market has a hundred thousand, which would crowd out the trader's own
REPLAYED = "kind = 'outcome' AND provenance = 'replayed'"


@dataclass(frozen=True)
class Delivery:
    sent: int
    waiting: int
    failure: str | None = None


def waiting(store: Store) -> int:
    return int(store.value("SELECT count(*) FROM outbox"))


def has_sent_any(store: Store) -> bool:
    return bool(
        store.value("SELECT 1 FROM memories WHERE status = 'active' AND id NOT IN (SELECT memory_id FROM outbox)")
    )


def last_failure(store: Store) -> str | None:
    failure: str | None = store.value("SELECT failure FROM outbox WHERE failure IS NOT NULL ORDER BY due_at DESC")
    return failure


def _last_replayed_to_send(store: Store) -> int | None:
    sql = f"SELECT id FROM memories WHERE {REPLAYED} AND status = 'active' ORDER BY id LIMIT 1 OFFSET ?"
    number: int | None = store.value(sql, MOST_REPLAYED - 1)
    return number


def is_surplus(store: Store, memory: Memory) -> bool:
    is_replayed = memory.kind is MemoryKind.OUTCOME and memory.provenance is Provenance.REPLAYED
    return is_replayed and memory.number > (_last_replayed_to_send(store) or memory.number)


def leave_out_surplus(store: Store) -> None:
    """Keeps back the replayed lessons after the first few thousand. What the trader says of one still goes."""
    if last := _last_replayed_to_send(store):
        its = f"SELECT 1 FROM memories WHERE id = memory_id AND {REPLAYED} AND (urgency = ? OR status = 'withdrawn')"
        with store.write():
            store.run(f"DELETE FROM outbox WHERE memory_id > ? AND EXISTS ({its})", last, Urgency.REPLAYED)


def resend_all(store: Store) -> None:
    """For a bank that has none of the journal."""
    with store.write():
        store.run(
            """INSERT INTO outbox (memory_id, urgency)
               SELECT id, CASE provenance WHEN 'replayed' THEN ? ELSE ? END FROM memories WHERE status = 'active'
               ON CONFLICT (memory_id) DO UPDATE SET version = version + 1, attempts = 0, due_at = 0, failure = NULL""",
            Urgency.REPLAYED,
            Urgency.OWN,
        )
        store.run("UPDATE syntheses SET state = 'waiting' WHERE state = 'no_model'")
        leave_out_surplus(store)


def _goes_alone(row: Row) -> bool:
    """A correction takes several calls. A row that has failed may be one that the server rejects, with its batch."""
    return bool(row["corrects"] or row["attempts"])


def _next(store: Store, most: int, due_by: float) -> list[Row]:
    rows = store.rows(
        """SELECT outbox.*, urgency = ? OR revision > oldest_revision OR status != 'active' AS corrects
           FROM outbox JOIN memories ON id = memory_id WHERE due_at <= ?
           ORDER BY urgency, attempts, memory_id DESC LIMIT ?""",
        Urgency.CORRECTION,
        due_by,
        most,
    )
    if rows and _goes_alone(rows[0]):
        return rows[:1]
    return [row for row in rows if not _goes_alone(row)]


def _correct(bank: Bank, memory: Memory, seconds: Callable[[], float]) -> None:
    for revision in range(memory.oldest_revision, memory.revision):
        bank.forget(f"{memory.uuid}.{revision}", seconds())
    valid = memory.status is MemoryStatus.ACTIVE
    is_held = bank.set_validity(memory.document_id, valid, seconds())
    if valid and (not is_held or memory.kind is MemoryKind.NOTE):  # a note that is held may have its old tags
        bank.retain([tags.document(memory)], seconds())


def _deliver(store: Store, bank: Bank, rows: list[Row], seconds: Callable[[], float], create: bool) -> None:
    memories = records.by_numbers(store, [row["memory_id"] for row in rows])
    try:
        if create:  # or a retain would create the bank with the server's defaults
            bank.create(min(seconds(), 2 * bank.timeout))
        if rows[0]["corrects"]:
            _correct(bank, memories[0], seconds)
        else:
            bank.retain([tags.document(memory) for memory in memories], seconds())
    except ServiceError as error:
        with store.write():
            for row in rows:
                sql = "UPDATE outbox SET attempts = attempts + 1, due_at = ?, failure = ? WHERE memory_id = ?"
                store.run(sql, time.time() + backoff(row["attempts"] + 1), str(error), row["memory_id"])
        raise
    with store.write():
        # A memory that changed while it was on its way has a new version, and stays to go again.
        for row, memory in zip(rows, memories, strict=True):
            if row["corrects"]:
                store.run("UPDATE memories SET oldest_revision = ? WHERE id = ?", memory.revision, memory.number)
            store.run("DELETE FROM outbox WHERE memory_id = ? AND version = ?", row["memory_id"], row["version"])


def send(
    store: Store, bank: Bank, seconds: float, *, most: int | None = None, patient: bool = False, insist: bool = False
) -> Delivery:
    """Sends for up to `seconds`.

    `patient` lets the call that is under way when time runs out finish. `insist` does too, and also ignores
    the wait after a failure and queues behind another sender.
    """
    if bank.down:
        return Delivery(0, waiting(store), bank.down)
    observations.consolidate(store)
    stop_at = time.monotonic() + seconds
    sent = 0

    def left() -> float:
        return LONGEST_CALL if patient or insist else min(max(stop_at - time.monotonic(), 0.1), LONGEST_CALL)

    try:
        # The lease is a file lock, which the system takes back from a sender that dies.
        with private_files.lock(store.path.with_suffix(".sender.lock"), seconds if insist else 0):
            if store.meta("sent_to") != bank.server:
                with store.write():
                    resend_all(store)
                    store.set_meta("sent_to", bank.server)
            while time.monotonic() < stop_at and (most is None or sent < most):
                rows = _next(store, min(BATCH, most or BATCH), float("inf") if insist else time.time())
                if not rows:
                    break
                _deliver(store, bank, rows, left, create=not sent)
                sent += len(rows)
    except Timeout:
        pass  # another sender has the lease
    except ServiceError as error:
        return Delivery(sent, waiting(store), str(error))
    return Delivery(sent, waiting(store))
