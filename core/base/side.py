"""Long or short."""

from enum import StrEnum


class Side(StrEnum):
    """`sign` is 1 for a long and -1 for a short."""

    LONG = "long"
    SHORT = "short"

    @property
    def sign(self) -> int:
        return 1 if self is Side.LONG else -1
