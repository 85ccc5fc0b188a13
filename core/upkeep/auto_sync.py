"""Fetching from Yahoo and studying, in the background, once for each close and again for what that missed."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path

from core.base import deadline, formats
from core.base.errors import Refusal
from core.base.progress import Progress
from core.market import market_list, series
from core.market.instruments import VIX
from core.prices.yahoo_sync import Refreshed, follows_yahoo, own_symbols, refresh
from core.ranks import stored as stored_ranks
from core.replay import edges, studies
from core.upkeep import demo, jobs
from core.upkeep.jobs import Job
from core.workspace import Workspace

FIRST_WAIT, LONGEST_WAIT = 120, 7200  # seconds
MARKET_ATTEMPTS = 6  # for one close, which is about an hour
LONGEST_PAGE, TO_PAINT = 20, 1.5  # seconds; the demo's first screen has the processor to itself


@dataclass
class _Round:
    """The fetches made for one close. With no `retry_at`, nothing is left to try."""

    close: date
    attempts: int = 0
    symbols: Sequence[str] = ()  # those to try again; none means all
    retry_at: datetime | None = None


_rounds: dict[tuple[Path, str], _Round] = {}


def _worth_retrying(workspace: Workspace, result: Refreshed, attempts: int) -> list[str]:
    """A day that Yahoo lacks for the whole market is not worth hundreds of requests every two hours."""
    if attempts < MARKET_ATTEMPTS:
        return result.incomplete
    kept = {*own_symbols(workspace), *result.blocked}
    return [symbol for symbol in result.incomplete if symbol in kept]


def _fetch(workspace: Workspace, progress: Progress, round_: _Round) -> Refreshed:
    """Notes what to try again, and when. A fetch that was cancelled is left for the trader to start."""
    _rounds[workspace.store.identity] = round_
    round_.attempts += 1
    round_.retry_at = None
    wait = timedelta(seconds=deadline.backoff(round_.attempts, FIRST_WAIT, LONGEST_WAIT))
    try:
        result = refresh(workspace, round_.symbols, progress)
    except Exception as error:
        if not isinstance(error, jobs.Cancelled):  # a busy store, say
            round_.retry_at = workspace.now() + wait
        raise
    if again := _worth_retrying(workspace, result, round_.attempts):
        round_.symbols = again
        round_.retry_at = workspace.now() + wait
    return result


def _fetch_and_study(workspace: Workspace, progress: Progress, round_: _Round) -> str:
    result = _fetch(workspace, lambda share, text: progress(share / 2, text), round_)
    troubles = result.failures
    if round_.retry_at and follows_yahoo(workspace):
        troubles.append(f"{formats.count(len(round_.symbols), 'symbol')} will be tried again.")
    if not result.added:
        kept = "The stored prices stay." if series.symbols(workspace.store) else "You can import a file instead."
        raise Refusal(" ".join(["No prices were fetched.", *troubles, kept]))
    names = [symbol for symbol in result.added if symbol != VIX]
    studied = (
        studies.study(workspace, names, lambda share, text: progress((1 + share) / 2, text)).added if names else {}
    )
    candles = formats.count(sum(result.added.values()), "new candle")
    lessons = formats.count(sum(studied.values()), "lesson")
    return " ".join([f"Fetched {candles} from Yahoo, which gave {lessons}.", *troubles])


def _start(workspace: Workspace, round_: _Round) -> Job:
    return jobs.start_job(workspace, lambda progress: _fetch_and_study(workspace, progress, round_))


def _retry(workspace: Workspace, round_: _Round) -> None:
    """Leaves out what has since gone from the watchlist or the market."""
    wanted = {*own_symbols(workspace), *market_list.symbols(workspace.store)}
    still_wanted = [symbol for symbol in round_.symbols if symbol in wanted]
    if round_.symbols and not still_wanted:
        round_.retry_at = None
        return
    round_.symbols = still_wanted
    _start(workspace, round_)


def start_fetching(workspace: Workspace) -> Job:
    """Fetches, settles and studies in the background."""
    return _start(workspace, _Round(workspace.last_close()))


def next_retry(workspace: Workspace) -> datetime | None:
    """When `keep_prices_fresh` will try again what the last fetch missed, if it will."""
    latest = _rounds.get(workspace.store.identity)
    return latest.retry_at if latest and follows_yahoo(workspace) else None


def keep_prices_fresh(workspace: Workspace) -> None:
    """For a profile that follows Yahoo: fetches once for each close, then what that missed, with backoff."""
    job = jobs.current_job(workspace)
    if not follows_yahoo(workspace) or (job and job.is_running):
        return
    latest = _rounds.get(workspace.store.identity)
    if latest is None or latest.close != workspace.last_close():
        start_fetching(workspace)
    elif latest.retry_at and workspace.now() >= latest.retry_at:
        _retry(workspace, latest)


def keep_studies_fresh(workspace: Workspace) -> None:
    """Ranks and studies, in the background, what changed candles or setups call for."""
    if not jobs.may_catch_up(workspace):
        return
    if workspace.is_simulated and demo.is_unfinished(workspace):
        page = threading.current_thread()

        def finish_the_demo(progress: Progress) -> str:
            progress(0, "Studying the rest of the market")
            page.join(LONGEST_PAGE)
            time.sleep(TO_PAINT)
            demo.finish(workspace, lambda share, _: progress(share, "Studying the rest of the market"))
            return "The simulated market is studied."

        jobs.start_job(workspace, finish_the_demo, is_catching_up=True)
    elif stored_ranks.is_behind(workspace.store):

        def rank(progress: Progress) -> str:
            return stored_ranks.refresh(workspace.store, progress) or "The market's shares are ranked."

        jobs.start_job(workspace, rank, is_catching_up=True)
    elif symbols := studies.needing_study(workspace):

        def study_again(progress: Progress) -> str:
            added = formats.count(sum(studies.study(workspace, symbols, progress).added.values()), "lesson")
            return f"Studied {formats.some_of(symbols, 5)} again, after a change to candles or setups: {added}."

        jobs.start_job(workspace, study_again, is_catching_up=True)
    elif edges.edges_are_behind(workspace):

        def measure_again(progress: Progress) -> str:
            progress(0, "Comparing each remembered trade with its day's market")
            edges.measure_edges(workspace)
            return "Remembered trades are compared with the market again, after a change to candles."

        jobs.start_job(workspace, measure_again, is_catching_up=True)
