"""Runs an experiment, saving as it goes, so that one which stops for any reason can carry on."""

import time
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from itertools import islice

from filelock import Timeout

from core import checked_files, formats
from core.errors import Refusal, ServiceError
from core.jobs import Progress
from core.lab import deciding, findings, scratch, signals
from core.lab.deciding import Ruling
from core.lab.design import Design, check_services, inputs
from core.lab.notebook import INTERRUPTED, Notebook, RunState
from core.lab.signals import Signal
from core.workspace import Workspace

BATCH = 200
FINDING, DECIDING = 0.4, 0.55  # shares of a run's time
NOTE_EVERY = 0.5  # seconds


class _Cancelled(Exception):
    pass


class _Run:
    def __init__(self, workspace: Workspace, notebook: Notebook, number: int, progress: Progress) -> None:
        self._workspace, self._notebook, self._number, self._progress = workspace, notebook, number, progress
        self._design: Design = notebook.get(number).design
        self._share, self._noted_at = 0.0, 0.0
        made = f"{workspace.store.uid} {number} {notebook.get(number).made_at}"
        name = checked_files.digest(made.encode())[:32]
        self.bank = scratch.bank_named(workspace, name) if self._design.hindsight else None

    def _report(self, share: float, words: str) -> None:
        self._share = share
        self._progress(share, words)
        if self._notebook.state_of(self._number) is RunState.CANCELLING:
            raise _Cancelled
        if time.monotonic() - self._noted_at > NOTE_EVERY:
            self._notebook.note(self._number, share=share, words=words)
            self._noted_at = time.monotonic()

    def _decide(self, offered: Sequence[Signal], made: list[Ruling]) -> None:
        workspace, notebook, design = self._workspace, self._notebook, self._design
        groq = None
        if design.groq:
            groq = deciding.groq_analyst(workspace, notebook.store, lambda words: self._report(self._share, words))
        with scratch.opened(notebook.path_for(self._number, "scratch"), self.bank, workspace, offered) as memory:
            rest, is_local = deciding.rulings(offered[len(made) :], memory, groq), not (groq or self.bank)
            while len(made) < len(offered):
                count, day = formats.number(len(offered), 0), formats.day(offered[len(made)].snapshot.day)
                words = f"Deciding signal {formats.number(len(made) + 1, 0)} of {count} ({day})"
                self._report(FINDING + DECIDING * len(made) / len(offered), words)
                with memory.store.write() if is_local else nullcontext():  # no transaction waits on a service
                    batch = list(islice(rest, BATCH if is_local else 1))
                notebook.save(self._number, len(made), batch)
                made += [ruling for ruling, _ in batch]

    def to_the_end(self) -> None:
        workspace, design = self._workspace, self._design
        check_services(workspace, design)
        before = inputs(workspace, design)
        made = self._notebook.begin(self._number, before)
        offered = signals.of(workspace, design, lambda share, words: self._report(FINDING * share, words))
        self._decide(offered, made)
        self._report(FINDING + DECIDING, "Drawing the placebo and the intervals")
        found = findings.of(workspace, design, offered, made)
        if inputs(workspace, design) != before:
            raise Refusal("The prices changed while it ran.")
        if self.bank:
            scratch.remove_bank(self.bank)
        self._notebook.finish(self._number, found)


def run(workspace: Workspace, number: int, progress: Progress) -> None:
    """Raises Refusal if it stops before the end."""
    notebook = Notebook(workspace)
    notebook.get(number)
    try:
        with notebook.lock(number, 2):
            if notebook.state_of(number) is not RunState.DONE:
                _run_locked(_Run(workspace, notebook, number, progress), notebook, number)
    except Timeout:
        raise Refusal(f"Experiment {number} is already running.") from None


def _run_locked(current: _Run, notebook: Notebook, number: int) -> None:
    notebook.note(number, state=RunState.RUNNING, words="Starting")
    why = INTERRUPTED
    try:
        current.to_the_end()
    except (_Cancelled, Refusal, ServiceError) as stop:
        why = f"{str(stop) or 'It was cancelled.'} What was decided is kept."
        raise Refusal(
            f"Experiment {number} stopped. {why} `trademind experiments resume {number}` carries on."
        ) from None
    finally:
        if notebook.state_of(number) is not RunState.DONE:
            if current.bank:
                with suppress(ServiceError):  # a server that is down is tidied when the run resumes
                    scratch.remove_bank(current.bank)
            notebook.note(number, state=RunState.STOPPED, words=why)
