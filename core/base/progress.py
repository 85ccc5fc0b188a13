"""How slow work reports where it has got to."""

from collections.abc import Callable

# Called with the share that is done, from 0 to 1, and words that say what is being done.
Progress = Callable[[float, str], None]


def unreported(share: float, words: str) -> None:
    """The progress of work that nobody is watching."""
