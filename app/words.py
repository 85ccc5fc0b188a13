"""Sentences that the pages and the command line share."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import core


def trade_line(trade: "core.Trade") -> str:
    from core import formats

    name = "Replayed" if trade.is_replayed else f"Trade {trade.id}"
    line = f"{name}: {trade.side} {formats.number(trade.quantity, 0)} {trade.symbol}"
    if trade.exit and trade.exit_reason and trade.net_pnl is not None and trade.r is not None:
        result = f"{formats.rupees(trade.net_pnl, signed=True)} ({formats.r_multiple(trade.r)})"
        return f"{line}, {trade.exit_reason.label} at {formats.number(trade.exit.price)}: {result}."
    if trade.entry:
        leaving = " It closes at the next open." if trade.close_from else ""
        return f"{line}, in at {formats.number(trade.entry.price)} on {formats.day(trade.entry.day)}.{leaving}"
    return f"{line}, waiting for the next open." if trade.is_working else f"{line}, not filled. {trade.remark}"
