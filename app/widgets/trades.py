"""Trades as a table, and one trade's facts."""

import core
from app import session, text
from core import formats

CHARGES = {"stt": "STT", "sebi": "SEBI", "gst": "GST", "dp": "DP", "stamp": "stamp duty", "carry": "estimated carry"}


def _fill(trade: core.Trade, leg: int) -> str:
    if leg >= len(trade.fills):
        return ""
    fill = trade.fills[leg]
    doubt = f" ({fill.origin})" if fill.is_in_doubt else ""
    return f"{formats.number(fill.price)} on {formats.day(fill.day)}{doubt}"


def _result(trade: core.Trade) -> str:
    if trade.net_pnl is not None and trade.r is not None:
        return text.signed(f"{formats.rupees(trade.net_pnl, signed=True)} ({formats.r_multiple(trade.r)})", trade.r)
    if not trade.entry:
        return ""
    gain = trade.gain_at(core.last_price(session.workspace(), session.book(), trade))
    return text.join(text.signed(formats.rupees(gain, signed=True), gain), text.quiet("so far, before charges"))


def listing(trades: list[core.Trade]) -> None:
    rows = (
        (
            text.link(f"Trade {trade.id}", "trades", id=trade.id),
            f"{trade.side} {formats.number(trade.quantity, 0)} {trade.symbol}",
            trade.exit_reason.label if trade.exit_reason else trade.status,
            _fill(trade, 0),
            formats.number(trade.stop),
            formats.number(trade.target),
            _fill(trade, 1),
            _result(trade),
        )
        for trade in trades
    )
    text.show(text.table(rows, ("", "Position", "Status", "Entry", "Stop", "Target", "Exit", "Result")))


def facts(trade: core.Trade) -> None:
    paid = {CHARGES.get(name, name): amount for name, amount in trade.charges.lines.items() if amount}
    lines = ", ".join(f"{name} {formats.number(amount)}" for name, amount in paid.items())
    is_intraday = bool(trade.entry and trade.exit and trade.entry.day == trade.exit.day) and trade.product != "futures"
    rows = {
        "Booked as": trade.product.label + ", billed as intraday" * is_intraday,
        "Entry": _fill(trade, 0),
        "Exit": _fill(trade, 1),
        "Held": trade.entry and f"{trade.days_held} of at most {formats.count(trade.hold, 'day')}",
        "Charges": paid and text.join(formats.rupees(trade.charges.total, 2), text.quiet(f"({lines})")),
        "Result": _result(trade),
    }
    if thesis := core.thesis_of(session.workspace(), trade):
        advice = f"{'Advised' if thesis.advised else 'Not advised'}, {thesis.confidence} confidence."
        rows[f"On {formats.day(trade.decided_on)}"] = text.join(advice, *map(text.cited, thesis.reasons))
    text.show(text.table((text.quiet(name), value) for name, value in rows.items() if isinstance(value, str) and value))
