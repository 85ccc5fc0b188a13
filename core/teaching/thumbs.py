"""The trader's thumbs and corrections on hypotheses, lessons and answers."""

import json
from datetime import date

from core.analysis import Analysis
from core.base.errors import Refusal, RefusalCode
from core.memory import feedback
from core.memory.feedback import MOST_INTENSITY, USUAL_INTENSITY, Approval, Category, Feedback
from core.memory.outcomes import Outcome
from core.memory.records import Memory, MemoryKind, MemoryStatus
from core.technicals.regime import BroadRegime
from core.trading import books
from core.trading.trade import LIVE
from core.workspace import Workspace

Setting = tuple[str, str | None, str | None, str | None, BroadRegime | None]


def _setting(workspace: Workspace, about: Analysis | Memory | int) -> Setting:
    if isinstance(about, Analysis):
        idea, at = about.hypothesis, about.snapshot
        return "hypothesis", at.symbol, idea.plan.side, idea.setup, at.regime.broad
    if isinstance(about, int):
        if not (0 < about < 2**63 and workspace.store.value("SELECT 1 FROM exchanges WHERE id = ?", about)):
            raise Refusal(f"There is no answer {about}.", RefusalCode.NOT_FOUND)
        return f"answer {about}", None, None, None, None
    if about.kind is not MemoryKind.OUTCOME or about.status is MemoryStatus.DELETED:
        raise Refusal(f"{about.id} is not a lesson. Mark it wrong or edit it instead.")
    outcome = Outcome.of(about)
    return about.id, about.symbol, outcome.side, outcome.setup, outcome.regime.broad if outcome.regime else None


def give_feedback(
    workspace: Workspace,
    about: Analysis | Memory | int,
    category: Category,
    *,
    is_up: bool,
    text: str = "",
    intensity: int = USUAL_INTENSITY,
    book: str = LIVE,
) -> Feedback:
    """`about` is a hypothesis, a lesson or an answer's id. Frustration in a complaint raises its intensity."""
    if not 1 <= intensity <= MOST_INTENSITY:
        raise Refusal(f"Intensity runs from 1 to {MOST_INTENSITY}, not {intensity}.")
    text = workspace.own_words(text, "correction")
    subject, symbol, side, setup, regime = _setting(workspace, about)
    intensity = intensity if is_up else min(intensity + feedback.frustration(text), MOST_INTENSITY)
    day = workspace.date_in(books.get(workspace.store, book))
    given = Feedback(subject, category, is_up, intensity, text, symbol, side, setup, regime, day, workspace.now())
    with workspace.store.write():
        feedback.add(workspace.store, given)
    return given


def feedback_log(workspace: Workspace) -> list[Feedback]:
    return feedback.known_by(workspace.store, date.max)


def feedback_as_json_lines(workspace: Workspace) -> str:
    rows = (vars(each) | {"regime": each.regime and str(each.regime)} for each in feedback_log(workspace))
    return "".join(json.dumps(row, default=lambda day: day.isoformat()) + "\n" for row in rows)


def approvals(workspace: Workspace) -> list[Approval]:
    return feedback.approvals(feedback_log(workspace), workspace.today)
