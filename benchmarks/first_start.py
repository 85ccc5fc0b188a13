"""From the command to the demo's first screen, with an empty data folder, against a bare page with the same chart."""

import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.browsing import TRADEMIND, chromium, new_tab, painted, serving, shows
from benchmarks.desk import BARE_PAGE, FIGURE
from benchmarks.measure import Result, peak_megabytes

STARTS = 5


def _demo(browser: Browser, home: Path, figure: Path) -> tuple[float, float]:
    """Seconds until the chart, the hypothesis and the memories are drawn, and megabytes by then. Saves the chart."""
    with new_tab(browser) as tab:
        started = time.perf_counter()
        with serving(TRADEMIND, home) as (url, pid):
            tab.goto(url, wait_until="commit")
            painted(tab)
            shows(tab, "document.querySelector('.st-key-hypothesis') && document.querySelector('.st-key-record')")
            measured = time.perf_counter() - started, peak_megabytes(pid)
            figure.write_text(tab.evaluate(FIGURE))
    return measured


def _bare(browser: Browser, script: Path) -> float:
    command = sys.executable, "-m", "streamlit", "run", str(script), "--server.headless=true", "--server.port"
    with new_tab(browser) as tab:
        started = time.perf_counter()
        with serving(command, script.parent) as (url, _):
            tab.goto(url, wait_until="commit")
            painted(tab)
            return time.perf_counter() - started


def measure(folder: Path, b: float) -> Iterator[Result]:
    (script := folder / "bare.py").write_text(BARE_PAGE)
    ours, theirs, peaks = [], [], []
    with chromium() as browser:
        for start in range(STARTS):
            taken, peak = _demo(browser, folder / f"home-{start}", script.with_suffix(".json"))
            ours.append(taken)
            peaks.append(peak)
            theirs.append(_bare(browser, script))
    demo, bare = statistics.median(ours), statistics.median(theirs)
    print(f"The demo's first screen: {demo:.2f} s, against {bare:.2f} s.")
    yield Result("The demo's first screen, over a bare page's cold start", demo / bare, 2, "x")
    yield Result("The app's peak memory by then", max(peaks), 600, "MB")
