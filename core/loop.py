"""The loop. Stages 1 to 4 run here; later candles supply 5 and 6 (core/ledger.py), which it reports."""

from dataclasses import replace
from datetime import date

from core.analysis import Analysis, standpoint_of
from core.analyst import prompt, rules_analyst
from core.analyst.brief import Brief
from core.analyst.gateway import Gateway
from core.analyst.grounding import ground
from core.analyst.hypothesis import Hypothesis, conclude
from core.base.errors import ServiceError
from core.base.side import Side
from core.memory import feedback, recall, records
from core.memory.hindsight.bank import Bank
from core.store.connection import Store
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
    where = standpoint_of(workspace, symbol, book, as_of)
    brief = Brief(where.history.snapshot(), where.history.forecast(), recall.NOTHING, where.funds, side)
    brief = with_recall(brief, workspace.store, workspace.bank if services else None, where.today, memory)
    faults = feedback.bearing_on(workspace.store, where.today) if memory else []
    cautions = feedback.cautions(faults, brief.snapshot, brief.side, workspace.today)
    brief = replace(brief, recall=replace(brief.recall, cautions=cautions))
    gateway = workspace.gateway("hypotheses") if services else None
    try:
        return Analysis(where, brief, by_groq(brief, gateway) if gateway else by_rules(brief))
    except ServiceError as failure:
        return Analysis(where, brief, by_rules(brief, fallback=str(failure)))


def with_recall(
    brief: Brief, store: Store, bank: Bank | None, today: date, is_on: bool, one_side: bool = False
) -> Brief:
    story, aside = (
        recall.ask_hindsight(store, bank, brief.snapshot, brief.forecast, brief.side),
        records.set_aside(store),
    )
    return replace(
        brief, recall=recall.gather(store, brief.snapshot, brief.side, today, story, aside, is_on, one_side=one_side)
    )


def by_rules(brief: Brief, fallback: str | None = None) -> Hypothesis:
    return conclude(brief, rules_analyst.argue(brief), fallback)


def by_groq(brief: Brief, gateway: Gateway) -> Hypothesis:
    argument = gateway.ask(prompt.messages(brief), prompt.schema(brief), lambda reply: ground(reply, brief))
    return conclude(brief, argument)
