"""A grid of other exits over a large book."""

from collections.abc import Iterator
from pathlib import Path

import core
from benchmarks.measure import Result, seconds
from benchmarks.trading import fill_a_book, store_instruments


def measure(folder: Path, b: float) -> Iterator[Result]:
    workspace = core.open_workspace(home=folder)
    fill_a_book(workspace, store_instruments(workspace))
    positions = len(core.journal.read_exits(workspace).positions)
    taken = seconds(lambda: core.journal.read_exits(workspace).grid, 5)
    yield Result(f"A grid of 25 exits over {positions:,} positions", taken / b, 40, "B")
