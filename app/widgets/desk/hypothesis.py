"""An analysis in words: its price line, stages and hypothesis."""

import core
from app import markup
from core import formats

ANALYSTS = {"rules": "the rules analyst", "groq": "Groq"}


def price_line(analysis: core.Analysis) -> None:
    snapshot, where = analysis.snapshot, analysis.standpoint
    markup.show(
        markup.tag("span", formats.number(snapshot.close), style="big"),
        markup.signed(formats.percent(snapshot.change, 2, signed=True), snapshot.change),
        markup.quiet(f"as of {formats.day(snapshot.day)} ({where.source})"),
        markup.chip(f"{formats.count(where.age, 'day')} old", "warning") if where.is_stale else "",
    )


def stages(analysis: core.Analysis) -> None:
    chips = [
        markup.chip(
            f"{number} {stage.name.title()} {'✓' if stage.status is core.StageStatus.DONE else stage.status}",
            stage.status,
            stage.reason,
        )
        for number, stage in enumerate(analysis.stages, 1)
    ]
    markup.show(markup.join(*chips, between=" &rsaquo; "))
    for stage in analysis.stages:
        if stage.status is core.StageStatus.DEGRADED and stage.name != "market":  # the Desk asks about that one
            markup.notice(f"{stage.name.title()}: {stage.reason}", kind="warning")


def risks(idea: core.Hypothesis) -> markup.Html:
    return markup.join(
        markup.tag("p", markup.tag("b", "Wrong if"), f"{', or '.join(test.text for test in idea.invalidation)}."),
        markup.tag("p", markup.tag("b", "Risk."), markup.cited(idea.risk)),
    )


def _bullet(line: str, idea: core.Hypothesis) -> markup.Html:
    """A reminder of a habit stands out, with the trader's last words on it."""
    cited = core.teaching.CITATION.findall(line)
    for reminder in idea.warnings[:1]:
        if not reminder.now and cited == [reminder.memory_id]:
            return markup.tag("li", markup.tag("span", markup.cited(line), reminder.words, style="reminder"))
    return markup.tag("li", markup.cited(line))


def hypothesis(analysis: core.Analysis, *, with_risks: bool) -> None:
    idea = analysis.hypothesis
    side = idea.plan.side
    setup = idea.setup or "no setup"
    if idea.advised:
        headline = markup.tag("span", markup.signed(side.upper(), side.sign), style="big")
    elif idea.direction is core.Direction.NO_TRADE:
        headline = markup.tag("span", "NO TRADE", style="big")
    else:
        headline = markup.join(
            markup.tag("span", f"The {side} case", style="big"), markup.chip("not advised", "warning")
        )
    confidence = "It rises only when enough precedents agree beyond chance."
    markup.show(
        headline,
        markup.chip(setup, title=("A steady, strong move that is under way." if setup == "trend" else "")),
        markup.chip(f"{idea.confidence} confidence", title=confidence),
        markup.quiet(f"by {ANALYSTS[idea.analyst]}"),
        markup.tag("ul", *(_bullet(line, idea) for line in idea.evidence)),
        risks(idea) if with_risks else "",
    )


def stage_reasons(analysis: core.Analysis) -> None:
    markup.show(markup.table((stage.name.title(), stage.status, stage.reason) for stage in analysis.stages))
