"""An analysis in words: its price line, stages and hypothesis."""

import core
from app import text
from core import formats

ANALYSTS = {"rules": "the rules analyst", "groq": "Groq"}


def price_line(analysis: core.Analysis) -> None:
    snapshot, where = analysis.snapshot, analysis.standpoint
    text.show(
        text.tag("span", formats.number(snapshot.close), style="big"),
        text.signed(formats.percent(snapshot.change, 2, signed=True), snapshot.change),
        text.quiet(f"as of {formats.day(snapshot.day)} ({where.source})"),
        text.chip(f"{formats.count(where.age, 'day')} old", "warning") if where.is_stale else "",
    )


def stages(analysis: core.Analysis) -> None:
    chips = [
        text.chip(
            f"{number} {stage.name.title()} {'✓' if stage.status is core.StageStatus.DONE else stage.status}",
            stage.status,
            stage.reason,
        )
        for number, stage in enumerate(analysis.stages, 1)
    ]
    text.show(text.join(*chips, between=" &rsaquo; "))
    for stage in analysis.stages:
        if stage.status is core.StageStatus.DEGRADED and stage.name != "market":  # the Desk asks about that one
            text.notice(f"{stage.name.title()}: {stage.reason}", kind="warning")


def risks(idea: core.Hypothesis) -> text.Html:
    return text.join(
        text.tag("p", text.tag("b", "Wrong if"), f"{', or '.join(test.text for test in idea.invalidation)}."),
        text.tag("p", text.tag("b", "Risk."), text.cited(idea.risk)),
    )


def hypothesis(analysis: core.Analysis, *, with_risks: bool) -> None:
    idea = analysis.hypothesis
    side, setup = idea.plan.side, idea.setup or "no setup"
    if idea.advised:
        headline = text.tag("span", text.signed(side.upper(), side.sign), style="big")
    elif idea.direction is core.Direction.NO_TRADE:
        headline = text.tag("span", "NO TRADE", style="big")
    else:
        headline = text.join(text.tag("span", f"The {side} case", style="big"), text.chip("not advised", "warning"))
    confidence = "It rises only when enough precedents agree beyond chance."
    text.show(
        headline,
        text.chip(setup, title="A steady, strong move that is under way." * (setup == "trend")),
        text.chip(f"{idea.confidence} confidence", title=confidence),
        text.quiet(f"by {ANALYSTS[idea.analyst]}"),
        text.tag("ul", *(text.tag("li", text.cited(line)) for line in idea.evidence)),
        risks(idea) if with_risks else "",
    )


def stage_reasons(analysis: core.Analysis) -> None:
    text.show(text.table((stage.name.title(), stage.status, stage.reason) for stage in analysis.stages))
