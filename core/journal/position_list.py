"""A book's positions, each with its result and the parts of it."""

from dataclasses import dataclass
from datetime import date
from typing import Any

import pandas as pd

from core.base.side import Side
from core.trade_table import parts
from core.trade_table.table import TradeTable
from core.trading import books
from core.trading.trade import LIVE, TradeStatus
from core.workspace import Workspace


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
