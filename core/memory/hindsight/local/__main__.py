"""The app's child: runs the server until its standard input closes."""

import _thread
import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

from core.base.errors import Refusal
from core.memory.hindsight.local import server
from core.memory.hindsight.local.background import interrupt_once


def _follow_the_app() -> None:
    os.read(0, 1)
    _thread.interrupt_main(signal.SIGTERM)


if __name__ == "__main__":
    interrupt_once()
    threading.Thread(target=_follow_the_app, daemon=True).start()
    with suppress(Refusal, KeyboardInterrupt):  # a failure is saved, and the Settings page shows it
        server.serve(Path(sys.argv[1]), None, lambda _: None)
