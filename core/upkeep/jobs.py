"""Slow work on a thread of its own, since any click aborts a page's script."""

import logging
import sqlite3
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from core.base.errors import Refusal
from core.base.progress import Progress
from core.market import series
from core.store.faults import as_refusal
from core.technicals import setup_rows
from core.workspace import Workspace


class Cancelled(Exception):
    """Raised in a job's work, by its next report of progress, once the trader has cancelled it."""


@dataclass
class Job:
    """Work saves each step itself, so a job that is cancelled or killed loses nothing."""

    share: float = 0.0
    text: str = "Starting"
    is_running: bool = True
    failed: bool = False
    cancel_asked: bool = False
    is_catching_up: bool = False  # the app started it, to bring studies up to date
    earlier_failure: "Job | None" = None  # of the job that it came after, which the trader has still to see
    setups_at_start: frozenset[str] = frozenset()
    prices_at_end: object = None

    def cancel(self) -> None:
        """The work stops at its next step."""
        self.cancel_asked = True

    def _progress(self, share: float, text: str) -> None:
        if self.cancel_asked:
            raise Cancelled
        self.share = share
        self.text = text

    def _run(self, workspace: Workspace, work: Callable[[Progress], str]) -> None:
        try:
            self.text = work(self._progress)
        except Cancelled:
            self.text = "Cancelled. What was done is kept, and starting again carries on from there."
        except Exception as error:
            if (refusal := as_refusal(error)) is None:
                logging.getLogger(__name__).exception("A background job failed")
            self.text = str(refusal or "That failed unexpectedly; the terminal has the details.")
            self.failed = True
        finally:
            with suppress(Refusal, sqlite3.Error):  # its profile may be gone
                self.prices_at_end = series.revisions(workspace.store)
            self.is_running = False


_jobs: dict[tuple[Path, str], Job] = {}
_starting = threading.Lock()


def _setups(workspace: Workspace) -> frozenset[str]:
    return frozenset(setup.label for setup in setup_rows.unstudied(workspace.store))


def start_job(workspace: Workspace, work: Callable[[Progress], str], *, is_catching_up: bool = False) -> Job:
    """One at a time for each profile. `work` returns the words to show when it is done."""
    with _starting:
        last = current_job(workspace)
        if last and last.is_running:
            return last
        job = Job(is_catching_up=is_catching_up, setups_at_start=_setups(workspace))
        if is_catching_up and last and last.failed and not last.is_catching_up:
            job.earlier_failure = last
        _jobs[workspace.store.identity] = job
        threading.Thread(target=job._run, args=[workspace, work], daemon=True).start()
        return job


def current_job(workspace: Workspace) -> Job | None:
    """The profile's running job, or else its last one in this process. Catching up hides no failed fetch."""
    job = _jobs.get(workspace.store.identity)
    if job and job.earlier_failure and not (job.is_running or job.failed or job.cancel_asked):
        return job.earlier_failure
    return job


def may_catch_up(workspace: Workspace) -> bool:
    """After a cancel, or a failure to catch up, it takes a new setup or changed prices to start again."""
    job = current_job(workspace)
    if job is None:
        return True
    if job.is_running:
        return False
    if not (job.cancel_asked or (job.failed and job.is_catching_up)):
        return True
    return bool(_setups(workspace) - job.setups_at_start) or series.revisions(workspace.store) != job.prices_at_end
