"""Precedents and the Memory page's query with 100,000 memories: the demo's own, many times over."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import core
from benchmarks.measure import Result, seconds
from core.memory import similar_trades
from core.store.connection import Store

MEMORIES, PAGE = 100_000, 20
SYMBOLS = ("SIM-BANK", "SIM-INDEX", "SIM-SOFT", "SIM-STEEL")


def multiply(store: Store) -> None:
    """Each copy is of another symbol, so that none is dropped as a repeat."""
    last = store.value("SELECT max(id) FROM memories")
    kept = {table: [row[1] for row in store.run(f"PRAGMA table_info({table})")] for table in ("memories", "precedents")}
    with store.write():
        for copy in range(1, MEMORIES // store.value("SELECT count(*) FROM precedents") + 1):
            changed = {"uuid": f"uuid || {copy}", "symbol": f"symbol || {copy}", "trade_id": "NULL"}
            changed |= {name: f"{name} + {copy * last}" for name in ("id", "memory_id")}
            for table, which in (("memories", "kind = 'outcome' AND id"), ("precedents", "memory_id")):
                columns = ", ".join(changed.get(name, name) for name in kept[table])
                store.run(f"INSERT INTO {table} SELECT {columns} FROM {table} WHERE {which} <= ?", last)


def _page(workspace: core.Workspace, wanted: core.MemoryFilter) -> object:
    return core.teaching.count_memories(workspace, wanted), core.list_memories(workspace, wanted, limit=PAGE)


def measure(folder: Path, b: float) -> Iterator[Result]:
    demo = core.open_workspace("demo", home=folder)
    core.teaching.count_memories(demo)
    multiply(demo.store)
    assert core.teaching.count_memories(demo) >= MEMORIES
    snapshots = [core.analyze(demo, symbol, book).snapshot for symbol in SYMBOLS for book in ("live", "practice")]
    finds = [
        partial(similar_trades.find, demo.store, at, side, at.day, frozenset())
        for at in snapshots
        for side in core.Side
    ]
    yield Result(
        "Precedents among 100,000 memories, slowest of 16", max(seconds(find, 3) for find in finds) / b, 1, "B"
    )
    queries = [
        core.MemoryFilter(known_by=demo.today),
        core.MemoryFilter(words="long trend"),
        core.MemoryFilter(words="gapped", regime="high volatility", kind=core.MemoryKind.OUTCOME),
        core.MemoryFilter(symbol="SIM-BANK7", provenance=core.Provenance.REPLAYED),
        core.MemoryFilter(status=core.MemoryStatus.WRONG),
    ]
    yield Result(
        "The Memory page's query, slowest of 5",
        max(seconds(partial(_page, demo, each), 3) for each in queries) / b,
        3,
        "B",
    )
