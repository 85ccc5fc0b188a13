"""The one way to ask about trades: a filter picks them, a grouping splits them, and a measure orders the groups."""

from dataclasses import dataclass, fields, replace
from datetime import date
from enum import Enum, StrEnum
from functools import cached_property

import numpy as np
import pandas as pd

from core.base.side import Side
from core.market.candles import Mask
from core.technicals.regime import REGIME_LABELS, Mood, Trend, Volatility
from core.trade_table import statistics
from core.trade_table.statistics import Figures
from core.trade_table.table import TradeTable

NO_SETUP, NO_REGIME, NO_TAG = "no setup", "unknown", "(no tag)"


class Absent(Enum):
    """In a filter: the trades that have no setup, no tag or no known regime."""

    ABSENT = ""


ABSENT = Absent.ABSENT


@dataclass(frozen=True)
class Filter:
    """A trade must match every field that is given."""

    symbol: str | None = None
    side: Side | None = None
    setup: str | Absent | None = None  # its name, which covers every version
    trend: Trend | Absent | None = None
    volatility: Volatility | Absent | None = None
    mood: Mood | Absent | None = None
    tag: str | Absent | None = None
    period: tuple[date, date] | None = None  # the first and last day on which it may have closed

    @property
    def given(self) -> dict[str, object]:
        return {each.name: value for each in fields(self) if (value := getattr(self, each.name)) is not None}

    def over(self, earlier: "Filter") -> "Filter":
        """With the earlier filter's fields wherever this one gives none."""
        return replace(earlier, **self.given)  # type: ignore[arg-type]

    def matches(self, table: TradeTable) -> Mask:
        """One for each of the table's rows."""
        rows = table.rows
        is_match = np.ones(len(rows), bool)
        for name, value in self.given.items():
            if name == "period" and self.period:
                first, last = map(np.datetime64, self.period)
                closed_on = rows["exit_date"].to_numpy()
                is_match &= (closed_on >= first) & (closed_on <= last)
            elif name == "tag" and value is ABSENT:
                is_match &= ~rows.index.isin(table.tags.index)
            elif name == "tag":
                is_match &= rows.index.isin(table.tags.index[table.tags == value])
            else:
                is_match &= (rows[name] == ("" if value is ABSENT else value)).to_numpy()
        return is_match


class Grouping(StrEnum):
    INSTRUMENT = "instrument"
    SETUP = "setup"
    TREND = "trend"
    VOLATILITY = "volatility"
    MOOD = "mood"
    TAG = "tag"


class Measure(StrEnum):
    NET = "net"
    MEAN_R = "mean_r"
    WIN_RATE = "win_rate"

    def of(self, figures: Figures) -> float:
        """Trades with no stop have no R, and count as the highest so that they come last."""
        if self is Measure.MEAN_R:
            return figures.mean_r.mean if figures.mean_r else np.inf
        return figures.net if self is Measure.NET else figures.won.mean


@dataclass(frozen=True)
class Query:
    filter: Filter = Filter()
    grouping: Grouping = Grouping.INSTRUMENT
    measure: Measure = Measure.NET
    known_by: date = date.max  # trades that closed later are in no figure


def _group_of(grouping: Grouping, value: str, side: str) -> tuple[str, Filter]:
    """The label of the group that a stored value falls in, and the filter that picks that group."""
    if grouping is Grouping.INSTRUMENT:
        return value, Filter(symbol=value)
    if grouping is Grouping.TAG:
        return value or NO_TAG, Filter(tag=value or ABSENT)
    if grouping is Grouping.SETUP:
        if not value:
            return NO_SETUP, Filter(setup=ABSENT)
        return f"{side} {value}", Filter(side=Side(side), setup=value)
    part = next((each for each in REGIME_LABELS if each == value), None)
    return REGIME_LABELS[part] if part else NO_REGIME, Filter(**{grouping.value: part or ABSENT})  # type: ignore[arg-type]


def groups(table: TradeTable, rows: pd.DataFrame, grouping: Grouping) -> "tuple[pd.Series[str], dict[str, Filter]]":
    """The label of each of `rows`, which a trade with several tags has several of, and each label's filter."""
    if grouping is Grouping.TAG:
        tagged = table.tags[table.tags.index.isin(rows.index)]
        bare = rows.index.difference(tagged.index)
        names = [*tagged.cat.categories, ""]
        codes = np.concatenate([tagged.cat.codes, np.full(len(bare), len(names) - 1)])
        index = tagged.index.append(bare)
        keys = [(name, "") for name in names]
    else:
        values, sides = rows["symbol" if grouping is Grouping.INSTRUMENT else grouping.value].cat, rows["side"].cat
        codes = values.codes.to_numpy(int) * len(sides.categories) + sides.codes.to_numpy()
        index = rows.index
        keys = [(value, side) for value in values.categories for side in sides.categories]
    used, codes = np.unique(codes, return_inverse=True)
    found = [_group_of(grouping, *keys[code]) for code in used]
    label_codes, labels = pd.factorize(np.array([label for label, _ in found], object), sort=True)
    return pd.Series(pd.Categorical.from_codes(label_codes[codes], pd.Index(labels)), index), dict(found)


@dataclass(frozen=True)
class Answer:
    """What a query finds. Shadows and trades that have not closed are in `rows`, and in no figure."""

    table: TradeTable
    query: Query

    @cached_property
    def _matches(self) -> Mask:
        return self.query.filter.matches(self.table)

    @cached_property
    def _counts(self) -> Mask:
        rows = self.table.rows
        counts: Mask = (rows["exit_date"].to_numpy() <= np.datetime64(self.query.known_by)) & ~rows[
            "is_shadow"
        ].to_numpy()
        return counts

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Every row that the filter matches."""
        return self.table.rows[self._matches] if self.query.filter.given else self.table.rows

    @cached_property
    def trades(self) -> pd.DataFrame:
        """The trader's own closed trades among them, in the order of closing."""
        return self.table.rows[self._matches & self._counts]

    @cached_property
    def sales(self) -> pd.DataFrame:
        """Every sale and dividend of those trades, open ones included. A period picks them by their own day."""
        sales, wanted = self.table.sales, self.query.filter
        labelled = replace(wanted, period=None)
        if labelled.given:
            sales = sales[sales.index.isin(self.table.rows.index[labelled.matches(self.table)])]
        first, last = wanted.period or (date.min, date.max)
        days = sales["day"].to_numpy()
        is_within: Mask = (days >= np.datetime64(first)) & (days <= np.datetime64(min(last, self.query.known_by)))
        return sales[is_within]

    @cached_property
    def figures(self) -> Figures | None:
        return statistics.figures(self.trades)

    @property
    def rest(self) -> Figures | None:
        """For comparison: the closed trades that the filter leaves out."""
        return statistics.figures(self.table.rows[~self._matches & self._counts])

    def labels(self, grouping: Grouping) -> "pd.Series[str]":
        return groups(self.table, self.trades, grouping)[0]

    def by(self, grouping: Grouping | None = None, measure: Measure | None = None) -> dict[str, Figures]:
        """Each group's figures, the lowest by the measure first. Both default to the query's."""
        found = statistics.by_group(self.trades, self.labels(grouping or self.query.grouping))
        return dict(sorted(found.items(), key=lambda group: (measure or self.query.measure).of(group[1])))
