"""Scans, each in a new process, so that only what is on disk is kept from the one before."""

import multiprocessing
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import core
from benchmarks.measure import Result, peak_megabytes, random_candles, seconds
from core.market import series
from core.market.candles import Candles

FEW, MANY, STUDIED, CANDLES = 50, 500, 50, 2500


def _add(folder: Path, seeds: range) -> None:
    workspace = core.open_workspace(home=folder)
    for seed in seeds:
        history = Candles.from_frame(random_candles(CANDLES, seed).reset_index())
        series.add(workspace.store, f"SHARE{seed}", history, "benchmark", workspace.now())
        if seed < STUDIED:
            core.study(workspace, [f"SHARE{seed}"])
        else:
            core.analyze(workspace, f"SHARE{seed}")


def _scan(folder: Path) -> tuple[float, float]:
    workspace = core.open_workspace(home=folder)
    core.analyze(workspace, "SHARE0")  # loads LightGBM
    return seconds(lambda: core.run_scan(workspace)), peak_megabytes(os.getpid())


def measure(folder: Path, b: float) -> Iterator[Result]:
    taken, fresh = [], partial(ProcessPoolExecutor, mp_context=multiprocessing.get_context("spawn"))
    core.open_workspace(home=folder)
    for seeds in (range(FEW), range(FEW, MANY)):
        with fresh(2) as workers:
            list(workers.map(partial(_add, folder), (seeds[::2], seeds[1::2])))
        for _run in ("first", "repeat"):
            with fresh(1) as worker:
                taken.append(worker.submit(_scan, folder).result())
    _, (few, _), (first, first_peak), (many, peak) = taken
    print(f"A day's first scan of {MANY - FEW} of them, with the year's models fitted: {first / b:.0f} B.")
    yield Result(f"Repeat scan of {MANY} instruments", many / b, 300, "B")
    yield Result("Peak memory, first or repeat", max(first_peak, peak), 1000, "MB")
    yield Result(f"A repeat's time over that of {FEW}", many / few, 12, "x")
