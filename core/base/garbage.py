"""Python's collector of garbage, for work that makes many objects and keeps them."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

SELDOM = 100_000  # new objects between collections
USUALLY = gc.get_threshold()


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Python would otherwise search all that the work has made for garbage, again and again."""
    if gc.get_threshold()[0] == SELDOM:  # within other such work, which will end it
        yield
        return
    gc.set_threshold(SELDOM)
    try:
        yield
    finally:
        gc.set_threshold(*USUALLY)
