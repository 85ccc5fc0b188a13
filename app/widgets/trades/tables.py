"""Trades, positions and a book's money as tables."""

import core
from app import markup, sentences, session
from core import formats


def _link(trade: core.Trade) -> str:
    return markup.link(trade.name, "trades", id=trade.id)


def _what(trade: core.Trade) -> str:
    part = f"{formats.number(trade.remaining, 0)} of " if trade.is_working and trade.exits else ""
    return f"{trade.side} {part}{formats.number(trade.quantity, 0)} {trade.traded_as}"


def _entry(trade: core.Trade) -> str:
    if trade.entry is None:
        return markup.quiet(f"waits for {sentences.awaited(trade)}") if trade.is_working else ""
    doubt = f" ({trade.entry.origin})" if trade.entry.is_in_doubt else ""
    return f"{formats.number(trade.entry.price)} on {formats.day(trade.entry.day)}{doubt}"


def result(trade: core.Trade) -> str:
    return "" if trade.net_pnl is None else markup.signed(sentences.result(trade.net_pnl, trade.r), trade.net_pnl)


def _warnings(now: core.paper.Position) -> str:
    said = [f"Since {formats.day(day)}: {condition.text}" for day, condition in now.come_true]
    if now.trade.is_contradicted:
        said.insert(0, "The candles have changed: open it")
    elif now.waits_at:
        cause = "days are missing" if isinstance(now.waits_at, core.prices.Gap) else "was it a split?"
        said.insert(0, f"Waiting at {formats.day(now.waits_at.day)}: {cause}")
    return markup.stacked(
        *(markup.chip(line, "warning") for line in said), *markup.event_chips(now.events)
    ) or markup.quiet("None")


def positions(working: list[core.paper.Position]) -> None:
    rows = (
        (
            _link(now.trade),
            _what(now.trade),
            _entry(now.trade),
            f"{formats.number(now.last)} on {formats.day(now.last_on)}" if now.is_priced else markup.quiet("no prices"),
            "" if now.gain is None else markup.signed(sentences.result(now.gain, now.r), now.gain),
            markup.join(formats.number(now.trade.stop), markup.quiet(f"({formats.percent(now.to_stop or 0, 1)} away)"))
            if now.trade.stop
            else "",
            formats.number(now.trade.target) if now.trade.target else "",
            f"{now.trade.days_held} of {now.trade.hold}" if now.trade.hold else str(now.trade.days_held),
            _warnings(now),
        )
        for now in working
    )
    so_far = markup.tag("span", "So far", title="After the charges paid, and before those of leaving.")
    come_true = markup.tag("span", "Warnings", title="Invalidation conditions that have come true, and events to come.")
    markup.show(markup.table(rows, ("", "Position", "Entry", "Last", so_far, "Stop", "Target", "Days", come_true)))


def money(funds: core.Funds) -> None:
    parts = {
        "free cash": funds.free_cash,
        "kept for orders": funds.reserved,
        "futures margin": funds.margin,
        "shares at cost": funds.invested,
        "unrealised": funds.unrealised,
    }
    made_of = " + ".join(f"{name} {formats.rupees(amount, 2)}" for name, amount in parts.items() if amount)
    share = float(funds.open_risk / funds.equity) if funds.equity > 0 else 0
    at_risk = f"{formats.rupees(funds.open_risk)} ({formats.percent(share, 1)}; limit {funds.open_risk_percent:g}%)"
    if funds.without_stop:
        part = "all of it" if funds.without_stop == funds.open_risk else f"{formats.rupees(funds.without_stop)} of it"
        at_risk += f", {part} held with no stop"
    markup.show(
        markup.tag("b", "Equity"),
        formats.rupees(funds.equity, 2),
        markup.quiet(f"= {made_of}" if funds.equity != funds.free_cash else "all in cash"),
        markup.join(
            markup.tag("b", "· At risk", title="What every stop, hit now, would lose of the capital put in."), at_risk
        )
        if funds.open_risk
        else "",
    )


def in_brief(trades: list[core.Trade]) -> None:
    """A line each, for orders and plans that hold no money."""
    workspace, book = session.workspace(), session.book()
    lines = []
    for trade in trades:
        obstacle = trade.is_working and core.paper.held_up_by(workspace, book, trade)
        waits = markup.chip(f"Waiting: {obstacle}", "warning") if obstacle else ""
        ending = "" if trade.is_working else sentences.ended_as(trade)
        facts = markup.join(_what(trade), _entry(trade), ending, result(trade), between=" · ")
        lines.append(markup.join(_link(trade), facts, waits))
    markup.show(markup.stacked(*lines))
