"""The ways to split trades into groups, and what each group is called."""

from datetime import date
from enum import StrEnum

import numpy as np
import pandas as pd

from core.base import formats
from core.technicals.regime import REGIME_LABELS
from core.trade_table.filters import Filter
from core.trade_table.table import TradeTable
from core.trade_table.traits import WEEKDAYS

NO_SETUP, NO_REGIME, NO_TAG = "no setup", "unknown", "(no tag)"
PERIODS = ("week", "month", "quarter", "year", "financial_year")
LABELS = {
    "exit": {
        "stop": "stop hit",
        "target": "target reached",
        "time": "time ran out",
        "manual": "closed by hand",
        "condition": "exit condition met",
        "broker": "closed at your broker",
        "expiry": "settled at expiry",
    },
    "result": {"won": "winners", "lost": "losers"},
    "after": {"win": "after a win", "loss": "after a loss"},
    "weekday": {day: day.title() for day in WEEKDAYS},
    **{
        part: {"": NO_REGIME, **{str(k): v for k, v in REGIME_LABELS.items()}}
        for part in ("trend", "volatility", "mood")
    },
    "account": {"": "paper"},
    "setup": {"": NO_SETUP},
    "tag": {"": NO_TAG},
}


class Grouping(StrEnum):
    """A weekday is that of the entry, and a month or a year that of the exit."""

    INSTRUMENT = "instrument"
    ACCOUNT = "account"
    SETUP = "setup"
    SIDE = "side"
    WEEKDAY = "weekday"
    MONTH = "month"
    YEAR = "year"
    FINANCIAL_YEAR = "financial_year"
    EXIT = "exit"
    TAG = "tag"
    TREND = "trend"
    VOLATILITY = "volatility"
    MOOD = "mood"
    PRODUCT = "product"
    RESULT = "result"
    AFTER = "after"
    WEEK = "week"
    QUARTER = "quarter"
    DURATION = "duration"

    @property
    def trait(self) -> str:
        """Its field in a filter."""
        return "symbol" if self is Grouping.INSTRUMENT else self.value

    @property
    def words(self) -> str:
        return {"exit": "way of exit", "after": "previous result"}.get(self, self.replace("_", " "))

    @property
    def is_in_time(self) -> bool:
        """Whether its groups have an order of their own."""
        return self is Grouping.WEEKDAY or self in PERIODS


def label_of(trait: str, value: str) -> str:
    if trait == "month":
        return f"{date.fromisoformat(f'{value}-01'):%b %Y}"
    if trait == "week":
        return f"the week of {formats.day(date.fromisoformat(value))}"
    if trait == "quarter":
        first = date.fromisoformat(f"{value}-01")
        return f"{first:%b} to {first.replace(month=first.month + 2):%b %Y}"
    return LABELS.get(trait, {}).get(value, value)


def _label(grouping: Grouping, value: str, side: str) -> str:
    return f"{side} {value}" if grouping is Grouping.SETUP and value else label_of(grouping.trait, value)


def _codes(table: TradeTable, ids: pd.Index, grouping: Grouping) -> tuple[pd.Index, np.ndarray, list[tuple[str, str]]]:
    """Each trade's id, once for each of its groups, with a code into a list of values and sides."""
    if grouping is Grouping.TAG:
        tagged = table.tags[table.tags.index.isin(ids)]
        bare = ids.difference(tagged.index)
        names = [*tagged.cat.categories, ""]
        codes = np.concatenate([tagged.cat.codes, np.full(len(bare), len(names) - 1)])
        return tagged.index.append(bare), codes, [(name, "") for name in names]
    places = table.rows.index.get_indexer(ids)
    values = table.trait(grouping.trait)
    codes = values.codes[places].astype(int)
    if grouping is not Grouping.SETUP:
        return ids[codes >= 0], codes[codes >= 0], [(value, "") for value in values.categories.tolist()]
    sides = table.trait("side")
    keys = [(value, side) for value in values.categories for side in sides.categories]
    return ids, codes * len(sides.categories) + sides.codes[places], keys


def labels_of(table: TradeTable, ids: pd.Index, grouping: Grouping) -> "pd.Series[str]":
    """For those of the table's rows. A trade with several tags has several."""
    index, codes, keys = _codes(table, ids, grouping)
    used = np.flatnonzero(np.bincount(codes)).tolist()
    if grouping in PERIODS:
        used.sort(key=keys.__getitem__)
    found = np.array([_label(grouping, *keys[code]) for code in used], object)
    label_codes, labels = pd.factorize(found, sort=not grouping.is_in_time)
    recoded = np.zeros(len(keys), int)
    recoded[used] = label_codes
    return pd.Series(pd.Categorical.from_codes(recoded[codes], pd.Index(labels), validate=False), index)


def filter_for(table: TradeTable, grouping: Grouping, label: str) -> Filter | None:
    """What picks the group with that label. None if the book has no such group."""
    _, codes, keys = _codes(table, table.rows.index, grouping)
    for value, side in (keys[code] for code in np.unique(codes)):
        if _label(grouping, value, side) == label:
            is_a_setup = grouping is Grouping.SETUP and value
            return Filter(side=(side,), setup=(value,)) if is_a_setup else Filter(**{grouping.trait: (value,)})  # type: ignore[arg-type]
    return None
