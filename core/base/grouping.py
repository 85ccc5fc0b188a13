"""Sorting things into lists by a key."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")
K = TypeVar("K")


def grouped(items: Iterable[T], key: Callable[[T], K]) -> defaultdict[K, list[T]]:
    """Keys and items keep their order. A key that no item has gives an empty list."""
    found = defaultdict(list)
    for item in items:
        found[key(item)].append(item)
    return found
