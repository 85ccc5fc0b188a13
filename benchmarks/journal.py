"""The Journal's first screen, for 10,000 positions in a broker's book."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import core
from benchmarks.measure import Result, random_candles, seconds
from core.market.instruments import NIFTY

POSITIONS, SHARES, CANDLES = 10_000, 100, 2500
APART = 20  # candles from one position in a share to the next


def _tradebook() -> core.PriceFile:
    """Every other position is added to, and each share's last is still open."""
    random = np.random.default_rng(0)
    rows = ["date,symbol,side,quantity,price"]
    for share in range(SHARES):
        closes = random_candles(CANDLES, share)["close"]
        starts = range(CANDLES - APART * POSITIONS // SHARES, CANDLES, APART)
        for number, start in enumerate(starts):
            quantity, lots = int(random.integers(1, 100)), 1 + number % 2
            fills = [(start + lot, "buy", quantity) for lot in range(lots)]
            if start != starts[-1]:
                fills.append((start + int(random.integers(3, APART - 1)), "sell", quantity * lots))
            for at, side, count in fills:
                rows.append(f"{closes.index[at]:%Y-%m-%d},SHARE{share},{side},{count},{closes.iloc[at]}")
    return core.PriceFile("tradebook.csv", "\n".join(rows).encode())


def _first_screen(workspace: core.Workspace) -> None:
    money = core.read_journal(workspace, "b").money
    assert (money.count, money.compared, money.open_count) == (POSITIONS, POSITIONS, SHARES)


def measure(folder: Path, b: float) -> Iterator[Result]:
    workspace = core.open_workspace(home=folder)
    names = enumerate([*(f"SHARE{share}" for share in range(SHARES)), NIFTY])
    files = [core.PriceFile(f"{name}.csv", random_candles(CANDLES, seed).to_csv().encode()) for seed, name in names]
    core.import_files(workspace, files)
    core.tradebook.import_tradebook(workspace, core.tradebook.read_tradebook(workspace, [_tradebook()]), "b")
    yield Result(
        "Where the money went, over 10,000 positions", seconds(lambda: _first_screen(workspace), 5) / b, 10, "B"
    )
    taken = seconds(lambda: core.journal.read_exits(workspace, "b").grid, 5)
    yield Result("A grid of 25 exits over them", taken / b, 40, "B")
