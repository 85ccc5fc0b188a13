"""Checks, in every run, that no decision saw the future."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from core.base import formats
from core.base.errors import Refusal
from core.market import corporate_actions
from core.market.backdrop import Backdrop
from core.memory.recall import Recall
from core.models.forecast import Forecast
from core.timeline import Snapshot, Timeline
from core.workspace import Workspace


class Leak(Refusal):
    """A decision rested on a later day."""


def _leak(what: str, snapshot: Snapshot) -> Leak:
    return Leak(
        f"The look-ahead check failed: {what} for {snapshot.symbol} on {formats.day(snapshot.day)} rested on a "
        "later day. That is a fault in TradeMind, so this run has no result."
    )


def check_market(workspace: Workspace, snapshot: Snapshot, forecast: Forecast) -> None:
    """Works one day out again, in a world where every series ends on it."""
    day = snapshot.day
    line = workspace.timeline(snapshot.symbol)
    market = Backdrop({symbol: candles.through(day) for symbol, candles in workspace.backdrop.stored.items()})
    known = [action for action in corporate_actions.of(workspace.store, snapshot.symbol) if action.day <= day]
    saved = [each for each in snapshot.holding if each.is_saved]
    others = replace(workspace.market, last=day)
    then = Timeline(
        line.instrument, line.candles.through(day), market, workspace.home / "models", known, (), saved, others
    ).as_of(day)
    if then.snapshot() != snapshot:
        raise _leak("the indicators", snapshot)
    if then.forecast() != forecast:
        raise _leak("the forecast", snapshot)


def check_memory(recalled: Recall, snapshot: Snapshot, ended_on: Mapping[int, date]) -> None:
    """`ended_on` is each memory's exit, taken from its trade and not from what recall itself filters by."""
    used = {item.memory.number for item in recalled.memories}
    used = used.union(*(rate.members for rate in recalled.base_rates.values() if rate))
    if used and max(map(ended_on.__getitem__, used)) > snapshot.day:
        raise _leak("a memory", snapshot)
