"""Timing, and the unit B."""

import math
import multiprocessing
import os
import re
import statistics
import time
import warnings
import zipfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

import core

T = TypeVar("T")
ROOT = Path(__file__).resolve().parents[1]
MARKET = ROOT.parent / "shared" / "market"
UNIVERSE = ROOT.parent / "shared" / "universe" / "most-traded.zip"


@dataclass(frozen=True)
class Result:
    name: str
    value: float
    target: float
    unit: str
    least: float = -math.inf  # `target` is the most

    @property
    def holds(self) -> bool:
        return self.least <= self.value <= self.target

    @property
    def aim(self) -> str:
        ends = {f"at least {self.least:g}": self.least, f"at most {self.target:g}": self.target}
        return ", ".join(words for words, end in ends.items() if math.isfinite(end))


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def peak_megabytes(pid: int) -> float:
    """Linux only. 0 for a process that has ended."""
    with suppress(OSError, IndexError):
        return int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024 / 1e6
    return 0


def in_a_new_process(work: Callable[..., T], *given: object) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        return fresh.submit(work, *given).result()


def with_peak(work: Callable[[core.Progress], T]) -> tuple[T, float, float]:
    """Its result, its seconds, and the sum of this process's peak megabytes and its workers'."""
    peaks = dict[int, float]()

    def watch(share: float, words: str) -> None:
        for pid in (os.getpid(), *(child.pid or 0 for child in multiprocessing.active_children())):
            peaks[pid] = peak_megabytes(pid) or peaks.get(pid, 0)

    started = time.perf_counter()
    result = work(watch)
    taken = time.perf_counter() - started
    watch(1, "")
    return result, taken, sum(peaks.values())


def random_candles(count: int, seed: int = 0) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    close = 1000 * np.exp(np.cumsum(random.normal(0, 0.012, count)))
    opening = close * np.exp(random.normal(0, 0.008, count))
    reach = 1 + random.uniform(0, 0.01, count)
    prices = {
        "open": opening,
        "high": np.maximum(opening, close) * reach,
        "low": np.minimum(opening, close) / reach,
        "close": close,
    }
    days = pd.bdate_range(end="2025-12-31", periods=count, name="date")
    return pd.DataFrame(prices, index=days).round(2).assign(volume=random.integers(10**5, 10**7, count))


def real_market(folder: Path) -> core.Workspace | None:
    if not MARKET.is_dir():
        print("../shared/market is absent, so what needs real candles is left out.")
        return None
    workspace = core.open_workspace(home=folder)
    core.import_files(workspace, core.files_at([MARKET]))
    return workspace


def real_universe(folder: Path, most: int | None = None) -> core.Workspace | None:
    """Every share of ../shared/universe, or the `most` with the longest histories."""
    if not UNIVERSE.is_file():
        print("../shared/universe is absent, so what needs it is left out.")
        return None
    with zipfile.ZipFile(UNIVERSE) as archive:
        longest = sorted(archive.infolist(), key=lambda each: -archive.read(each).count(b"\n"))[:most]
        files = [core.PriceFile(each.filename, archive.read(each)) for each in longest]
    workspace = core.open_workspace(home=folder)
    core.import_files(workspace, files)
    return workspace


def unit_b() -> float:
    """backtesting.py's time for a simple stop-and-target strategy over 2,500 candles."""
    from backtesting import Backtest, Strategy

    class StopAndTarget(Strategy):  # type: ignore[misc]
        def init(self) -> None:
            self.average: Any = self.I(lambda: pd.Series(self.data.Close).rolling(50).mean())

        def next(self) -> None:
            close = self.data.Close[-1]
            if not self.position and close > self.average[-1]:
                self.buy(size=10, sl=close * 0.97, tp=close * 1.06)

    test = Backtest(random_candles(2500).rename(columns=str.title), StopAndTarget, cash=10**7, finalize_trades=True)
    with warnings.catch_warnings(action="ignore"):
        return seconds(test.run, 15)
