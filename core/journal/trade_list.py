"""Lists of a book's positions: each with the parts of its result, and the closed ones searched and sorted."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from enum import StrEnum
from typing import Any

import pandas as pd

from core.base import clock, financial_years
from core.base.side import Side
from core.journal.summary import Journal
from core.trade_table import parts
from core.trade_table.table import TradeTable
from core.trading import books, trade_queries
from core.trading.trade import LIVE, Trade, TradeStatus
from core.workspace import Workspace


class SortBy(StrEnum):
    NEWEST = "Newest first"
    OLDEST = "Oldest first"
    BEST = "Largest gain first"
    WORST = "Largest loss first"
    LONGEST = "Longest held first"
    SYMBOL = "By instrument"


COLUMNS = {
    SortBy.NEWEST: ("exit_date", False),
    SortBy.OLDEST: ("exit_date", True),
    SortBy.BEST: ("net_pnl", False),
    SortBy.WORST: ("net_pnl", True),
    SortBy.LONGEST: ("days_held", False),
    SortBy.SYMBOL: ("symbol", True),
}


@dataclass(frozen=True)
class Listed:
    id: int
    tags: list[str]
    _table: TradeTable = field(repr=False, compare=False)

    @property
    def trade(self) -> Trade:
        """The whole position, read when it is asked for."""
        return self._table.joined(self._table.rows.loc[[self.id]])[0]


def list_closed(
    workspace: Workspace, journal: Journal, words: str = "", sort_by: SortBy = SortBy.NEWEST
) -> list[Listed]:
    """Those that have every one of `words` in their instrument, side, setup, tags, note or reason for closing."""
    tags = journal.tags
    table = journal._answer.table
    column, is_ascending = COLUMNS[sort_by]
    trades: pd.DataFrame = journal.trades if sort_by is SortBy.OLDEST else journal.trades[::-1]
    numbers = trades.sort_values(column, ascending=is_ascending, kind="stable").index.tolist()
    if wanted := words.casefold().split():
        searched = ("symbol", "contract", "side", "setup", "note", "remark")
        rows = trade_queries.distinct(
            workspace.store, "id", *searched, book=journal.book.name, status=TradeStatus.CLOSED
        )
        position_of = table.lots["position"].to_dict()
        written: dict[int, str] = defaultdict(str)
        for number, *cells in rows:
            written[position_of[number]] += " ".join(["", *cells])
        texts = ((number, " ".join([written.get(number, ""), *tags.get(number, [])]).casefold()) for number in numbers)
        numbers = [number for number, text in texts if all(word in text for word in wanted)]
    return [Listed(number, tags.get(number, []), table) for number in numbers]


def periods(journal: Journal, today: date) -> dict[str, tuple[date, date]]:
    """By name: recent ones, and each financial year in which something was sold."""
    month = today.replace(day=1)
    last_month = month - timedelta(days=1)
    years = sorted({financial_years.of(day) for day in journal.daily.index}, reverse=True)
    return {
        "This week": (clock.monday_of(today), today),
        "This month": (month, today),
        "Last month": (last_month.replace(day=1), last_month),
        **{financial_years.name(start): financial_years.span(start) for start in years},
    }


@dataclass(frozen=True)
class PositionResult:
    """Amounts are rupees, with what is open at its last price. All are None while its share is in doubt."""

    id: int  # its first lot's
    symbol: str  # of a future or an option, the underlying's
    account: str
    side: Side
    status: TradeStatus
    opened: date
    closed: date | None
    trades: list[int]  # its lots
    gross: float | None  # before charges and dividends
    net: float | None
    stop: float | None  # the farthest of its lots' stops, if each lot that is held, or was, has one
    parts: dict[str, float | None]  # market, pick, handling and charges. Where market is None, pick holds both.
    in_doubt: bool


def _known(amount: Any) -> float | None:
    return None if pd.isna(amount) else float(amount)


def _stops(lots: pd.DataFrame) -> "pd.Series[float]":
    is_open = lots["status"] == TradeStatus.OPEN
    held = lots[is_open | ~lots["position"].isin(lots["position"][is_open])]
    stops = held.groupby("position")["stop"]
    is_long = held.groupby("position")["side"].first() == Side.LONG
    return stops.min().where(is_long, stops.max()).where(stops.count() == stops.size())


def list_positions(workspace: Workspace, book: str = LIVE) -> list[PositionResult]:
    """The trader's own, open and closed, in the order of opening."""
    table = TradeTable(workspace.store, books.get(workspace.store, book).name)
    split = parts.of_positions(table)
    rows = table.rows.loc[split.index].assign(stop=_stops(table.lots).reindex(split.index))
    amounts = split.assign(gross=rows["gross"])[~rows["in_doubt"]].reindex(rows.index).to_dict("index")
    lots = table.lots.sort_index().groupby("position").groups
    in_order: Any = rows.sort_values(["entry_date", "entry_time", "id"]).itertuples()
    return [
        PositionResult(
            id=row.Index,
            symbol=row.symbol,
            account=row.account,
            side=Side(row.side),
            status=TradeStatus(row.status),
            opened=row.entry_date.date(),
            closed=None if pd.isna(row.exit_date) else row.exit_date.date(),
            trades=lots[row.Index].tolist(),
            gross=_known(amounts[row.Index]["gross"]),
            net=_known(amounts[row.Index]["net"]),
            stop=_known(row.stop),
            parts={name: _known(amounts[row.Index][name]) for name in ("market", "pick", "handling", "charges")},
            in_doubt=bool(row.in_doubt),
        )
        for row in in_order
    ]
