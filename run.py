#!/usr/bin/env python3
"""Sets up .venv if need be, then runs the app, a command, `test [--full]` or `bench`."""

import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
WHEELS = {
    "ta-lib": "On a Mac its ready-made builds need macOS 14, or 13 on Intel. Or run `brew install ta-lib` first.",
    "lightgbm": "On ARM Windows, install the x64 Python from python.org, delete .venv and use that Python.",
}
ANY_WHEEL = "Use a 64-bit Python from python.org, not the very newest, after deleting .venv."


def why_pip_failed(log: str) -> str:
    """The package, the cause and the way out, from pip's output."""
    if re.search(r"No space left|not enough space", log):
        return "The disk is full. Free about 1 GB, then run this again."
    if "Long Path" in log:
        return "This folder's path is too long for Windows. Move it to a short one, such as C:\\trademind."
    unbuilt = re.findall(r"Failed (?:building wheel for|to build) '?(?!installable)([\w.-]+)", log)
    if not unbuilt and re.search(r"subprocess-exited-with-error|metadata-generation-failed", log):
        unbuilt = re.findall(r"^Collecting ([\w.-]+)", log, re.MULTILINE)[-1:]
    index_answered = unbuilt or re.search(r"from versions: \d", log)
    if not index_answered and re.search(r"Retrying|(Connection|Proxy|SSL|Timeout)Error|timed out", log):
        return "The package index could not be reached. Check the network, then run this again."
    packages = unbuilt or re.findall(r"No matching distribution found for ([\w.-]+)", log)
    if not packages:
        return "The packages could not be installed. The lines above, from pip, say why."
    system = f"Python {sys.version.split()[0]} on {sysconfig.get_platform()}"
    building = ", and building it here failed" if unbuilt else ""
    way_out = WHEELS.get(packages[0].lower().replace("_", "-"), ANY_WHEEL)
    return f"pip found no ready-made build (wheel) of {packages[0]} for {system}{building}. {way_out}"


def install(requirements: str, *options: str) -> None:
    """Does nothing, and needs no network, once these pins are installed."""
    # Standard output stays clean for the command that follows, which may print JSON.
    if not (PYTHON.exists() and (VENV / "made").exists()):
        shutil.rmtree(VENV, ignore_errors=True)
        if subprocess.call([sys.executable, "-m", "venv", str(VENV)], stdout=sys.stderr):
            sys.exit("Python could not make .venv. On Debian or Ubuntu, run: sudo apt-get install python3-venv")
        (VENV / "made").touch()
    pins = hashlib.sha256((ROOT / requirements).read_bytes()).hexdigest()
    stamp = VENV / (requirements + ".sha256")
    if stamp.exists() and stamp.read_text(encoding="utf-8") == pins:
        return
    print(f"Installing {requirements} into .venv. This happens once and takes a minute or two.", file=sys.stderr)
    pip = subprocess.run(
        [str(PYTHON), "-X", "utf8", "-m", "pip", "install", "--no-input", *options, "-r", requirements],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if pip.returncode:
        print(*pip.stdout.splitlines()[-20:], sep="\n", file=sys.stderr)
        sys.exit("\n" + why_pip_failed(pip.stdout))
    stamp.write_text(pins, encoding="utf-8")


def static_checks() -> "list[subprocess.CompletedProcess[bytes]]":
    checks = [
        ["-m", "ruff", "check", "."],
        ["-m", "ruff", "format", "--check", "."],
        ["-m", "mypy"],
        ["-c", "from importlinter.cli import lint_imports_command as lint; lint()"],
    ]
    return [
        subprocess.run([str(PYTHON), *check], cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        for check in checks
    ]


def test(arguments: "list[str]") -> int:
    """The static checks use one core, so pytest starts beside them. Their reports follow its own."""
    # Where Python is told to write no bytecode, each process that a test starts would compile all of this again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as in the app
    with ThreadPoolExecutor(1) as beside:
        checking = beside.submit(static_checks)
        if arguments:  # the full run's servers and browser need the cores for themselves
            checking.result()
        options = arguments or ["-n", "auto", "--maxprocesses", "4", "--dist", "loadfile"]
        tests_failed = subprocess.call([str(PYTHON), "-m", "pytest", *options], cwd=ROOT)
    for check in checking.result():
        sys.stdout.buffer.write(check.stdout)
    return int(bool(tests_failed) or any(check.returncode for check in checking.result()))


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"TradeMind needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    install("requirements.txt")
    if arguments[:1] in (["test"], ["bench"]):
        install("requirements-test.txt")
        if arguments[0] == "test":
            return test(arguments[1:])
        # Kept apart, because LightGBM would import the scikit-learn that vectorbt brings, and slow every start.
        install("requirements-bench.txt", "--upgrade", "--target", str(VENV / "peer"))
        return subprocess.call([str(PYTHON), "-m", "benchmarks", *arguments[1:]], cwd=ROOT)
    command = [str(PYTHON), "-P", str(ROOT / "trademind" / "__init__.py"), *arguments]
    if os.name == "posix":
        os.execv(PYTHON, command)
    # Ctrl+C reaches the command too. Were it raised here, the command would be killed before it had cleaned up.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
