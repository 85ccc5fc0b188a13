"""The Journal's list of closed positions, searched and sorted, and the periods that it offers."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from enum import StrEnum

import pandas as pd

from core.base import clock, financial_years
from core.journal.summary import Journal
from core.trade_table.table import TradeTable
from core.trading import trade_queries
from core.trading.trade import Trade, TradeStatus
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
    table = journal._answer.table if journal._answer else TradeTable(workspace.store, journal.book.name)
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
        for number, *parts in rows:
            written[position_of[number]] += " ".join(["", *parts])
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
