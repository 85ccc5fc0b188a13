"""Importing 50,000 fills, each an order of its own, up to where the money went and the habits."""

import os
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from time import perf_counter

import numpy as np

import core
from benchmarks.measure import Result, in_a_new_process, peak_megabytes, random_candles

FILLS, SHARES, CANDLES = 50_000, 100, 2500
HEADER = (
    "symbol,isin,trade_date,exchange,segment,series,trade_type,quantity,price,trade_id,order_id,order_execution_time"
)


def write_fills(path: Path, count: int) -> Path:
    """Purchases and sales in each share, at its closes. A sale is of all or half of what is held."""
    random = np.random.default_rng(0)
    rows: list[str] = []
    for share in range(SHARES):
        closes = random_candles(CANDLES, share)["close"]
        held = 0
        for at in np.sort(random.integers(300, CANDLES, count // SHARES)):
            is_purchase = not held or random.random() < 0.4
            quantity = int(random.integers(1, 100)) if is_purchase else max(held // int(random.integers(1, 3)), 1)
            held += quantity if is_purchase else -quantity
            day, number = f"{closes.index[at]:%Y-%m-%d}", len(rows) + 1
            terms = f"{'buy' if is_purchase else 'sell'},{quantity},{closes.iloc[at]},{number},{number}"
            rows.append(f"SHARE{share},,{day},NSE,EQ,EQ,{terms},{day}T10:00:00")
    path.write_text("\n".join([HEADER, *rows]))
    return path


def store_prices(folder: Path, profile: str) -> None:
    files = (core.PriceFile(f"SHARE{at}.csv", random_candles(CANDLES, at).to_csv().encode()) for at in range(SHARES))
    core.import_files(core.open_workspace(profile, home=folder), list(files))


def _import(path: Path, profile: str) -> tuple[float, float, float]:
    """Its seconds, the longest of them between two reports of progress, and the peak megabytes."""
    workspace = core.open_workspace(profile, home=path.parent)
    started, reports = perf_counter(), list[float]()
    read = core.tradebook.read_tradebook(workspace, core.files_at([path]))
    done = core.tradebook.import_tradebook(workspace, read, "b", progress=lambda *_: reports.append(perf_counter()))
    assert core.read_journal(workspace, "b").money.count and core.journal.read_habits(workspace, "b")
    assert done.fills == len(read.fills) and not done.left_out
    silence = max(later - earlier for earlier, later in pairwise(reports))
    return perf_counter() - started, silence, peak_megabytes(os.getpid())


def measure(folder: Path, b: float) -> Iterator[Result]:
    tenth, whole = write_fills(folder / "tenth.csv", FILLS // 10), write_fills(folder / "whole.csv", FILLS)
    small, _, _ = in_a_new_process(_import, tenth, "small")
    bare, silence, peak = in_a_new_process(_import, whole, "bare")
    in_a_new_process(store_prices, folder, "priced")
    priced, _, priced_peak = in_a_new_process(_import, whole, "priced")
    yield Result("50,000 fills into a profile with no prices", bare / b, 800, "B")
    yield Result("The same, with candles for all 100 shares", priced / b, 800, "B")
    yield Result("Their peak memory", max(peak, priced_peak), 500, "MB")
    yield Result("Ten times the fills", bare / small, 12, "x")
    yield Result("The longest wait for a report of progress", silence / b, 20, "B")
