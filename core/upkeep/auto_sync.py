"""Fetching from Yahoo and studying, in the background, once for each close."""

import time
from datetime import date
from pathlib import Path

from core.base import formats
from core.base.errors import Refusal
from core.base.progress import Progress
from core.market import series
from core.market.instruments import VIX
from core.prices.yahoo_sync import follows_yahoo, refresh
from core.replay import studies
from core.upkeep import jobs
from core.upkeep.jobs import Job
from core.workspace import Workspace

RETRY_SECONDS = 1800


_tried: dict[Path, tuple[date, float]] = {}


def _fetch_and_study(workspace: Workspace, progress: Progress) -> str:
    result = refresh(workspace, progress=lambda share, text: progress(share / 2, text))
    if not result.added:
        kept = " The stored prices stay." if series.symbols(workspace.store) else " You can import a file instead."
        raise Refusal(f"No prices were fetched. {' '.join(result.failures)}{kept}")
    names = [symbol for symbol in result.added if symbol != VIX]
    studied = (
        studies.study(workspace, names, lambda share, text: progress((1 + share) / 2, text)).added if names else {}
    )
    counts = formats.count(sum(result.added.values()), "new candle"), formats.count(sum(studied.values()), "lesson")
    return " ".join([f"Fetched {counts[0]} from Yahoo, which gave {counts[1]}.", *result.failures])


def start_fetching(workspace: Workspace) -> Job:
    """Fetches, settles and studies in the background."""
    _tried[workspace.store.path] = workspace.last_close(), time.monotonic()
    return jobs.start_job(workspace, lambda progress: _fetch_and_study(workspace, progress))


def keep_prices_fresh(workspace: Workspace) -> None:
    """For a profile that follows Yahoo: fetches once for each close, and again after a while if that failed."""
    job = jobs.current_job(workspace)
    if not follows_yahoo(workspace) or (job and job.is_running):
        return
    day, at = _tried.get(workspace.store.path, (None, 0.0))
    if day != workspace.last_close() or (job and job.failed and time.monotonic() - at > RETRY_SECONDS):
        start_fetching(workspace)
