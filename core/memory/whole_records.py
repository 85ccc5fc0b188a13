"""A setup's whole record as one memory, so that it can be marked wrong and restored like any other."""

from datetime import date

from core.base.side import Side
from core.memory import records
from core.memory.observations import Observation
from core.memory.records import Memory, MemoryKind, Provenance
from core.store.connection import Store
from core.technicals.definitions import Setup

WHOLE = "whole"  # in place of a topic's regime. No outcome has it, so the topic is never folded.
_NUMBER = """SELECT memory_id FROM topics JOIN memories ON memories.id = memory_id
             WHERE side = ? AND setup = ? AND topics.trend = ? AND status != 'deleted'"""


def number_of(store: Store, side: Side, setup: Setup) -> int | None:
    """None until the trader has marked it."""
    number: int | None = store.value(_NUMBER, side, setup, WHOLE)
    return number


def memory_of(store: Store, side: Side, setup: Setup, first_day: date) -> Memory:
    """Made on first use. `first_day` is when its first trade ended. Call inside a transaction."""
    number = number_of(store, side, setup)
    if number is None:
        text = f"The whole record of {side} {setup}. While it is marked wrong, no decision weighs that setup's trades."
        details = Observation(side=side, setup=setup, regime=None, sources=(), won=0, mean_r=None)
        number = records.add(
            store, MemoryKind.OBSERVATION, Provenance.STATED, text, details, known_on=first_day, symbol=None
        )
        sql = "REPLACE INTO topics (side, setup, trend, volatility, is_due, memory_id) VALUES (?, ?, ?, '', FALSE, ?)"
        store.run(sql, side, setup, WHOLE, number)
    return records.by_numbers(store, [number])[0]
