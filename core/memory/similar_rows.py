"""Closed trades as rows of numbers."""

import struct
import uuid
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.market.candles import Mask
from core.memory import confounders
from core.memory.records import Provenance
from core.memory.thesis import Thesis
from core.store.connection import Store, Values
from core.technicals.regime import STATE_SIZE, BroadRegime
from core.technicals.setups import BUILT_IN_NAMES
from core.trading.market_control import DayResult
from core.trading.trade import Trade

REVISION = "precedents_revision"
LEAST_RISK_IN_ATRS = 0.5
STATE = struct.Struct(f"<{STATE_SIZE}d")
ROW = np.dtype(
    [
        ("number", "i8"),
        ("symbol", "S30"),
        ("side", "S5"),
        ("decided_on", "datetime64[D]"),
        ("known_on", "datetime64[D]"),
        ("provenance", "S8"),
        ("trend", "S8"),
        ("volatility", "S6"),
        ("r", "f8"),
        ("is_set_apart", "?"),
        ("gain_in_atrs", "f8"),
        ("days_held", "f8"),
        ("edge", "f8"),  # its R less what the same plan made in the whole market that day
        ("edge_known_on", "datetime64[D]"),
        ("state", "<f8", STATE_SIZE),
    ]
)
AS_STORED = np.dtype([*ROW.descr[:-1], ("state", f"V{ROW['state'].itemsize}")])
COLUMNS = ", ".join(["memory_id", *(ROW.names or ())[1:]])
Rows = NDArray[np.void]


def _an_atr(trade: Trade, thesis: Thesis | None) -> float:
    """In rupees, on the whole position."""
    return thesis.atr / float(thesis.close) * float(trade.entry.value) if thesis and trade.entry else 0


def weighed_r(trade: Trade, thesis: Thesis | None) -> float | None:
    """A stop a few paise away would turn a few rupees into many R, and outweigh every other precedent."""
    risk = trade.risk
    return (
        None if risk is None else float(trade.realised) / max(float(risk), LEAST_RISK_IN_ATRS * _an_atr(trade, thesis))
    )


def _is_as_charted(trade: Trade, thesis: Thesis | None) -> bool:
    """A name given by hand may have been given with hindsight, and a saved setup's record is of its own plan alone."""
    return trade.setup == (thesis and thesis.setup) and (trade.setup is None or trade.setup in BUILT_IN_NAMES)


class NewRow(NamedTuple):
    """Without its lesson's number."""

    symbol: str
    side: str
    setup: str
    decided_on: str
    known_on: str
    provenance: str
    trend: str
    volatility: str
    r: float | None
    is_set_apart: int
    gain_in_atrs: float
    days_held: int
    state: bytes


def as_row(trade: Trade, provenance: Provenance, thesis: Thesis | None) -> NewRow:
    """A trade made on too little history has no state, and is near nothing."""
    assert trade.entry and trade.exit
    an_atr = _an_atr(trade, thesis)
    if trade.is_own and provenance is Provenance.TRADED and not _is_as_charted(trade, thesis):
        provenance = Provenance.MANUAL
    return NewRow(
        symbol=thesis.symbol if thesis else trade.symbol,
        side=trade.side,
        setup=trade.setup or "",
        decided_on=trade.decided_on.isoformat(),
        known_on=trade.known_on.isoformat(),
        provenance=provenance,
        trend=thesis.regime.trend if thesis else "",
        volatility=thesis.regime.volatility if thesis else "",
        r=weighed_r(trade, thesis),
        is_set_apart=bool(thesis and confounders.holds_back(thesis.confounders)),
        gain_in_atrs=float(trade.realised + trade.charges.total) / an_atr if an_atr else 0,
        days_held=trade.days_held,
        state=STATE.pack(*(thesis.state if thesis else [np.nan] * STATE_SIZE)),
    )


def add(store: Store, by_number: Mapping[int, Values]) -> None:
    rows = [(number, *row) for number, row in by_number.items()]
    store.insert_values("precedents", ("memory_id", *NewRow._fields), rows)


def set_edges(store: Store, by_number: Iterable[tuple[int, DayResult | None]]) -> bool:
    """From what each one's plan made in its day's market. Returns whether that changed a row."""
    sql = """UPDATE precedents SET edge = r - ?1, edge_known_on = max(known_on, ?2)
             WHERE memory_id = ?3 AND (edge IS NOT r - ?1 OR edge_known_on IS NOT max(known_on, ?2))"""
    rows = ((day.r, day.known_on.isoformat(), number) if day else (None, None, number) for number, day in by_number)
    return store.db.conn.executemany(sql, rows).rowcount > 0


def read_afresh(store: Store) -> None:
    """Tells every process that rows have changed."""
    store.set_meta(REVISION, uuid.uuid4().hex)


def remove(store: Store, numbers: Sequence[int]) -> None:
    """For lessons whose trades have changed."""
    store.db.conn.executemany("DELETE FROM precedents WHERE memory_id = ?", [(number,) for number in numbers])
    read_afresh(store)


def select(store: Store, where: str, *values: object) -> Rows:
    return np.fromiter(store.run(f"SELECT {COLUMNS} FROM precedents WHERE {where}", *values), AS_STORED).view(ROW)


def chosen(rows: Rows, mask: Mask) -> Rows:
    """`take` copies records many times faster than indexing does."""
    return rows if mask.all() else rows.take(np.flatnonzero(mask))


def joined(groups: Sequence[Rows]) -> Rows:
    """As bytes, since NumPy would otherwise compare the groups' fields one by one."""
    return np.concatenate([np.empty(0, "u1"), *(rows.view("u1") for rows in groups)]).view(ROW)


def known(rows: Rows, day: date, set_aside: frozenset[int]) -> Rows:
    is_kept = rows["known_on"] <= np.datetime64(day)
    return chosen(rows, is_kept & ~np.isin(rows["number"], list(set_aside)) if set_aside else is_kept)


def are_in(rows: Rows, regime: BroadRegime) -> Mask:
    is_in: Mask = (rows["trend"] == regime.trend.encode()) & (rows["volatility"] == regime.volatility.encode())
    return is_in


def regimes_of(rows: Rows) -> list[BroadRegime]:
    pairs = set(zip(rows["trend"].tolist(), rows["volatility"].tolist(), strict=True))
    found = (BroadRegime.from_stored(trend.decode(), volatility.decode()) for trend, volatility in pairs)
    return sorted(regime for regime in found if regime)


def own_of(rows: Rows) -> Rows:
    """The trader's own trades."""
    return chosen(rows, (rows["provenance"] != b"replayed") & (rows["provenance"] != b"shadow"))


def counted_once(rows: Rows) -> Rows:
    """One signal counts once: as the trader's first fair attempt at it, or else as its shadow or its replay."""
    if (rows["provenance"] == b"replayed").all():  # a study keeps each signal once already
        return chosen(rows, np.isfinite(rows["r"]))
    rows = chosen(rows, ~np.isin(rows["provenance"], [b"manual", b"imported"]) & np.isfinite(rows["r"]))
    rows = rows.take(np.lexsort((rows["number"], rows["provenance"] != b"traded", rows["decided_on"], rows["symbol"])))
    repeats = (rows["symbol"][1:] == rows["symbol"][:-1]) & (rows["decided_on"][1:] == rows["decided_on"][:-1])
    return chosen(rows, np.concatenate([[True], ~repeats])) if len(rows) else rows
