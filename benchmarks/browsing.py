"""An app on loopback, and a real browser to time it in."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.measure import ROOT

TRADEMIND = (sys.executable, "-m", "trademind", "--no-browser", "--port")


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serving(command: Sequence[str], home: Path) -> Iterator[tuple[str, int]]:
    """Its address and process id. The command's last word takes the port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment, quiet = os.environ | {"TRADEMIND_HOME": str(home)}, subprocess.DEVNULL
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # or each start would compile the app, but not Streamlit
    app = subprocess.Popen([*command, str(port)], cwd=ROOT, env=environment, stdout=quiet, stderr=quiet)
    try:
        while app.poll() is None and not _is_listening(port):
            time.sleep(0.02)
        yield f"http://127.0.0.1:{port}", app.pid
    finally:
        app.terminate()
        app.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def new_tab(browser: Browser) -> Page:
    return browser.new_page(viewport={"width": 1440, "height": 900})


def shows(tab: Page, condition: str) -> None:
    """Checked on every frame, since a locator's own waits back off by up to half a second."""
    tab.wait_for_function(condition, polling="raf")


def painted(tab: Page) -> None:
    shows(tab, "document.querySelector('.js-plotly-plot .boxlayer path')")


def settled(tab: Page) -> None:
    shows(tab, "document.querySelector('[data-test-script-state=notRunning] .tm')")
