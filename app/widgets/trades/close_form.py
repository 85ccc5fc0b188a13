"""The form that ends a trade. Whatever state the trade is in, it offers a way on."""

from contextlib import suppress
from typing import Any, Literal

import streamlit as st

import core
from app import markup, sentences, session
from app.widgets.shared import dictation, practice_clock
from app.widgets.trades import on_entry, warning
from core import formats

REASONS = ("Taking the profit", "Cutting the loss", "The idea no longer holds", "It is going nowhere", "Other")
NEWEST_CLOSE, NEXT_OPEN, OWN_PRICE = "The newest close", "The next open", "My own price and date"


def _note(trade: core.Trade) -> str:
    """It is added to any note that the trade has."""
    return st.text_area("Note", height=68, placeholder="What do you want to remember?", key=session.note_key(trade))


def _reason(trade: core.Trade) -> str:
    placeholder = "Why are you closing it? Choose, or type your own"
    key = session.key("reason", trade.id, len(trade.exits))
    return st.selectbox("Reason", REASONS, None, key=key, placeholder=placeholder, accept_new_options=True) or ""


def _concerns(trade: core.Trade, how: dict[str, Any], reason: str, key: str) -> core.paper.Concerns:
    """Shows any warning. A reason from the list is not in the trader's own words, so it recalls none."""
    concerns = core.paper.Concerns()
    with suppress(core.Refusal):  # the preview has said why
        typed = "" if reason in REASONS else reason
        concerns = core.orders.check_close(session.workspace(), trade.id, core.orders.Close(reason=typed, **how))

    def keep_it_open() -> None:
        if st.session_state.get(f"kept open {key}"):
            markup.show(markup.quiet("You chose to keep it open."), width="content")
        elif st.button("Keep it open", size="small", type="primary", key=f"hold on {key}"):
            warning.heed(concerns)
            st.session_state[f"kept open {key}"] = True
            session.done("It stays open. Its habit will show what that saved or cost.")

    warning.show(concerns, f"close {key}", keep_it_open if concerns.first_habit else None)
    return concerns


def _close_label(trade: core.Trade, quantity: int, concerns: core.paper.Concerns) -> str:
    if concerns.breaches:
        return "Override my rule and close"
    if concerns.first_habit:
        return "Close it anyway"
    return "Close the trade" if quantity == trade.remaining else "Close that part"


def _pending(trade: core.Trade, book: core.Book) -> None:
    workspace = session.workspace()
    if book.is_practice and trade.tactics.expiry:
        st.write(f"This order waits for {sentences.awaited(trade)}. Press Next day, or cancel it.")
    elif book.is_practice:
        dictation.into(session.note_key(trade), label="Speak the note")
        with st.form("advance", border=False):
            st.write("This order fills at the next open, so there is nothing to close yet.")
            reason = _reason(trade)
            note = _note(trade)
            button = session.key("advance", trade.id, book.clock)
            if st.form_submit_button("Advance a day and close", type="primary", key=button):
                with markup.refusals():
                    session.done(
                        sentences.trade_line(
                            core.orders.advance_and_close(workspace, trade.id, reason=reason, note=note)
                        )
                    )
    else:
        with st.form(session.key("enter", trade.id), border=False):
            st.write(f"This order waits for {sentences.awaited(trade)}. If you are in already, say where.")
            price = st.number_input("Entry price", value=float(trade.reference), format="%.2f")
            day = st.date_input(
                "Entry date", core.paper.latest_session(workspace, book, trade.symbol), format="DD/MM/YYYY"
            )
            if st.form_submit_button("I entered at this price", type="primary", key=f"entered {trade.id}"):
                with markup.refusals():
                    session.done(sentences.trade_line(core.orders.enter_by_hand(workspace, trade.id, price, day)))
    if not trade.close_from and st.button("Cancel the order", key=f"cancel {trade.id}"):
        with markup.refusals():
            session.done(sentences.trade_line(core.cancel_order(workspace, trade.id)))


def _preview(trade: core.Trade, how: dict[str, Any]) -> None:
    with markup.refusals():
        after = core.orders.preview_close(session.workspace(), trade.id, core.orders.Close(**how))
        fill = after.exits[-1]
        paid = formats.rupees(after.charges.total, 2)
        if how["next_open"]:
            at = f"If it opens at {formats.number(fill.price)}"
        else:
            at = f"At {formats.number(fill.price)} on {formats.day(fill.day)}"
        net = formats.rupees(after.realised, 2, signed=True)
        in_r = "" if after.r is None else f" ({formats.r_multiple(after.r)})"
        rest = f" {formats.number(trade.remaining - how['quantity'], 0)} stay open." if after.is_working else ""
        booked = "the trade will have booked" if rest else "the trade nets"
        markup.notice(f"{at}, {booked}", markup.signed(net + in_r, after.realised), f"after {paid} of charges.{rest}")


def _open(trade: core.Trade, book: core.Book) -> None:
    workspace = session.workspace()
    lot = core.orders.lot_of(session.workspace(), trade)
    if trade.close_from:
        with st.container(horizontal=True), markup.refusals():
            step = session.key("step", trade.id, book.clock)
            if book.is_practice and st.button("Step to that open", type="primary", key=step):
                practice_clock.jump(trade.symbol, core.paper.Jump.NEXT_DAY)
            if st.button("Keep it open instead", key=f"keep open {trade.id}"):
                session.done(sentences.trade_line(core.orders.keep_open(workspace, trade.id)))
    ways = [
        *([NEWEST_CLOSE] if book.is_practice else []),
        *([NEXT_OPEN] if not trade.close_from else []),
        *([] if session.blind() else [OWN_PRICE]),
    ]
    if book.is_tradebook:
        way = OWN_PRICE
        st.caption("Give your real exit. Your broker's file replaces it when it comes, and your note stays.")
    else:
        way = st.radio("Close at", ways, horizontal=True, key=session.key("close at", trade.id, ways))
    columns = st.columns(3)
    key = session.key("trade", trade.id, trade.remaining, trade.seen_through)
    how: dict[str, Any] = {"next_open": way == NEXT_OPEN}
    how["quantity"] = columns[0].number_input("How many", value=trade.remaining, step=lot, key=f"many {key}")
    if way == OWN_PRICE:
        last = float(core.paper.last_price(workspace, book, trade))
        how["price"] = columns[1].number_input("Exit price", value=last, format="%.2f", key=f"price {key}")
        how["day"] = columns[2].date_input(
            "Exit date", core.paper.latest_session(workspace, book, trade.symbol), format="DD/MM/YYYY", key=f"day {key}"
        )
    _preview(trade, how)
    reason = _reason(trade)
    concerns = _concerns(trade, how, reason, key)
    dictation.into(session.note_key(trade), label="Speak the note")
    with st.form("close", border=False):
        how |= {"reason": reason, "note": _note(trade), "override": bool(concerns.breaches)}
        # The button belongs to what it was drawn for, so a stale tab cannot close at a price it never showed.
        button = session.key("close", key, trade.close_from, book.clock, warning.signature(concerns))
        kind: Literal["primary", "secondary"] = "secondary" if concerns.first_habit else "primary"
        if st.form_submit_button(_close_label(trade, how["quantity"], concerns), type=kind, key=button):
            with markup.refusals():
                session.done(sentences.trade_line(core.close_trade(workspace, trade.id, **how)))


def show(trade: core.Trade, book: core.Book) -> None:
    on_entry.show(trade, is_closing=True)
    (_pending if trade.status is core.TradeStatus.PENDING else _open)(trade, book)
