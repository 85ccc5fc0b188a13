"""Whole experiments, from no fitted model to the verdict, each in a new process."""

import importlib
import multiprocessing
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import core
from benchmarks.markets import market
from benchmarks.measure import Result, peak_megabytes, seconds


def _timed(folder: Path, instruments: int) -> tuple[float, float]:
    """The memory is the sum of this process's peak and its workers'."""
    workspace, peaks = market(folder, 0, instruments), dict[int, float]()
    importlib.import_module("lightgbm")

    def watch(share: float, words: str) -> None:
        for pid in (os.getpid(), *(child.pid or 0 for child in multiprocessing.active_children())):
            peaks[pid] = peak_megabytes(pid) or peaks.get(pid, 0)

    taken = seconds(lambda: core.run_experiment(workspace, core.new_experiment(workspace, core.Design()).id, watch))
    watch(1, "")
    return taken, sum(peaks.values())


def measure(folder: Path, b: float) -> Iterator[Result]:
    runs = {}
    for count in (1, 5, 25, 50):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            runs[count] = fresh.submit(_timed, folder / str(count), count).result()
    yield Result("Experiment on 2,500 candles, every arm", runs[1][0] / b, 50, "B")
    yield Result("Experiment on 25 instruments", runs[25][0] / b, 3000, "B")
    yield Result("Its peak memory, workers included", runs[25][1], 2000, "MB")
    yield Result("The time for 50 instruments over that for 5", runs[50][0] / runs[5][0], 15, "x")
