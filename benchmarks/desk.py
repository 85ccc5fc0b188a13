"""The Desk in a browser, against a bare Streamlit page that draws the same chart."""

import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.browsing import TRADEMIND, chromium, new_tab, painted, serving, shows
from benchmarks.measure import ROOT, Result, seconds

VISITS, EDITS = 7, 3
BARE_PAGE = """
import json, pathlib, streamlit as st
st.set_page_config(layout="wide")
figure = json.loads(pathlib.Path(__file__).with_suffix(".json").read_text())
label = next(each for each in figure["layout"]["annotations"] if each["text"].startswith("Stop"))
stop = st.number_input("Stop", value=float(label["y"]), format="%.2f")
label.update(y=stop, text=f"Stop {stop:,.2f}")
next(trace for trace in figure["data"] if trace["name"] == "Stop")["y"] = [stop, stop]
st.plotly_chart(figure, height=470, width=780, config={"displayModeBar": False})
"""
FIGURE = """
import sys; from streamlit.testing.v1 import AppTest
print(AppTest.from_file(sys.argv[1], default_timeout=60).run().get("plotly_chart")[0].proto.spec)
"""


def _open(tab: Page, url: str) -> None:
    tab.goto(url, wait_until="commit")
    painted(tab)


def _edit(tab: Page, stop: float) -> None:
    tab.keyboard.press("Enter")
    shows(tab, f"document.querySelector('.infolayer [data-unformatted=\"Stop {stop:,.2f}\"]')")


def _visit(browser: Browser, url: str) -> tuple[float, float]:
    """A first paint, with nothing in the browser's cache; and an edit, until the chart's stop has moved."""
    tab, edits = new_tab(browser), []
    paint = seconds(partial(_open, tab, url))
    box = tab.get_by_role("spinbutton", name="Stop", exact=True)
    for _ in range(EDITS):
        tab.wait_for_timeout(700)
        stop = float(box.input_value()) - 1
        box.fill(f"{stop:.2f}")
        edits.append(seconds(partial(_edit, tab, stop)))
    tab.close()
    return paint, statistics.median(edits)


def measure(folder: Path, b: float) -> Iterator[Result]:
    drawn = subprocess.run(
        [sys.executable, "-c", FIGURE, ROOT / "app" / "main.py"],
        env=os.environ | {"TRADEMIND_HOME": str(folder)},
        capture_output=True,
        check=True,
    )
    (folder / "bare.json").write_bytes(drawn.stdout)
    (script := folder / "bare.py").write_text(BARE_PAGE)
    bare_command = sys.executable, "-m", "streamlit", "run", str(script), "--server.headless=true", "--server.port"
    with chromium() as browser, serving(TRADEMIND, folder) as (desk, _), serving(bare_command, folder) as (bare, _):
        visits = [[_visit(browser, url) for url in (desk, bare)] for _ in range(VISITS + 1)][1:]  # one warms up
    for at, name in enumerate(("The Desk's first paint", "Its answer to an edit of the ticket")):
        ours, theirs = (statistics.median(pair[which][at] for pair in visits) for which in (0, 1))
        print(f"{name}: {ours:.2f} s, against {theirs:.2f} s.")
        yield Result(f"{name}, over a bare page's", ours / theirs, 2, "x")
