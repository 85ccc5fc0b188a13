"""The experiment's memory: a store, and perhaps a bank, that start empty and are thrown away."""

import uuid
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path

from core.analyst.brief import Brief
from core.base.errors import ServiceError
from core.lab import lookahead
from core.lab.offers import Offer, Signal
from core.memory import recall, similar_index, similar_rows
from core.memory.hindsight import outbox
from core.memory.hindsight.bank import Bank
from core.replay import learning
from core.store import private_files
from core.store.connection import Store
from core.workspace import Workspace

PATIENCE = 30.0  # seconds for a call to Hindsight; no page is waiting


class Scratch:
    def __init__(self, store: Store, bank: Bank | None, signals: Sequence[Signal]) -> None:
        self.store, self.bank = store, bank
        ended = [(signal.trade, signal) for signal in signals if signal.trade]
        self._waiting = deque(sorted(ended, key=lambda pair: pair[0].known_on))
        self._known_dates = lookahead.KnownDates(len(signals))

    def _learn(self, day: date) -> None:
        """Every signal that has ended by `day`, taken or not."""
        ended = []
        while self._waiting and self._waiting[0][0].known_on <= day:
            ended.append(self._waiting.popleft())
        if not ended:
            return
        learned = [trade.rows() for trade, _ in ended]
        with self.store.write():
            numbers = learning.keep(self.store, learned)
            similar_rows.set_edges(self.store, zip(numbers, (signal.market for _, signal in ended), strict=True))
            for number, (trade, signal) in zip(numbers, ended, strict=True):
                self._known_dates.note(number, trade.known_on, signal.market)
            # Observations of replayed trades reach no decision, and their ids would depend on when a run resumed.
            self.store.run("DELETE FROM topics")

    def brief_for(self, signal: Offer, *, one_side: bool) -> Brief:
        """Raises ServiceError rather than decide on less than was chosen."""
        day = signal.snapshot.day
        self._learn(day)
        if self.bank and (failure := outbox.send(self.store, self.bank, 24 * 3600, insist=True).failure):
            raise ServiceError(failure)
        side = signal.side
        recalled = recall.remember(
            self.store, self.bank, signal.snapshot, signal.forecast, side, day, one_side=one_side
        )
        brief = replace(signal.brief, recall=recalled)
        if trouble := brief.recall.story.trouble:
            raise ServiceError(trouble)
        self._known_dates.check(brief.recall, signal.snapshot)
        return brief


def bank_named(workspace: Workspace, name: str) -> Bank | None:
    return workspace.bank and replace(workspace.bank, id=f"trademind-experiment-{name}", timeout=PATIENCE)


def remove(folder: Path, bank: Bank | None) -> None:
    """Deletes the bank, then as much of the folder as the system allows. A later sweep takes the rest."""
    if bank:
        bank.delete(PATIENCE)
    private_files.remove(folder)


@contextmanager
def opened(folder: Path, bank: Bank | None, signals: Sequence[Signal]) -> Iterator[Scratch]:
    """A run that resumes builds its memory again, so whatever a killed one left is cleared first."""
    remove(folder, bank)
    # Windows cannot remove a file that is open, and an earlier run's store knows this run's future. So use a new name.
    store = Store(folder / f"memory-{uuid.uuid4().hex[:8]}.sqlite")
    store.run("PRAGMA synchronous = OFF")
    try:
        yield Scratch(store, bank, signals)
    finally:
        similar_index.release(store)
        store.close()
