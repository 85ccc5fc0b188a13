"""An analysis in words: its price line, stages and hypothesis."""

import core
from app import markup
from core import formats


def price_line(analysis: core.Analysis) -> None:
    snapshot, where = analysis.snapshot, analysis.standpoint
    markup.show(
        markup.tag("span", formats.number(snapshot.close), style="big"),
        markup.signed(formats.percent(snapshot.change, 2, signed=True), snapshot.change),
        markup.quiet(f"as of {formats.day(snapshot.day)} ({where.source})"),
        markup.chip(f"{formats.count(where.age, 'day')} old", "warning") if where.is_stale else "",
    )


def troubles(analysis: core.Analysis) -> None:
    for stage in analysis.stages:
        if stage.status is core.StageStatus.DEGRADED and stage.name != "market":  # the Desk asks about that one
            markup.notice(f"{stage.name.title()}: {stage.reason}", kind="warning")


def _risks(idea: core.Hypothesis) -> markup.Html:
    wrong_if = f"{', or '.join(test.text for test in idea.invalidation)}."
    return markup.tag("p", markup.tag("b", "Wrong if"), wrong_if, markup.cited(idea.risk))


def _bullet(line: str, idea: core.Hypothesis) -> markup.Html:
    """A reminder of a habit stands out, with the trader's last words on it."""
    cited = core.teaching.CITATION.findall(line)
    for reminder in idea.warnings[:1]:
        if not reminder.now and cited == [reminder.memory_id]:
            return markup.tag("li", markup.tag("span", markup.cited(line), reminder.words, style="reminder"))
    return markup.tag("li", markup.cited(line))


def in_short(analysis: core.Analysis) -> str:
    return f"For another trade today: {analysis.hypothesis.verdict}"


def hypothesis(analysis: core.Analysis) -> None:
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
    confidence = "It rises only when enough similar trades agree, by more than luck would give."
    markup.show(
        headline,
        markup.chip(setup, title=("A steady, strong move that is under way." if setup == "trend" else "")),
        markup.chip(f"{idea.confidence} confidence", title=confidence),
        markup.quiet("by Groq") if idea.analyst == "groq" else "",
        markup.tag("ul", *(_bullet(line, idea) for line in idea.evidence)),
        _risks(idea),
    )


def stage_reasons(analysis: core.Analysis) -> None:
    markup.show(markup.table((stage.name.title(), stage.status, stage.reason) for stage in analysis.stages))
