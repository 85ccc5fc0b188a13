"""What the trader wrote earlier that is about the same thing as what they are writing now."""

from collections.abc import Hashable
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from core.base.caches import by_revision
from core.base.errors import Refusal, ServiceError
from core.memory import notes, records, text_match
from core.memory.decisions import Decision
from core.memory.hindsight import meaning
from core.memory.hindsight.bank import Bank
from core.memory.lessons import Outcome
from core.memory.records import Memory, MemoryKind, MemoryStatus
from core.store.connection import Store
from core.trading import trade_rows, trade_words

MOST_FOUND = 5
# The index passes over the replayed lessons unread. A shadow's remark is the product's, and not the trader's.
WRITTEN = """memories INDEXED BY memories_written WHERE provenance != 'replayed' AND provenance != 'shadow'
             AND status = 'active' AND kind IN ('outcome', 'decision', 'note')"""


class Finder(StrEnum):
    """What found the memories. The value is its label."""

    MEANING = "Hindsight, by meaning"
    TEXT = "text search"


@dataclass(frozen=True)
class Found:
    """Memories that carry the trader's own words, best first."""

    memories: tuple[Memory, ...]
    by: Finder
    trouble: str | None = None  # why Hindsight did not answer, where there is one


def _revision(store: Store, *_: object) -> Hashable:
    """Changes whenever a memory that could hold the trader's words does."""
    return store.path, store.uid, store.value(f"SELECT group_concat(id || '.' || revision) FROM {WRITTEN}")


def _pieces(store: Store, memory: Memory) -> list[str]:
    if memory.status is MemoryStatus.DELETED:
        return []
    pieces = []
    if memory.kind is MemoryKind.NOTE:
        pieces = [memory.text]
    elif memory.kind is MemoryKind.DECISION:
        pieces = [Decision.of(memory).reason]
    elif memory.kind is MemoryKind.OUTCOME and memory.trade_id:
        reason = trade_words.in_no_other_memory(store, memory.trade_id)
        pieces = [reason, *trade_rows.get(store, memory.trade_id).own_words, *Outcome.of(memory).later_notes]
    return list(dict.fromkeys(filter(None, pieces)))


def of(store: Store, memory: Memory) -> str:
    """The trader's own words in a memory, a line for each time that they wrote. Empty if it has none."""
    return "\n".join(_pieces(store, memory))


@by_revision(_revision, most=4)
def _written(store: Store) -> dict[str, list[Memory]]:
    """Each thing written, with the active memories that hold it, newest first."""
    has_words = f"""(kind != 'outcome' OR trade_id IN ({trade_words.TRADES_WITH_WORDS})
                     OR json_array_length(details, '$.later_notes'))"""
    written: dict[str, list[Memory]] = {}
    wanted = f"id IN (SELECT id FROM {WRITTEN} AND {has_words}) ORDER BY known_on DESC, id DESC"
    for memory in records.select(store, wanted):
        for piece in _pieces(store, memory):
            written.setdefault(piece, []).append(memory)
    return written


def _holding(store: Store, pieces: list[str], known_by: date) -> tuple[Memory, ...]:
    written = _written(store)
    found = [memory for piece in pieces for memory in written[piece] if notes.shows_on(memory, known_by)]
    numbers = list(dict.fromkeys(memory.number for memory in found))[:MOST_FOUND]
    return tuple(records.by_numbers(store, numbers))  # afresh, since the cached may have been sent since


@by_revision(_revision, most=64)
def _by_text(store: Store, words: str) -> list[str]:
    return text_match.alike(words, list(_written(store)))


@by_revision(_revision, most=64)
def _by_meaning(store: Store, bank: Bank, words: str) -> list[str]:
    """A failure is raised, and so is not remembered."""
    return meaning.alike(store, bank, words, list(_written(store)))


def like(store: Store, bank: Bank | None, words: str, known_by: date) -> Found:
    """At most five active memories, known by that date, in which the trader wrote about the same thing.

    It waits for Hindsight no longer than the bank's timeout, and turns to text search if Hindsight cannot answer.
    Call it outside any transaction.
    """
    trouble = None
    if bank and meaning.can_read(words):
        try:
            return Found(_holding(store, _by_meaning(store, bank, words), known_by), Finder.MEANING)
        except (ServiceError, Refusal) as error:  # the second, for a store too busy to note what was sent
            trouble = str(error)
    return Found(_holding(store, _by_text(store, words), known_by), Finder.TEXT, trouble)


def send(store: Store, bank: Bank, seconds: float, *, patient: bool = False) -> bool:
    """Brings Hindsight's copy of the trader's words in step, for up to `seconds`. True if it changed anything.

    `patient` lets the call that is under way finish, and queues behind another sender. Raises ServiceError.
    """
    return meaning.send(store, bank, list(_written(store)), seconds, patient=patient)
