"""Every habit over 10,000 trades, and what warnings add to an edit of the ticket."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import count
from pathlib import Path

import core
from benchmarks import trading
from benchmarks.measure import Result, seconds
from core.desk import order_warnings
from core.habits import memories
from core.paper import order_checks
from core.trading import books

BOOK = "live"
NOTES = ("I widened my stop and hoped", "bought after a big run", "sold too soon", "went in too big after a loss")


def _plant(workspace: core.Workspace) -> None:
    """Marks and words are written in, since only their number matters to the time."""
    store = workspace.store
    with store.write():
        store.run("UPDATE tags SET tag = 'fomo' WHERE tag = 'tag 0'")
        store.run(
            """UPDATE handlings SET widened_stop = trade_id % 5 = 0, early_exit = trade_id % 3 = 0,
               overstayed = trade_id % 11 = 0, handling_cost = trade_id % 1000 - 400"""
        )
        for number in range(10, trading.TRADES, 10):
            store.run("UPDATE trades SET note = ? WHERE id = ?", f"{NOTES[number // 10 % 4]}, {number}", number)


def _find_every_habit(workspace: core.Workspace) -> None:
    with workspace.store.write():
        workspace.store.run("UPDATE habit_reviews SET changes = changes + 1")
    assert len(core.journal.read_habits(workspace, BOOK).habits) >= 7


def _warn(workspace: core.Workspace, order: core.Order) -> float:
    """What `quote` does for warnings and the trader's record, and nothing else of it. Each edit has a new quantity."""
    book = books.get(workspace.store, BOOK)
    drafted = order_checks.draft(workspace, book, order)
    standing, at = order_checks.rules_for(workspace, book, drafted, drafted.cost - Decimal(str(order.stop)))
    quantities = count(order.quantity)

    def edit() -> None:
        edited = replace(drafted, quantity=next(quantities))
        concerns = order_warnings.concerns_of(workspace, book, edited, standing, at, order.tags)
        concerns = order_warnings.with_own_words(workspace, book, concerns, order.reason)
        assert concerns.warnings and order_warnings.own_record(workspace, book, order.tags)

    edit()  # the Desk's first draw
    return seconds(edit, 15)


def measure(folder: Path, b: float) -> Iterator[Result]:
    workspace = core.open_workspace(home=folder)
    trading.fill_a_book(workspace, trading.store_instruments(workspace))
    _plant(workspace)
    yield Result("Every habit over 10,000 trades", seconds(lambda: _find_every_habit(workspace), 5) / b, 10, "B")
    assert not memories.due(workspace.store)
    close = float(workspace.timeline("SHARE0").candles.close[-1])
    levels = round(close * 0.97, 2), round(close * 1.06, 2)
    order = core.Order("SHARE0", core.Side.LONG, 500, *levels, tags=("fomo",), reason="buying after the big run")
    yield Result("Warnings on an edit of the ticket, with those trades", _warn(workspace, order) / b, 0.3, "B")
