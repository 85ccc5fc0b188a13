"""The Desk in a browser, against a bare Streamlit page that draws the same chart."""

import statistics
import sys
from collections.abc import Iterator
from datetime import date
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page

import core
from benchmarks import markets
from benchmarks.browsing import TRADEMIND, chromium, new_tab, painted, serving, settled, shows
from benchmarks.measure import Result, seconds
from core.ranks import stored
from core.shortlist.picks import MOST
from core.technicals.definitions import Definition
from core.technicals.plan import Plan

VISITS, EDITS = 7, 3
SHARES, A_LOOK = 40, 2000  # milliseconds for which each chart of the shortlist is looked at
NEXT_CHART = "The next chart of the shortlist"
TARGETS = {"The Desk's first paint": 2, "Its answer to an edit of the ticket": 2, "Its repaint on Next day": 2.5}
BARE_PAGE = """
import json, pathlib, streamlit as st
st.set_page_config(layout="wide")
figure = json.loads(pathlib.Path(__file__).with_suffix(".json").read_text())
day = st.session_state.day = st.session_state.get("day", 0) + st.button("Next day")
stop = st.number_input("Stop", value=1700.0, format="%.2f")
figure["layout"]["xaxis"]["range"] = [end + day for end in figure["layout"]["xaxis"]["range"]]
figure["layout"]["annotations"] = [{"text": f"Stop {stop:,.2f}, day {day}", "yref": "paper", "y": 0.9}]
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


def _seconds_to_repaint(tab: Page, key: str) -> float:
    def press() -> None:
        tab.keyboard.press(key)
        shows(tab, f"({CHART_TEXT} || window.textBefore) !== window.textBefore")

    tab.evaluate(f"window.textBefore = {CHART_TEXT}")
    return seconds(press)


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
        days.append(_seconds_to_repaint(tab, "Enter"))
    tab.close()
    return paint, statistics.median(edits), statistics.median(days)


def _with_a_setup(folder: Path) -> None:
    workspace = markets.market(folder, 0, SHARES)
    core.setups.save_setup(workspace, Definition("rising", core.Side.LONG, "close > sma(close, 50)", Plan()))
    core.study(workspace)
    stored.refresh(workspace.store)
    core.new_book(workspace, "evening", date(2025, 12, 22))


def _an_evening(browser: Browser, app: str, bare: str) -> tuple[float, float]:
    """Each share is seen for the first time, so its models are not fitted yet. The bare page repaints in between."""
    ours, theirs, steps = new_tab(browser), new_tab(browser), []
    ours.goto(f"{app}/scan?profile=default&book=evening")
    ours.get_by_text(f"{MOST} charts for tonight").wait_for()
    ours.get_by_role("button", name="Step through them").click()
    painted(ours)
    _open(theirs, bare)
    for _ in range(MOST - 1):
        settled(ours)
        ours.wait_for_timeout(A_LOOK)
        theirs.get_by_role("button", name="Next day").focus()
        bare_repaint = _seconds_to_repaint(theirs, "Enter")
        theirs.wait_for_timeout(300)
        steps.append((_seconds_to_repaint(ours, "j"), bare_repaint))
    return statistics.median(step[0] for step in steps), statistics.median(step[1] for step in steps)


def measure(folder: Path, b: float) -> Iterator[Result]:
    _with_a_setup(folder)
    (script := folder / "bare.py").write_text(BARE_PAGE)
    bare_command = sys.executable, "-m", "streamlit", "run", str(script), "--server.headless=true", "--server.port"
    with chromium() as browser, serving(TRADEMIND, folder) as (app, _), serving(bare_command, folder) as (bare, _):
        desk, tab = f"{app}/?profile=demo&book=practice", new_tab(browser)
        _open(tab, desk)
        (folder / "bare.json").write_text(tab.evaluate(FIGURE))
        tab.close()
        visits = [[_visit(browser, url) for url in (desk, bare)] for _ in range(VISITS + 1)][1:]  # one warms up
        next_chart, repaint = _an_evening(browser, app, bare)
    for at, (name, target) in enumerate(TARGETS.items()):
        ours, theirs = (statistics.median(pair[which][at] for pair in visits) for which in (0, 1))
        print(f"{name}: {ours:.2f} s, against {theirs:.2f} s.")
        yield Result(f"{name}, over a bare page's", ours / theirs, target, "x")
    print(f"{NEXT_CHART}: {next_chart:.2f} s, against {repaint:.2f} s.")
    yield Result(f"{NEXT_CHART}, over a bare page's repaint", next_chart / repaint, 2.5, "x")
