"""The loop. Stages 1 to 4 run here. Later candles supply stages 5 and 6, in core/paper/settlement.py."""

from dataclasses import replace
from datetime import date

from core.analysis import Analysis, Standpoint, standpoint_of
from core.analyst import built_in_analyst, prompt
from core.analyst.brief import Brief, side_in_question, side_that_fits
from core.analyst.gateway import Gateway
from core.analyst.grounding import Reply, ground
from core.analyst.hypothesis import Hypothesis, conclude
from core.analyst.market_state import market_on
from core.base.errors import Refusal, ServiceError
from core.base.garbage import collecting_seldom
from core.base.side import Side
from core.habits import memories, warning
from core.market import panel
from core.memory import feedback, recall
from core.memory.recall import Recall, Recalled, Role
from core.models.forecast import Forecast
from core.ranks import stored
from core.technicals import setup_rows
from core.technicals.definitions import Definition
from core.timeline import Snapshot
from core.trading.trade import LIVE
from core.workspace import Workspace


@collecting_seldom()
def analyze(
    workspace: Workspace,
    symbol: str,
    book: str = LIVE,
    *,
    as_of: date | None = None,
    side: Side | None = None,
    memory: bool = True,
    services: bool = True,
    setup: str | None = None,
    quantity: int | None = None,
) -> Analysis:
    """One pass of the loop, as of the book's date or of `as_of`.

    `side` asks for that side's case, and `setup` names which to judge on a day when several hold. Without `memory`
    only the trader's rules are recalled, and without `services` neither Groq nor Hindsight is contacted. Refused if
    the instrument has under 200 candles by then. `quantity` is what the setup's account buys, which then sizes the
    ticket; a rotation is judged only with it.
    """
    standpoint = standpoint_of(workspace, symbol, book, as_of)
    listed_by = rotations_called(workspace, setup) if setup else []
    if listed_by and quantity is None:
        raise Refusal(f"{setup} is a rotation, which has a list and no signals. The Scan shows its orders.")
    snapshot = replace(
        standpoint.history.snapshot(listed_by), instrument=workspace.instrument_in(standpoint.book, symbol)
    )
    if setup:
        snapshot = snapshot.led_by(setup, side)
    judged = side_in_question(snapshot, side) if side or setup else side_that_fits(snapshot, standpoint.funds)
    forecast = standpoint.history.forecast()
    recalled = _recall(workspace, standpoint, snapshot, forecast, judged, memory=memory, services=services)
    brief = Brief(snapshot, forecast, recalled, standpoint.funds, side, preferred=judged, quantity=quantity)
    brief = replace(
        brief,
        market=market_on(workspace.backdrop, snapshot.day),
        rank=stored.of_share(workspace.store, snapshot.symbol, snapshot.day),
        heeds_models=heeds_models(workspace),
    )
    if memory:
        brief = _with_habits(workspace, standpoint, brief)
    hypothesis = decide(brief, workspace.gateway("hypotheses") if services else None)
    return Analysis(standpoint, brief, hypothesis)


def rotations_called(workspace: Workspace, name: str) -> list[Definition]:
    saved = setup_rows.with_rotations(workspace.store)
    return [each.for_a_ticket for each in saved if each.is_rotation and each.name.casefold() == name.strip().casefold()]


def heeds_models(workspace: Workspace) -> bool:
    """A whole market is studied and scanned without each share's own models, so there they decide nothing."""
    return not panel.has_enough_shares(workspace.store)


def decide(brief: Brief, groq: Gateway | None = None, falls_back_on: type[ServiceError] = ServiceError) -> Hypothesis:
    """The one place where a brief becomes a decision: for the Desk, the Scan, a study and the experiment.

    The built-in analyst answers if there is no Groq, or if Groq fails with `falls_back_on`.
    """
    if groq is None:
        return conclude(brief, built_in_analyst.argue(brief))
    try:
        argument = groq.ask(
            prompt.INSTRUCTIONS, prompt.told(brief), prompt.schema(brief), Reply, lambda reply: ground(reply, brief)
        )
    except falls_back_on as failure:
        return conclude(brief, built_in_analyst.argue(brief), fallback=str(failure))
    return conclude(brief, argument)


def _recall(
    workspace: Workspace,
    standpoint: Standpoint,
    snapshot: Snapshot,
    forecast: Forecast,
    side: Side,
    *,
    memory: bool,
    services: bool,
) -> Recall:
    """What is remembered of this market, and what the trader has faulted in earlier hypotheses."""
    bank = workspace.bank if services else None
    recalled = recall.remember(workspace.store, bank, snapshot, forecast, side, standpoint.today, is_on=memory)
    faults = feedback.bearing_on(workspace.store, standpoint.today) if memory else []
    return replace(recalled, cautions=feedback.cautions(faults, snapshot, side, workspace.today))


def _with_habits(workspace: Workspace, standpoint: Standpoint, brief: Brief) -> Brief:
    """The habits that the usual plan would repeat, and the costliest way in which the trader mishandles a trade."""
    book = standpoint.book.name if standpoint.book else None
    habits = memories.that_warn(workspace.store, book, standpoint.today)
    if not habits:
        return brief
    plan = built_in_analyst.plan_for(brief, brief.side)
    repeated = warning.for_order(habits, book, brief.situation(plan), brief.size(plan).quantity)
    warnings = sorted([*repeated, *warning.reminders(habits, book)], key=lambda each: habits[each.name].habit.rank)
    recalled = tuple(Recalled(habits[each.name].memory, Role.HABIT, ("journal",)) for each in warnings)
    with_them = replace(brief.recall, memories=(*recalled, *brief.recall.memories))
    return replace(brief, recall=with_them, warnings=tuple(warnings))
