"""The trader's own sentences in Hindsight, each by itself, so that they can be found by what they mean.

Inside a lesson, a note is a tenth of the text and is lost in its embedding. So the sentences have a bank of their own.
A piece is one thing that the trader typed. A passage is what is sent of it: the whole, or each sentence of a long one.
"""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from filelock import Timeout
from pydantic import BaseModel

from core.base.errors import ServiceError
from core.memory.hindsight import phrasebook
from core.memory.hindsight.bank import GRACE_SECONDS, Bank, Document
from core.memory.hindsight.outbox import LONGEST_CALL
from core.store import private_files
from core.store.connection import Store

INDEX = "own_words_index"
SAME = 0.65  # the similarity at which two sentences match, whatever their topic
WHOLE_UP_TO = 120  # characters; what is longer is read a sentence at a time
LONGEST_PASSAGE = 400  # bytes, since the server refuses a query of over 500 tokens
FEW = 3  # a search first sends up to this many new passages; more are left to the background
PHRASES_A_CALL = 20
MOST_PHRASES = 5000
NOT_READY = "Hindsight has not read all your notes yet. The app sends them by itself, and so does `trademind sync`."
Seconds = Callable[[], float]  # how long the next call may take


class _Index(BaseModel):
    """What the bank of own words holds. It has document ids, and none of the words."""

    place: str  # the server, the bank and the phrasebook's edition
    sent: set[str] = set()  # noted before sending, so that nothing is there unknown to us
    mistakes: dict[str, str | None] = {}  # what each passage that has arrived is about


def _index(store: Store, bank: Bank) -> _Index:
    place = f"{bank.server} {bank.id} {phrasebook.edition()}"
    saved = _Index.model_validate_json(store.meta(INDEX) or '{"place": ""}')
    if saved.place == place:
        return saved
    # Everything goes again. `sent` is kept, so that words deleted since are still removed if this bank has them.
    return _Index(place=place, sent=saved.sent)


def _save(store: Store, index: _Index) -> None:
    store.set_meta(INDEX, index.model_dump_json())


def can_read(text: str) -> bool:
    """Whether it is mostly in Latin letters. To an English embedding model, all of another script looks alike."""
    letters = [char for char in text if char.isalpha()]
    return 2 * sum(char.isascii() for char in letters) > len(letters)


def _cut(text: str) -> str:
    return text.encode()[:LONGEST_PASSAGE].decode(errors="ignore").strip()


def _passages(piece: str) -> dict[str, str]:
    parts = [piece] if len(piece) <= WHOLE_UP_TO else re.split(r"(?<=[.!?।])\s+|\n", piece)
    return {phrasebook.id_of(passage): passage for passage in map(_cut, parts) if can_read(passage)}


def _all_passages(pieces: Sequence[str]) -> dict[str, str]:
    return {name: passage for piece in pieces for name, passage in _passages(piece).items()}


def _batches(texts: dict[str, str], size: int) -> Iterator[list[Document]]:
    documents = [Document(name, text, None, []) for name, text in texts.items()]
    for first in range(0, len(documents), size):
        yield documents[first : first + size]


def _mistake_in(bank: Bank, text: str, seconds: Seconds) -> str | None:
    return phrasebook.mistake_in(phrasebook.bank_beside(bank).nearest(text, phrasebook.FLOOR, seconds()))


def _phrasebook_steps(bank: Bank, seconds: Seconds) -> Iterator[None]:
    """Sends the phrases that the server lacks, and yields after each batch."""
    book = phrasebook.bank_beside(bank)
    book.create(seconds(), by_meaning_only=True)
    held = book.document_ids(MOST_PHRASES, seconds())
    missing = {name: phrase for name, phrase in phrasebook.phrases().items() if name not in held}
    for batch in _batches(missing, PHRASES_A_CALL):
        book.retain(batch, seconds())
        yield


def _steps(store: Store, bank: Bank, wanted: dict[str, str], seconds: Seconds) -> Iterator[None]:
    """Does the work a little at a time, and yields after each part. What has been taken back goes first."""
    index = _index(store, bank)
    own = bank.for_own_words
    for name in index.sent - set(wanted):
        own.forget(name, seconds())
        index.sent.remove(name)
        index.mistakes.pop(name, None)
        _save(store, index)
        yield
    new = {name: passage for name, passage in wanted.items() if name not in index.mistakes}
    if not new:
        return
    yield from _phrasebook_steps(bank, seconds)
    own.create(seconds(), by_meaning_only=True)
    for batch in _batches(new, FEW):
        index.sent |= {document.id for document in batch}
        _save(store, index)
        own.retain(batch, seconds())
        index.mistakes |= {document.id: _mistake_in(bank, document.text, seconds) for document in batch}
        _save(store, index)
        yield


def _until(moment: float) -> Seconds:
    def left() -> float:
        seconds = moment - time.monotonic()
        if seconds <= 0:
            raise ServiceError("Hindsight did not answer in time.", timed_out=True)
        return seconds

    return left


def send(store: Store, bank: Bank, pieces: Sequence[str], seconds: float, *, patient: bool = False) -> bool:
    """Makes the bank of own words hold these and nothing else, as far as the time allows. True if it changed."""
    wanted = _all_passages(pieces)
    index = _index(store, bank)
    if index.sent == set(index.mistakes) == set(wanted):
        return False
    stop_at = time.monotonic() + seconds
    has_changed = False
    with suppress(Timeout), private_files.lock(store.path.with_suffix(".sender.lock"), seconds if patient else 0):
        for _ in _steps(store, bank, wanted, (lambda: LONGEST_CALL) if patient else _until(stop_at)):
            has_changed = True
            if time.monotonic() >= stop_at:
                break
    return has_changed


def _caught_up(store: Store, bank: Bank, pieces: Sequence[str], seconds: Seconds) -> _Index:
    """A first sending, or a long one, is left to the background."""
    wanted = set(_all_passages(pieces))
    index = _index(store, bank)
    if index.mistakes and 0 < len(wanted - set(index.mistakes)) <= FEW:
        send(store, bank, pieces, seconds())
        index = _index(store, bank)
    if wanted - set(index.mistakes):
        raise ServiceError(NOT_READY)
    return index


def _ranked(store: Store, bank: Bank, words: str, pieces: Sequence[str], seconds: Seconds) -> list[str]:
    index = _caught_up(store, bank, pieces, seconds)
    if not index.mistakes:
        return []
    mistake = _mistake_in(bank, words, seconds)
    similarity = bank.for_own_words.nearest(words, 0, seconds())
    if not similarity and bank.for_own_words.is_empty(seconds()):
        raise ServiceError(NOT_READY, status=404)
    scores = {}
    for piece in pieces:
        matches = [
            similarity.get(name, 0)
            for name in _passages(piece)
            if similarity.get(name, 0) >= SAME or (mistake and index.mistakes[name] == mistake)
        ]
        if matches:
            scores[piece] = max(matches)
    return sorted(scores, key=scores.__getitem__, reverse=True)


def alike(store: Store, bank: Bank, words: str, pieces: Sequence[str]) -> list[str]:
    """The pieces that are about the same mistake as `words`, or that say nearly the same. Nearest first.

    Raises ServiceError if Hindsight fails, outlasts the bank's timeout, or does not hold all the pieces yet.
    """
    if bank.down:
        raise ServiceError(bank.down)
    try:
        with bank.unless_slow():
            return _ranked(store, bank, _cut(words), pieces, _until(time.monotonic() + bank.timeout - GRACE_SECONDS))
    except ServiceError as error:
        if error.status != 404:
            raise
    # The server has lost a bank, so everything goes again.
    _save(store, _index(store, bank).model_copy(update={"mistakes": {}}))
    raise ServiceError(NOT_READY)
