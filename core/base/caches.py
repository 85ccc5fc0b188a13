"""Keeping what was worked out from a store, until the data behind it changes."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache, partial, wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class _Call:
    key: Hashable
    run: Callable[[], Any] = field(compare=False)


def by_revision(revision: Callable[..., Hashable], most: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Like `lru_cache`, for a function whose first argument is a store or a workspace.

    `revision` is called with the same arguments, and stands in for the first one in the key. It must change when the
    data does, and differ between stores whose data differs. Callers share a result, and must not change it.
    """

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        kept: Callable[[_Call], T] = lru_cache(most)(lambda call: call.run())

        @wraps(function)
        def cached(*args: P.args, **kwargs: P.kwargs) -> T:
            key = revision(*args, **kwargs), args[1:], tuple(kwargs.items())
            return kept(_Call(key, partial(function, *args, **kwargs)))

        return cached

    return decorate
