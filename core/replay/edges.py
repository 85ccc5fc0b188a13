"""Each replayed lesson's edge over its day's market. It rests on every stored share, and follows them all."""

from collections import defaultdict
from datetime import date
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from core.base.side import Side
from core.market import panel, series
from core.market.panel import Panel
from core.memory import observations, similar_index, similar_rows
from core.replay import withdrawal
from core.store import cache_files
from core.store.connection import Store
from core.technicals import setup_rows
from core.technicals.conditions import NO_MARKET
from core.trading import trade_queries
from core.trading.market_control import Control, DayResult
from core.trading.plan_styles import STYLES, exit_plan_of
from core.workspace import Workspace

MEASURED_ON = "edges_measured_on"
USUAL_PLAN = STYLES["swing"]
AT_ONCE = 5000  # rows in a transaction, so that an order never waits long


def _inputs(store: Store) -> str:
    newest = store.value("SELECT memory_id FROM precedents WHERE provenance = 'replayed' ORDER BY 1 DESC LIMIT 1")
    return cache_files.digest(f"{series.revisions(store)} {newest}".encode()) if newest else ""


def edges_are_behind(workspace: Workspace) -> bool:
    """Whether a market's prices or lessons have changed since the edges were measured."""
    store = workspace.store
    measured_on = store.meta(MEASURED_ON) or ""
    return bool(measured_on or panel.has_enough_shares(store)) and measured_on != _inputs(store)


def _control(workspace: Workspace) -> Control:
    return Control(panel.load(workspace.store, series.symbols(workspace.store)), workspace.market)


@lru_cache(maxsize=len(Side))
def _with_the_usual_plan(market: Panel, side: Side) -> dict[date, DayResult]:
    return Control(market, NO_MARKET).by_day(side, USUAL_PLAN)


def prepare(workspace: Workspace) -> None:
    """Works out most of what `measure_edges` will need, so that a study can do so while its workers walk."""
    is_up_to_date = workspace.store.meta(MEASURED_ON) and not edges_are_behind(workspace)
    if panel.has_enough_shares(workspace.store) and not is_up_to_date:
        for side in Side:
            _with_the_usual_plan(_control(workspace).panel, side)


def _day_results(workspace: Workspace) -> dict[int, DayResult | None]:
    """By lesson. A share that was outside the market on the day has none."""
    store = workspace.store
    lessons = trade_queries.replayed_lessons(store)
    found: dict[int, DayResult | None] = dict.fromkeys(number for number, *_ in lessons)
    if not panel.has_enough_shares(store):
        return found
    control = _control(workspace)
    saved = {each.label: each for each in setup_rows.current(store)}
    by_idea: dict[tuple[str, str, int], dict[int, date]] = defaultdict(dict)
    for symbol, own in groupby(lessons, itemgetter(1)):
        in_the_market = control.members(symbol)
        for number, _, side, setup, hold, text in own:
            if (day := date.fromisoformat(text)) in in_the_market:
                by_idea[side, setup if setup in saved else "", hold][number] = day
    for (side, setup, hold), days in by_idea.items():
        plan = exit_plan_of(saved.get(setup), hold)
        if plan == USUAL_PLAN:
            results = _with_the_usual_plan(control.panel, Side(side))
        else:
            results = control.by_day(Side(side), plan, only=set(days.values()))
        found |= {number: results.get(day) for number, day in days.items()}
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
        with store.in_bulk(), store.write():
            if similar_rows.set_edges(store, results[start : start + AT_ONCE]):
                similar_rows.read_afresh(store)
    observations.consolidate(store)
    similar_index.save(store)
    store.set_meta(MEASURED_ON, inputs if panel.has_enough_shares(store) else "")
