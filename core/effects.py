"""What memory did to a decision, found by deciding again without it.

Both sides of each comparison are the rules analyst's, so a difference is memory's and never a model's whim.
"""

from dataclasses import replace

from core.analysis import Analysis
from core.analyst.brief import Brief
from core.analyst.hypothesis import Hypothesis, difference
from core.loop import by_rules
from core.memory import feedback, recall, records
from core.memory.records import MemoryStatus
from core.workspace import Workspace


def _briefed(workspace: Workspace, analysis: Analysis, set_aside: frozenset[int], is_on: bool) -> Brief:
    brief, today = analysis.brief, analysis.standpoint.today
    recalled = recall.gather(workspace.store, brief.snapshot, brief.side, today, brief.recall.story, set_aside, is_on)
    return replace(brief, recall=recalled)


def without_memory(workspace: Workspace, analysis: Analysis) -> Hypothesis:
    """The trader's rules still hold."""
    return by_rules(_briefed(workspace, analysis, records.set_aside(workspace.store), is_on=False))


def effect_of_memory(workspace: Workspace, analysis: Analysis) -> str | None:
    return difference(without_memory(workspace, analysis), by_rules(analysis.brief))


def effect_of_correction(workspace: Workspace, analysis: Analysis) -> str | None:
    """What the latest Wrong or Restore did to this decision, while the trader has not dismissed it."""
    memory = feedback.unread(workspace.store)
    if memory is None:
        return None
    now = analysis.brief
    then = _briefed(workspace, analysis, records.set_aside(workspace.store) ^ {memory.number}, now.recall.is_on)
    is_wrong = memory.status is MemoryStatus.WRONG
    done = f"[{memory.id}] is {'marked wrong' if is_wrong else 'restored'}"
    if changed := difference(by_rules(then), by_rules(now)):
        return f"{done}: {changed}."
    with_it = then if is_wrong else now
    base_rate = with_it.base_rate(now.side)
    if base_rate and memory.number in base_rate.members:
        without_it = (now if is_wrong else then).base_rate(now.side)
        has_twin = is_wrong and without_it and without_it.count == base_rate.count
        twin = " Another trade of the same signal now counts in its place." if has_twin else ""
        return f"{done}: 1 of {base_rate.count} precedents; the plan stands.{twin}"
    if any(item.memory.number == memory.number for item in with_it.recall.memories):
        return f"{done}: it was recalled here but moves no figure; the plan stands."
    return f"{done}: it has no part in this decision; the plan stands."
