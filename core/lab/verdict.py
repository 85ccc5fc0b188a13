"""Whether the difference between two arms is more than chance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import partial

import numpy as np
import pandas as pd

from core.base import formats, intervals
from core.base.intervals import ENOUGH, ENOUGH_MONTHS
from core.lab.deciding import Ruling
from core.market.candles import Days, Floats

DETECTABLE = 1.96 + 0.84  # standard errors: found four times in five by a 95% interval

BLOCK = 21  # trading days: longer than any built-in trade, so that trades which move together share a block


@dataclass(frozen=True)
class Lead:
    """Memory's net R less another arm's, over the same days, with its 95% interval."""

    r: float
    low: float
    high: float
    error: float

    def __str__(self) -> str:
        written = partial(formats.number, places=1, signed=True)
        return f"{written(self.r)}\N{NO-BREAK SPACE}R ({formats.between(self.low, self.high, written)})"


def lead(daily: Floats, block: int = BLOCK) -> Lead:
    """The sum of daily differences, with its interval clustered by blocks of days. A short run has shorter blocks."""
    days, total = len(daily), float(daily.sum())
    if days < 2:
        return Lead(total, total, total, 0)
    length = max(min(block, days // 4), 1)
    variance, blocks = intervals.clustered_variance(daily, np.arange(days) // length)
    margin = days * intervals.margin_of(variance, blocks)
    return Lead(total, total - margin, total + margin, days * math.sqrt(variance))


class Picking(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    UNCLEAR = "unclear"


@dataclass(frozen=True)
class Picks:
    """Memory against the same-day placebo, which keeps as many of each day's signals, picked at random.

    Both hold the same number of trades on the same days and sides, so the market's luck cancels. It counts the signals
    that had ended, each at full size.
    """

    lead: Lead
    signals: int
    kept: int
    mean_r: float | None
    kept_mean_r: float | None
    choices: int  # the days on which memory kept some signals and skipped others on one side
    months: int  # with such a day

    @classmethod
    def of(cls, rulings: Sequence[Ruling], days: Days, block: int) -> "Picks":
        ended = [ruling for ruling in rulings if ruling.signal_r is not None and ruling.off.full]
        r = np.array([ruling.signal_r for ruling in ended], float)
        is_kept = np.array([ruling.on.quantity > 0 and ruling.on.side is ruling.off.side for ruling in ended], bool)
        day = days.searchsorted(np.array([ruling.day for ruling in ended], "M8[D]"))
        sides = np.array([ruling.off.side.sign for ruling in ended], int)
        by_chance = pd.Series(is_kept, dtype=float).groupby([day, sides]).transform("mean").to_numpy()
        daily = np.bincount(day, (is_kept - by_chance) * r, len(days)).astype(float)
        chose_on = days[np.unique(day[is_kept != by_chance])]
        return cls(
            lead=lead(daily, block),
            signals=len(r),
            kept=int(is_kept.sum()),
            mean_r=float(r.mean()) if len(r) else None,
            kept_mean_r=float(r[is_kept].mean()) if is_kept.any() else None,
            choices=len(chose_on),
            months=len(np.unique(chose_on.astype("M8[M]"))),
        )

    @property
    def is_thin(self) -> bool:
        return intervals.is_thin(self.choices, self.months)

    @property
    def verdict(self) -> Picking:
        if self.is_thin or self.lead.low <= 0 <= self.lead.high:
            return Picking.UNCLEAR
        return Picking.BETTER if self.lead.low > 0 else Picking.WORSE

    def meaning(self, *, with_charges: bool) -> str:
        if self.is_thin or self.mean_r is None or self.kept_mean_r is None:
            return (
                f"Memory chose among one day's signals on {formats.count(self.choices, 'day')}, which is too few to "
                "compare with picking at random. That needs more shares."
            )
        compared = "neither clearly better nor worse" if self.verdict is Picking.UNCLEAR else self.verdict
        kept, every = (f"{formats.number(mean, 3, signed=True)} R" for mean in (self.kept_mean_r, self.mean_r))
        return (
            f"Memory's picks did {compared} than random picks from the same days' signals: {self.lead} in all. "
            f"It took {formats.number(self.kept, 0)} of the {formats.number(self.signals, 0)} signals that ended. At "
            f"full size those made {kept} each {'after' if with_charges else 'before'} charges, against {every} for "
            "every signal, including those that memory off passes over."
        )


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
