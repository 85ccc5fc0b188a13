"""A book's trades and fills as a spreadsheet, in which the trader's words stay words."""

import math
from collections.abc import Iterator

from core.base.money import rounded
from core.base.spreadsheets import Cell, as_csv
from core.paper import settlement
from core.trade_table.table import TradeTable
from core.trading import books, trade_columns
from core.trading.charges import Charges
from core.trading.trade import LIVE, Trade
from core.workspace import Workspace

LINES = list(Charges().lines)
TRADE_COLUMNS = [
    *("id", "symbol", "side", "product", "status", "quantity", "entry_date", "entry_price", "first_stop", "stop"),
    *("target", "exit_date", "exit_price", "exit_reason", "days_held", "gross_pnl", *LINES, "charges", "dividends"),
    *("net_pnl", "r", "best_excursion", "worst_excursion", "setup", "regime", "tags", "reason", "note"),
    *("quantity_sold", "quantity_open", "realised_gross", "realised_charges", "realised_net", "contract"),
]
FILL_COLUMNS = [
    "trade_id",
    "symbol",
    "date",
    "action",
    "quantity",
    "price",
    "value",
    "price_from",
    *LINES,
    "charges",
    "gross_pnl",
]


def _trade_rows(workspace: Workspace, book: str, trades: list[Trade]) -> Iterator[list[Cell]]:
    table = TradeTable(workspace.store, books.get(workspace.store, book).name)
    measured = dict(zip(table.lots.index, table.lots[["best", "worst"]].to_numpy().tolist(), strict=True))
    tags = trade_columns.tags(table.store, table.book).astype(str).groupby("id").agg(", ".join)
    sold = table.sales.groupby("id")[["gross", "charges", "net"]].sum()
    realised = dict(zip(sold.index, sold.to_numpy().tolist(), strict=True))
    for trade in trades:
        best, worst = (each if math.isfinite(each) else None for each in measured[trade.id])
        entry, last = trade.entry, trade.exit
        yield [
            *(
                trade.id,
                trade.symbol,
                trade.side,
                "intraday" if trade.is_intraday else trade.product,
                trade.status,
                trade.quantity,
            ),
            *(entry.day if entry else None, entry.price if entry else None, trade.first_stop, trade.stop, trade.target),
            *(last.day if last else None, trade.exit_price, trade.exit_reason, trade.days_held, trade.gross_pnl),
            *(*trade.charges.lines.values(), trade.charges.total, trade.dividends, trade.net_pnl),
            *(figure and round(figure, 4) for figure in (trade.r, best, worst)),
            *(trade.setup, str(trade.regime) if trade.regime else None, tags.get(trade.id), trade.remark, trade.note),
            *(sum(fill.quantity for fill in trade.exits), trade.remaining if entry else 0),
            *(None if amount is None else rounded(amount) for amount in realised.get(trade.id, [None, None, None])),
            trade.contract,
        ]


def _fill_rows(trades: list[Trade]) -> Iterator[list[Cell]]:
    for trade in trades:
        for leg, fill in enumerate(trade.fills):
            action = "buy" if (trade.side.sign > 0) == (leg == 0) else "sell"
            what = trade.id, trade.traded_as, fill.day, action, fill.quantity, fill.price, fill.value, fill.origin
            yield [*what, *fill.charges.lines.values(), fill.charges.total, fill.gain if leg else None]


def export_csv(workspace: Workspace, book: str = LIVE) -> bytes:
    """A book's trades as CSV, one row a trade, in rupees."""
    return as_csv(TRADE_COLUMNS, _trade_rows(workspace, book, settlement.list_trades(workspace, book)))


def export_xlsx(workspace: Workspace, book: str = LIVE) -> bytes:
    """A book as an Excel workbook: a sheet of trades and a sheet of fills, in rupees."""
    from core.journal import workbook  # openpyxl is slow to load

    trades = settlement.list_trades(workspace, books.get(workspace.store, book).name)
    return workbook.as_xlsx(
        {"Trades": (TRADE_COLUMNS, _trade_rows(workspace, book, trades)), "Fills": (FILL_COLUMNS, _fill_rows(trades))}
    )
