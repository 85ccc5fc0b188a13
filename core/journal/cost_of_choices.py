"""What the trader's skips, changes and overrides cost or saved."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from core.base import intervals
from core.base.intervals import Estimate
from core.memory.decisions import Choice
from core.trade_table.query import Answer
from core.trade_table.table import TradeTable
from core.trading import trade_queries


@dataclass(frozen=True)
class Departure:
    """One way of choosing, and what it made beside the alternative: positive if it saved money."""

    name: str
    count: int
    running: int  # not in the figures until both sides have ended
    effect: float
    mean: Estimate | None


def _compared(row: Any, every: pd.DataFrame) -> tuple[str, float, set[str]] | None:
    """A choice's kind, its effect in rupees, and the statuses that this rests on. An unfilled order made nothing."""
    if not row.is_shadow and not row.was_advised:  # the advice was not to trade at all
        return None if row.status == "cancelled" else ("Traded against the advice", row.net_pnl, {row.status})
    if pd.isna(row.shadow_id):
        return None
    shadow: Any = every.loc[int(row.shadow_id)]
    name = {
        Choice.SKIP: "Skipped an advised plan" if row.was_advised else "Skipped, as advised",
        Choice.MODIFY: "Overrode a rule" if row.overrode else "Modified the plan",
        Choice.TAKE: "Changed or cancelled the order",
    }[row.choice]
    own = 0 if row.is_shadow else row.net_pnl
    return name, own - shadow.net_pnl, {row.status, shadow.status}


def _with_part_fills(table: TradeTable, chosen: pd.DataFrame) -> pd.DataFrame:
    """A real plan's choice is filed under its first lot, and answers for all the lots that joined it."""
    if not chosen["is_imported"].any():
        return chosen
    joined = pd.Series(trade_queries.plans_joined(table.store, table.book), dtype=int)
    lots = table.lots.loc[joined.index]
    net, is_open = lots["net_pnl"].groupby(joined).sum(), (lots["status"] == "open").groupby(joined).any()
    return chosen.assign(
        net_pnl=net.reindex(chosen.index).fillna(chosen["net_pnl"]),
        status=np.where(is_open.reindex(chosen.index, fill_value=False), "open", chosen["status"]),
    )


def of(answer: Answer) -> list[Departure]:
    """For the choices behind the trades and shadows that a query found."""
    groups: dict[str, list[tuple[Any, float | None]]] = defaultdict(list)
    if answer.table.lots["choice"].isna().all():
        return []
    lots = answer.lots_of(answer.rows)
    for row in _with_part_fills(answer.table, lots[lots["choice"].notna()]).itertuples():
        if found := _compared(row, answer.table.lots):
            name, effect, statuses = found
            groups[name].append((row.decided_on, None if statuses & {"pending", "open"} else effect))
    departures = []
    for name, members in sorted(groups.items()):
        days = np.array([day for day, effect in members if effect is not None], "datetime64[D]")
        effects = np.array([effect for _, effect in members if effect is not None])
        mean = intervals.mean_of(effects, days) if len(days) else None
        departures.append(Departure(name, len(days), len(members) - len(days), round(float(effects.sum()), 2), mean))
    return departures
