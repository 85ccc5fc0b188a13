"""From the command to the demo's Desk in a browser, with an empty data folder."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.measure import ROOT, Result, peak_megabytes


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def measure(folder: Path, b: float) -> Iterator[Result]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "trademind", "--no-browser", "--port", str(port)]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1440, "height": 900})
        started = time.perf_counter()
        app = subprocess.Popen(
            command,
            cwd=ROOT,
            env=os.environ | {"TRADEMIND_HOME": str(folder)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            while app.poll() is None and not _is_listening(port):
                time.sleep(0.02)
            tab.goto(f"http://127.0.0.1:{port}")
            tab.get_by_text("Remembered:").wait_for()
            tab.locator(".js-plotly-plot .boxlayer path").first.wait_for(state="attached")
            ready, peak = time.perf_counter() - started, peak_megabytes(app.pid)
        finally:
            app.terminate()
            app.wait()
    yield Result("Demo ready in the browser, first start", ready, 10, "s")
    yield Result("The app's peak memory by then", peak, 600, "MB")
