"""Running the server's programs so that they start and stop on Windows too."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from core.base.child_processes import UTF_8

POLL_SECONDS = 0.25
STOP_SECONDS = 15


@contextmanager
def running(
    command: Sequence[str | Path], log: IO[bytes], env: dict[str, str] | None = None, **options: Any
) -> Iterator[subprocess.Popen[bytes]]:
    """A program that writes to `log`, and that is stopped on the way out if it has not ended."""
    environment = (dict(os.environ) if env is None else env) | UTF_8
    program = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **options)
    try:
        yield program
    finally:
        program.terminate()
        try:
            program.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            program.kill()


def wait_for(program: subprocess.Popen[bytes]) -> int:
    """Its exit code. It waits in short spells, since on Windows no signal handler runs during a wait."""
    while True:
        with suppress(subprocess.TimeoutExpired):
            return program.wait(POLL_SECONDS)
