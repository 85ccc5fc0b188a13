"""Hindsight's own reflection on a lesson, asked for after the trade has closed."""

import json
import time
from dataclasses import dataclass

from core.base.errors import ServiceError
from core.memory import records
from core.memory.hindsight import directives, tags
from core.memory.hindsight.bank import NO_MODEL, REFLECT_SECONDS, Bank
from core.memory.outcomes import Outcome
from core.memory.records import Memory, MemoryStatus
from core.store.connection import Store

RETRY_AFTER = 600.0
LONGEST = 4000
ABSENT = {
    "waiting": "Hindsight has not reflected on this lesson yet.",
    "failed": "Hindsight's reflection failed, and will be tried again.",
    "no_model": "The Hindsight server has no language model, so it adds no summary.",
    "unsourced": "Hindsight's summary named no source in this journal, so it is not shown.",
    "tainted": "Hindsight's summary rests on a memory that is marked wrong or not yet known, so it is not shown.",
}


@dataclass(frozen=True)
class Synthesis:
    """With no sources, `text` says why there is no synthesis."""

    text: str
    sources: tuple[str, ...] = ()


def reflect_on_next(store: Store, bank: Bank) -> bool:
    """Takes the newest lesson that Hindsight holds and has not reflected on. False if there is none, or it failed."""
    due = """SELECT memory_id FROM syntheses JOIN memories ON id = memory_id
             WHERE state IN ('waiting', 'failed') AND status = 'active' AND due_at <= ?
             AND memory_id NOT IN (SELECT memory_id FROM outbox) ORDER BY memory_id DESC"""
    if store.value(due, time.time()) is None:
        return False
    with store.write():
        number = store.value(due, time.time())
        if number is None:
            return False
        store.run("UPDATE syntheses SET due_at = ? WHERE memory_id = ?", time.time() + RETRY_AFTER, number)
    [lesson] = records.by_numbers(store, [number])
    outcome = Outcome.of(lesson)
    symbol = str(lesson.symbol)
    question = (
        f"The trader's {outcome.idea} in {symbol} ended at {outcome.result}. In three sentences, how does that "
        "compare with earlier trades in like conditions? Say if the evidence is thin, and make no rule from one trade."
    )
    scope = tags.relevant(symbol, outcome.side, outcome.setup, outcome.regime, lesson.known_on)
    try:
        text, documents = bank.reflect(question, scope, directives.of(store), REFLECT_SECONDS)
    except ServiceError as error:
        text = ""
        sources = []
        state = "no_model" if error.status == NO_MODEL else "failed"
    else:
        sources = [memory.number for memory in records.by_documents(store, documents)]
        state = "done" if sources and text.strip() else "unsourced"
    due_at = time.time() + RETRY_AFTER if state == "failed" else 0
    with store.write():
        sql = "UPDATE syntheses SET state = ?, text = ?, sources = ?, due_at = ? WHERE memory_id = ?"
        store.run(sql, state, text[:LONGEST], json.dumps(sources), due_at, number)
    return state != "failed"


def retry_now(store: Store) -> None:
    """Makes due every lesson whose reflection failed, or found no model."""
    with store.write():
        store.run("UPDATE syntheses SET state = 'waiting', due_at = 0 WHERE state IN ('no_model', 'failed')")


def of(store: Store, lesson: Memory) -> Synthesis | None:
    """None for a memory that Hindsight is not asked to reflect on."""
    rows = store.rows("SELECT * FROM syntheses WHERE memory_id = ?", lesson.number)
    if not rows:
        return None
    if rows[0]["state"] != "done":
        return Synthesis(ABSENT[rows[0]["state"]])
    sources = records.by_numbers(store, json.loads(rows[0]["sources"]))
    if not all(m.status is MemoryStatus.ACTIVE and m.is_known_by(lesson.known_on) for m in [lesson, *sources]):
        return Synthesis(ABSENT["tainted"])
    return Synthesis(rows[0]["text"], tuple(source.id for source in sources))
