"""The ticket: the plan as the trader edits it, and the ways to take it."""

from dataclasses import replace
from typing import Literal

import streamlit as st

import core
from app import session, text, words
from core import formats


def _take(analysis: core.Analysis, order: core.Order) -> None:
    with text.refusals():
        try:
            placed = core.place(session.workspace(), order, session.book().name, seen=analysis)
        except core.ClockMoved as moved:
            session.done(str(moved))
        session.done(
            words.trade_line(placed.trade) if placed.is_new else f"Already placed, as trade {placed.trade.id}."
        )


def _inputs(analysis: core.Analysis) -> core.Order:
    symbol, plan, size = analysis.snapshot.symbol, analysis.hypothesis.plan, analysis.hypothesis.size
    # A new plan gets new widgets; otherwise yesterday's edits would sit in today's ticket.
    key = f"{symbol} {analysis.snapshot.day} {plan.id} {size.quantity}"
    tick, lot = float(analysis.snapshot.instrument.tick(analysis.snapshot.day, plan.entry)), plan.contract.lot
    columns = st.columns([1, 1.15, 1.15, 0.8], gap="xsmall")
    return core.Order(
        symbol,
        plan.side,
        columns[0].number_input("Quantity", value=size.quantity, step=lot, key=f"quantity {key}"),
        columns[1].number_input("Stop", value=float(plan.stop), step=tick, format="%.2f", key=f"stop {key}"),
        columns[2].number_input("Target", value=float(plan.target), step=tick, format="%.2f", key=f"target {key}"),
        columns[3].number_input("Days", 1, 250, plan.hold, key=f"days {key}", help="The most trading days to hold."),
    )


def _stakes(analysis: core.Analysis, order: core.Order) -> core.Order | None:
    """Shows what is at stake, and returns the order if it can be placed."""
    plan, size = analysis.hypothesis.plan, analysis.hypothesis.size
    if order.quantity == size.quantity == 0:
        text.notice(f"{plan.contract.in_words(0)}.", text.cited(size.reason), kind="warning")
        return None
    with text.refusals():
        stakes = core.ticket_stakes(analysis, order)
        text.show(
            f"Risks {formats.rupees(stakes.risk)} for {stakes.reward_to_risk:.1f} R ·",
            f"charges about {formats.rupees(stakes.charges)} · ties up {formats.rupees(stakes.blocked)}.",
            text.quiet(text.cited(size.reason)) if order.quantity == size.quantity else "",
        )
        if rule := core.broken_rule(analysis, order):
            return replace(order, override=st.checkbox(f"Override my rule {rule} for this order"))
        return order
    return None


def _practice_instead(symbol: str) -> None:
    if st.button("Practise on past candles", type="primary"):
        book = core.practice_book_for(session.workspace(), symbol)
        session.open_book(book.name)
        session.done(f"Started the book {book.name}. Its trades fill as you step the clock.")


def _take_pressed(analysis: core.Analysis, order: core.Order) -> bool:
    where, label = analysis.standpoint, f"Take {order.side}"
    kind: Literal["primary", "secondary"] = "primary" if analysis.hypothesis.advised else "secondary"
    if session.book().is_practice or not where.is_stale:
        return st.button(label, type=kind)
    with st.popover(label, type=kind):
        st.write(f"These prices are {where.age} days old, so a live order waits until newer ones arrive.")
        _practice_instead(order.symbol)
        return st.button("Place the live order anyway")


def _entered_already(analysis: core.Analysis, order: core.Order) -> core.Order | None:
    with st.popover("I entered at this price"), st.form("entered", border=False):
        price = st.number_input("Entry price", value=float(analysis.snapshot.close), format="%.2f")
        day = st.date_input("Entry date", session.workspace().date_in(session.book()), format="DD/MM/YYYY")
        override = bool(analysis.recall.rules) and st.checkbox("Record it even if it breaks one of my rules")
        st.caption("It takes the ticket's quantity and levels. A price of your own counts in P&L, but in no base rate.")
        is_sent = st.form_submit_button("Record the entry")
    return replace(order, entry_price=price, entry_day=day, override=override) if is_sent else None


def ticket(analysis: core.Analysis) -> core.Order | None:
    """Returns the order as edited, if it could be placed."""
    idea = analysis.hypothesis
    heading, order = st.container(), _inputs(analysis)
    with heading:
        what = f"{idea.plan.side} {idea.plan.contract.in_words(order.quantity)} at the next open"
        text.show(
            text.tag("b", "Ticket:" if idea.advised else "Best plan all the same:"),
            what,
            text.quiet(f"({idea.plan.contract.product.label})"),
        )
    usable = _stakes(analysis, order)
    with st.container(horizontal=True):
        taken = usable if usable and _take_pressed(analysis, usable) else None
        asked = _entered_already(analysis, order) or taken
    if asked:
        _take(analysis, asked)
    return usable


def position(trade: core.Trade, lesson: core.Memory | None) -> None:
    """The trade that is working in this instrument, or that has just ended."""
    workspace, book = session.workspace(), session.book()
    now = ""
    if trade.status is core.TradeStatus.OPEN:
        gain = trade.gain_at(core.last_price(workspace, book, trade))
        now = text.join(text.signed(formats.rupees(gain, signed=True), gain), "before charges.")
    with st.container(horizontal=True, vertical_alignment="center"):
        levels = f"Stop {formats.number(trade.stop)}, target {formats.number(trade.target)}."
        text.notice(words.trade_line(trade), levels if trade.is_working else "", now)
        if st.button("Read the lesson" if lesson else "Close the trade…", key="position"):
            session.done(then="trades", id=trade.id)
