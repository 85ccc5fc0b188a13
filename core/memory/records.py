"""A memory is a row first. Every change to one queues it for Hindsight in the same transaction."""

import json
import re
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from enum import IntEnum, StrEnum
from typing import Self

from pydantic import BaseModel

from core.base.errors import Refusal, RefusalCode
from core.store.connection import Row, Store, Values, marks
from core.technicals.regime import BroadRegime, Regime, as_stored

NEW_COLUMNS = "kind", "provenance", "known_on", "symbol", "trend", "volatility", "mood", "text", "details"
STOCK_READING = re.compile(r"\n(?!Your )[^\n]* One result is not a rule\.$", re.MULTILINE)


class MemoryKind(StrEnum):
    """What a memory records. An outcome is the lesson of a closed trade."""

    OUTCOME = "outcome"
    DECISION = "decision"
    OBSERVATION = "observation"
    RULE = "rule"
    NOTE = "note"
    EVENT = "event"
    HABIT = "habit"


class MemoryStatus(StrEnum):
    """Only an active memory reaches a decision."""

    ACTIVE = "active"
    WRONG = "wrong"
    REPLACED = "replaced"  # by a later statement
    WITHDRAWN = "withdrawn"  # by code: its trade was removed, or too few outcomes stand behind it
    DELETED = "deleted"


class Provenance(StrEnum):
    """Where a memory came from."""

    TRADED = "traded"
    MANUAL = "manual"
    IMPORTED = "imported"
    REPLAYED = "replayed"
    SHADOW = "shadow"
    STATED = "stated"
    SAMPLE = "sample"


class Urgency(IntEnum):
    """The order in which the outbox is sent."""

    CORRECTION = 0
    OWN = 1
    REPLAYED = 2


@dataclass(frozen=True)
class Memory:
    """One thing remembered. No decision before `known_on` may use it, unless it is a rule."""

    number: int
    uuid: str
    revision: int
    oldest_revision: int  # that Hindsight may still hold
    kind: MemoryKind
    status: MemoryStatus
    provenance: Provenance
    known_on: date
    symbol: str | None
    trade_id: int | None
    text: str
    details: str  # JSON of its kind's own model: Outcome, Rule and so on
    is_waiting: bool  # its current state has not reached Hindsight

    @property
    def id(self) -> str:
        return f"M-{self.number}"

    @property
    def document_id(self) -> str:
        return f"{self.uuid}.{self.revision}"

    @property
    def text_to_show(self) -> str:
        """Without the stock reading that earlier releases wrote into every lesson."""
        return STOCK_READING.sub("", self.text) if self.kind is MemoryKind.OUTCOME else self.text

    def is_known_by(self, day: date) -> bool:
        return self.kind is MemoryKind.RULE or self.known_on <= day


class Details(BaseModel, frozen=True):
    """The typed facts of one kind of memory."""

    @classmethod
    def of(cls, memory: Memory) -> Self:
        return cls.model_validate_json(memory.details)


def _memory(row: Row) -> Memory:
    return Memory(
        **{
            name: row[name] for name in ("uuid", "revision", "oldest_revision", "symbol", "trade_id", "text", "details")
        },
        number=row["id"],
        kind=MemoryKind(row["kind"]),
        status=MemoryStatus(row["status"]),
        provenance=Provenance(row["provenance"]),
        known_on=date.fromisoformat(row["known_on"]),
        is_waiting=bool(row["is_waiting"]),
    )


def select(store: Store, where: str, *values: object) -> list[Memory]:
    waiting = "EXISTS (SELECT 1 FROM outbox WHERE memory_id = id) AS is_waiting"
    return [_memory(row) for row in store.rows(f"SELECT *, {waiting} FROM memories WHERE {where}", *values)]


def get(store: Store, memory_id: str) -> Memory:
    match = re.fullmatch(r"(?:M-?)?([0-9]{1,15})", memory_id.strip().upper())
    found = select(store, "id = ?", int(match[1])) if match else []
    if not found:
        raise Refusal(
            f"There is no memory {memory_id[:40]!r} in this profile. Ids look like M-41.", RefusalCode.NOT_FOUND
        )
    return found[0]


def by_numbers(store: Store, numbers: list[int]) -> list[Memory]:
    """In the order asked for."""
    found = {memory.number: memory for memory in select(store, f"id IN ({marks(numbers)})", *numbers)}
    return [found[number] for number in numbers]


def by_documents(store: Store, document_ids: Iterable[str]) -> list[Memory]:
    """The memories whose current revision these are, in the same order. Anything else is dropped."""
    wanted = list(dict.fromkeys(document_ids))
    uuids = [document_id.partition(".")[0] for document_id in wanted]
    found = {memory.document_id: memory for memory in select(store, f"uuid IN ({marks(uuids)})", *uuids)}
    return [found[document_id] for document_id in wanted if document_id in found]


def lesson_of(store: Store, trade_id: int) -> Memory | None:
    return next(iter(select(store, "kind = 'outcome' AND trade_id = ?", trade_id)), None)


def lessons_of(store: Store, trade_ids: list[int]) -> dict[int, Memory]:
    """Of those that have one."""
    where = "+kind = 'outcome' AND trade_id IN (SELECT value FROM json_each(?))"
    return {lesson.trade_id: lesson for lesson in select(store, where, json.dumps(trade_ids)) if lesson.trade_id}


def set_aside(store: Store) -> frozenset[int]:
    """The numbers of the memories that must reach no decision."""
    return frozenset(number for (number,) in store.run("SELECT id FROM memories WHERE status != 'active'"))


def enqueue(store: Store, number: int, urgency: Urgency) -> None:
    store.run(
        """INSERT INTO outbox (memory_id, urgency) VALUES (?, ?) ON CONFLICT (memory_id) DO UPDATE
           SET urgency = min(urgency, excluded.urgency), version = version + 1, attempts = 0, due_at = 0""",
        number,
        urgency,
    )


def as_row(
    kind: MemoryKind,
    provenance: Provenance,
    text: str,
    details: BaseModel,
    *,
    known_on: date,
    symbol: str | None,
    regime: Regime | BroadRegime | None = None,
) -> Values:
    """A new memory, in the order of `NEW_COLUMNS`."""
    origin = str(kind), str(provenance), known_on.isoformat(), symbol
    return *origin, *as_stored(regime).values(), text, details.model_dump_json()


def add_many(store: Store, rows: Sequence[Values], trade_ids: Iterable[int | None]) -> range:
    """Returns their numbers."""
    before = store.value("SELECT seq FROM sqlite_sequence WHERE name = 'memories'") or 0
    stem = str(uuid.uuid4())[:-6]  # so that they are neighbours in the index, and few of its pages are written
    whole = [
        (f"{stem}{place:06x}", 1, "active", trade_id, *row)
        for place, (row, trade_id) in enumerate(zip(rows, trade_ids, strict=True))
    ]
    store.insert_values("memories", ("uuid", "revision", "status", "trade_id", *NEW_COLUMNS), whole)
    queued = "INSERT INTO outbox (memory_id, urgency) SELECT id, iif(provenance = ?, ?, ?) FROM memories WHERE id > ?"
    store.run(queued, Provenance.REPLAYED, Urgency.REPLAYED, Urgency.OWN, before)
    return range(before + 1, before + 1 + len(rows))


def add(
    store: Store,
    kind: MemoryKind,
    provenance: Provenance,
    text: str,
    details: BaseModel,
    *,
    known_on: date,
    symbol: str | None,
    trade_id: int | None = None,
    regime: Regime | BroadRegime | None = None,
) -> int:
    row = as_row(kind, provenance, text, details, known_on=known_on, symbol=symbol, regime=regime)
    return add_many(store, [row], [trade_id])[0]


def set_status(store: Store, number: int, status: MemoryStatus) -> None:
    store.run("UPDATE memories SET status = ? WHERE id = ?", status, number)
    enqueue(store, number, Urgency.CORRECTION)


def revise(
    store: Store,
    number: int,
    text: str,
    details: BaseModel,
    known_on: date | None = None,
    urgency: Urgency = Urgency.CORRECTION,
) -> None:
    sql = """UPDATE memories SET text = ?, details = ?, revision = revision + 1, known_on = coalesce(?, known_on)
             WHERE id = ?"""
    store.run(sql, text, details.model_dump_json(), known_on and known_on.isoformat(), number)
    enqueue(store, number, urgency)
