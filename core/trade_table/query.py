"""The one way to ask about trades: a filter picks them, a grouping splits them, and a measure orders the groups."""

from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from functools import cached_property

import numpy as np
import pandas as pd

from core.market.candles import Floats, Mask
from core.trade_table import statistics, traits
from core.trade_table.filters import Filter
from core.trade_table.groups import PERIODS, Grouping, filter_for, label_of, labels_of
from core.trade_table.statistics import Figures
from core.trade_table.table import TradeTable
from core.trading import trade_columns


class Measure(StrEnum):
    NET = "net"
    MEAN_R = "mean_r"
    WIN_RATE = "win_rate"
    GROSS = "gross"
    CHARGES = "charges"
    COUNT = "count"
    MEAN_NET = "mean_net"
    AVERAGE_WIN = "average_win"
    AVERAGE_LOSS = "average_loss"
    PROFIT_FACTOR = "profit_factor"
    DAYS_HELD = "days_held"
    WIN_STREAK = "win_streak"
    LOSS_STREAK = "loss_streak"
    DRAWDOWN = "drawdown"  # of the equity curve, so no group has one
    TRADE = "trade"  # the trades themselves, ordered by their net result
    BROKERAGE = "brokerage"  # these two are lines of the charges
    STT = "stt"

    @property
    def can_be_split(self) -> bool:
        """Whether each group has one."""
        return self not in (Measure.DRAWDOWN, Measure.TRADE, Measure.BROKERAGE, Measure.STT)

    @property
    def is_a_sum(self) -> bool:
        """Whether it adds up money, which in a period is that of each sale on its own day."""
        return self in (Measure.NET, Measure.GROSS, Measure.CHARGES)

    def of(self, figures: Figures) -> float | None:
        """None where the trades have none, as those with no stop have no R."""
        if self is Measure.MEAN_R:
            return figures.mean_r.mean if figures.mean_r else None
        if self in (Measure.WIN_RATE, Measure.MEAN_NET):
            return (figures.won if self is Measure.WIN_RATE else figures.mean_net).mean
        if self is Measure.PROFIT_FACTOR and figures.profit_factor is None:
            return np.inf
        value: float | None = getattr(figures, self, None)
        return value


class Order(StrEnum):
    HIGHEST = "highest"  # first
    LOWEST = "lowest"


@dataclass(frozen=True)
class Query:
    filter: Filter = field(default_factory=Filter)
    measure: Measure = Measure.NET
    grouping: Grouping | None = None
    order: Order | None = None
    most: int | None = None  # groups or trades to give
    known_by: date = date.max  # trades that closed later are in no figure

    @property
    def fault(self) -> str | None:
        """Why it cannot be run, if it cannot."""
        if self.grouping and not self.measure.can_be_split:
            return "a drawdown, one of the charges or a list of trades cannot be split into groups"
        if self.order and not (self.grouping or self.measure is Measure.TRADE):
            return "only groups or trades can be put in order"
        if self.filter.period and self.filter.period[0] > self.filter.period[1]:
            return "its period ends before it starts"
        return None


def _periods(sales: pd.DataFrame, name: str) -> pd.Categorical:
    """Each sale's week, month or other of the `PERIODS`."""
    return traits.DERIVED[name](sales["day"].to_frame("exit_date"))


@dataclass(frozen=True)
class Answer:
    """What a query finds. Shadows, and positions that are open or in doubt, are in `rows`, and in no figure."""

    table: TradeTable
    query: Query
    _labels: "dict[Grouping, pd.Series[str]]" = field(default_factory=dict, repr=False, compare=False)

    @cached_property
    def _matches(self) -> Mask:
        is_match = self.query.filter.matches(self.table)
        if last := self.query.filter.last:
            latest = np.flatnonzero(is_match & self._counts)[-last:]
            return np.isin(np.arange(len(is_match)), latest)
        return is_match

    @cached_property
    def _counts(self) -> Mask:
        rows = self.table.rows
        has_closed = rows["exit_date"].to_numpy() <= np.datetime64(self.query.known_by)
        counts: Mask = has_closed & ~(rows["is_shadow"] | rows["in_doubt"]).to_numpy()
        return counts

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Every row that the filter matches."""
        return self.table.rows[self._matches] if self.query.filter.given else self.table.rows

    def lots_of(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The lots of those positions."""
        return self.table.lots[self.table.lots["position"].isin(rows.index)]

    @cached_property
    def trades(self) -> pd.DataFrame:
        """The trader's own closed positions among them, in the order of closing."""
        return self.table.rows[self._matches & self._counts]

    @cached_property
    def sales(self) -> pd.DataFrame:
        """Every sale and dividend of those trades, open ones included. A period picks them by their own day."""
        sales, wanted = self.table.sales, self.query.filter
        not_in_time = tuple((name, value) for name, value in wanted.without if name not in PERIODS)
        labelled = replace(wanted, period=None, without=not_in_time, **dict.fromkeys(PERIODS, ()))  # type: ignore[arg-type]
        if labelled.given or self.table.in_doubt:
            rows = self.table.rows
            is_match = self._matches if wanted.last else labelled.matches(self.table)
            sales = sales[sales["position"].isin(rows.index[is_match & ~rows["in_doubt"].to_numpy()])]
        first, last = wanted.period or (date.min, date.max)
        days = sales["day"].to_numpy()
        is_within: Mask = (days >= np.datetime64(first)) & (days <= np.datetime64(min(last, self.query.known_by)))
        for name in PERIODS:
            if values := getattr(wanted, name):
                is_within &= _periods(sales, name).isin(values)
        for name, value in set(wanted.without) - set(not_in_time):
            is_within &= _periods(sales, name) != value
        return sales[is_within]

    def _goes_by_sales(self, grouping: Grouping | None = None) -> bool:
        """A period has one result: what was sold in it, whenever each position closed."""
        wanted = self.query.filter
        is_in_time = grouping in PERIODS or any(name in wanted.given for name in (*PERIODS, "period"))
        return is_in_time and self.query.measure.is_a_sum and not (wanted.last or wanted.number)

    @cached_property
    def _money(self) -> tuple[Floats, Floats]:
        return self.sales["net"].to_numpy(), self.sales["charges"].to_numpy()

    def _with_money_of(self, places: np.ndarray, closed: Figures | None) -> Figures | None:
        """The figures of the positions that closed, with the money of those `sales`. Their count is 0 if none did."""
        if closed is None and len(places):
            sold = self.sales.iloc[places].groupby("position")["net"].sum()
            in_part = statistics.figures(self.table.rows.loc[sold.index].assign(net_pnl=sold, r=np.nan))
            closed = in_part and replace(in_part, count=0)
        net, charges = (round(float(amounts[places].sum()), 2) for amounts in self._money)
        if closed is None or (closed.net, closed.charges) == (net, charges):  # as when nothing was sold in parts
            return closed
        return replace(closed, net=net, charges=charges)

    def _sales_by(self, grouping: Grouping) -> dict[str, np.ndarray]:
        """Each group's places in `sales`."""
        sales = self.sales
        if grouping in PERIODS:
            periods = _periods(sales, grouping)
            places = np.split(np.argsort(periods.codes, kind="stable"), np.bincount(periods.codes).cumsum())
            found = dict(zip(periods.categories.tolist(), places, strict=False))
            return {label_of(grouping, name): found[name] for name in sorted(found)}
        labels = labels_of(self.table, pd.Index(sales["position"].unique()), grouping)
        labelled = sales.assign(place=np.arange(len(sales))).join(labels.rename("label"), on="position")
        return {str(label): places.to_numpy() for label, places in labelled.groupby("label", observed=True)["place"]}

    def filter_of(self, grouping: Grouping, label: str) -> Filter:
        """What picks one of the groups of `by`."""
        if grouping not in PERIODS:
            return filter_for(self.table, grouping, label) or Filter()
        periods = _periods(self.table.sales, grouping).categories
        return Filter(**{grouping: tuple(each for each in periods if label_of(grouping, each) == label)})  # type: ignore[arg-type]

    @cached_property
    def figures(self) -> Figures | None:
        closed = statistics.figures(self.trades)
        return self._with_money_of(np.arange(len(self.sales)), closed) if self._goes_by_sales() else closed

    @property
    def rest(self) -> Figures | None:
        """For comparison: the closed trades that the filter leaves out."""
        return statistics.figures(self.table.rows[~self._matches & self._counts])

    @property
    def charge_line(self) -> float:
        """What those trades paid in the brokerage or the STT that the query asks for."""
        paid = trade_columns.charge_line(self.table.store, self.table.book, self.query.measure)
        return float(paid[paid.index.isin(self.lots_of(self.trades).index)].sum())

    @cached_property
    def _columns(self) -> dict[str, np.ndarray]:
        return statistics.columns_of(self.trades)

    def labels(self, grouping: Grouping) -> "pd.Series[str]":
        if grouping not in self._labels:
            self._labels[grouping] = labels_of(self.table, self.trades.index, grouping)
        return self._labels[grouping]

    def by(self, grouping: Grouping, measure: Measure | None = None) -> dict[str, Figures]:
        """Each group's figures: the lowest by `measure` first and those without it last, or else in their own order."""
        found = statistics.by_group(self._columns, self.trades.index, self.labels(grouping))
        if self._goes_by_sales(grouping):
            sold = self._sales_by(grouping).items()
            found = {label: of for label, places in sold if (of := self._with_money_of(places, found.get(label)))}
        if measure is None:
            return found
        values = {label: measure.of(figures) for label, figures in found.items()}
        return {
            label: found[label] for label in sorted(found, key=lambda each: (values[each] is None, values[each] or 0))
        }
