"""Folds related outcomes into one observation. Each pass adds, updates, deletes or leaves it, and logs which."""

from dataclasses import dataclass
from datetime import date, datetime

import numpy as np

from core.base import clock, formats
from core.base.intervals import ENOUGH
from core.base.side import Side
from core.memory import records
from core.memory.records import Details, Memory, MemoryKind, MemoryStatus, Provenance, Urgency
from core.memory.setup_outcomes import SetupOutcomes
from core.memory.similar_rows import own_of
from core.store.connection import Store
from core.technicals.definitions import Setup
from core.technicals.regime import BroadRegime
from core.trading import trade_queries

LEAST_OWN, LEAST_IN_A_REGIME = 3, 10


class Observation(Details, frozen=True):
    side: Side
    setup: Setup
    regime: BroadRegime | None  # None for the trader's own trades of a setup, in any
    sources: tuple[int, ...]
    won: int
    mean_r: float | None
    without_stop: int = 0  # of the sources, which have no R and are not in that mean

    def __str__(self) -> str:
        count = len(self.sources)
        idea = f"{self.side} {self.setup}"
        about = f"{idea.capitalize()} in {self.regime}" if self.regime else f"Your own {idea} trades"
        mean = ""
        if self.mean_r is not None:
            with_stop = count - self.without_stop
            verb = "made" if with_stop == 1 else "averaged"
            lead = f". The {with_stop} with a stop {verb}" if self.without_stop else ", averaging"
            mean = f"{lead} {formats.r_multiple(self.mean_r)} after charges"
        thin = " Thin evidence." if count < ENOUGH else ""
        return f"{about}: {formats.count(count, 'outcome')}, {self.won} won{mean}.{thin}"


@dataclass(frozen=True)
class Folding:
    memory_id: str
    action: str  # add, update, delete or no change
    count: int
    made_at: datetime


def log(store: Store, number: int, action: str, count: int) -> None:
    store.insert(
        "foldings", {"memory_id": number, "action": action, "count": count, "made_at": clock.now().isoformat()}
    )


def foldings(store: Store, limit: int, memory: Memory | None = None) -> list[Folding]:
    """Newest first."""
    sql = """SELECT memory_id, action, count, made_at FROM foldings
             WHERE ?1 IS NULL OR memory_id = ?1 ORDER BY id DESC LIMIT ?2"""
    rows = store.run(sql, memory.number if memory else None, limit)
    return [Folding(f"M-{number}", action, count, datetime.fromisoformat(at)) for number, action, count, at in rows]


def touch(store: Store, number: int, through: int | None = None) -> None:
    """Call when outcomes are added or change status. Their topics are folded at the next `consolidate`."""
    store.run(
        """INSERT INTO topics (side, setup, trend, volatility)
           SELECT side, setup, trend, volatility FROM precedents WHERE memory_id BETWEEN ?1 AND ?2 AND setup != ''
           UNION SELECT side, setup, '', '' FROM precedents
                 WHERE memory_id BETWEEN ?1 AND ?2 AND setup != '' AND provenance NOT IN ('replayed', 'shadow')
           ON CONFLICT DO UPDATE SET is_due = TRUE""",
        number,
        number if through is None else through,
    )


def _fold(
    store: Store, side: Side, setup: Setup, regime: BroadRegime | None, number: int | None, set_aside: frozenset[int]
) -> int | None:
    outcomes = SetupOutcomes.of(store, side, setup, date.max, set_aside)
    rows = outcomes.in_market(regime).counted if regime else own_of(outcomes.rows)
    with_r = rows["r"][np.isfinite(rows["r"])]
    sources = tuple(sorted(rows["number"].tolist()))
    without_r = rows["number"][~np.isfinite(rows["r"])].tolist()
    won = int((with_r > 0).sum()) + trade_queries.count_won(store, without_r)
    mean = round(float(with_r.mean()), 6) if len(with_r) else None
    now = Observation(
        side=side,
        setup=setup,
        regime=regime,
        sources=sources,
        won=won,
        mean_r=mean,
        without_stop=len(without_r),
    )
    is_enough = len(rows) >= (LEAST_IN_A_REGIME if regime else LEAST_OWN)
    known_on: date = rows["known_on"].max().item() if len(rows) else date.min
    if number is None:
        if is_enough:
            origin = Provenance.REPLAYED if regime else Provenance.TRADED
            number = records.add(
                store, MemoryKind.OBSERVATION, origin, str(now), now, known_on=known_on, symbol=None, regime=regime
            )
            log(store, number, "add", len(rows))
        return number
    [memory] = records.by_numbers(store, [number])
    is_gone = memory.status is MemoryStatus.WITHDRAWN
    if (
        memory.status is MemoryStatus.DELETED
        or (is_gone and not is_enough)
        or (not is_gone and Observation.of(memory) == now)
    ):
        log(store, number, "no change", len(rows))
        return number
    records.revise(store, number, str(now), now, known_on, Urgency.REPLAYED)
    if memory.status is not MemoryStatus.WRONG and is_gone == is_enough:  # the trader's mark outlasts any folding
        records.set_status(store, number, MemoryStatus.ACTIVE if is_enough else MemoryStatus.WITHDRAWN)
    log(store, number, "add" if is_gone else "update" if is_enough else "delete", len(rows))
    return number


def consolidate(store: Store) -> None:
    if store.value("SELECT 1 FROM topics WHERE is_due"):
        with store.write():
            set_aside = records.set_aside(store)
            for topic, side, setup, trend, volatility, number in store.rows(
                "SELECT rowid, side, setup, trend, volatility, memory_id FROM topics WHERE is_due"
            ):
                number = _fold(store, Side(side), setup, BroadRegime.from_stored(trend, volatility), number, set_aside)
                store.run("UPDATE topics SET is_due = FALSE, memory_id = ? WHERE rowid = ?", number, topic)


def of_own_trades(store: Store, side: Side, setup: Setup) -> Memory | None:
    """The trader's own record with a setup."""
    topic = "id = (SELECT memory_id FROM topics WHERE side = ? AND setup = ? AND trend = '') AND status = 'active'"
    return next(iter(records.select(store, topic, side, setup)), None)
