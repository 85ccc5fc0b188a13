"""Runs an experiment, saving as it goes, so that one which stops for any reason can carry on."""

import time
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from itertools import islice

from filelock import Timeout

from core.base import formats
from core.base.errors import Refusal, RefusalCode, ServiceError
from core.base.garbage import collecting_seldom
from core.base.progress import Progress
from core.lab import deciding, offers, results, scratch_memory
from core.lab.deciding import Ruling
from core.lab.design import Design, check_services, inputs
from core.lab.experiment_store import INTERRUPTED, Experiment, Notebook, RunState
from core.lab.lookahead import Leak
from core.lab.offers import Signal
from core.memory.hindsight.bank import Bank
from core.replay import seal_and_tries
from core.store import cache_files
from core.store.faults import as_refusal
from core.workspace import Workspace

BATCH = 200
FINDING, DECIDING = 0.4, 0.55  # shares of a run's time
NOTE_EVERY = 0.5  # seconds


class _Cancelled(Exception):
    pass


class _StartsAgain(Exception):
    pass


def _bank_of(workspace: Workspace, experiment: Experiment) -> Bank | None:
    name = cache_files.digest(f"{workspace.profile} {experiment.id} {experiment.made_at}".encode())[:32]
    return scratch_memory.bank_named(workspace, name) if experiment.design.hindsight else None


class _Run:
    def __init__(self, workspace: Workspace, notebook: Notebook, number: int, progress: Progress) -> None:
        self._workspace, self._notebook, self._number, self._progress = workspace, notebook, number, progress
        self._design: Design = notebook.get(number).design
        self._share, self._noted_at = 0.0, 0.0
        self._bank = _bank_of(workspace, notebook.get(number))

    def _report(self, share: float, words: str) -> None:
        self._share = share
        self._progress(share, words)
        if self._notebook.state_of(self._number) is RunState.CANCELLING:
            raise _Cancelled
        if time.monotonic() - self._noted_at > NOTE_EVERY:
            self._notebook.note(self._number, share=share, words=words)
            self._noted_at = time.monotonic()

    def _decide(self, signals: Sequence[Signal], made: list[Ruling]) -> None:
        offered = offers.among(signals)
        workspace, notebook, design = self._workspace, self._notebook, self._design
        groq = None
        if design.groq:
            groq = deciding.groq_analyst(workspace, notebook.store, lambda words: self._report(self._share, words))
        with scratch_memory.opened(notebook.path_for(self._number, "scratch"), self._bank, signals) as memory:
            rest = deciding.rulings(offered[len(made) :], memory, groq)
            is_local = not (groq or self._bank)
            while len(made) < len(offered):
                count = formats.number(len(offered), 0)
                day = formats.day(offered[len(made)].snapshot.day)
                words = f"Deciding signal {formats.number(len(made) + 1, 0)} of {count} ({day})"
                self._report(FINDING + DECIDING * len(made) / len(offered), words)
                with memory.store.write() if is_local else nullcontext():  # no transaction waits on a service
                    batch = list(islice(rest, BATCH if is_local else 1))
                notebook.save(self._number, len(made), batch)
                made += [ruling for ruling, _ in batch]

    @collecting_seldom()
    def to_the_end(self) -> None:
        workspace, design = self._workspace, self._design
        check_services(workspace, design)
        if design.setups:
            is_a_look = design.last >= seal_and_tries.seal(workspace.store)
            seal_and_tries.record(workspace.store, design.setups, saw_sealed_dates=is_a_look)
        before = inputs(workspace, design)
        made = self._notebook.begin(self._number, before)
        signals = offers.every_signal(workspace, design, lambda share, words: self._report(FINDING * share, words))
        self._decide(signals, made)
        self._report(FINDING + DECIDING, "Drawing the placebo and the intervals")
        found = results.of(workspace, design, offers.among(signals), made)
        if inputs(workspace, design) != before:
            raise _StartsAgain("The prices changed while it ran, so resuming starts it again.")
        self._notebook.finish(self._number, found)


def sweep(workspace: Workspace, notebook: Notebook) -> None:
    """Removes the throwaway memory of every run that has ended. A folder stays for as long as its bank may."""
    for experiment in notebook.every():
        folder = notebook.path_for(experiment.id, "scratch")
        bank = _bank_of(workspace, experiment)
        if folder.exists() and (bank or not experiment.design.hindsight):
            with suppress(Timeout, ServiceError), notebook.lock(experiment.id, 0):
                scratch_memory.remove(folder, bank)


def run(workspace: Workspace, number: int, progress: Progress, *, if_starting: bool = False) -> None:
    """Raises Refusal if it stops before the end. With `if_starting`, one that was cancelled meanwhile stays so."""
    notebook = Notebook(workspace)
    notebook.get(number)
    try:
        with notebook.lock(number, 2):
            with notebook.store.write():
                state = notebook.state_of(number)
                if state is RunState.DONE or (if_starting and state is not RunState.STARTING):
                    return
                notebook.note(number, state=RunState.RUNNING, words="Starting")
            _run_locked(_Run(workspace, notebook, number, progress), notebook, number)
    except Timeout:
        raise Refusal(f"Experiment {number} is already running.", RefusalCode.WRONG_STATE) from None
    finally:
        sweep(workspace, notebook)


def _run_locked(current: _Run, notebook: Notebook, number: int) -> None:
    why = INTERRUPTED
    resume = f" To resume it, run `trademind experiments resume {number}`."
    try:
        return current.to_the_end()
    except Leak as leak:
        why = str(leak)
        resume = ""
    except _StartsAgain as change:
        why = str(change)
    except (_Cancelled, ServiceError) as stop:
        why = f"{str(stop) or 'It was cancelled.'} What was decided is kept."
    except Exception as error:
        refusal = as_refusal(error)
        why = str(refusal or f"It failed unexpectedly. The terminal or {notebook.log} has the details.")
        if refusal is None:
            raise
    finally:
        if notebook.state_of(number) is not RunState.DONE:
            notebook.note(number, state=RunState.STOPPED, words=why)
    raise Refusal(f"Experiment {number} stopped. {why}{resume}")
