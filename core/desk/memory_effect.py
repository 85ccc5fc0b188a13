"""What memory did to a decision, found by deciding again without it.

Both sides of each comparison are the built-in analyst's, so a difference is memory's and never a model's whim.
"""

from dataclasses import dataclass, replace
from enum import StrEnum

from core.analysis import Analysis
from core.analyst.brief import Brief
from core.analyst.hypothesis import Hypothesis, difference, differences
from core.base import formats
from core.base.side import Side
from core.loop import decide
from core.memory import corrections, recall, records
from core.memory.records import MemoryKind, MemoryStatus
from core.workspace import Workspace


class Use(StrEnum):
    APPLIED = "applied"  # the decision would differ without it
    CITED = "cited"
    UNUSED = "unused"


@dataclass(frozen=True)
class Part:
    """The part that one recalled memory played."""

    use: Use
    effect: str = ""


def _briefed(workspace: Workspace, analysis: Analysis, set_aside: frozenset[int], is_on: bool) -> Brief:
    brief, today = analysis.brief, analysis.standpoint.today
    recalled = recall.gather(workspace.store, brief.snapshot, brief.side, today, brief.recall.story, set_aside, is_on)
    return replace(brief, recall=recalled)


def without_memory(workspace: Workspace, analysis: Analysis) -> Hypothesis:
    """The trader's rules still hold."""
    return decide(_briefed(workspace, analysis, records.set_aside(workspace.store), is_on=False))


def with_memory(workspace: Workspace, analysis: Analysis) -> Hypothesis:
    is_on = analysis.recall.is_on
    return decide(
        analysis.brief if is_on else _briefed(workspace, analysis, records.set_aside(workspace.store), is_on=True)
    )


def _effect(what: str, without: Brief, decided: Hypothesis) -> str:
    changes = [
        f"the {name} would be {other}" + ("" if name == "verdict" else f", not {own}")
        for name, (other, own) in differences(decide(without), decided).items()
    ]
    return f"Without {what} {', and '.join(changes)}." if changes else ""


def effect_of_record(analysis: Analysis) -> str:
    """What the similar trades changed, as one group: one of many moves next to nothing. Empty if nothing."""
    brief = analysis.brief
    rate = brief.base_rate(brief.side)
    forgotten = replace(brief, recall=replace(brief.recall, base_rates=dict.fromkeys(Side)))
    return _effect(f"the {formats.number(rate.count, 0)} similar trades", forgotten, decide(brief)) if rate else ""


def parts_played(workspace: Workspace, analysis: Analysis) -> dict[str, Part]:
    """By memory id. Each rule is left out alone, and the precedents together."""
    brief = analysis.brief
    rate = brief.base_rate(brief.side)
    aside = records.set_aside(workspace.store)
    decided, together = decide(brief), effect_of_record(analysis)
    parts = {}
    for memory in (item.memory for item in brief.recall.memories):
        if memory.kind is MemoryKind.RULE:
            effect = _effect(
                memory.id, _briefed(workspace, analysis, aside | {memory.number}, brief.recall.is_on), decided
            )
        else:
            effect = together if rate and memory.number in rate.members else ""
        use = Use.APPLIED if effect else Use.CITED if memory.id in analysis.hypothesis.cited else Use.UNUSED
        parts[memory.id] = Part(use, effect)
    return parts


def keep_correction_to(workspace: Workspace, book: str) -> None:
    """The latest Wrong or Restore was made in this book, so no other book's Desk tells of it."""
    workspace.store.set_meta(corrections.UNREAD_IN, book)


def effect_of_correction(workspace: Workspace, analysis: Analysis) -> str | None:
    """What the latest Wrong or Restore did to this decision, while the trader has not dismissed it."""
    book = analysis.standpoint.book
    memory = corrections.unread(workspace.store, book.name if book else None)
    if memory is None:
        return None
    now = analysis.brief
    then = _briefed(workspace, analysis, records.set_aside(workspace.store) ^ {memory.number}, now.recall.is_on)
    is_wrong = memory.status is MemoryStatus.WRONG
    done = f"[{memory.id}] is {'marked wrong' if is_wrong else 'restored'}"
    if memory.kind is MemoryKind.HABIT:
        return f"{done}: it {'no longer warns' if is_wrong else 'warns again'}."
    if changed := difference(decide(then), decide(now)):
        return f"{done}: {changed}."
    with_it, without = (then, now) if is_wrong else (now, then)
    if memory.number == without.recall.wrong_records.get(now.side):
        return f"{done}: the plan is the same with or without this setup's record."
    base_rate = with_it.base_rate(now.side)
    if base_rate and memory.number in base_rate.members:
        without_it = without.base_rate(now.side)
        has_twin = is_wrong and without_it and without_it.count == base_rate.count
        twin = " Another trade of the same signal now counts in its place." if has_twin else ""
        return f"{done}: 1 of {formats.number(base_rate.count, 0)} similar trades; the plan stands.{twin}"
    if any(item.memory.number == memory.number for item in with_it.recall.memories):
        return f"{done}: it was recalled here but moves no figure; the plan stands."
    return f"{done}: it has no part in this decision; the plan stands."
