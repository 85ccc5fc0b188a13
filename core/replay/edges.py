"""Each replayed lesson's edge over its day's market. It rests on every stored share, and follows them all."""

from collections import defaultdict
from datetime import date
from functools import cache
from itertools import groupby
from operator import itemgetter

from core.base.side import Side
from core.market import panel, series
from core.memory import observations, precedent_rows
from core.replay import withdrawal
from core.store import cache_files
from core.store.connection import Store
from core.technicals import setup_rows
from core.trading import trade_queries
from core.trading.market_results import Control, DayResult
from core.trading.plans import exit_plan_of
from core.workspace import Workspace

MEASURED_ON = "edges_measured_on"
AT_ONCE = 5000  # rows in a transaction, so that an order never waits long


def _inputs(store: Store) -> str:
    newest = store.value("SELECT memory_id FROM precedents WHERE provenance = 'replayed' ORDER BY 1 DESC LIMIT 1")
    return cache_files.digest(f"{series.revisions(store)} {newest}".encode()) if newest else ""


def edges_are_behind(workspace: Workspace) -> bool:
    """Whether a market's prices or lessons have changed since the edges were measured."""
    store = workspace.store
    measured_on = store.meta(MEASURED_ON) or ""
    return bool(measured_on or panel.has_enough_shares(store)) and measured_on != _inputs(store)


def _day_results(workspace: Workspace) -> dict[int, DayResult | None]:
    """By lesson. A share that was outside the market on the day has none."""
    store = workspace.store
    lessons = trade_queries.replayed_lessons(store)
    found: dict[int, DayResult | None] = dict.fromkeys(number for number, *_ in lessons)
    if not panel.has_enough_shares(store):
        return found
    control = Control(panel.load(store, series.symbols(store)), workspace.market)
    saved = {each.label: each for each in setup_rows.current(store)}
    by_idea: dict[tuple[str, str, int], list[tuple[int, date]]] = defaultdict(list)
    for symbol, own in groupby(lessons, itemgetter(1)):
        in_the_market = control.members(symbol)
        for number, _, side, setup, hold, text in own:
            if (day := date.fromisoformat(text)) in in_the_market:
                by_idea[side, setup, hold].append((number, day))
    by_day = cache(control.by_day)
    for (side, setup, hold), its in sorted(by_idea.items()):
        results = by_day(Side(side), exit_plan_of(saved.get(setup), hold))
        found |= {number: results.get(day) for number, day in its}
    return found


def measure_edges(workspace: Workspace) -> None:
    """Does nothing unless they are behind."""
    store = workspace.store
    if not edges_are_behind(workspace):
        return
    withdrawal.follow_the_market(workspace)
    inputs = _inputs(store)
    results = sorted(_day_results(workspace).items())
    for start in range(0, len(results), AT_ONCE):
        with store.write():
            if precedent_rows.set_edges(store, results[start : start + AT_ONCE]):
                precedent_rows.read_afresh(store)
    observations.consolidate(store)  # or the next page would wait for it
    store.set_meta(MEASURED_ON, inputs if panel.has_enough_shares(store) else "")
