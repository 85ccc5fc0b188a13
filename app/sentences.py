"""Sentences that the pages and the command line share."""

from itertools import groupby
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from decimal import Decimal

    import core


CHARGES = {
    "brokerage": "Brokerage",
    "stt": "STT",
    "exchange": "Exchange and IPFT",
    "sebi": "SEBI",
    "stamp": "Stamp duty",
    "gst": "GST",
    "dp": "DP",
    "carry": "Estimated carry",
}


def charge_lines(charges: "core.Charges") -> str:
    from core import formats

    return ", ".join(f"{CHARGES[name]} {formats.number(amount)}" for name, amount in charges.lines.items() if amount)


def result(amount: "Decimal", r: float | None) -> str:
    from core import formats

    return formats.rupees(amount, signed=True) + ("" if r is None else f" ({formats.r_multiple(r)})")


def awaited(order: "core.Trade") -> str:
    return f"its {order.tactics.in_words(order.reference)[0]}" if order.tactics.expiry else "the next open"


def trade_line(trade: "core.Trade") -> str:
    from core import formats

    line = f"{trade.name}: {trade.side} {formats.number(trade.quantity, 0)} {trade.symbol}"
    if trade.exit_price and trade.exit_reason:
        at = f"{', leaving at an average of' if trade.exits[1:] else ' at'} {formats.number(trade.exit_price)}"
        return f"{line}, {trade.exit_reason.label}{at}: {result(trade.realised, trade.r)}."
    if trade.entry:
        left = f" {formats.number(trade.remaining, 0)} remain." if trade.exits else ""
        part = f"{formats.number(trade.close_quantity, 0)} close" if trade.close_quantity else "It closes"
        leaving = f" {part} at the next open." if trade.close_from else ""
        return f"{line}, in at {formats.number(trade.entry.price)} on {formats.day(trade.entry.day)}.{left}{leaving}"
    if trade.is_working and trade.close_from:
        return (
            f"{line}, cancelled unless a candle still to come shows that it filled; if so, it closes at the next open."
        )
    return f"{line}, waiting for {awaited(trade)}." if trade.is_working else f"{line}, cancelled. {trade.remark}"


def amendment_line(trade: "core.Trade") -> str:
    return f"{trade.name}, from the next open: {trade.amendments[-1]}."


def book_clock(book: "core.Book") -> str:
    from core import formats

    return (
        formats.day(book.clock)
        if book.clock
        else "a broker's fills"
        if book.is_tradebook
        else "follows the newest candle"
    )


def imported_line(tally: "core.Imported") -> str:
    from core import formats

    extras = {
        f"{formats.count(tally.still_open, 'position')} still open": tally.still_open,
        f"{formats.count(tally.repeats, 'fill')} already in the book": tally.repeats,
        f"{formats.count(tally.rematched, 'earlier round trip')} matched anew": tally.rematched,
        f"{formats.count(len(tally.left_out), 'row')} left out": tally.left_out,
    }
    added = f"{formats.count(tally.fills, 'fill')} and {formats.count(tally.round_trips, 'round trip')}"
    return "; ".join([added, *(said for said, applies in extras.items() if applies)]) + "."


def action_line(action: "core.prices.Action") -> str:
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
    return f"row{'s' if len(rows) > 1 else ''} {listed}{' and more' if runs[most:] else ''}"
