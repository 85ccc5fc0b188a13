"""An ordinary evening in a book of 5,000 fills: adding the day's file, and reading Tonight."""

from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

import core
from benchmarks.measure import Result, in_a_new_process, random_candles
from benchmarks.tradebook import CANDLES, HEADER, SHARES, store_prices, write_fills

FILLS, IN_A_DAY = 5000, 8


def _add(workspace: core.Workspace, path: Path) -> None:
    core.tradebook.import_tradebook(workspace, core.tradebook.read_tradebook(workspace, core.files_at([path])), "b")


def _make_the_book(folder: Path) -> None:
    """Half of its holdings have a stop."""
    store_prices(folder, "default")
    workspace = core.open_workspace(home=folder)
    _add(workspace, write_fills(folder / "years.csv", FILLS))
    held = [trade for trade in core.list_trades(workspace, "b") if trade.is_working]
    for trade in held:
        if int(trade.symbol.removeprefix("SHARE")) < SHARES // 2:
            core.tradebook.set_stop(workspace, trade.id, round(float(trade.cost) * 0.9, 2))


def _the_days_file(path: Path) -> Path:
    rows = []
    for share in range(IN_A_DAY):
        closes = random_candles(CANDLES, share)["close"]
        day, number = f"{closes.index[-1]:%Y-%m-%d}", FILLS + 1 + share
        rows.append(f"SHARE{share},,{day},NSE,EQ,EQ,buy,10,{closes.iloc[-1]},{number},{number},{day}T14:00:00")
    path.write_text("\n".join([HEADER, *rows]))
    return path


def _evening(path: Path) -> tuple[float, float]:
    """Seconds for the file, and then for what a page reads to show Tonight. No cache is warm."""
    workspace = core.open_workspace(home=path.parent)
    started = perf_counter()
    _add(workspace, path)
    added = perf_counter()
    core.settle(workspace, "b")
    book = core.get_book(workspace, "b")
    assert core.funds(workspace, book).without_stop
    kinds = {concern.kind for concern in core.scan.read_tonight(workspace, book).concerns}
    assert {"stop_broken", "no_stop"} <= kinds
    return added - started, perf_counter() - added


def measure(folder: Path, b: float) -> Iterator[Result]:
    in_a_new_process(_make_the_book, folder)
    adding, showing = in_a_new_process(_evening, _the_days_file(folder / "today.csv"))
    yield Result("A day's file into a book of 5,000 fills, and Tonight", (adding + showing) / b, 40, "B")
    yield Result("Of that, Tonight", showing / b, 40, "B")
