"""Instruments are walked independently, so a long walk runs on every core."""

import gc
import os
import pickle
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Generic, TypeVar, cast

from core.base import garbage
from core.settings import Settings
from core.store.connection import Store
from core.workspace import Workspace

S = TypeVar("S")  # a symbol, or what is known of one
T = TypeVar("T")
IDLE_SECONDS = 20
AHEAD = 64  # instruments, so that workers have some left while a study stores its batch
MOST_WORKERS = 4  # one process stores their results, and cannot keep up with more


@cache
def _settle_in() -> None:
    """The pool searches a worker for garbage every second. Its modules, which are loaded by now, are none."""
    gc.freeze()
    gc.set_threshold(garbage.SELDOM)


def _in_a_worker(work: Callable[[Workspace, S], T], home: Path, profile: str, path: Path, symbol: S) -> bytes:
    """Pickled here, since results take far less memory so while they wait to be taken."""
    _settle_in()
    store = Store(path)
    try:
        return pickle.dumps(work(Workspace(home, profile, store, Settings.model_construct()), symbol))
    finally:
        store.close()  # Windows could not restore or delete a profile that an idle worker held open


def _end_with(parent: int) -> None:
    """A worker whose app was killed would otherwise wait for ever to hand over its result."""

    def watch() -> None:
        while os.getppid() == first_parent:
            time.sleep(1)
        os._exit(1)

    # On Windows a launcher may stand between the two. There the id never changes, and the console ends them all.
    first_parent = parent if os.name == "posix" else os.getppid()
    threading.Thread(target=watch, daemon=True).start()


def _cores() -> int:
    import joblib

    return min(int(joblib.cpu_count()), MOST_WORKERS)


@dataclass
class _Task(Generic[S, T]):
    symbol: S
    future: Future[bytes]
    done_here: T = field(init=False)  # if its future was cancelled

    def result(self) -> T:
        return self.done_here if self.future.cancelled() else cast(T, pickle.loads(self.future.result()))


def _work_while_waiting(ahead: deque[_Task[S, T]], work: Callable[[S], T]) -> None:
    """Until the next result is ready, takes back the last tasks, which no worker has begun."""
    for task in reversed(ahead):
        if ahead[0].future.done():
            return
        if not task.future.done() and task.future.cancel():
            task.done_here = work(task.symbol)


def each_of(
    workspace: Workspace,
    symbols: Iterable[S],
    work: Callable[[Workspace, S], T],
    *,
    is_long: bool,
    is_busy: bool = False,
    meanwhile: Callable[[], object] = lambda: None,
) -> Iterator[T]:
    """`work` only reads. Results come in the order of `symbols`, ahead of whoever takes them.

    A taker that `is_busy` with each result keeps a core for itself. `meanwhile` runs while any workers start.
    """
    if not is_long or _cores() < 2:
        yield from (work(workspace, symbol) for symbol in symbols)
        return
    from joblib.externals.loky import get_reusable_executor

    count = _cores() - 1 if is_busy else _cores()
    workers = get_reusable_executor(count, timeout=IDLE_SECONDS, initializer=_end_with, initargs=(os.getpid(),))
    place = workspace.home, workspace.profile, workspace.store.path
    submitted = (_Task[S, T](symbol, workers.submit(_in_a_worker, work, *place, symbol)) for symbol in symbols)
    ahead: deque[_Task[S, T]] = deque()
    try:
        ahead.extend(islice(submitted, AHEAD))
        meanwhile()
        while ahead:
            ahead.extend(islice(submitted, 1))
            if is_busy:
                _work_while_waiting(ahead, partial(work, workspace))
            yield ahead.popleft().result()
    finally:
        for unwanted in ahead:
            unwanted.future.cancel()
