"""Sorting things into lists by a key."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np

T = TypeVar("T")
K = TypeVar("K")


def grouped(items: Iterable[T], key: Callable[[T], K]) -> defaultdict[K, list[T]]:
    """Keys and items keep their order. A key that no item has gives an empty list."""
    found = defaultdict(list)
    for item in items:
        found[key(item)].append(item)
    return found


def counting_up(lengths: np.ndarray) -> np.ndarray:
    """From 0 in each of several runs, so lengths of 2 and 3 give 0, 1, 0, 1, 2."""
    places: np.ndarray = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
    return places
