"""What the trader's skips, changes and overrides cost or saved."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import numpy as np

from core.base import intervals
from core.base.intervals import Estimate
from core.memory.decisions import Choice, Decision
from core.paper.shadows import CALLED_OFF
from core.store.connection import Row
from core.trading import trade_rows
from core.trading.books import Book
from core.workspace import Workspace

NO_SETUP, NO_REGIME, NO_TAG = "no setup", "unknown", "(no tag)"
CHOICES = """
SELECT details, overrode, coalesce(own.symbol, shadow.symbol) AS symbol, own.id AS own_id, own.status AS own_status,
       shadow.status AS shadow_status, coalesce(own.realised, 0) AS own, coalesce(shadow.realised, 0) AS shadow
FROM choices JOIN memories ON memories.id = memory_id LEFT JOIN trades own ON own.id = choices.trade_id
LEFT JOIN trades shadow ON shadow.id = shadow_id AND shadow.remark != ?
WHERE choices.book = ? AND memories.status != 'deleted'
"""


@dataclass(frozen=True)
class Departure:
    """One way of choosing, and what it made beside the alternative: positive if it saved money."""

    name: str
    count: int
    running: int  # not in the figures until both sides have ended
    effect: float
    mean: Estimate | None


def _compared(row: Row, decision: Decision) -> tuple[str, int, set[str]] | None:
    """Its kind, its effect in paise, and the statuses that this rests on. An unfilled order made nothing."""
    if row["own_id"] and not decision.advised:  # the advice was not to trade at all
        return (
            None if row["own_status"] == "cancelled" else ("Traded against the advice", row["own"], {row["own_status"]})
        )
    if row["shadow_status"] is None:
        return None
    name = {
        Choice.SKIP: "Skipped an advised plan" if decision.advised else "Skipped, as advised",
        Choice.MODIFY: "Overrode a size rule" if row["overrode"] else "Modified the plan",
        Choice.TAKE: "Changed or cancelled the order",
    }[decision.choice]
    return name, row["own"] - row["shadow"], {row["own_status"], row["shadow_status"]}


def _has(workspace: Workspace, row: Row, decision: Decision, grouping: str, label: str) -> bool:
    if grouping == "tag":
        return label in (trade_rows.tags(workspace.store, row["own_id"]) or [NO_TAG])
    return label in (row["symbol"], decision.idea if decision.setup else NO_SETUP, *str(decision.regime).split(", "))


def of(workspace: Workspace, book: Book, only: Mapping[str, str]) -> list[Departure]:
    groups: dict[str, list[tuple[date, float | None]]] = defaultdict(list)
    for row in workspace.store.rows(CHOICES, CALLED_OFF, book.name):
        decision = Decision.model_validate_json(row["details"])
        if (found := _compared(row, decision)) and all(_has(workspace, row, decision, *each) for each in only.items()):
            name, paise, statuses = found
            groups[name].append((decision.decided_on, None if statuses & {"pending", "open"} else paise / 100))
    departures = []
    for name, members in sorted(groups.items()):
        days = np.array([day for day, effect in members if effect is not None], "datetime64[D]")
        effects = np.array([effect for _, effect in members if effect is not None])
        mean = intervals.mean_of(effects, days) if len(days) else None
        departures.append(Departure(name, len(days), len(members) - len(days), round(float(effects.sum()), 2), mean))
    return departures
