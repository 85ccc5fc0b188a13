"""An analysis in words: its price line and its hypothesis."""

from collections.abc import Collection

import core
from app import markup, session
from core import formats

Subject, Weight = core.desk.Subject, core.desk.Weight
HEADINGS = {weight: weight.capitalize() for weight in Weight}
YOURS = "Yours"  # for what of the trader's own record is neither for nor against
OWN_TRADES = (Subject.OWN_SHARE, Subject.OWN_SETUP, Subject.LAST_TRADE, Subject.RECENT_LOSS)
HIDDEN_WHEN_BLIND = (*OWN_TRADES, Subject.RANK)  # these would tell which share it is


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


def _point(point: core.desk.Point, idea: core.Hypothesis, cards: Collection[str]) -> markup.Html:
    """A reminder of a habit stands out, with the trader's last words on it."""
    said = markup.phrased(point.text, cards)
    if point.subject is Subject.HABIT and not idea.warnings[0].now:
        return markup.tag("span", said, idea.warnings[0].words, style="reminder")
    return said


def _plan(idea: core.Hypothesis, cards: Collection[str]) -> markup.Html:
    plan = idea.plan
    terms = f"{plan.side.capitalize()}, {plan}, {formats.count(plan.hold, 'day')}."
    return markup.join(terms if idea.advised else "", markup.phrased(idea.risk, cards))


def _case(idea: core.Hypothesis, cards: Collection[str]) -> markup.Html:
    said: dict[str, list[str]] = {name: [] for name in (*HEADINGS.values(), YOURS)}
    for point in idea.points:
        if not (session.blind() and point.subject in HIDDEN_WHEN_BLIND):
            is_yours = point.weight is Weight.NEITHER and point.subject in (*OWN_TRADES, Subject.HABIT)
            said[YOURS if is_yours else HEADINGS[point.weight]].append(_point(point, idea, cards))
    first = [markup.tag("div", words, style="notice warning") for words in said.pop(HEADINGS[Weight.FIRST])]
    wrong_if = ", or ".join(test.text for test in idea.invalidation)
    rows = {
        **{name: markup.stacked(*lines) for name, lines in said.items()},
        "Plan" if idea.advised else "Risk": _plan(idea, cards),
        "Wrong if": f"{wrong_if[0].upper()}{wrong_if[1:]}.",
    }
    terms = (markup.join(markup.tag("dt", name), markup.tag("dd", words)) for name, words in rows.items() if words)
    return markup.join(*first, markup.tag("dl", *terms, style="case"))


def in_short(analysis: core.Analysis) -> str:
    return f"For another trade today: {analysis.hypothesis.verdict}"


def hypothesis(analysis: core.Analysis, cards: Collection[str] = ()) -> None:
    """`cards` are the ids of the memories that this page shows."""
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
    is_unsaid_short = idea.direction is core.Direction.NO_TRADE and side is core.Side.SHORT
    held = analysis.standpoint.trade
    markup.show(
        markup.quiet("A new trade:") if held and held.is_working and not session.blind() else "",
        headline,
        markup.quiet("weighed as a short") if is_unsaid_short else "",
        markup.chip(setup, title=("A steady, strong move that is under way." if setup == "trend" else "")),
        markup.chip(f"{idea.confidence} confidence", title=confidence),
        markup.quiet("by Groq") if idea.analyst == "groq" else "",
        _case(idea, cards),
    )
