"""Whether the difference between two arms is more than chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from core.base import formats, intervals
from core.base.intervals import ENOUGH, ENOUGH_MONTHS
from core.lab.leads import BLOCK, Lead, lead
from core.lab.picks import Picks
from core.market.candles import Floats

DETECTABLE = 1.96 + 0.84  # standard errors: found four times in five by a 95% interval


class ExperimentVerdict(StrEnum):
    HELPS = "helps"
    HURTS = "hurts"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True)
class Comparison:
    first: date
    last: date
    signals: int
    differing: int
    months: int  # in which the arms differed
    over_off: Lead
    over_placebo: Lead
    picks: Picks | None = None  # None in a result that an earlier release stored

    @classmethod
    def of(
        cls,
        days: Sequence[date],
        differs: Sequence[tuple[date, bool]],
        leads: Sequence[Floats],
        block: int = BLOCK,
    ) -> "Comparison":
        differing = [day for day, differed in differs if differed]
        months = len({(day.year, day.month) for day in differing})
        over_off, over_placebo = (lead(daily, block) for daily in leads)
        return cls(days[0], days[-1], len(differs), len(differing), months, over_off, over_placebo)

    @property
    def is_thin(self) -> bool:
        """An interval from a few differences cannot be trusted."""
        return intervals.is_thin(self.differing, self.months)

    @property
    def verdict(self) -> ExperimentVerdict:
        if not self.is_thin and self.over_off.low > 0 and self.over_placebo.low > 0:
            return ExperimentVerdict.HELPS
        return (
            ExperimentVerdict.HURTS if not self.is_thin and self.over_off.high < 0 else ExperimentVerdict.INCONCLUSIVE
        )

    @property
    def detectable(self) -> float | None:
        """The smallest lead, in R, that this run would probably have found. A thin one could find none."""
        return None if self.is_thin else DETECTABLE * max(self.over_off.error, self.over_placebo.error)

    @property
    def meaning(self) -> str:
        if self.verdict is ExperimentVerdict.HELPS:
            return "Memory beat both memory off and the placebo by more than chance."
        if self.verdict is ExperimentVerdict.HURTS:
            return "Memory did worse than memory off by more than chance."
        if self.detectable is None:
            changed = f"{formats.count(self.differing, 'decision')} in {formats.count(self.months, 'month')}"
            return (
                f"Thin evidence: memory changed {changed if self.differing else 'no decision'}, and a verdict needs "
                f"{ENOUGH} in {ENOUGH_MONTHS} months, so this run could not have detected an effect of any size. "
                f"Memory acts only on {ENOUGH} similar trades: try more instruments or more years."
            )
        whole, per_signal = formats.number(self.detectable, 1), formats.number(self.detectable / self.signals, 3)
        reach = f"The smallest effect that this run could have detected is {whole} R, or {per_signal} R a signal."
        if self.over_off.low > 0:
            return f"Memory beat memory off, but not clearly a placebo that skips as often at random. {reach}"
        return f"The difference from memory off could be luck. {reach}"


def on_luck(tries: int) -> str:
    """`tries` is how many experiments have finished on overlapping instruments and dates."""
    chance = f"up to {intervals.chance_among(max(tries, 1)):.1%}"
    if tries <= 1:
        return f'This is the first experiment on this data. With no real effect, "helps" has a chance of {chance}.'
    return (
        f"{tries} experiments have been run on this data. With no real effect, the chance that one of so many says "
        f'"helps" is {chance}, so a result picked from among them needs fresh dates to confirm it.'
    )
