"""The Desk in a browser, against a bare Streamlit page that draws the same chart."""

import json
import statistics
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page

import core
from benchmarks.browsing import TRADEMIND, chromium, new_tab, painted, serving, shows
from benchmarks.measure import Result, seconds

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
FIGURE = """() => { const {data, layout: {template, ...layout}} = document.querySelector('.js-plotly-plot');
                    return JSON.stringify({data, layout}, (key, value) => key[0] == '_' ? undefined : value) }"""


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
    core.open_workspace("demo", home=folder)
    (script := folder / "bare.py").write_text(BARE_PAGE)
    bare_command = sys.executable, "-m", "streamlit", "run", str(script), "--server.headless=true", "--server.port"
    with chromium() as browser, serving(TRADEMIND, folder) as (desk, _), serving(bare_command, folder) as (bare, _):
        _open(tab := new_tab(browser), desk)
        script.with_suffix(".json").write_text(json.dumps(json.loads(tab.evaluate(FIGURE))))
        _open(tab, bare)
        tab.close()
        visits = [[_visit(browser, url) for url in (desk, bare)] for _ in range(VISITS)]
    for at, name in enumerate(("The Desk's first paint", "Its answer to an edit of the ticket")):
        ours, theirs = (statistics.median(pair[which][at] for pair in visits) for which in (0, 1))
        print(f"{name}: {ours:.2f} s, against {theirs:.2f} s.")
        yield Result(f"{name}, over a bare page's", ours / theirs, 2, "x")
