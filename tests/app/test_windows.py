"""What differs on Windows, as far as it can be brought about here."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

import core
import run
from core.lab.experiment_store import Notebook
from core.memory.hindsight.local import install, state
from core.store import private_files
from core.upkeep import backups
from tests.desks import STEEL
from tests.full.processes import ROOT, TRADEMIND, eventually

CP1252 = {"PYTHONIOENCODING": "cp1252"}
# Prints a banner, as the real server does, and then answers the health check.
SERVER = """
import http.server, sys
print("\\u2588\\u2584 Hindsight", flush=True)
class Healthy(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
http.server.HTTPServer(("127.0.0.1", int(sys.argv[-1])), Healthy).serve_forever()
"""
# The app's child, with no database. Any signal reaches it as on Windows: without ending a wait.
CHILD = """
import contextlib, runpy, signal
from core.memory.hindsight.local import database
database.prepare = lambda *_: None
database.running = lambda _: contextlib.nullcontext("")
signal.pthread_kill = lambda _, number: signal.raise_signal(number)
runpy.run_module("core.memory.hindsight.local", run_name="__main__")
"""


def test_redirected_output_and_errors_are_utf_8_whatever_the_code_page(demo):
    def trademind(*arguments):
        return subprocess.run(
            [*TRADEMIND, "--profile", "demo", *arguments], env=os.environ | CP1252, capture_output=True
        )

    analysis = trademind("analyze", STEEL)
    assert analysis.returncode == 0 and "₹" in analysis.stdout.decode()
    assert "टाटा" in trademind("analyze", STEEL, "--as-of", "टाटा").stderr.decode()


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """An environment whose server is the stand-in above."""
    venv = tmp_path / "venv"
    (venv / "bin").mkdir(parents=True)
    for name in ("python", "hindsight-api"):
        install.program(venv, name).write_text(f"#!{sys.executable}\n{SERVER}")
        install.program(venv, name).chmod(0o755)
    (venv / "installed.txt").write_text("\n".join(install.PACKAGES))
    monkeypatch.setenv("TRADEMIND_HINDSIGHT_ENV", str(venv))
    return venv


def child(home):
    command = [sys.executable, "-c", CHILD, home]
    return subprocess.Popen(command, cwd=ROOT, env=os.environ | CP1252, stdin=subprocess.PIPE)


def test_the_local_server_starts_under_cp1252_and_stops_with_the_app(installed, home):
    with child(home) as process:
        eventually(lambda: process.poll() is not None or state.load(home).phase == "running")
        process.stdin.close()
        try:
            assert process.wait(30) == 0
        finally:
            process.terminate()
    assert state.load(home).phase == "stopped"
    assert "█▄ Hindsight" in (state.folder(home) / "server.log").read_text(encoding="utf-8")


def test_a_server_that_the_system_will_not_run_is_reported(installed, home):
    install.program(installed, "hindsight-api").chmod(0o644)
    with child(home) as process:
        assert process.wait(60) == 0
    assert "could not be run" in state.load(home).failure and "hindsight-api" in state.load(home).failure


@pytest.fixture
def pip_failure(tmp_path, monkeypatch):
    """What run.py says when the real pip, with no index, fails on one requirement."""
    (tmp_path / ".venv").mkdir()
    (tmp_path / ".venv" / "made").touch()
    for name, value in {"ROOT": tmp_path, "VENV": tmp_path / ".venv", "PYTHON": Path(sys.executable)}.items():
        monkeypatch.setattr(run, name, value)

    def failure(requirement):
        (tmp_path / "requirements.txt").write_text(f"--no-index\n{requirement}\n")
        with pytest.raises(SystemExit) as stopped:
            run.install("requirements.txt")
        assert not (tmp_path / ".venv" / "requirements.txt.sha256").exists()
        return str(stopped.value)

    return failure


def test_a_package_with_no_wheel_is_named_and_the_network_is_not_blamed(pip_failure):
    said = pip_failure("lightgbm==0.0.0")
    assert "(wheel) of lightgbm for Python 3" in said and "x64" in said and "network" not in said


@pytest.mark.parametrize(
    ("log", "said"),
    [
        ("  ERROR: Failed building wheel for TA_Lib\nFailed to build TA_Lib", "macOS 14"),
        ("WARNING: Retrying\nERROR: Failed to build 'lightgbm' when getting requirements to build wheel", "x64"),
        ("Collecting numpy==2\nCollecting scipy==1.17.1\nerror: metadata-generation-failed", "of scipy for"),
        ("WARNING: Retrying (Retry(total=0))\nERROR: No matching distribution found for aiohttp==3", "the network"),
        ("ERROR: Could not install packages due to an OSError: [Errno 28] No space left on device", "disk is full"),
        ("HINT: This error might have occurred since this system does not have Windows Long Path support", "too long"),
        ("ERROR: something new", "lines above"),
    ],
)
def test_each_way_that_pip_fails_has_its_own_way_out(log, said):
    assert said in run.why_pip_failed(log)


@pytest.fixture
def held_open(monkeypatch):
    """Windows refuses to replace a file while another program has it open. Each item refuses one attempt."""
    refusals, replace = [], Path.replace

    def as_on_windows(draft, target):
        if refusals:
            raise PermissionError(errno.EACCES, refusals.pop())
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr(private_files, "REPLACE_PAUSES", (0, 0, 0))
    return refusals


def test_a_file_that_a_reader_has_open_for_a_moment_is_still_replaced(held_open, tmp_path):
    held_open += ["Access is denied"] * 2
    private_files.write_private(tmp_path / "settings.json", "new")
    assert (tmp_path / "settings.json").read_text() == "new"


def test_a_file_that_stays_open_is_refused_and_left_as_it_was(held_open, tmp_path):
    earlier = tmp_path / "backups" / "mine.zip"
    private_files.write_private(earlier, "earlier")
    held_open += ["Access is denied"] * 3
    with pytest.raises(core.Refusal, match="is open in another program"), backups.new_zip(earlier, force=True):
        pass
    assert [(path.name, path.read_text()) for path in earlier.parent.iterdir()] == [("mine.zip", "earlier")]


def test_a_background_experiment_has_its_own_console_and_a_log_in_utf_8(demo, monkeypatch):
    started, popen = {}, subprocess.Popen

    def as_on_windows(command, creationflags, **options):
        started["flags"] = creationflags
        started["child"] = popen([sys.executable, "-c", "print('\\u20b9')"], **options)
        return started["child"]

    number = core.new_experiment(demo, core.Design((STEEL,))).id
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    monkeypatch.setattr(subprocess, "CREATE_NO_WINDOW", 0x08000000, raising=False)
    monkeypatch.setattr(subprocess, "Popen", as_on_windows)
    core.lab.start_experiment(demo, number)
    assert (started["child"].wait(), started["flags"]) == (0, 0x08000000)
    assert Notebook(demo).log.read_text(encoding="utf-8") == "₹\n"
