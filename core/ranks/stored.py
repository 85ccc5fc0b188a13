"""The rank for pages, which never wait for a fit: they read what `refresh` last left, if no price has changed since."""

import json
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, lru_cache
from operator import itemgetter
from pathlib import Path

import numpy as np
import pandas as pd

from core import boosting
from core.base.errors import Refusal
from core.base.grouping import grouped
from core.base.progress import Progress, unreported
from core.market import breadth_and_strength, panel, series
from core.market.panel import MARKET_SIZE
from core.ranks import inputs, on_demand, record, walk_forward
from core.ranks.record import Fifth, Record
from core.ranks.walk_forward import Year
from core.store import cache_files
from core.store.connection import Store

MOST_DRIVERS = 3
STANDS_OUT = 0.15  # from the middle of the market, before a share is called high or low in something
COLUMNS_OF = grouped(range(len(inputs.INPUTS)), lambda column: inputs.INPUTS[column][0])  # each driver
BEING_FITTED = "The rank is still being worked out."


@dataclass(frozen=True)
class Driver:
    words: str  # as in "it is calmer than most"
    lifts: bool  # or it lowers the rank


@dataclass(frozen=True)
class ShareRank:
    """One share at one close. The drivers and the record are worked out when they are first read."""

    rank: float  # from 0 to 100
    among: int  # shares
    _ranks: "StoredRanks" = field(repr=False, compare=False)
    _day: date = field(repr=False)
    _row: int = field(repr=False)

    @cached_property
    def drivers(self) -> tuple[Driver, ...]:
        """What moved its score most, as LightGBM shares that out, among the ways in which the share stands out."""
        year = self._ranks.year(self._day.year)
        assert year
        places = year.inputs[self._row]
        parts = boosting.contributions(year.trees, places[None].astype(np.float32))
        found = []
        for driver, its in COLUMNS_OF.items():
            part, place = float(parts[its].sum()), np.mean(places[its] / inputs.TOP - 0.5)
            if abs(place) >= STANDS_OUT and part != 0:
                found.append((abs(part), Driver(driver.high if place > 0 else driver.low, part > 0)))
        return tuple(driver for _, driver in sorted(found, key=itemgetter(0), reverse=True)[:MOST_DRIVERS])

    @property
    def record(self) -> Fifth | None:
        """Of shares in its fifth, as known at that close."""
        known = self._ranks.record(self._day)
        return known.fifths[record.fifth_of(self.rank)] if known else None


class StoredRanks:
    def __init__(self, files: Path, numbers: list[int], why_none: str) -> None:
        self._files, self._numbers, self.why_none = files, numbers, why_none
        self.year = lru_cache(maxsize=2)(self._year)
        self.record = lru_cache(maxsize=4)(self._record)

    def _year(self, number: int) -> Year | None:
        return Year.read(walk_forward.path_of(self._files, MARKET_SIZE, number)) if number in self._numbers else None

    @cached_property
    def _graded(self) -> list[pd.DataFrame]:
        """As one table, which is quicker to cut at a date."""
        graded = [record.by_day(year) for year in map(self._year, self._numbers) if year]
        return [pd.concat([days for days in graded if len(days)])] if any(map(len, graded)) else []

    def _record(self, known_by: date, since: date = date.min) -> Record | None:
        return record.of(self._graded, known_by, since)

    def on(self, day: date) -> dict[str, ShareRank]:
        """Each of that day's most traded shares. Empty if the day has no rank."""
        year = self.year(day.year)
        if year is None:
            return {}
        rows = range(*(np.searchsorted(year.days, np.datetime64(day), side) for side in ("left", "right")))
        return {str(year.symbols[row]): ShareRank(float(year.ranks[row]), len(rows), self, day, row) for row in rows}


def _version(store: Store) -> str:
    return cache_files.code_version("ranks") + str(series.revisions(store))


def _index(store: Store) -> str | None:
    return cache_files.read(breadth_and_strength.rank_files(store), _version(store))


@lru_cache(maxsize=2)
def _opened(files: Path, index: str) -> StoredRanks:
    saved = json.loads(index)
    return StoredRanks(files, saved["years"], saved["why_none"])


def of(store: Store) -> StoredRanks:
    files = breadth_and_strength.rank_files(store)
    if index := _index(store):
        return _opened(files, index)
    return StoredRanks(files, [], BEING_FITTED if panel.has_enough_shares(store) else on_demand.TOO_NARROW)


def of_share(store: Store, symbol: str, day: date) -> ShareRank | None:
    """None if it was not among that day's most traded, or there is no rank."""
    return of(store).on(day).get(symbol)


def is_behind(store: Store) -> bool:
    return panel.has_enough_shares(store) and _index(store) is None


def refresh(store: Store, progress: Progress = unreported, last_year: int | None = None) -> str:
    """Fits and ranks what changed prices call for. Returns why there is no rank, or nothing if there is."""
    version, fitted, why_none = _version(store), [], ""
    try:
        fitted = on_demand.years_of(
            breadth_and_strength.StoredMarket(store).standings(), progress=progress, last_year=last_year
        )
    except Refusal as refusal:
        why_none = str(refusal)
    numbers = [year.days[0].item().year for year in fitted]
    index = {"years": numbers, "why_none": why_none, "prices": fitted[-1].prices_key if fitted else ""}
    cache_files.write(breadth_and_strength.rank_files(store), json.dumps(index), version)
    if cache_files.read(breadth_and_strength.rank_files(store), version) is None:
        raise Refusal(
            f"The rank could not be saved in {breadth_and_strength.rank_files(store).parent}. Is the disk full?"
        )
    return why_none
