"""The ways in which a request can fail without being a bug."""


class Refusal(Exception):
    """A request that was turned down. The message names the thing, the cause and the way out."""


class ServiceError(Exception):
    """An outside service failed. The message is written here, so it never echoes a key."""

    def __init__(self, message: str, *, status: int | None = None, timed_out: bool = False) -> None:
        super().__init__(message)
        self.status = status
        self.timed_out = timed_out


class Damaged(Refusal):
    """A store that cannot be read, and that a backup should replace."""
