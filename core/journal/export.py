"""A book's trades and fills as a spreadsheet, in which the trader's words stay words."""

import math
from collections.abc import Iterator
from functools import reduce

import numpy as np
import pandas as pd

from core.base.money import rounded
from core.base.spreadsheets import Cell, as_csv
from core.paper import settlement
from core.trade_table.table import TradeTable
from core.trading import books, joined_lots, trade_columns
from core.trading.charges import Charges
from core.trading.trade import LIVE, Trade, joined_words
from core.workspace import Workspace

LINES = list(Charges().lines)
TRADE_COLUMNS = [
    *("id", "symbol", "side", "product", "status", "quantity", "entry_date", "entry_price", "first_stop", "stop"),
    *("target", "exit_date", "exit_price", "exit_reason", "days_held", "gross_pnl", *LINES, "charges", "dividends"),
    *("net_pnl", "r", "best_excursion", "worst_excursion", "setup", "regime", "tags", "reason", "note"),
    *("quantity_sold", "quantity_open", "realised_gross", "realised_charges", "realised_net", "contract"),
    *("account", "lots", "in_doubt"),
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


def _positions(lots: list[Trade]) -> list[Trade]:
    """With the orders that never filled."""
    found = [*map(joined_lots.joined, joined_lots.by_position(lots)), *(lot for lot in lots if not lot.entry)]
    return sorted(found, key=lambda trade: trade.id)


def _trade_rows(table: TradeTable, rows: pd.DataFrame, trades: list[Trade]) -> Iterator[list[Cell]]:
    """`trades` are lots or positions, and `rows` are the table's of the same."""
    measured = dict(zip(rows.index, rows[["best", "worst"]].to_numpy().tolist(), strict=True))
    tags = trade_columns.tags(table.store, table.book).astype(str).groupby("id").agg(list).to_dict()
    sold = table.sales.groupby("id")[["gross", "charges", "net"]].sum()
    sales_of = dict(zip(sold.index, sold.to_numpy(), strict=True))
    for trade in trades:
        best, worst = (each if math.isfinite(each) else None for each in measured[trade.id])
        sales = [sales_of[lot.id] for lot in trade.lots if lot.id in sales_of]
        realised = [rounded(float(amount)) for amount in np.sum(sales, axis=0)] if sales else [None, None, None]
        own_tags = sorted({tag for lot in trade.lots for tag in tags.get(lot.id, ())})
        reason = reduce(joined_words, (lot.remark for lot in trade.lots))
        note = reduce(joined_words, (lot.note for lot in trade.lots))
        has_a_price = len({lot.contract for lot in trade.lots}) == 1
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
            *(entry.day if entry else None, entry.price if entry and has_a_price else None),
            *(trade.first_stop, trade.stop, trade.target),
            *(last.day if last else None, trade.exit_price if has_a_price else None),
            *(trade.exit_reason, trade.days_held, trade.gross_pnl),
            *(*trade.charges.lines.values(), trade.charges.total, trade.dividends, trade.net_pnl),
            *(figure and round(figure, 4) for figure in (trade.r, best, worst)),
            *(trade.setup, str(trade.regime) if trade.regime else None, ", ".join(own_tags) or None, reason, note),
            *(sum(fill.quantity for fill in trade.exits), trade.remaining if entry else 0),
            *realised,
            *(trade.contract, trade.account, ", ".join(str(lot.id) for lot in trade.lots)),
            "yes" if trade.underlying in table.in_doubt else None,
        ]


def _fill_rows(trades: list[Trade]) -> Iterator[list[Cell]]:
    for trade in trades:
        for leg, fill in enumerate(trade.fills):
            action = "buy" if (trade.side.sign > 0) == (leg == 0) else "sell"
            what = trade.id, trade.traded_as, fill.day, action, fill.quantity, fill.price, fill.value, fill.origin
            yield [*what, *fill.charges.lines.values(), fill.charges.total, fill.gain if leg else None]


def export_csv(workspace: Workspace, book: str = LIVE) -> bytes:
    """A book's trades as CSV, one row a position, in rupees."""
    table = TradeTable(workspace.store, books.get(workspace.store, book).name)
    return as_csv(TRADE_COLUMNS, _trade_rows(table, table.rows, _positions(settlement.list_trades(workspace, book))))


def export_xlsx(workspace: Workspace, book: str = LIVE) -> bytes:
    """A book as an Excel workbook: a sheet each of positions, fills and lots, in rupees."""
    from core.journal import workbook  # openpyxl is slow to load

    table = TradeTable(workspace.store, books.get(workspace.store, book).name)
    lots = settlement.list_trades(workspace, book)
    sheets = {
        "Trades": (TRADE_COLUMNS, _trade_rows(table, table.rows, _positions(lots))),
        "Fills": (FILL_COLUMNS, _fill_rows(lots)),
        "Lots": (TRADE_COLUMNS, _trade_rows(table, table.lots, lots)),
    }
    return workbook.as_xlsx(sheets)
