"""Sentences that the pages and the command line share."""

from itertools import groupby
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


def action_line(action: "core.Action") -> str:
    from core import formats

    ratio = f"a split or bonus of {action.amount:.4g} to 1"
    what = {
        "applied": f"{ratio}; earlier prices and working trades were rescaled",
        "included": f"{ratio}, which the prices already include",
        "waiting": f"{ratio}, to be checked once the prices span that day",
        "real move": "a real move, not a split",
        "noted": f"a dividend of {formats.rupees(action.amount, 2)} a share",
    }[action.state]
    return f"{action.symbol}, {formats.day(action.day)}: {what} (from {action.source})."


def row_ranges(rows: list[int], most: int = 12) -> str:
    """2, 3, 4, 9 reads as "rows 2-4, 9"."""
    runs = [[row for _, row in run] for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs[:most])
    return f"row{'s' * (len(rows) > 1)} {listed}{' and more' if runs[most:] else ''}"
