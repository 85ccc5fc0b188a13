"""Checks, in every run, that no decision saw the future."""

from dataclasses import replace
from datetime import date

import numpy as np

from core.base import formats
from core.base.errors import Refusal, RefusalCode
from core.base.side import Side
from core.market.index_and_vix import Backdrop
from core.market.panel import Member
from core.memory.recall import Recall
from core.models.forecast import Forecast
from core.technicals.plan import Plan
from core.timeline import Snapshot, Timeline
from core.trading.market_control import Control, DayResult
from core.workspace import Workspace


class Leak(Refusal):
    """A decision rested on a later day."""

    code = RefusalCode.LOOK_AHEAD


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
    known = [action for action in line.actions if action.day <= day]
    saved = [setup for setup in snapshot.holding if setup.is_saved]
    others = replace(workspace.market, last=day)
    member = Member(line.instrument, line.candles.through(day), known)
    then = Timeline(member, market, workspace.home / "models", saved, others).as_of(day)
    if then.snapshot() != snapshot:
        raise _leak("the indicators", snapshot)
    if then.forecast(with_models=forecast.is_fitted) != forecast:
        raise _leak("the forecast", snapshot)


def check_day_result(control: Control, side: Side, plan: Plan, snapshot: Snapshot, claimed: DayResult) -> None:
    """Works it out again, in a world that ends on the day when it is said to be known."""
    then = replace(control, panel=control.panel.through(claimed.known_on))
    if then.by_day(side, plan, first=snapshot.day).get(snapshot.day) != claimed:
        raise _leak("the market's result", snapshot)


class KnownDates:
    """When each memory and its edge became known, taken from its signal and not from what recall itself filters by."""

    def __init__(self, most: int) -> None:
        self._ended_on, self._edge_known_on = np.full((2, most + 1), date.max, "datetime64[D]")

    def note(self, number: int, ended_on: date, market: DayResult | None) -> None:
        self._ended_on[number] = ended_on
        self._edge_known_on[number] = market.known_on if market else date.max

    def check(self, recalled: Recall, snapshot: Snapshot) -> None:
        day = np.datetime64(snapshot.day)
        rates = [rate for rate in recalled.base_rates.values() if rate]
        used = [[item.memory.number for item in recalled.memories], *(rate.members for rate in rates)]
        if any((self._ended_on[np.asarray(numbers, int)] > day).any() for numbers in used):
            raise _leak("a memory", snapshot)
        if any((self._edge_known_on[np.asarray(rate.edge.members)] > day).any() for rate in rates if rate.edge):
            raise _leak("an edge", snapshot)
