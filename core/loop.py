"""The loop. Stages 1 to 4 run here; later candles supply 5 and 6 (core/ledger.py), which it reports."""

from dataclasses import replace
from datetime import date

from core.analysis import Analysis
from core.analyst import prompt, rules_analyst
from core.analyst.brief import Brief, side_in_question
from core.analyst.grounding import ground
from core.analyst.hypothesis import Hypothesis, conclude
from core.errors import ServiceError
from core.memory import feedback, recall, records
from core.side import Side
from core.standpoint import standpoint
from core.trading.trade import LIVE
from core.workspace import Workspace


def analyze(
    workspace: Workspace,
    symbol: str,
    book: str = LIVE,
    *,
    as_of: date | None = None,
    side: Side | None = None,
    memory: bool = True,
    services: bool = True,
) -> Analysis:
    """As of the book's clock, or of `as_of`. `side` asks for that side's case; `services` allows the network."""
    store, where = workspace.store, standpoint(workspace, symbol, book, as_of)
    snapshot = where.history.snapshot()
    forecast = where.history.forecast()
    lead = side_in_question(snapshot, side)
    story = recall.ask_hindsight(store, workspace.bank if services else None, snapshot, forecast, lead)
    recalled = recall.gather(store, snapshot, lead, where.today, story, records.set_aside(store), memory)
    cautions = feedback.cautions(
        feedback.bearing_on(store, where.today) if memory else [], snapshot, lead, workspace.today
    )
    brief = Brief(snapshot, forecast, replace(recalled, cautions=cautions), where.funds, side)
    return Analysis(where, brief, _propose(workspace, brief) if services else by_rules(brief))


def by_rules(brief: Brief, fallback: str | None = None) -> Hypothesis:
    return conclude(brief, rules_analyst.argue(brief), fallback)


def _propose(workspace: Workspace, brief: Brief) -> Hypothesis:
    gateway = workspace.gateway("hypotheses")
    if gateway is None:
        return by_rules(brief)
    try:
        return conclude(
            brief, gateway.ask(prompt.messages(brief), prompt.schema(brief), lambda reply: ground(reply, brief))
        )
    except ServiceError as failure:
        return by_rules(brief, fallback=str(failure))
