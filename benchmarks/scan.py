"""Scans, each in a new process, so that only what is on disk is kept from the one before."""

import os
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import core
from benchmarks.measure import Result, in_a_new_process, peak_megabytes, random_candles, seconds
from core.market import series
from core.market.candles import Candles

FEW, MANY, CANDLES = 50, 500, 2500
BOOK, START = "evenings", date(2025, 12, 22)


def _add(workspace: core.Workspace, seeds: range) -> None:
    for seed in seeds:
        history = Candles.from_frame(random_candles(CANDLES, seed).reset_index())
        series.add(workspace.store, {f"SHARE{seed}": history}, "benchmark", workspace.now())


def _scan(folder: Path) -> tuple[float, float]:
    workspace = core.open_workspace(home=folder)
    return seconds(lambda: core.run_scan(workspace, BOOK)), peak_megabytes(os.getpid())


def _next_days_scan(workspace: core.Workspace) -> tuple[float, float]:
    core.advance(workspace, BOOK)
    return in_a_new_process(_scan, workspace.home)


def measure(folder: Path, b: float) -> Iterator[Result]:
    few, many = (core.open_workspace(home=folder / str(count)) for count in (FEW, MANY))
    for workspace, count in ((few, FEW), (many, MANY)):
        _add(workspace, range(count))
        core.new_book(workspace, BOOK, START)
    first, first_peak = in_a_new_process(_scan, many.home)
    yield Result(f"First-ever scan of {MANY} shares", first / b, 300, "B")
    yield Result("A new day's, with nothing remembered", _next_days_scan(many)[0] / b, 60, "B")
    lessons = [sum(core.study(each).added.values()) for each in (few, many)][-1]
    new_day, peak = _next_days_scan(many)
    yield Result(f"A new day's, with {lessons:,} lessons", new_day / b, 60, "B")
    repeat = in_a_new_process(_scan, many.home)[0]
    yield Result("A repeat", repeat / b, 300, "B")
    yield Result(f"Its time over that of {FEW}", repeat / in_a_new_process(_scan, few.home)[0], 12, "x")
    yield Result("Peak memory", max(first_peak, peak), 1000, "MB")
