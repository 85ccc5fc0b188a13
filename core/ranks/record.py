"""How the rank did: each fifth of the market against the rest of it, over the five days that followed."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from core.base import intervals
from core.base.intervals import Estimate
from core.ranks.inputs import HORIZON
from core.ranks.walk_forward import Year

FIFTHS = ("worst", "second worst", "middle", "second best", "best")
MIDDLE_RANK = 50


def fifth_of(rank: float) -> int:
    """From 0 for the worst."""
    return min(int(rank // 20), 4)


def by_day(year: Year) -> pd.DataFrame:
    """A row for each graded day: `known_on`, `correlation`, and each fifth's `led N` and `lead N`."""
    sessions = np.unique(year.days)
    rows = pd.DataFrame({"day": year.days, "rank": year.ranks, "place": year.outcomes, "ahead": year.ahead}).dropna()
    rows = rows.assign(
        fifth=np.minimum(rows["rank"] // 20, 4).astype(int),
        led=np.sign(rows["place"] - 0.5) / 2 + 0.5,  # the middle share itself counts as half
        lead=rows["ahead"] - rows.groupby("day")["ahead"].transform("mean"),
    )
    centred = rows[["rank", "place"]] - rows.groupby("day")[["rank", "place"]].transform("mean")
    sums = (centred**2).assign(both=centred["rank"] * centred["place"]).groupby(rows["day"]).sum()
    days = pd.DataFrame({"correlation": (sums["both"] / np.sqrt(sums["rank"] * sums["place"])).fillna(0)})
    for fifth, members in rows.groupby("fifth"):
        days[[f"led {fifth}", f"lead {fifth}"]] = members.groupby("day")[["led", "lead"]].mean()
    return days.assign(known_on=sessions[np.searchsorted(sessions, days.index.to_numpy()) + HORIZON])


@dataclass(frozen=True)
class Fifth:
    name: str
    led: Estimate  # how often such a share beat the middle one
    lead: Estimate  # its gain over the mean share's, as a fraction, before charges

    @property
    def is_beyond_chance(self) -> bool:
        """Whether such shares clearly led, or clearly lagged."""
        return self.led.months >= intervals.ENOUGH_MONTHS and not self.led.low <= 0.5 <= self.led.high


@dataclass(frozen=True, eq=False)
class Record:
    first: date
    last: date
    correlation: Estimate  # of the rank with the order of the next five days' gains, on an average day
    fifths: tuple[Fifth | None, ...]  # the worst first; None for one that ties left empty
    by_day: "pd.Series[float]"  # the correlation

    @property
    def by_year(self) -> "pd.Series[float]":
        return self.by_day.groupby(pd.DatetimeIndex(self.by_day.index).year).mean()

    @property
    def has_skill(self) -> bool:
        return self.correlation.months >= intervals.ENOUGH_MONTHS and self.correlation.low > 0


def of(years: Iterable[pd.DataFrame], known_by: date, since: date = date.min) -> Record | None:
    """From each year's `by_day`. None until a day has been graded."""
    graded = [
        days[(days["known_on"] <= np.datetime64(known_by)) & (days.index >= np.datetime64(since))] for days in years
    ]
    if not any(map(len, graded)):
        return None
    days = pd.concat([each for each in graded if len(each)])
    months = days.index.to_numpy().astype("M8[M]")
    columns = {name: days[name].to_numpy() for name in days.columns[days.notna().any()]}

    def mean(column: str) -> Estimate:
        values = columns[column]
        is_known = ~np.isnan(values)
        return intervals.mean_of(values[is_known], months[is_known])

    fifths = tuple(
        Fifth(name, mean(f"led {place}"), mean(f"lead {place}")) if f"led {place}" in columns else None
        for place, name in enumerate(FIFTHS)
    )
    return Record(days.index[0].date(), days.index[-1].date(), mean("correlation"), fifths, days["correlation"])
