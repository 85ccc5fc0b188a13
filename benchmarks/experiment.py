"""Whole experiments, from no fitted model to the verdict, each in a new process."""

import importlib
from collections.abc import Iterator
from pathlib import Path

import core
from benchmarks.markets import market
from benchmarks.measure import Result, in_a_new_process, with_peak


def _timed(folder: Path, instruments: int) -> tuple[float, float]:
    workspace = market(folder, 0, instruments)
    importlib.import_module("lightgbm")
    _, taken, peak = with_peak(
        lambda progress: core.run_experiment(workspace, core.new_experiment(workspace, core.Design()).id, progress)
    )
    return taken, peak


def measure(folder: Path, b: float) -> Iterator[Result]:
    runs = {count: in_a_new_process(_timed, folder / str(count), count) for count in (1, 5, 25, 50)}
    yield Result("Experiment on 2,500 candles, every arm", runs[1][0] / b, 50, "B")
    yield Result("Experiment on 25 instruments", runs[25][0] / b, 3000, "B")
    yield Result("Its peak memory, workers included", runs[25][1], 2000, "MB")
    yield Result("The time for 50 instruments over that for 5", runs[50][0] / runs[5][0], 15, "x")
