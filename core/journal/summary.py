"""How a book has done: its closed trades, their figures, and what the trader's own choices came to."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from core.base import formats, intervals
from core.base.errors import Refusal
from core.base.intervals import Estimate
from core.journal import equity, money
from core.journal.money import Money
from core.market import series
from core.market.instruments import Instrument, InstrumentKind
from core.memory.decisions import Choice
from core.technicals.regime import Regime
from core.trade_table.filters import Filter
from core.trade_table.groups import NO_REGIME, NO_TAG, Grouping, filter_for, labels_of
from core.trade_table.query import Answer, Measure, Query
from core.trade_table.statistics import Figures
from core.trade_table.table import TradeTable
from core.trading import books, trade_columns, trade_queries
from core.trading.books import Book
from core.trading.trade import LIVE
from core.workspace import Workspace

SHOWN = [
    *("symbol", "side", "setup", "regime", "entry_date", "exit_date", "best", "worst"),
    *("net_pnl", "charges", "change", "r", "best_r", "worst_r", "days_held"),
]
NOTHING = Filter(symbol=("",))
OFFERED_WHILE_OPEN = (Grouping.ACCOUNT, Grouping.INSTRUMENT)  # even if nothing in it has closed
ONLY_ON_REQUEST = (Grouping.WEEK, Grouping.QUARTER, Grouping.DURATION)  # so no page pays for their labels


@dataclass(frozen=True)
class Departure:
    """One way of choosing, and what it made beside the alternative: positive if it saved money."""

    name: str
    count: int
    running: int  # not in the figures until both sides have ended
    effect: float
    mean: Estimate | None


def _compared(row: Any, every: pd.DataFrame) -> tuple[str, float, set[str]] | None:
    """A choice's kind, its effect in rupees, and the statuses that this rests on. An unfilled order made nothing."""
    if not row.is_shadow and not row.was_advised:  # the advice was not to trade at all
        return None if row.status == "cancelled" else ("Traded against the advice", row.net_pnl, {row.status})
    if pd.isna(row.shadow_id):
        return None
    shadow: Any = every.loc[int(row.shadow_id)]
    name = {
        Choice.SKIP: "Skipped an advised plan" if row.was_advised else "Skipped, as advised",
        Choice.MODIFY: "Overrode a rule" if row.overrode else "Modified the plan",
        Choice.TAKE: "Changed or cancelled the order",
    }[row.choice]
    own = 0 if row.is_shadow else row.net_pnl
    return name, own - shadow.net_pnl, {row.status, shadow.status}


def _with_part_fills(table: TradeTable, chosen: pd.DataFrame) -> pd.DataFrame:
    """A real plan's choice is filed under its first lot, and answers for all the lots that joined it."""
    if not chosen["is_imported"].any():
        return chosen
    joined = pd.Series(trade_queries.plans_joined(table.store, table.book), dtype=int)
    lots = table.lots.loc[joined.index]
    net, is_open = lots["net_pnl"].groupby(joined).sum(), (lots["status"] == "open").groupby(joined).any()
    return chosen.assign(
        net_pnl=net.reindex(chosen.index).fillna(chosen["net_pnl"]),
        status=np.where(is_open.reindex(chosen.index, fill_value=False), "open", chosen["status"]),
    )


def _departures(answer: Answer) -> list[Departure]:
    """For the choices behind the trades and shadows that a query found."""
    groups: dict[str, list[tuple[Any, float | None]]] = defaultdict(list)
    table = answer.table
    choices = trade_columns.choices(table.store, table.book)
    if choices.empty:
        return []
    for row in _with_part_fills(table, answer.lots_of(answer.rows).join(choices, how="inner")).itertuples():
        if found := _compared(row, table.lots):
            name, effect, statuses = found
            groups[name].append((row.decided_on, None if statuses & {"pending", "open"} else effect))
    departures = []
    for name, members in sorted(groups.items()):
        days = np.array([day for day, effect in members if effect is not None], "datetime64[D]")
        effects = np.array([effect for _, effect in members if effect is not None])
        mean = intervals.mean_of(effects, days) if len(days) else None
        departures.append(Departure(name, len(days), len(members) - len(days), round(float(effects.sum()), 2), mean))
    return departures


@dataclass(frozen=True)
class Grade:
    """`stops` and `losses` are each the share predicted and the share that happened."""

    name: str
    count: int
    inside: Estimate  # 80%, if the ranges are right
    below: int
    above: int
    stops: tuple[float, float]
    losses: tuple[float, float]


def _grade(name: str, trades: pd.DataFrame) -> Grade:
    net = trades["net_pnl"]
    below, above = net < trades["p10"], net > trades["p90"]
    return Grade(
        name=name,
        count=len(trades),
        inside=intervals.share_of((~below & ~above).to_numpy(), trades["entry_date"].to_numpy()),
        below=int(below.sum()),
        above=int(above.sum()),
        stops=(float(trades["chance_of_stop"].mean()), float(trades["was_stopped"].mean())),
        losses=(float(trades["chance_of_loss"].mean()), float((net < 0).mean())),
    )


def _grades(answer: Answer) -> list[Grade]:
    """A prediction is of the order as placed, so trades that the trader then changed are graded apart."""
    predictions = trade_columns.predictions(answer.table.store, answer.table.book)
    if predictions.empty:
        return []
    predicted = answer.lots_of(answer.trades).join(predictions, how="inner")
    was_handled = predicted["was_handled"] == 1
    kinds = {"Left to run": predicted[~was_handled], "Changed or closed by hand": predicted[was_handled]}
    return [_grade(name, trades) for name, trades in kinds.items() if len(trades)]


@dataclass(frozen=True)
class Realised:
    """Over every sale, partial ones included. `net` is `gross` less `charges`, plus `dividends`."""

    gross: float = 0
    charges: float = 0
    dividends: float = 0
    net: float = 0

    @classmethod
    def of(cls, answer: Answer) -> "Realised":
        return cls(**{name: round(float(answer.sales[name].sum()), 2) for name in vars(cls())})


@dataclass(frozen=True)
class Journal:
    """A book's record. Amounts are rupees after charges."""

    book: Book
    trades: pd.DataFrame  # closed, indexed by id, in the order of closing
    labels: "dict[Grouping, pd.Series[str]]"
    offered: dict[Grouping, list[str]]  # every label in the book, whatever was asked for
    figures: Figures | None
    curve: pd.DataFrame
    benchmark: str | None
    benchmark_ends: date | None  # its newest candle, after which the curve only repeats its last value
    departures: list[Departure]
    grades: list[Grade]
    realised: Realised
    _answer: Answer = field(repr=False)

    @cached_property
    def money(self) -> Money:
        """Where the money went, over open positions too."""
        return money.of(self._answer)

    def by(self, grouping: Grouping, measure: Measure | None = Measure.NET) -> dict[str, Figures]:
        """Each group's figures, the lowest by `measure` first. With none, by name or in time order."""
        return self._answer.by(Grouping(grouping), measure)

    @property
    def wanted(self) -> Filter:
        """What it is narrowed to."""
        return self._answer.query.filter

    @property
    def tags(self) -> dict[int, list[str]]:
        """Of the trades that have any."""
        found: dict[int, list[str]] = {}
        for number, tag in self.labels[Grouping.TAG].items():
            if tag != NO_TAG:
                found.setdefault(int(str(number)), []).append(tag)
        return found

    @property
    def has_part_sales(self) -> bool:
        """Whether anything was realised beyond what the closed trades made."""
        return abs(self.realised.net - (self.figures.net if self.figures else 0)) >= 0.005

    @property
    def daily(self) -> "pd.Series[float]":
        """Net P&L by the day of each sale, partial ones included, and of each dividend."""
        return self._answer.sales.groupby("day")["net"].sum().round(2).rename("net_pnl").rename_axis("exit_date")


def _filter_for(table: TradeTable, only: dict[Grouping, str]) -> Filter:
    """The filter that picks the trades with all of these labels."""
    wanted = Filter()
    for grouping, label in only.items():
        if not (own := filter_for(table, Grouping(grouping), label)):
            return NOTHING
        wanted = own.over(wanted)
    return wanted


def _in_words(trades: pd.DataFrame, setups: "pd.Series[str]") -> pd.DataFrame:
    """With each trade's setup and regime as they are shown."""
    by_regime = trades.groupby(["trend", "volatility", "mood"], observed=True)
    words = [str(Regime.from_stored(*parts) or NO_REGIME) for parts in by_regime.size().index]
    regimes = pd.Categorical.from_codes(by_regime.ngroup().to_numpy(), pd.Index(words))
    return trades.assign(setup=setups, regime=regimes)[SHOWN]


def benchmark_for(workspace: Workspace, answer: Answer) -> str | None:
    """The one instrument asked for, or the first index that has prices, or else the instrument traded most."""
    asked, trades = answer.query.filter.symbol, answer.trades
    if len(asked) == 1 and asked != NOTHING.symbol:
        return asked[0]
    stored = series.symbols(workspace.store)
    indices = [symbol for symbol in stored if Instrument(symbol).kind is InstrumentKind.INDEX]
    return next(iter([*indices, *(name for name in trades["symbol"].value_counts().index if name in stored)]), None)


def read_journal(
    workspace: Workspace,
    book: str = LIVE,
    only: dict[Grouping, str] | None = None,
    *,
    first: date | None = None,
    last: date | None = None,
    wanted: Filter | None = None,
) -> Journal:
    """The book's record.

    `only` narrows everything to the trades with those labels, and `first` and `last` to what was sold between
    those days. `wanted` is any further filter. Shadows are in no figure but the departures.
    """
    account = books.get(workspace.store, book)
    table = TradeTable(workspace.store, account.name)
    whole = Answer(table, Query())
    wanted = _filter_for(table, only or {}).over(wanted or Filter())
    if first and last and first > last:
        raise Refusal(f"{formats.day(first)} comes after {formats.day(last)}. Swap the dates.")
    if first or last:
        wanted = replace(wanted, period=(first or date.min, last or date.max))
    answer = Answer(table, Query(wanted)) if wanted.given else whole
    labels = {grouping: answer.labels(grouping) for grouping in Grouping if grouping not in ONLY_ON_REQUEST}
    every_label = {grouping: whole.labels(grouping) for grouping in labels} if wanted.given else labels
    entered = table.rows.index[table.rows["entry_date"].notna() & ~table.rows["is_shadow"]]
    every_label = every_label | {grouping: labels_of(table, entered, grouping) for grouping in OFFERED_WHILE_OPEN}
    benchmark = benchmark_for(workspace, answer)
    prices = series.cached(workspace.store, benchmark or "").through(workspace.last_close(account))
    return Journal(
        book=account,
        trades=_in_words(answer.trades, labels[Grouping.SETUP]),
        labels=labels,
        offered={grouping: list(each.cat.categories) for grouping, each in every_label.items()},
        figures=answer.figures if len(answer.trades) else None,
        curve=equity.curve(workspace, account, table, answer.rows, benchmark),
        benchmark=benchmark,
        benchmark_ends=prices.day(-1) if len(prices) else None,
        departures=_departures(answer),
        grades=_grades(answer),
        realised=Realised.of(answer),
        _answer=answer,
    )
