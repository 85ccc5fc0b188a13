"""What other processes can learn of the local server."""

import secrets
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field

from core.store import private_files


class Phase(StrEnum):
    STOPPED = "stopped"
    INSTALLING = "installing"
    STARTING = "starting"
    RUNNING = "running"
    FAILED = "failed"


class LocalServer(BaseModel):
    key: str = Field(default_factory=lambda: secrets.token_hex(24), repr=False)
    database_password: str = Field(default_factory=lambda: secrets.token_hex(16), repr=False)
    database_home: Path | None = None
    database_id: str = ""  # changes when the database is made anew, so that the journal is sent again
    port: int = 0
    model: str = ""  # the fingerprint of the language model that it was started with
    phase: Phase = Phase.STOPPED
    failure: str | None = None

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def in_words(self) -> str:
        return {
            Phase.STOPPED: "The local Hindsight is not running. It starts with the app, or with `memory serve`.",
            Phase.INSTALLING: "The local Hindsight is being installed, which takes a few minutes.",
            Phase.STARTING: "The local Hindsight is starting, which takes under a minute.",
            Phase.RUNNING: f"The local Hindsight is running at {self.url}.",
            Phase.FAILED: str(self.failure),
        }[self.phase]


def folder(home: Path) -> Path:
    return home / "hindsight"


def lock(home: Path, wait: float = 0) -> FileLock:
    """Held for as long as the server is being installed or is up."""
    return private_files.lock(private_files.private_folder(folder(home)) / "running.lock", wait)


def load(home: Path) -> LocalServer:
    with suppress(OSError, ValueError):
        return LocalServer.model_validate_json((folder(home) / "server.json").read_bytes())
    return LocalServer()


def save(home: Path, server: LocalServer) -> None:
    private_files.write_private(folder(home) / "server.json", server.model_dump_json())


def current(home: Path) -> LocalServer:
    """As saved, unless the process that saved it has died."""
    server = load(home)
    if server.phase not in (Phase.STOPPED, Phase.FAILED):
        with suppress(Timeout), lock(home):
            server.phase = Phase.STOPPED
    return server
