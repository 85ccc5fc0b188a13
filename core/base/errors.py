"""The ways in which a request can fail without being a bug."""

from enum import StrEnum


class RefusalCode(StrEnum):
    """Why a request was turned down, for a program to act on."""

    INVALID = "invalid"  # what was given makes no sense, or cannot be read
    NOT_FOUND = "not_found"
    EXISTS = "exists"
    WRONG_STATE = "wrong_state"  # it cannot be done to that kind of trade, book or profile, or no longer
    NO_CASH = "no_cash"
    BREAKS_A_RULE = "breaks_a_rule"  # of the trader's, which they may override
    NEEDS_AN_ANSWER = "needs_an_answer"  # such as whether a fall was a split
    TOO_LITTLE_DATA = "too_little_data"
    LOOK_AHEAD = "look_ahead"
    UNAVAILABLE = "unavailable"  # a file or the store is busy, full or read-only
    DAMAGED = "damaged"


class Refusal(Exception):
    """A request that was turned down. The message names the thing, the cause and the way out.

    Act on `code`, since the wording may change. A subclass lets a caller catch one case alone.
    """

    code = RefusalCode.INVALID

    def __init__(self, message: str, code: RefusalCode | None = None) -> None:
        super().__init__(message)
        if code:
            self.code = code


class ServiceError(Exception):
    """An outside service failed. The message is written here, so it never echoes a key."""

    def __init__(self, message: str, *, status: int | None = None, timed_out: bool = False) -> None:
        super().__init__(message)
        self.status = status
        self.timed_out = timed_out


class Damaged(Refusal):
    """A store that cannot be read, and that a backup should replace."""

    code = RefusalCode.DAMAGED
