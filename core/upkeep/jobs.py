"""Slow work on a thread of its own, since any click aborts a page's script."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from core.base.progress import Progress
from core.store.faults import as_refusal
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

    def cancel(self) -> None:
        """The work stops at its next step."""
        self.cancel_asked = True

    def _progress(self, share: float, text: str) -> None:
        if self.cancel_asked:
            raise Cancelled
        self.share = share
        self.text = text

    def _run(self, work: Callable[[Progress], str]) -> None:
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
            self.is_running = False


_jobs: dict[tuple[Path, str], Job] = {}
_starting = threading.Lock()


def start_job(workspace: Workspace, work: Callable[[Progress], str]) -> Job:
    """One at a time for each profile. `work` returns the words to show when it is done."""
    with _starting:
        job = _jobs.get(workspace.store.identity)
        if job is None or not job.is_running:
            job = _jobs[workspace.store.identity] = Job()
            threading.Thread(target=job._run, args=[work], daemon=True).start()
        return job


def current_job(workspace: Workspace) -> Job | None:
    """The profile's running job, or else its last one in this process."""
    return _jobs.get(workspace.store.identity)
