"""Options that a child process needs in order to behave on Windows as it does elsewhere."""

import subprocess
from typing import Any

# On Windows Python writes to a log file in the ANSI code page, which lacks most characters.
UTF_8 = {"PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8"}


def apart_from_the_terminal() -> dict[str, Any]:
    """For `Popen`: neither Ctrl+C nor closing the app's terminal reaches the child.

    Windows ignores `start_new_session`. There the child gets a hidden console of its own.
    """
    return {"start_new_session": True, "creationflags": getattr(subprocess, "CREATE_NO_WINDOW", 0)}
