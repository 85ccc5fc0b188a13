"""A million rows into a profile, from one CSV and from a zip of many, in a process of their own."""

import multiprocessing
import os
import sqlite3
import time
import zipfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

import pandas as pd

import core
from benchmarks.measure import Result, peak_megabytes, random_candles, seconds

CANDLES = 5000
FILES = 400  # of ten years each


def _write(path: Path, symbols: int) -> Path:
    frames = (random_candles(CANDLES, seed).assign(symbol=f"S{seed}") for seed in range(symbols))
    pd.concat(frames).to_csv(path)
    return path


def _write_many(path: Path) -> Path:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for seed in range(FILES):
            archive.writestr(f"S{seed}.csv", random_candles(1_000_000 // FILES, seed).to_csv())
    return path


def _plainly(path: Path) -> None:
    frame = pd.read_csv(path)
    with closing(sqlite3.connect(path.with_suffix(".sqlite"))) as db, db:
        db.execute("CREATE TABLE candles (date, open, high, low, close, volume, symbol)")
        db.executemany("INSERT INTO candles VALUES (?, ?, ?, ?, ?, ?, ?)", frame.itertuples(index=False, name=None))


def _import(path: Path, profile: str) -> tuple[float, float]:
    workspace = core.open_workspace(profile, home=path.parent)
    return seconds(lambda: core.import_files(workspace, core.files_at([path]))), peak_megabytes(os.getpid())


def _slowest_trade_during(path: Path, other: ProcessPoolExecutor) -> float:
    workspace = core.open_workspace("busy", home=path.parent)
    core.import_files(workspace, [core.PriceFile("ACME.csv", random_candles(50).to_csv().encode())])
    order = core.Order("ACME", core.Side.LONG, 1, 1, 99_999)
    waits = []
    running = other.submit(_import, path, "busy")
    while not running.done():
        waits.append(seconds(lambda: core.cancel_order(workspace, core.place(workspace, order).trade.id)))
        time.sleep(0.1)
    running.result()
    return max(waits)


def measure(folder: Path, b: float) -> Iterator[Result]:
    """Both imports are timed against the same baseline: the one large file, read and stored with no checks."""
    tenth = _write(folder / "tenth.csv", 20)
    million = _write(folder / "million.csv", 200)
    zipped = _write_many(folder / "many.zip")
    plain = seconds(lambda: _plainly(million))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as other:
        small, _ = other.submit(_import, tenth, "small").result()
        large, peak = other.submit(_import, million, "large").result()
        many, _ = other.submit(_import, zipped, "many").result()
        slowest = _slowest_trade_during(million, other)
    yield Result("A million rows, over read_csv plus executemany", large / plain, 3, "x")
    yield Result("Its peak memory", peak, 1000, "MB")
    yield Result(f"As many rows in {FILES} files, over the same", many / plain, 3, "x")
    yield Result("Ten times the rows", large / small, 12, "x")
    yield Result("Slowest order and cancellation made meanwhile", slowest, 1, "s")
