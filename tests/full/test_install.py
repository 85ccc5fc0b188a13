"""Each way of installing, from a copy of the files that a clone would have."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.full.processes import ROOT, app_at
from tests.full.steps import press, sees

DEMO = ["--profile", "demo", "analyze", "SIM-STEEL", "--book", "practice", "--json"]


def run(*command, cwd, **environment):
    result = subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]
    return result.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for command in ("init", "add .", "-c user.name=test -c user.email=test@example.invalid commit -m test"):
        run("git", *command.split(), cwd=folder)
    return folder


def test_run_py_sets_itself_up_once_and_streamlit_runs_from_its_pins(clone, tmp_path, home, browser):
    assert json.loads(run(sys.executable, clone / "run.py", *DEMO, cwd=tmp_path))["hypothesis"]["direction"] == "long"
    assert run(sys.executable, clone / "run.py", "memory", "list", "--json", cwd=tmp_path, PIP_NO_INDEX="1") == "[]\n"
    command = [clone / ".venv" / "bin" / "streamlit", "run", "app/main.py"]
    with app_at(home, command, ["--server.headless=true", "--server.port"], cwd=clone) as url:
        sees(browser(url), "Tour 1 of 8")


def test_a_wheel_and_a_git_url_each_give_a_command_that_works_outside_the_clone(clone, tmp_path, home, browser):
    programs = tmp_path / "venv" / "bin"
    run(sys.executable, "-m", "venv", tmp_path / "venv", cwd=tmp_path)
    run(programs / "pip", "wheel", "--no-deps", clone, cwd=tmp_path)
    run(programs / "pip", "install", "-c", clone / "requirements.txt", *tmp_path.glob("*.whl"), cwd=tmp_path)
    assert not list((tmp_path / "venv").glob("lib/*/site-packages/core"))
    with app_at(home, [programs / "trademind"]) as url:
        tab = browser(url)
        sees(tab, "Tour 1 of 8")
        assert tab.evaluate("getComputedStyle(document.documentElement).fontSize") == "14px"
        tab.get_by_text("More", exact=True).click()
        press(tab, "Settings", "menuitem")
        sees(tab, "optional, not connected")
        port = int(url.rpartition(":")[2])
        listeners = [line.split()[1] for line in run("cat", "/proc/net/tcp", cwd=ROOT).splitlines() if " 0A " in line]
        assert [address for address in listeners if address.endswith(f":{port:04X}")] == [f"0100007F:{port:04X}"]

    run(programs / "pip", "uninstall", "--yes", "trademind", cwd=tmp_path)
    run(programs / "pip", "install", f"git+{clone.as_uri()}", cwd=tmp_path)
    assert json.loads(run(programs / "trademind", *DEMO, cwd=tmp_path))["hypothesis"]["quantity"] == 35
