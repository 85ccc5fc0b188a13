import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from core.memory.hindsight.local import state
from tests.full.processes import TRADEMIND, eventually, running

QUIET_CHROMIUM = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
expect.set_options(timeout=30_000)


def remove_database(home):
    """Under root it lies outside the data folder."""
    if place := state.load(home).database_home:
        shutil.rmtree(place, ignore_errors=True)


MADE_UP_MICROPHONE = ("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream")


@pytest.fixture(scope="module")
def server_home(tmp_path_factory):
    return tmp_path_factory.mktemp("hindsight") / "home"


@pytest.fixture(scope="module")
def serve(server_home):
    """Starts a real Hindsight as a trader would, installing it if need be. Each start has the same database."""
    home = server_home

    @contextmanager
    def start(**environment):
        with running([*TRADEMIND, "memory", "serve"], home, **environment) as process:
            eventually(lambda: process.poll() is not None or state.current(home).phase == "running", 2400)
            assert process.poll() is None, (state.folder(home) / "server.log").read_text()[-3000:]
            yield state.load(home)

    yield start
    remove_database(home)


@pytest.fixture
def browser():
    """A browser in which any request that leaves the app's own address fails the test."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "the browser tests need chromium on PATH"
    strays = []

    def open_tab(url):
        tab = context.new_page()
        ours = ("/".join(url.split("/")[:3]) + "/", "data:", "blob:")
        tab.on("request", lambda request: request.url.startswith(ours) or strays.append(request.url))
        tab.goto(url)
        return tab

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=[*QUIET_CHROMIUM, *MADE_UP_MICROPHONE])
        context = launched.new_context(viewport={"width": 1440, "height": 900})
        yield open_tab
        launched.close()
    assert strays == []
