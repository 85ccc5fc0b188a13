"""Hindsight's own reflection on a question. One that outlasts the trader's wait is added to the answer later."""

import json
from dataclasses import dataclass
from datetime import date

from core.base.errors import ServiceError
from core.memory import notes, records
from core.memory.hindsight import directives, tags
from core.memory.hindsight.bank import REFLECT_SECONDS, Bank
from core.memory.records import MemoryStatus
from core.store.connection import Store

LONGEST = 3000
NO_MODEL_OR_NO_BANK = (400, 404)


@dataclass(frozen=True)
class Reflection:
    """Empty where Hindsight has nothing that may be shown."""

    text: str = ""
    sources: tuple[str, ...] = ()


def reflect(store: Store, bank: Bank, question: str, as_of: date, seconds: float) -> Reflection:
    """Kept only if every source is an active memory that was known by `as_of`. Raises ServiceError."""
    scope = tags.searchable(as_of, None, None, own=True)
    try:
        said, documents = bank.reflect(question, scope, directives.of(store), seconds)
    except ServiceError as error:
        if error.status in NO_MODEL_OR_NO_BANK:
            return Reflection()
        raise
    sources = records.by_documents(store, documents)
    usable = [memory for memory in sources if memory.status is MemoryStatus.ACTIVE and notes.shows_on(memory, as_of)]
    if not usable or len(usable) != len(set(documents)):
        return Reflection()
    return Reflection(said[:LONGEST], tuple(memory.id for memory in usable))


def finish_next(store: Store, bank: Bank) -> bool:
    """Adds one awaited reflection, however long the server takes. False if there is none, or it failed."""
    rows = store.rows("SELECT id, body FROM exchanges WHERE json_extract(body, '$.reflecting_as_of') NOT NULL")
    if not rows:
        return False
    number, body = rows[-1]
    asked = json.loads(body)
    change: dict[str, object] = {"reflecting_as_of": None}
    try:
        found = reflect(store, bank, asked["question"], date.fromisoformat(asked["reflecting_as_of"]), REFLECT_SECONDS)
        change |= {"reflection": found.text, "reflection_sources": found.sources}
    except ServiceError as error:
        change["notices"] = [*asked["notices"], str(error)]
    with store.write():
        store.run("UPDATE exchanges SET body = json_patch(body, ?) WHERE id = ?", json.dumps(change), number)
    return "notices" not in change
