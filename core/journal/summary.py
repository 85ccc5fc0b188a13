"""How a book has done: its closed trades, their figures, and what the trader's own choices came to."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from core.journal import cost_of_choices, equity, prediction_grades
from core.journal.cost_of_choices import NO_REGIME, NO_SETUP, NO_TAG, Departure
from core.journal.prediction_grades import Grade
from core.market import series
from core.market.instruments import Instrument, Kind
from core.paper import settlement
from core.trade_table import statistics
from core.trade_table.statistics import Figures
from core.trading import books
from core.trading.books import Book
from core.trading.trade import LIVE
from core.workspace import Workspace

CLOSED = f"""
SELECT id, symbol, side, coalesce(side || ' ' || setup, '{NO_SETUP}'), coalesce(regime, '{NO_REGIME}'),
       entry_day, exit_day, realised, charges, risk, entered, best, worst
FROM trades JOIN results ON trade_id = id WHERE book = ? AND status = 'closed' AND NOT is_shadow
"""
LABELS, DAYS = ("symbol", "side", "setup", "regime"), ("entry_date", "exit_date")
KINDS = {"id": "i8"} | dict.fromkeys(LABELS, "O") | dict.fromkeys(DAYS, "M8[D]")
KINDS |= dict.fromkeys(("net", "charges", "risk", "entered", "best", "worst"), "f8")


class Grouping(StrEnum):
    INSTRUMENT = "instrument"
    SETUP = "setup"
    TREND = "trend"
    VOLATILITY = "volatility"
    MOOD = "mood"
    TAG = "tag"


@dataclass(frozen=True)
class Journal:
    book: Book
    trades: pd.DataFrame  # closed, indexed by id, in the order of closing
    labels: "dict[Grouping, pd.Series[str]]"
    offered: dict[Grouping, list[str]]  # every label in the book, whatever was asked for
    figures: Figures | None
    curve: pd.DataFrame
    benchmark: str | None
    departures: list[Departure]
    grades: list[Grade]

    def by(self, grouping: Grouping) -> dict[str, Figures]:
        return statistics.by_group(self.trades, self.labels[grouping])

    @property
    def daily(self) -> "pd.Series[float]":
        """Net P&L by the day on which trades closed."""
        return self.trades.groupby("exit_date")["net_pnl"].sum().round(2)


def _closed(workspace: Workspace, book: Book) -> pd.DataFrame:
    found = workspace.store.columns(CLOSED, KINDS, book.name)
    in_r = found["entered"] / found["risk"]
    columns = {name: pd.Categorical(found[name]) for name in LABELS} | {
        **{name: found[name] for name in (*DAYS, "best", "worst")},
        "net_pnl": found["net"] / 100,
        "charges": found["charges"] / 100,
        "change": found["net"] / found["entered"],
        "r": found["net"] / found["risk"],
        "best_r": found["best"] * in_r,
        "worst_r": found["worst"] * in_r,
    }
    return pd.DataFrame(columns, pd.Index(found["id"], name="id")).iloc[np.lexsort((found["id"], found["exit_date"]))]


def _labels(workspace: Workspace, book: Book, trades: pd.DataFrame) -> "dict[Grouping, pd.Series[str]]":
    sql = "SELECT id, tag FROM tags JOIN trades ON id = trade_id WHERE book = ? AND status = 'closed'"
    tagged = workspace.store.columns(sql, {"id": "i8", "tag": "O"}, book.name)
    bare = np.setdiff1d(trades.index, tagged["id"])
    tags = pd.Series(pd.Categorical([*tagged["tag"], *[NO_TAG] * len(bare)]), np.concatenate([tagged["id"], bare]))
    parts = {regime: [*regime.split(", "), regime, regime] for regime in trades["regime"].unique()}
    regimes = {
        grouping: trades["regime"].map({regime: words[at] for regime, words in parts.items()})
        for at, grouping in enumerate((Grouping.TREND, Grouping.VOLATILITY, Grouping.MOOD))
    }
    return {Grouping.INSTRUMENT: trades["symbol"], Grouping.SETUP: trades["setup"], **regimes, Grouping.TAG: tags}


def _benchmark(workspace: Workspace, trades: pd.DataFrame) -> str | None:
    """The first index that has prices, or else the instrument traded most."""
    stored = series.symbols(workspace.store)
    indices = [symbol for symbol in stored if Instrument(symbol).kind is Kind.INDEX]
    return next(iter([*indices, *(name for name in trades["symbol"].value_counts().index if name in stored)]), None)


def read_journal(workspace: Workspace, book: str = LIVE, only: dict[Grouping, str] | None = None) -> Journal:
    """`only` narrows everything to the closed trades with those labels. Shadows are in no figure but the departures."""
    settlement.settle(workspace, book)
    account, only = books.get(workspace.store, book), only or {}
    trades = _closed(workspace, account)
    labels = _labels(workspace, account, trades)
    offered = {grouping: sorted(each.unique()) for grouping, each in labels.items()}
    for grouping, label in only.items():
        trades = trades[trades.index.isin(labels[grouping].index[labels[grouping] == label])]
    labels = {grouping: each[each.index.isin(trades.index)] for grouping, each in labels.items()}
    symbol = only.get(Grouping.INSTRUMENT)
    benchmark = symbol or _benchmark(workspace, trades)
    curve = equity.curve(workspace, account, trades.index if only else None, benchmark)
    chosen = cost_of_choices.of(workspace, account, {str(grouping): label for grouping, label in only.items()})
    return Journal(
        account,
        trades,
        labels,
        offered,
        statistics.figures(trades),
        curve,
        benchmark,
        chosen,
        prediction_grades.of(workspace, account, trades.index),
    )
