"""Correcting or voiding a trade that was entered wrongly."""

from datetime import date

import streamlit as st

import core
from app import markup, sentences, session
from app.widgets.shared import confirm


def _correct(trade: core.Trade, key: str) -> None:
    quantities: list[int | None] = []
    prices: list[float | None] = []
    days: list[date | None] = []
    with st.form(f"correct {key}", border=False):
        for leg, fill in enumerate(trade.fills or [None]):
            name = "entry" if not leg else f"exit {leg}" if trade.exits[1:] else "exit"
            is_own_price = fill and (fill.origin is not core.paper.Origin.CANDLE or core.paper.takes_own_exits(trade))
            is_own_part = fill is not None and fill.reason == "manual" and trade.first_plan is not None
            quantity = price = day = None
            columns = st.columns(3)
            if not leg or is_own_part:
                typed = fill.quantity if fill else trade.quantity
                quantity = columns[0].number_input(f"The right {name} quantity", value=typed, step=1)
            if fill and is_own_price:
                price = columns[1].number_input(f"The right {name} price", value=float(fill.price), format="%.2f")
                day = columns[2].date_input(f"The right {name} date", fill.day, format="DD/MM/YYYY")
            quantities.append(quantity)
            prices.append(price)
            days.append(day)
        reason = st.text_input("What was wrong?", placeholder="Kept in the trade's record")
        if st.form_submit_button("Correct it", type="primary"):
            with markup.refusals():
                corrected = core.paper.correct_trade(
                    session.workspace(), trade.id, *prices, days=days, quantities=quantities, reason=reason
                )
                session.done(sentences.trade_line(corrected) if corrected != trade else "That changes nothing.")


def own_exit(trade: core.Trade) -> None:
    """For an entry of the trader's own that candles have closed."""
    workspace, fill = session.workspace(), trade.exits[-1]
    key = session.key("own exit", trade.id, fill.day, fill.quantity, len(trade.amendments))
    with st.form(key):
        markup.show(markup.stacked(markup.tag("b", "Is this how you left?"), "This exit comes from the candles."))
        columns = st.columns(3)
        quantity = columns[0].number_input("How many", value=fill.quantity, step=1, key=f"{key} many")
        price = columns[1].number_input("Your exit price", value=float(fill.price), format="%.2f", key=f"{key} price")
        day = columns[2].date_input("Your exit date", fill.day, format="DD/MM/YYYY", key=f"{key} day")
        with st.container(horizontal=True):
            has_left = st.form_submit_button("Use my exit", type="primary")
            still_holds = st.form_submit_button("I still hold it")
        with markup.refusals():
            if has_left:
                left = core.paper.replace_exit(workspace, trade.id, price, day, quantity=quantity)
                session.done(sentences.trade_line(left) if left != trade else "That is the exit that it has.")
            if still_holds:
                held = core.paper.reopen_trade(workspace, trade.id)
                session.done(f"{sentences.trade_line(held)} {core.paper.STILL_PLANNED}")


def _confirm_void(trade: core.Trade) -> None:
    workspace = session.workspace()

    def fields() -> str:
        goes = "It leaves the book, with its money and its lesson. A record of it stays on this page."
        markup.show(markup.stacked(sentences.trade_line(trade), goes))
        return st.text_input("Why?", placeholder="Kept in the trade's record")

    def void(reason: str) -> str:
        return sentences.trade_line(core.paper.void_trade(workspace, trade.id, reason))

    confirm.dialog("Void this trade?", fields, "Void it", void)


def show(trade: core.Trade) -> None:
    """For the trader's own trades in a paper book."""
    changes = core.paper.changes_to(session.workspace(), trade)
    if changes:
        markup.show(markup.stacked(*(markup.quiet(sentences.change_line(change)) for change in changes)))
    if trade.status is core.TradeStatus.CANCELLED or trade.kind is core.TradeKind.IMPORTED:
        return
    key = session.key("trade", trade.id, len(changes), len(trade.fills))
    with st.expander("Entered wrongly? Correct or void it", key=f"wrongly {trade.id} {len(changes)}"):
        _correct(trade, key)
        if st.button("Void this trade…", key=f"void it {key}"):
            _confirm_void(trade)
