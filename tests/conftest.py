import gc
import inspect
import os
import shutil
import socket
import sys
import time
from pathlib import Path

import pytest
import requests
from hypothesis import Phase, settings

import core
from core.base import deadline
from core.base.clock import now
from tests import four_tickers
from tests.canned_yahoo.sitecustomize import ShiftedTime, Yahoo
from tests.desks import Clock, Paper, new_profile, shares, stored
from tests.stand_ins import StandIn

pytest_plugins = ["tests.time_savers"]

SHARED = Path(__file__).parents[2] / "shared"
NO_SHARED = "the real candles in ../shared are absent"
STARTS_AT = "2026-12-15 10:00"  # in India, whatever the real date

# Shrinking a state machine's failure takes many minutes, so the first one found is reported as it is.
PHASES = (Phase.explicit, Phase.generate)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60, phases=PHASES)
settings.load_profile("seeded")

# A name that was first loaded while a test had replaced its source would keep the replacement.
for package in (core, *(getattr(core, name) for name in dir(core))):
    if hasattr(package, "__path__"):
        inspect.getmembers(package)


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="add the Hindsight server, the browser and the wheel")


def pytest_ignore_collect(collection_path, config):
    return True if collection_path.name == "full" and not config.getoption("--full") else None


def pytest_collection_finish():
    gc.freeze()  # or all the loaded code is searched for garbage, again and again


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and NO_SHARED not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"Only an absent ../shared may skip a test: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def only_loopback_and_no_keys():
    look_up, connect = socket.getaddrinfo, socket.socket.connect

    def check(host):
        assert host in ("127.0.0.1", "localhost", "::1", None), f"a test tried to reach {host}"

    def guarded_look_up(host, *rest, **more):
        check(host)
        return look_up(host, *rest, **more)

    def guarded_connect(self, address):
        if isinstance(address, tuple):
            check(address[0])
        return connect(self, address)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", guarded_look_up)
        patch.setattr(socket.socket, "connect", guarded_connect)
        for name in list(os.environ):
            if name.startswith(("GROQ_", "HINDSIGHT_", "TRADEMIND_")) and name != "TRADEMIND_HINDSIGHT_ENV":
                patch.delenv(name)
        yield


def _set_the_time(patch, moment):
    patch.setenv("CLOCK_SHIFT", str(Clock(moment)().timestamp() - time.time()))


@pytest.fixture(scope="session", autouse=True)
def the_same_day_on_every_run():
    """For TradeMind's own clock, in this process and in any that it starts."""
    with pytest.MonkeyPatch.context() as patch:
        _set_the_time(patch, STARTS_AT)
        patch.setattr("core.base.clock.datetime", ShiftedTime)
        patch.setenv("PYTHONPATH", str(Path(__file__).parent / "canned_yahoo"))
        yield


@pytest.fixture
def travel(monkeypatch):
    """Moves that clock, which the command line and the app read, to a time such as "2030-01-07 17:00"."""
    return lambda moment: _set_the_time(monkeypatch, moment)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("TRADEMIND_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(deadline, "_hung_at", {})
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """AppTest leaves the app's script as __main__, which every process started by multiprocessing would then run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(autouse=True)
def yahoo(tmp_path, monkeypatch):
    """In this process and in any that it starts. It is unreachable until a test lists something."""
    canned = Yahoo(tmp_path / "yahoo.json")
    monkeypatch.setattr(requests.Session, "request", lambda _, *given, **named: canned.request(*given, **named))
    monkeypatch.setenv("YF_DISABLE_CURL_CFFI", "1")  # libcurl would get past the guard on sockets
    monkeypatch.setenv("CANNED_YAHOO", str(canned.path))
    return canned


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip(NO_SHARED)
    return SHARED


@pytest.fixture(scope="session")
def built_demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    workspace = core.Workspace.open(folder, "demo", now)
    four_tickers.build_demo(workspace)
    workspace.store.close()
    return folder


@pytest.fixture
def demo(built_demo, home):
    """Of four tickers, and without its sample trader, so that a test's trades are the only ones."""
    shutil.copytree(built_demo, home, dirs_exist_ok=True)
    return core.open_workspace("demo")


@pytest.fixture(scope="session")
def built_market(tmp_path_factory):
    folder = tmp_path_factory.mktemp("market")
    workspace = core.open_workspace(home=folder)
    for symbol, history in shares(34, 620).items():
        stored(workspace, symbol, history)
    core.study(workspace)
    core.new_book(workspace, "p", history.day(-12))
    workspace.store.close()
    return folder


@pytest.fixture
def market(built_market, home):
    """34 made-up shares, studied, with a practice book near their end."""
    shutil.copytree(built_market, home, dirs_exist_ok=True)
    return core.open_workspace()


@pytest.fixture
def clock():
    return Clock("2026-03-02 17:00")


@pytest.fixture
def workspace(home, clock):
    return new_profile(home, clock)


@pytest.fixture
def habits_found_on_opening_only(monkeypatch):
    """For a test of something else that changes trades hundreds of times."""
    monkeypatch.setattr("core.habits.memories.warnings_are_behind", lambda store: False)


@pytest.fixture
def paper(workspace):
    return Paper(workspace)


@pytest.fixture
def stand_in():
    with StandIn() as server:
        yield server


@pytest.fixture
def groq(stand_in, monkeypatch):
    monkeypatch.setenv("GROQ_API_KEY", "made-up-key")
    monkeypatch.setenv("GROQ_BASE_URL", stand_in.url)
    return stand_in
