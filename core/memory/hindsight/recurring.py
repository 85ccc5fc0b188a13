"""A standing summary of the trader's recurring mistakes, which Hindsight's model writes again as memory changes.

It is a model's prose, so it is kept apart from the memories, and reaches no decision.
"""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date

from pydantic import BaseModel

from core.base.errors import Refusal, RefusalCode, ServiceError
from core.memory import notes, records
from core.memory.hindsight import directives, tags
from core.memory.hindsight.bank import NO_MODEL, REFLECT_SECONDS, Bank
from core.memory.hindsight.synthesis import LONGEST, RETRY_AFTER
from core.memory.records import Memory, MemoryStatus
from core.store.connection import Store

SAVED_AS = "recurring_mistakes"
KINDS = ("outcome", "habit", "decision", "note")
# The index passes over the replayed lessons unread.
OWN = f"""memories INDEXED BY memories_as_listed WHERE (provenance = 'replayed') = 0 AND provenance != 'shadow'
          AND kind IN {(*KINDS, "rule")}"""
FEWEST_TRADES = 2
MOST_OBJECTIONS = 5
QUESTION = (
    "What are my recurring mistakes? Go by my own trades, habits and notes. Name at most three, the costliest first, "
    "in two plain sentences each, with no Markdown. Leave out what happened only once, and say if the evidence is thin."
)
OBJECTION = "\nI marked an earlier summary wrong. Do not repeat its error: "
TOO_FEW = f"With a language model, Hindsight sums up your recurring mistakes after {FEWEST_TRADES} closed trades."
ON_ITS_WAY = "Hindsight has yet to read your latest trades and notes."
LATER = "The summary covers trades after this book's date, so it is not shown here."
WITHOUT_MODEL = "To have Hindsight sum up your recurring mistakes, give it a language model on Settings."
MODEL_FAILED = "Hindsight's language model gave no answer. Check its name, address and key on Settings."
TROUBLES = {NO_MODEL: WITHOUT_MODEL, 500: MODEL_FAILED}
UNSOURCED = "Hindsight's latest summary named no source that counts in this journal, so it is not shown."


@dataclass(frozen=True)
class Summary:
    """`text` is empty where there is none to show. `notice` says why, or why it is not up to date."""

    text: str = ""
    sources: tuple[str, ...] = ()
    through: date | None = None  # the last day that it covers
    wrong: str = ""  # the trader's reason, if they have marked it wrong
    notice: str = ""


class _Saved(BaseModel):
    text: str = ""
    documents: list[str] = []
    through: date | None = None
    is_wrong: bool = False
    objections: list[str] = []  # the reason for each Wrong mark, oldest first
    answered_for: str = ""  # the fingerprint of the memories at the last answer
    trouble: str = ""
    retry_at: float = 0


def _load(store: Store) -> _Saved:
    return _Saved.model_validate_json(store.meta(SAVED_AS) or "{}")


@contextmanager
def _changing(store: Store) -> Iterator[_Saved]:
    with store.write():
        saved = _load(store)
        yield saved
        store.set_meta(SAVED_AS, saved.model_dump_json())


def _fingerprint(store: Store) -> str:
    revisions = store.value(f"SELECT group_concat(id || '.' || revision) FROM {OWN} AND status = 'active'")
    return hashlib.sha256(str(revisions).encode()).hexdigest()


def _has_enough(store: Store) -> bool:
    lessons = store.value(f"SELECT count(*) FROM {OWN} AND kind = 'outcome' AND status = 'active'")
    return bool(lessons >= FEWEST_TRADES)


def _sources(store: Store, documents: list[str]) -> list[Memory]:
    """Empty unless every one is an active memory, unchanged since it was cited."""
    found = [memory for memory in records.by_documents(store, documents) if memory.status is MemoryStatus.ACTIVE]
    return found if len(found) == len(set(documents)) else []


def is_due(store: Store) -> bool:
    """Whether the trader's memories have changed since the last answer, and have all reached Hindsight."""
    saved = _load(store)
    if time.time() < saved.retry_at or not _has_enough(store) or saved.answered_for == _fingerprint(store):
        return False
    return not store.value(f"SELECT 1 FROM outbox WHERE attempts = 0 AND memory_id IN (SELECT id FROM {OWN})")


def retry_now(store: Store) -> None:
    """Ends the wait that follows a failure."""
    if _load(store).retry_at:
        with _changing(store) as saved:
            saved.retry_at = 0


def write(store: Store, bank: Bank) -> bool:
    """Asks for a new summary, which may take minutes. False if Hindsight or its model failed."""
    with _changing(store) as before:
        before.retry_at = time.time() + RETRY_AFTER  # also keeps another process from asking meanwhile
        fingerprint = _fingerprint(store)
        dated = f"status = 'active' AND kind != 'rule' AND NOT {notes.STANDING}"
        last_day = store.value(f"SELECT max(known_on) FROM {OWN} AND {dated}")
    through = date.fromisoformat(last_day) if last_day else date.min
    question = QUESTION + "".join(OBJECTION + why for why in before.objections[-MOST_OBJECTIONS:])
    try:
        text, documents = bank.reflect(question, tags.own(through, KINDS), directives.of(store), REFLECT_SECONDS)
    except ServiceError as error:
        with _changing(store) as saved:
            saved.trouble = TROUBLES.get(error.status or 0, str(error))
        return error.status == NO_MODEL
    with _changing(store) as saved:
        saved.retry_at = 0
        if (saved.objections, _fingerprint(store)) != (before.objections, fingerprint):
            return True  # the trader changed something meanwhile, so it is asked for again
        saved.answered_for = fingerprint
        sources = _sources(store, documents)
        if text.strip() and sources and all(notes.shows_on(source, through) for source in sources):
            saved.text = text.strip()[:LONGEST]
            saved.documents = documents
            saved.through = through
            saved.is_wrong = False
            saved.trouble = ""
        else:
            saved.trouble = UNSOURCED
    return True


def of(store: Store, known_by: date) -> Summary:
    """As a book at that date may see it. It is withheld once a source is edited, marked wrong or withdrawn."""
    saved = _load(store)
    if not _has_enough(store):
        return Summary(notice=TOO_FEW)
    notice = saved.trouble or ("" if saved.answered_for == _fingerprint(store) else ON_ITS_WAY)
    sources = _sources(store, saved.documents)
    if not sources or saved.through is None:
        return Summary(notice=notice)
    if saved.through > known_by:
        return Summary(notice=LATER)
    if saved.is_wrong:
        return Summary(wrong=saved.objections[-1], notice=notice)
    return Summary(saved.text, tuple(source.id for source in sources), saved.through, notice=notice)


def mark_wrong(store: Store, reason: str) -> None:
    """Hides it, and passes the reason on when the next is asked for. Refused without a reason, or a summary."""
    if not reason:
        raise Refusal("Say why the summary is wrong, so that the next one does not repeat it.")
    with _changing(store) as saved:
        if not saved.text:
            raise Refusal("There is no summary to mark wrong.", RefusalCode.NOT_FOUND)
        if saved.is_wrong:
            saved.objections.pop()
        saved.objections.append(reason)
        saved.is_wrong = True


def restore(store: Store) -> None:
    """Takes a Wrong mark back, with its reason."""
    with _changing(store) as saved:
        if saved.is_wrong:
            saved.objections.pop()
            saved.is_wrong = False


def erase(store: Store) -> None:
    """For when a memory that it may quote is deleted. Another is written without it."""
    if store.meta(SAVED_AS):
        store.set_meta(SAVED_AS, _Saved(objections=_load(store).objections).model_dump_json())
