"""A hard limit on waiting for a service. Client timeouts restart with every byte that trickles in."""

import random
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")
REST_SECONDS = 20
LONGEST_BACKOFF = 120.0
_hung_at: dict[str, float] = {}


def within(seconds: float, call: Callable[[], T]) -> T:
    """Raises TimeoutError once the time is up, leaving the call to end on its own timeout."""
    result: Future[T] = Future()

    def work() -> None:
        try:
            result.set_result(call())
        except BaseException as error:
            result.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return result.result(seconds)


def backoff(attempts: int, first: float = 2.0, longest: float = LONGEST_BACKOFF) -> float:
    """Seconds, doubling from `first`. The jitter keeps calls that failed together from returning together."""
    return min(first * 2.0 ** min(attempts - 1, 10), longest) * random.uniform(0.5, 1)


def note_hang(service: str) -> None:
    """Records that a service has just timed out, for `hung_lately`."""
    _hung_at[service] = time.monotonic()


def hung_lately(service: str) -> bool:
    """Lets a page skip a service that just kept it waiting, instead of waiting again on every click."""
    return service in _hung_at and time.monotonic() - _hung_at[service] < REST_SECONDS
