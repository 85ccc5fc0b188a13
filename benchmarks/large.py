"""Every page in a browser at ten times usual size: 500 instruments, 10,000 trades and 100,000 memories."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

import core
from app.session import PAGES
from benchmarks.browsing import TRADEMIND, chromium, new_tab, serving, settled
from benchmarks.measure import Result, peak_megabytes, random_candles, seconds
from benchmarks.memory import MEMORIES, multiply
from benchmarks.trading import CANDLES, fill_a_book
from core.market import series
from core.market.candles import Candles
from core.paper import settlement

INSTRUMENTS, TRADED = 500, 25


def build(folder: Path) -> None:
    workspace = core.open_workspace(home=folder)
    for seed in range(INSTRUMENTS):
        history = Candles.from_frame(random_candles(CANDLES, seed).reset_index())
        series.add(workspace.store, {f"SHARE{seed}": history}, "benchmark", workspace.now())
    fill_a_book(workspace, [workspace.timeline(f"SHARE{seed}") for seed in range(TRADED)])
    with workspace.store.write():
        for trade in core.list_trades(workspace):
            settlement.save(workspace, trade)  # which writes its lesson
    multiply(workspace.store)
    assert core.teaching.count_memories(workspace) >= MEMORIES


def _open(tab: Page, url: str) -> None:
    tab.goto(url, wait_until="commit")
    settled(tab)
    assert not tab.get_by_test_id("stException").count(), url


def measure(folder: Path, b: float) -> Iterator[Result]:
    build(folder)
    with chromium() as browser, serving(TRADEMIND, folder) as (url, pid):
        tab = new_tab(browser)
        tab.set_default_timeout(600_000)
        for name in PAGES:
            visit = partial(_open, tab, f"{url}/{name * (name != 'desk')}")
            print(f"The {name.title()} page took {seconds(visit):.1f} s the first time.")
            yield Result(f"The {name.title()} page at ten times usual size, again", seconds(visit, 3), 5, "s")
        yield Result("The app's peak memory by then", peak_megabytes(pid), 2000, "MB")
