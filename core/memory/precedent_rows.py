"""Closed trades as rows of numbers, in the store and in memory."""

import threading
from collections import defaultdict
from datetime import date
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.memory import gate
from core.memory.records import Provenance
from core.memory.thesis import Thesis
from core.regime import STATE_SIZE
from core.setups import Setup
from core.side import Side
from core.store.connection import Store, marks
from core.trading.trade import Trade

LEAST_RISK_IN_ATRS = 0.5
ROW = np.dtype(
    [
        ("number", "i8"),
        ("symbol", "S30"),
        ("side", "S5"),
        ("setup", "S12"),
        ("decided_on", "datetime64[D]"),
        ("known_on", "datetime64[D]"),
        ("provenance", "S8"),
        ("regime", "S34"),
        ("r", "f8"),
        ("is_set_apart", "?"),
        ("gain_in_atrs", "f8"),
        ("days_held", "f8"),
        ("state", "f8", STATE_SIZE),
    ]
)
Rows = NDArray[np.void]


def add(store: Store, number: int, trade: Trade, provenance: Provenance, thesis: Thesis | None) -> None:
    """A trade made on too little history has no state, and is near nothing."""
    assert trade.entry and trade.exit
    an_atr = thesis.atr / float(thesis.close) * float(trade.entry.value) if thesis else 0
    # A stop a few paise away would turn a few rupees into many R, and outweigh every other precedent.
    r = trade.risk and float(trade.realised) / max(float(trade.risk), LEAST_RISK_IN_ATRS * an_atr)
    gain = float(trade.realised + trade.charges.total) / an_atr if an_atr else 0
    days = trade.decided_on.isoformat(), trade.exit.day.isoformat()
    symbol, setup, state = (thesis.symbol, thesis.setup, thesis.state) if thesis else (trade.symbol, None, None)
    is_set_apart = bool(thesis and gate.holds_back(thesis.confounders))
    vector = np.array(state or [np.nan] * STATE_SIZE, "<f8").tobytes()
    values = number, symbol, trade.side, setup or "", *days, provenance, thesis.regime.broadly if thesis else ""
    store.run(
        f"INSERT INTO precedents VALUES ({marks(ROW.names or ())})",
        *values,
        r,
        is_set_apart,
        gain,
        trade.days_held,
        vector,
    )


def select(store: Store, where: str, *values: object) -> Rows:
    cursor = store.run(f"SELECT * FROM precedents WHERE {where}", *values)
    return np.fromiter(((*row[:-1], np.frombuffer(row[-1], "<f8")) for row in cursor), ROW)


def known(rows: Rows, day: date, set_aside: frozenset[int]) -> Rows:
    kept: Rows = rows[(rows["known_on"] <= np.datetime64(day)) & ~np.isin(rows["number"], list(set_aside))]
    return kept


def counted_once(rows: Rows) -> Rows:
    """One signal counts once: as the trader's first fair attempt at it, or else as its shadow or its replay."""
    rows = rows[(rows["provenance"] != b"manual") & np.isfinite(rows["r"])]
    rows = rows[np.lexsort((rows["number"], rows["provenance"] != b"traded", rows["decided_on"], rows["symbol"]))]
    repeats = (rows["symbol"][1:] == rows["symbol"][:-1]) & (rows["decided_on"][1:] == rows["decided_on"][:-1])
    counted: Rows = rows[np.concatenate([[True], ~repeats])] if len(rows) else rows
    return counted


class Index:
    """Rows are only ever added, so each process reads each once. They are kept by side and setup."""

    def __init__(self) -> None:
        self.newest = 0
        self.by_idea: dict[tuple[bytes, bytes], Rows] = {}
        self.own: Rows = np.empty(0, ROW)

    def catch_up(self, store: Store) -> None:
        added = select(store, "memory_id > ? ORDER BY memory_id", self.newest)
        if not len(added):
            return
        by_idea = dict(self.by_idea)  # other threads may be reading the old one
        for side, setup in set(zip(added["side"].tolist(), added["setup"].tolist(), strict=True)):
            new = added[(added["side"] == side) & (added["setup"] == setup)]
            by_idea[side, setup] = np.concatenate([by_idea.get((side, setup), added[:0]), new])
        own = np.concatenate([self.own, added[~np.isin(added["provenance"], [b"replayed", b"shadow"])]])
        self.newest, self.by_idea, self.own = int(added["number"][-1]), by_idea, own

    def of(self, side: Side, setup: Setup | None) -> list[Rows]:
        """With no setup, those of every setup and of none."""
        wanted = side.encode(), setup.encode() if setup else None
        return [
            rows for (its_side, its), rows in self.by_idea.items() if its_side == wanted[0] and wanted[1] in (None, its)
        ]


_indexes: dict[tuple[Path, str], Index] = defaultdict(Index)
_loading = threading.Lock()


def index_of(store: Store) -> Index:
    with _loading:
        index = _indexes[store.path, store.uid]
        index.catch_up(store)
        return index


def release(store: Store) -> None:
    """For a store that is being thrown away."""
    with _loading:
        _indexes.pop((store.path, store.uid), None)
