"""How some of the trader's own trades ended, from their lessons."""

import json
from dataclasses import dataclass

import numpy as np

from core.base import intervals
from core.base.intervals import Estimate
from core.memory.similar_rows import Rows
from core.store.connection import Store

LEAST_TO_JUDGE = 10  # trades: a few that ended at like stops agree closely, and prove nothing


@dataclass(frozen=True)
class OwnRecord:
    members: frozenset[int]
    won: int
    net: float | None  # rupees after charges; None if an earlier release wrote any of the lessons
    change: Estimate  # a trade's net result, as a share of what was entered

    @property
    def count(self) -> int:
        return len(self.members)

    @property
    def can_be_judged(self) -> bool:
        return self.count >= LEAST_TO_JUDGE and self.change.has_interval

    @property
    def clearly_pays(self) -> bool:
        return self.can_be_judged and self.change.low > 0 and (self.net or 0) >= 0

    @property
    def clearly_loses(self) -> bool:
        return self.can_be_judged and self.change.high < 0 and (self.net or 0) <= 0


def of(store: Store, rows: Rows) -> OwnRecord | None:
    """None where there is no trade."""
    if not len(rows):
        return None
    numbers = rows["number"].tolist()
    sql = """SELECT json_extract(details, '$.change'), CAST(json_extract(details, '$.net') AS REAL)
             FROM json_each(?) AS wanted JOIN memories ON memories.id = wanted.value ORDER BY wanted.key"""
    changes, nets = np.array(store.run(sql, json.dumps(numbers)).fetchall(), float).T
    return OwnRecord(
        members=frozenset(numbers),
        won=int((changes > 0).sum()),
        net=float(nets.sum()) if np.isfinite(nets).all() else None,
        change=intervals.mean_of(changes, rows["decided_on"]),
    )
