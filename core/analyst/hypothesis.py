"""The hypothesis: an analyst's argument, with the confidence, size and tripwires that code adds."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum

from core.analyst.brief import Argument, Brief, Citation
from core.analyst.confidence import Confidence, confidence
from core.analyst.points import Point, Subject, Weight
from core.base import formats
from core.base.money import rounded
from core.base.side import Side
from core.habits.definition import HabitKind
from core.habits.warning import HabitWarning
from core.memory.confounders import Confounder
from core.memory.thesis import Invalidation, Thesis, Tripwire
from core.technicals.definitions import Setup
from core.timeline import Snapshot
from core.trading.priced_plans import PricedPlan
from core.trading.sizing import Size

CITATION = re.compile(r"\[(M-\d+)\]")


class Direction(StrEnum):
    """What a hypothesis says to do."""

    LONG = "long"
    SHORT = "short"
    NO_TRADE = "no_trade"


@dataclass(frozen=True)
class Hypothesis:
    """`plan` and `size` are filled whatever the verdict.

    When the trader asks for a side, `direction` is that side and `advised` says if the analyst would take it.
    """

    direction: Direction
    advised: bool
    confidence: Confidence
    setup: Setup | None
    plan: PricedPlan
    size: Size
    points: tuple[Point, ...]  # in the order of their weights
    invalidation: tuple[Invalidation, ...]
    risk: str
    citations: tuple[Citation, ...]
    analyst: str
    fallback: str | None  # why Groq, though set up, did not answer
    warnings: tuple[HabitWarning, ...] = ()  # the habits that apply, the costliest first

    @property
    def evidence(self) -> tuple[str, ...]:
        """Its points as lines of text."""
        return tuple(map(str, self.points))

    @property
    def cited(self) -> list[str]:
        in_prose = CITATION.findall(" ".join([*self.evidence, self.risk, self.size.reason]))
        return list(dict.fromkeys([*in_prose, *(citation.id for citation in self.citations if citation.applies)]))

    @property
    def verdict(self) -> str:
        return str(self.plan.side) if self.advised else "no trade"


def _invalidation(snapshot: Snapshot, plan: PricedPlan) -> tuple[Invalidation, ...]:
    past = "below" if plan.side is Side.LONG else "above"
    sign = plan.side.sign
    conditions = []
    for name, label in (("ema_20", "the 20-day EMA"), ("sma_50", "the 50-day average")):
        level = rounded(snapshot[name])
        # An average just under the entry would be crossed by any ordinary day.
        if plan.risk / 4 < sign * (plan.entry - level) < plan.risk:
            conditions = [Invalidation(Tripwire.CLOSE, level, f"it closes {past} {label} ({formats.number(level)})")]
    against = "down" if plan.side is Side.LONG else "up"
    if snapshot.regime.trend != against:
        conditions.append(Invalidation(Tripwire.TREND, None, f"the trend turns {against}"))
    stop = f"it reaches the stop ({formats.number(plan.stop)})"
    return (*conditions, Invalidation(Tripwire.STOP, plan.stop, stop))


def _warnings(brief: Brief, side: Side, is_advised: bool) -> tuple[HabitWarning, ...]:
    """A chase or an addition to a loser was seen for the side in question, and says nothing of the other."""
    recalled = {item.memory.id for item in brief.recall.memories}
    return tuple(
        each
        for each in brief.warnings
        if each.memory_id in recalled
        and (side is brief.side or each.name not in (HabitKind.CHASED, HabitKind.AVERAGED_DOWN))
        and not (is_advised and each.name == HabitKind.CHASED)
    )


def _citing_habits(argument: Argument, warnings: tuple[HabitWarning, ...]) -> Argument:
    """Whether a habit applies is a fact, so code says it, whoever argued."""
    if not warnings:
        return argument
    first = warnings[0]
    is_against = bool(first.now) and first.has_cost  # a reminder is about handling, and not about this entry
    weight = Weight.AGAINST if is_against else Weight.NEITHER
    point = Point(Subject.HABIT, weight, f"{first.in_short} [{first.memory_id}]")
    why = {each.memory_id: each.now for each in warnings}
    others = tuple(each for each in argument.citations if each.id not in why)
    return replace(
        argument,
        points=(*argument.points, point),
        citations=(*(Citation(memory_id, True, words) for memory_id, words in why.items()), *others),
    )


def conclude(brief: Brief, argument: Argument, fallback: str | None = None) -> Hypothesis:
    plan = argument.plan
    size = brief.size(argument.plan)
    is_ruled_out = bool(size.rule) and not size.quantity
    advised = argument.advises and not plan.obstacle and not is_ruled_out
    if is_ruled_out:
        argument = replace(argument, points=(*argument.points, Point(Subject.RULE, Weight.AGAINST, size.reason)))
    warnings = _warnings(brief, plan.side, advised)
    argument = _citing_habits(argument, warnings)
    direction = Direction(plan.side) if advised or brief.asked else Direction.NO_TRADE
    sure = confidence(advised, plan.side, brief.base_rate(plan.side), brief.forecast if brief.heeds_models else None)
    return Hypothesis(
        direction=direction,
        advised=advised,
        # The case for a side that the analyst would not take is never more than weak.
        confidence=Confidence.LOW if brief.asked and not advised else sure,
        setup=brief.snapshot.setups.get(plan.side),
        plan=plan,
        size=size,
        points=tuple(point for weight in Weight for point in argument.points if point.weight is weight),
        invalidation=_invalidation(brief.snapshot, plan),
        risk=argument.risk,
        citations=argument.citations,
        analyst=argument.analyst,
        fallback=fallback,
        warnings=warnings,
    )


def thesis(brief: Brief, hypothesis: Hypothesis, confounders: tuple[Confounder, ...] = ()) -> Thesis:
    return replace(
        Thesis.of_market(brief.snapshot, hypothesis.plan.side),
        p_up=brief.forecast.p_up,
        daily_move=brief.forecast.daily_move,
        advised=hypothesis.advised,
        confidence=hypothesis.confidence,
        analyst=hypothesis.analyst,
        reasons=hypothesis.evidence,
        cited=tuple(hypothesis.cited),
        invalidation=hypothesis.invalidation,
        confounders=confounders,
    )


def differences(before: Hypothesis, after: Hypothesis) -> dict[str, tuple[str, str]]:
    """What a trader would do differently."""
    old_stop = after.plan.stop if before.plan.style == after.plan.style else before.plan.stop
    pairs = {
        "verdict": (before.verdict, after.verdict),
        "stop": (formats.number(old_stop), formats.number(after.plan.stop)),
        "size": (formats.number(before.size.quantity, 0), formats.number(after.size.quantity, 0)),
        "confidence": (before.confidence, after.confidence),
    }
    return {name: (old, new) for name, (old, new) in pairs.items() if old != new}


def difference(before: Hypothesis, after: Hypothesis) -> str | None:
    return ", ".join(f"{name} {old} to {new}" for name, (old, new) in differences(before, after).items()) or None
