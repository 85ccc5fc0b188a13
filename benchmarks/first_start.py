"""From the command to the demo's Desk in a browser, with an empty data folder."""

import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.browsing import TRADEMIND, chromium, new_tab, painted, serving
from benchmarks.measure import Result, peak_megabytes


def measure(folder: Path, b: float) -> Iterator[Result]:
    with chromium() as browser:
        tab, started = new_tab(browser), time.perf_counter()
        with serving(TRADEMIND, folder) as (url, pid):
            tab.goto(url)
            tab.get_by_text("Tour 1 of").wait_for()
            painted(tab)
            ready, peak = time.perf_counter() - started, peak_megabytes(pid)
    yield Result("Demo ready in the browser, first start", ready / b, 170, "B")
    yield Result("The app's peak memory by then", peak, 600, "MB")
