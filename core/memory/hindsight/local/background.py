"""The local server as a child of the app. It watches a pipe, so it stops however the app ends."""

import signal
import subprocess
import sys
import threading
from pathlib import Path

from core.base import child_processes
from core.memory.hindsight.local import state
from core.store import folders

_children: dict[Path, subprocess.Popen[bytes]] = {}
_starting = threading.Lock()


def start(home: Path, *, again: bool) -> None:
    """Without `again`, a server that this process has tried already is left as it ended."""
    with _starting:
        if home in _children and (not again or _children[home].poll() is None):
            return
        if state.current(home).phase in (state.Phase.STOPPED, state.Phase.FAILED):
            _children[home] = subprocess.Popen(
                [sys.executable, "-m", "core.memory.hindsight.local", str(home.absolute())],
                cwd=folders.CODE.parent,
                stdin=subprocess.PIPE,
                **child_processes.apart_from_the_terminal(),  # so that it has time to stop the database
            )


def stop(home: Path) -> None:
    """Asks this process's own child to stop, and does not wait."""
    child = _children.get(home)
    if child and child.stdin:
        child.stdin.close()


def interrupt_once() -> None:
    """Turns the first request to stop into KeyboardInterrupt, and lets the clean-up finish despite later ones."""
    signals = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]

    def interrupt(*_: object) -> None:
        for number in signals:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in signals:
        signal.signal(number, interrupt)
