"""A short command from start to end, against importing pandas."""

import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import core
from benchmarks.measure import ROOT, Result, random_candles, seconds

PAIRS = 21


def _with_an_open_trade(folder: Path) -> None:
    workspace = core.open_workspace(home=folder)
    candles = random_candles(2500)
    core.import_files(workspace, [core.PriceFile("SHARE.csv", candles.to_csv().encode())])
    core.new_book(workspace, "practice", candles.index[-10].date())
    close = candles["close"].iloc[-10]
    core.place(workspace, core.Order("SHARE", core.Side.LONG, 10, round(close * 0.9), round(close * 1.2)), "practice")
    core.advance(workspace, "practice", 1)
    assert [trade.status for trade in core.list_trades(workspace, "practice")] == [core.TradeStatus.OPEN]


def measure(folder: Path, b: float) -> Iterator[Result]:
    _with_an_open_trade(folder)
    # Python keeps bytecode unless it is told not to, and pandas has had its own since it was installed.
    environment = os.environ | {"TRADEMIND_HOME": str(folder), "PYTHONDONTWRITEBYTECODE": ""}

    def python(*arguments: str) -> float:
        command = [sys.executable, *arguments]
        return seconds(lambda: subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, check=True))

    ratios = [python("-m", "trademind", "book", "list") / python("-c", "import pandas") for _ in range(PAIRS)]
    yield Result("`book list`, over importing pandas", statistics.median(ratios), 2, "x")
