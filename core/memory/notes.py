"""What the trader said that is no rule. A note is read by people and models, and changes no number."""

import json
from collections.abc import Collection
from datetime import date

from core.base import formats
from core.memory import records
from core.memory.records import Details, Memory, MemoryKind
from core.memory.rules import Layer
from core.store.connection import Store

MOST_RECALLED = 3
LASTING = "json_extract(details, '$.layer') IS NOT 'today'"
# A standing note is the trader's view and not the market's news, so it holds at every date, as a rule does.
STANDING = f"(kind = 'note' AND {LASTING} AND json_extract(details, '$.is_news') IS NOT TRUE)"
ANSWERS = "kind = 'note' AND status = 'active' AND trade_id NOT NULL"  # to the reflection on that trade


class Note(Details, frozen=True):
    layer: Layer = Layer.LONG_TERM
    is_news: bool = False  # it says what the market did, so no earlier day sees it
    about: str = ""  # for an answer to a reflection: the habit or the reason with which it comes back


class ReviewNote(Note, frozen=True):
    """What the trader wrote in a weekly review. It is dated, so no earlier day sees it."""

    layer: Layer = Layer.TODAY
    book: str
    week: date  # its Monday
    words: str = ""
    focus: str = ""  # for the week after
    habit: str = ""  # that the focus is on, if code can grade it
    was_kept: bool | None = None  # the trader's own grade, where code has none
    picked_after: date | None = None  # the last close when the focus was picked; it holds from then
    done_before: tuple[tuple[int, date], ...] = ()  # each time lately that its habit had been seen by then: trade, day


def is_a_review(memory: Memory) -> bool:
    return memory.kind is MemoryKind.NOTE and "week" in json.loads(memory.details)


def shows_on(memory: Memory, day: date) -> bool:
    """Whether a book at that date may show it: it was known by then, or it is a standing note."""
    note = Note.of(memory) if memory.kind is MemoryKind.NOTE else None
    is_standing = note is not None and note.layer is not Layer.TODAY and not note.is_news
    return is_standing or memory.is_known_by(day)


def in_force(store: Store, symbol: str, today: date, set_aside: frozenset[int]) -> list[Memory]:
    """By layer; within one, those about the instrument and then the newest. Reviews and answers have their own."""
    layer = "json_extract(details, '$.layer')"
    found = records.select(
        store,
        f"""kind = 'note' AND (symbol IS NULL OR symbol = ?1)
            AND ({STANDING} OR known_on = ?2 OR ({LASTING} AND known_on < ?2))
            AND json_extract(details, '$.week') IS NULL AND trade_id IS NULL
            ORDER BY {layer} != 'profile', {layer} != 'today', symbol IS NULL, id DESC""",
        symbol,
        today.isoformat(),
    )
    return [memory for memory in found if memory.number not in set_aside][:MOST_RECALLED]


def answers(store: Store, today: date, about: Collection[str] | None = None) -> list[Memory]:
    """What the trader chose to remember of reflections by that date, the newest first."""
    found = records.select(store, f"{ANSWERS} AND known_on <= ? ORDER BY id DESC", today.isoformat())
    return [memory for memory in found if about is None or Note.of(memory).about in about]


def reminder(answer: Memory) -> str:
    trade = f"your {answer.symbol} trade" if answer.symbol else "a trade"
    return f"On {formats.day(answer.known_on)}, after {trade}, you told yourself: “{' '.join(answer.text.split())}”"
