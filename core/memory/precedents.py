"""The journal's channel: closed trades whose market resembled this one. Every statistic comes from here."""

import threading
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core import formats, intervals
from core.intervals import Estimate
from core.memory.records import Provenance
from core.memory.thesis import Thesis
from core.regime import NEAR, STATE_SIZE, distance
from core.side import Side
from core.store.connection import Store
from core.timeline import Snapshot
from core.trading.statistics import ENOUGH, ENOUGH_MONTHS
from core.trading.trade import Trade

TO_READ = 3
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
        ("r", "f8"),
        ("state", "f8", STATE_SIZE),
    ]
)
Rows = NDArray[np.void]


@dataclass(frozen=True)
class BaseRate:
    """How all the near precedents ended, after charges."""

    members: frozenset[int]
    won: Estimate
    mean_r: Estimate
    is_of_other_setups: bool = False  # today has none, so these are context and no evidence

    @property
    def count(self) -> int:
        return len(self.members)

    @property
    def is_thin(self) -> bool:
        return self.count < ENOUGH or self.mean_r.months < ENOUGH_MONTHS

    @property
    def is_evidence(self) -> bool:
        return not (self.is_thin or self.is_of_other_setups)

    @property
    def loses(self) -> bool:
        return self.is_evidence and self.mean_r.mean < 0

    @property
    def clearly_loses(self) -> bool:
        return self.is_evidence and self.mean_r.high < 0

    @property
    def clearly_pays(self) -> bool:
        return self.is_evidence and self.mean_r.low > 0

    def __str__(self) -> str:
        won, r = self.won, self.mean_r
        what = "setups in like markets" if self.is_of_other_setups else "like this"
        ends = [formats.number(end, signed=True) for end in (r.low, r.high)]
        spread = " to ".join(ends) if r.months > 2 else "too few months for an interval"
        return (
            f"{formats.number(self.count, 0)} {what}, {won.mean:.0%} won ({won.low * 100:.0f} to {won.high:.0%}), "
            f"{formats.r_multiple(r.mean)} after charges ({spread})"
        )


@dataclass(frozen=True)
class Precedents:
    base_rate: BaseRate | None = None
    nearest: tuple[int, ...] = ()
    last_like_this: int | None = None
    last_here: int | None = None  # the trader's last trade in this instrument, like this or not


def add(store: Store, number: int, trade: Trade, provenance: Provenance, thesis: Thesis | None) -> None:
    """A trade made on too little history has no state, and is near nothing."""
    assert trade.entry and trade.exit
    # A stop a few paise away would turn a few rupees into many R, and outweigh every other precedent.
    least_risk = LEAST_RISK_IN_ATRS * thesis.atr / float(thesis.close) * float(trade.entry.value) if thesis else 0
    r = trade.risk and float(trade.realised) / max(float(trade.risk), least_risk)
    days = trade.decided_on.isoformat(), trade.exit.day.isoformat()
    symbol, setup, state = (thesis.symbol, thesis.setup, thesis.state) if thesis else (trade.symbol, None, None)
    vector = np.array(state or [np.nan] * STATE_SIZE, "<f8").tobytes()
    values = number, symbol, trade.side, setup or "", *days, provenance, r, vector
    store.run("INSERT INTO precedents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", *values)


_loaded: dict[tuple[Path, str], Rows] = {}
_loading = threading.Lock()


def _all(store: Store) -> Rows:
    """Rows are only ever added, so each process reads each of them once."""
    with _loading:
        key = store.path, store.uid
        rows = _loaded.get(key, np.empty(0, ROW))
        newest = int(rows["number"][-1]) if len(rows) else 0
        new = store.run("SELECT * FROM precedents WHERE memory_id > ? ORDER BY memory_id", newest)
        if added := [(*row[:-1], np.frombuffer(row[-1], "<f8")) for row in new]:
            rows = _loaded[key] = np.concatenate([rows, np.array(added, ROW)])
        return rows


def _counted_once(rows: Rows) -> Rows:
    """One signal counts once: as the trader's first attempt at it, or else as its shadow or its replay."""
    rows = rows[np.lexsort((rows["number"], rows["provenance"] != b"traded", rows["decided_on"], rows["symbol"]))]
    repeats = (rows["symbol"][1:] == rows["symbol"][:-1]) & (rows["decided_on"][1:] == rows["decided_on"][:-1])
    return rows[np.concatenate([[True], ~repeats])] if len(rows) else rows


def _latest(rows: Rows) -> int | None:
    return int(rows["number"][np.lexsort((rows["number"], rows["known_on"]))[-1]]) if len(rows) else None


def find(store: Store, snapshot: Snapshot, side: Side, today: date, set_aside: frozenset[int]) -> Precedents:
    """Across all instruments. On a day with a setup, only trades of that setup are compared.

    Statistics stop at the snapshot's candle. The trader's own trades are remembered up to `today`, which is
    later when the live book's prices are old.
    """
    rows, state, setup = _all(store), np.array(snapshot.state), snapshot.setups.get(side)
    usable = (rows["known_on"] <= np.datetime64(today)) & ~np.isin(rows["number"], list(set_aside))
    same_idea = usable & (rows["side"] == side.encode())
    if setup:
        same_idea &= rows["setup"] == setup.encode()
    near = same_idea & (distance(rows["state"], state) <= NEAR)
    own = usable & (rows["provenance"] != b"replayed") & (rows["provenance"] != b"shadow")
    here = rows["symbol"] == snapshot.symbol.encode()
    is_fair = (rows["provenance"] != b"manual") & np.isfinite(rows["r"])
    counted = _counted_once(rows[near & is_fair & (rows["known_on"] <= np.datetime64(snapshot.day))])
    base_rate = None
    if len(counted):
        r, days = counted["r"], counted["decided_on"]
        members = frozenset(counted["number"].tolist())
        base_rate = BaseRate(members, intervals.share_of(r > 0, days), intervals.mean_of(r, days), setup is None)
    nearest = counted["number"][np.argsort(distance(counted["state"], state), kind="stable")[:TO_READ]]
    like_this = own & (near | (same_idea & here & bool(setup)))
    return Precedents(base_rate, tuple(nearest.tolist()), _latest(rows[like_this]), _latest(rows[own & here]))
