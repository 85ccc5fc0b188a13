"""What the trader said that is no rule. A note is read by people and models, and changes no number."""

from datetime import date

from pydantic import BaseModel

from core.memory import records
from core.memory.records import Memory
from core.memory.rules import Layer
from core.store.connection import Store

MOST_RECALLED = 3


class Note(BaseModel, frozen=True):
    layer: Layer = Layer.LONG_TERM


def in_force(store: Store, symbol: str, today: date, set_aside: frozenset[int]) -> list[Memory]:
    """By layer; within one, those about the instrument and then the newest."""
    layer = "json_extract(details, '$.layer')"
    found = records.select(
        store,
        f"""kind = 'note' AND (symbol IS NULL OR symbol = ?1)
            AND CASE {layer} WHEN 'today' THEN known_on = ?2 ELSE known_on <= ?2 END
            ORDER BY {layer} != 'profile', {layer} != 'today', symbol IS NULL, id DESC""",
        symbol,
        today.isoformat(),
    )
    return [memory for memory in found if memory.number not in set_aside][:MOST_RECALLED]
