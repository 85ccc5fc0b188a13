#!/usr/bin/env python3
"""Sets up .venv if need be, then runs the app, a command, `test [--full]` or `bench`."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def set_up(command: "list[str]", failure: str) -> None:
    # Standard output stays clean for the command that follows, which may print JSON.
    if subprocess.call(command, stdout=sys.stderr, cwd=ROOT):
        sys.exit(failure)


def install(requirements: str) -> None:
    """Does nothing, and needs no network, once these pins are installed."""
    if not (PYTHON.exists() and (VENV / "made").exists()):
        shutil.rmtree(VENV, ignore_errors=True)
        remedy = "Python could not make .venv. On Debian or Ubuntu, run: sudo apt-get install python3-venv"
        set_up([sys.executable, "-m", "venv", str(VENV)], remedy)
        (VENV / "made").touch()
    pins, stamp = hashlib.sha256((ROOT / requirements).read_bytes()).hexdigest(), VENV / (requirements + ".sha256")
    if not stamp.exists() or stamp.read_text() != pins:
        print(f"Installing {requirements} into .venv. This happens once and takes a minute or two.", file=sys.stderr)
        remedy = "The packages could not be installed. Check the network, then run this again."
        set_up([str(PYTHON), "-m", "pip", "install", "--quiet", "-r", requirements], remedy)
        stamp.write_text(pins)


def test(arguments: "list[str]") -> int:
    checks = [
        ["-m", "ruff", "check", "."],
        ["-m", "ruff", "format", "--check", "."],
        ["-m", "mypy"],
        ["-c", "from importlinter.cli import lint_imports_command as lint; lint()"],
        # The full run's servers and browser need the cores for themselves.
        [
            "-m",
            "pytest",
            *([] if arguments else ["-n", "auto", "--maxprocesses", "4", "--dist", "loadfile"]),
            *arguments,
        ],
    ]
    return int(any([subprocess.call([str(PYTHON), *check], cwd=ROOT) for check in checks]))  # noqa: C419 (run all)


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"TradeMind needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    install("requirements.txt")
    if arguments[:1] in (["test"], ["bench"]):
        install("requirements-test.txt")
        if arguments[0] == "test":
            return test(arguments[1:])
        return subprocess.call([str(PYTHON), "-m", "benchmarks", *arguments[1:]], cwd=ROOT)
    command = [str(PYTHON), "-P", str(ROOT / "trademind" / "__init__.py"), *arguments]
    if os.name == "posix":
        os.execv(PYTHON, command)
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
