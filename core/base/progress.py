"""How slow work reports where it has got to."""

from typing import Protocol


class Progress(Protocol):
    """Any function that takes the share that is done, from 0 to 1, and words that say what is being done."""

    def __call__(self, share: float, words: str, /) -> None: ...


def unreported(share: float, words: str) -> None:
    """The progress of work that nobody is watching."""
