"""The Desk in a browser, against a bare Streamlit page that draws the same chart."""

import statistics
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.browsing import TRADEMIND, chromium, new_tab, painted, serving, shows
from benchmarks.measure import Result, seconds

VISITS, EDITS = 7, 3
TARGETS = {"The Desk's first paint": 2, "Its answer to an edit of the ticket": 2, "Its repaint on Next day": 2.5}
BARE_PAGE = """
import json, pathlib, streamlit as st
st.set_page_config(layout="wide")
figure = json.loads(pathlib.Path(__file__).with_suffix(".json").read_text())
day = st.session_state.day = st.session_state.get("day", 0) + st.button("Next day")
stop = st.number_input("Stop", value=1700.0, format="%.2f")
figure["layout"]["xaxis"]["range"] = [end + day for end in figure["layout"]["xaxis"]["range"]]
figure["layout"]["annotations"] = [{"text": f"Stop {stop:,.2f}", "y": stop}, {"text": f"day {day}", "y": 1500}]
st.plotly_chart(figure, height=560, width=880, config={"displayModeBar": False}, key="chart")
"""
FIGURE = """() => {
  const { data, layout } = document.querySelector(".js-plotly-plot");
  return JSON.stringify({ data, layout });
}"""
# What the chart itself says: on the Desk the candle's values and the levels, and on the bare page its labels.
CHART_TEXT = "(document.querySelector('.price-chart') ?? document.querySelector('.infolayer'))?.textContent"


def _open(tab: Page, url: str) -> None:
    tab.goto(url, wait_until="commit")
    painted(tab)


def _edit(tab: Page, stop: float) -> None:
    tab.keyboard.press("Enter")
    shows(tab, f"{CHART_TEXT}?.includes('Stop {stop:,.2f}')")


def _next_day(tab: Page) -> None:
    tab.keyboard.press("Enter")
    shows(tab, f"({CHART_TEXT} || window.textBefore) !== window.textBefore")


def _visit(browser: Browser, url: str) -> tuple[float, float, float]:
    """A first paint, with nothing in the browser's cache; and an edit and a new day, until the chart shows each."""
    tab, edits, days = new_tab(browser), [], []
    paint = seconds(partial(_open, tab, url))
    box = tab.get_by_role("spinbutton", name="Stop", exact=True)
    for _ in range(EDITS):
        tab.wait_for_timeout(700)
        stop = float(box.input_value()) - 1
        box.fill(f"{stop:.2f}")
        edits.append(seconds(partial(_edit, tab, stop)))
    for _ in range(EDITS):
        tab.wait_for_timeout(900)
        tab.get_by_role("button", name="Next day").focus()
        tab.evaluate(f"window.textBefore = {CHART_TEXT}")
        days.append(seconds(partial(_next_day, tab)))
    tab.close()
    return paint, statistics.median(edits), statistics.median(days)


def measure(folder: Path, b: float) -> Iterator[Result]:
    (script := folder / "bare.py").write_text(BARE_PAGE)
    bare_command = sys.executable, "-m", "streamlit", "run", str(script), "--server.headless=true", "--server.port"
    with chromium() as browser, serving(TRADEMIND, folder) as (app, _), serving(bare_command, folder) as (bare, _):
        desk, tab = f"{app}/?profile=demo&book=practice", new_tab(browser)
        _open(tab, desk)
        (folder / "bare.json").write_text(tab.evaluate(FIGURE))
        tab.close()
        visits = [[_visit(browser, url) for url in (desk, bare)] for _ in range(VISITS + 1)][1:]  # one warms up
    for at, (name, target) in enumerate(TARGETS.items()):
        ours, theirs = (statistics.median(pair[which][at] for pair in visits) for which in (0, 1))
        print(f"{name}: {ours:.2f} s, against {theirs:.2f} s.")
        yield Result(f"{name}, over a bare page's", ours / theirs, target, "x")
