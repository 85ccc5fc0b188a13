"""Memory against the same-day placebo, which keeps as many of each day's signals, picked at random.

Both hold the same number of trades on the same days and sides, so the market's luck cancels.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from core.base import formats, intervals
from core.lab.deciding import Ruling
from core.lab.leads import Lead, lead
from core.market.candles import Days


class Picking(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    UNCLEAR = "unclear"


@dataclass(frozen=True)
class Picks:
    """Over the signals that had ended, each at full size."""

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
