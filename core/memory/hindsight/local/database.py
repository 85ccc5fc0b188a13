"""The embedded PostgreSQL that holds the local server's banks."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from core.base.errors import Refusal
from core.memory.hindsight.local.state import LocalServer

NAME = "trademind"
NOBODY = 65534
# All but PATH are what Windows programs expect; pg_ctl starts the database through COMSPEC.
INHERITED = ("PATH", "PATHEXT", "COMSPEC", "SYSTEMROOT", "SYSTEMDRIVE", "TEMP", "TMP")


def free_port(wanted: int = 0) -> int:
    """`wanted` if it is free, any free port for 0, and OSError otherwise."""
    with socket.create_server(("127.0.0.1", wanted)) as probe:
        return int(probe.getsockname()[1])


def _is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def prepare(server: LocalServer, folder: Path, venv: Path) -> None:
    """PostgreSQL refuses root, so under root it runs as nobody, in a folder that nobody can reach."""
    if server.database_home is None or not server.database_home.is_dir():
        place = Path(tempfile.mkdtemp(prefix="trademind-postgres-", dir="/var/tmp" if _is_root() else folder))
        shutil.copy(next(venv.glob("[lL]ib/**/pg0/bin/pg0*")), place)
        if _is_root():
            os.chown(place, NOBODY, NOBODY)
        server.database_home, server.database_id = place, uuid.uuid4().hex


def _pg0(server: LocalServer, *arguments: str) -> tuple[int, str]:
    home = server.database_home
    assert home
    user: dict[str, Any] = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if _is_root() else {}
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
    # A file and not a pipe, which the database would inherit and hold open.
    with tempfile.TemporaryFile() as output:
        code = subprocess.call(
            [next(home.glob("pg0*")), *arguments, "--name", NAME],
            cwd=home,
            env=environment | {"HOME": str(home), "USERPROFILE": str(home)},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            **user,
        )
        output.seek(0)
        return code, output.read().decode(errors="replace").replace(server.database_password, "...")


@contextmanager
def running(server: LocalServer) -> Iterator[str]:
    """Yields the database's address."""
    _pg0(server, "stop")  # one that a killed server left behind
    port, password = free_port(), server.database_password
    try:
        options = ["--port", str(port), "-u", NAME, "-P", password, "-n", NAME, "-c", "listen_addresses=127.0.0.1"]
        code, output = _pg0(server, "start", *options)
        if code:
            raise Refusal(f"Hindsight's database did not start: {' '.join(output.split())[-300:]}")
        yield f"postgresql://{NAME}:{password}@127.0.0.1:{port}/{NAME}"
    finally:
        _pg0(server, "stop")
