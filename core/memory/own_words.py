"""What the trader wrote earlier that is about the same thing as what they are writing now."""

import re
import sqlite3
from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from core.base.caches import by_revision
from core.base.errors import Refusal, ServiceError
from core.memory import notes, records
from core.memory.decisions import Decision
from core.memory.hindsight import meaning
from core.memory.hindsight.bank import Bank
from core.memory.outcomes import Outcome
from core.memory.records import Memory, MemoryKind, MemoryStatus
from core.store.connection import Store
from core.trading import trade_rows, trade_words

MOST_FOUND = 5
# The index passes over the replayed lessons unread. A shadow's remark is the product's, and not the trader's.
WRITTEN = """memories INDEXED BY memories_written WHERE provenance != 'replayed' AND provenance != 'shadow'
             AND status = 'active' AND kind IN ('outcome', 'decision', 'note')"""
WORD = re.compile(r"[\w\u0900-\u0963]+")
# Words that say nothing of what a trade was about, in English and in Hinglish.
COMMON_WORDS = """
a about after again all also always am an and any are as at back be because been before being but by can could d did
didn do does doing don for from get getting go going gone got had has have he her here him his how i if in into is
it its just let ll m me more most much must my never no not now of off on once one only or other our out over re s
same she should so some still such t than that the their them then there these they this those time to today too up
us ve very was way we went were what when which while who why will with won would you your bought buy buying day
position price sell selling share sold stock take taking took trade traded trading aaj ab aur bhi diya gaya hai hain
ho hoon hu hua ka kar ke ki kiya ko liya main me mein na nahi par pe raha se tha thi to toh ye yeh
"""
COMMON = frozenset(COMMON_WORDS.split())
LEAST_SHARED = 2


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
    return _sharing_words(words, list(_written(store)))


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


def _telling_words(text: str) -> set[str]:
    return {word for word in WORD.findall(text.lower()) if word not in COMMON and not word.isdigit()}


def _sharing_words(words: str, sentences: Sequence[str]) -> list[str]:
    """The sentences that share two telling words with `words`, in any ending, or its only one. Most shared first.

    That is strict enough for what it finds to be quoted to the trader.
    """
    wanted = _telling_words(words)
    shared = Counter[int]()
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(
            "CREATE VIRTUAL TABLE said USING fts5 (text, tokenize = \"porter unicode61 categories 'L* N* M*'\")"
        )
        index.executemany("INSERT INTO said (rowid, text) VALUES (?, ?)", enumerate(sentences))
        for word in wanted:
            shared.update(place for (place,) in index.execute("SELECT rowid FROM said(?)", [f'"{word}"']))
    enough = min(LEAST_SHARED, len(wanted))
    best_first = sorted(shared, key=lambda place: (-shared[place], place))
    return [sentences[place] for place in best_first if shared[place] >= enough]
