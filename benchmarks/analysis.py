"""An analysis without outside services."""

import importlib
import shutil
import statistics
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import core
from benchmarks.measure import MARKET, Result, random_candles, seconds


def _prepare(folder: Path, files: list[core.PriceFile]) -> list[str]:
    workspace = core.open_workspace(home=folder)
    core.import_files(workspace, files)
    core.study(workspace)
    return core.symbols(workspace)[:5]


def measure(folder: Path, b: float) -> Iterator[Result]:
    if MARKET.is_dir():
        files = core.files_at([MARKET])
    else:
        print("../shared/market is absent, so random candles of the same size stand in.")
        files = [core.PriceFile(f"R{n}.csv", random_candles(5000, n).to_csv().encode()) for n in range(25)]
    with ProcessPoolExecutor(1) as other:  # so that this process's caches stay cold
        symbols = other.submit(_prepare, folder, files).result()
    shutil.rmtree(folder / "models")
    for library in ("lightgbm", "scipy.ndimage", "scipy.special", "core.loop", "core.upkeep.profiles"):
        importlib.import_module(library)

    def analysis_of(symbol: str, repeats: int) -> float:
        return seconds(lambda: core.analyze(core.open_workspace(home=folder), symbol), repeats)

    yield Result(
        "First analysis, with training (slowest of five)", max(analysis_of(s, 1) for s in symbols) / b, 18, "B"
    )
    yield Result("Repeat analysis", statistics.median(analysis_of(s, 9) for s in symbols) / b, 2, "B")
