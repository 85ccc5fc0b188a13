"""In a real book: the plans that wait, a fill typed by hand, and which plan each new fill joined."""

from collections.abc import Sequence

import streamlit as st

import core
from app import markup, session
from core import formats


def _terms(order: core.Trade) -> str:
    action = "buy" if order.side is core.Side.LONG else "sell"
    level = order.tactics.in_words(order.reference)[0] if order.tactics.expiry else ""
    at = f"on a {level}" if level else f"near {formats.number(order.reference)}"
    return f"{action} {formats.number(order.quantity, 0)} {at}"


def _type_a_fill(plan: core.tradebook.WaitingPlan) -> None:
    workspace, order = session.workspace(), plan.order
    key = session.key("fill", order.id, plan.filled)
    with st.popover("It filled", size="small", key=key), st.form(f"form {key}", border=False):
        quantity = st.number_input("Quantity filled", 1, value=order.quantity - plan.filled)
        price = st.number_input("Price filled", value=None, format="%.2f", placeholder=formats.number(order.reference))
        latest = core.paper.latest_session(workspace, session.book(), order.symbol)
        day = st.date_input("Filled on", latest, format="DD/MM/YYYY")
        st.caption("Your broker's file replaces this, so it never counts twice.")
        if st.form_submit_button("Record the fill", type="primary"):
            with markup.refusals():
                if price is None:
                    raise core.Refusal("Type the price that you got.")
                core.tradebook.type_entry(workspace, order.id, price, day, quantity)
                session.done(f"Recorded {formats.number(quantity, 0)} {order.symbol} at {formats.number(price)}.")


def _waiting(plan: core.tradebook.WaitingPlan) -> None:
    order = core.paper.as_amended(plan.order)
    levels = core.paper.levels_in_words(order.stop, order.target) if order.stop else ""
    filled = f"{formats.number(plan.filled, 0)} filled." if plan.filled else ""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        markup.show(
            markup.link(order.traded_as, "desk", symbol=order.symbol),
            f"{_terms(order)}, {levels}. {filled}",
            markup.quiet(f"Expires after {formats.day(plan.last_day)}."),
            width="content",
        )
        _type_a_fill(plan)
        if not plan.filled and st.button("Cancel", size="small", key=session.key("cancel plan", order.id)):
            with markup.refusals():
                core.cancel_order(session.workspace(), order.id)
                session.done(f"The plan for {order.symbol} is cancelled.")


def waiting(symbol: str | None = None) -> None:
    """All of the book's, or those for one share."""
    every = core.tradebook.waiting_plans(session.workspace(), session.book())
    if plans := [plan for plan in every if symbol in (None, plan.order.symbol)]:
        markup.show(markup.tag("b", "Waiting for a fill at your broker"))
        for plan in plans:
            _waiting(plan)


def _offer_to_unpair(lot: core.Trade) -> None:
    key = session.key("unpair", lot.id)
    with st.popover("Not this plan", size="small", key=key):
        st.write("Its fills lose this plan's stop and target, and cannot join it again.")
        if st.button("Undo the pairing", key=f"yes {key}"):
            with markup.refusals():
                core.tradebook.unpair(session.workspace(), lot.id)
                session.done(f"The {lot.symbol} plan and its fills are parted.")


def _entry(entry: core.tradebook.Entry) -> None:
    first = entry.lots[0]
    quantity = sum(lot.quantity for lot in entry.lots)
    price = sum(lot.fills[0].value for lot in entry.lots) / quantity
    # Until it has a result, that there was no plan is all that the sentence would say.
    departures = [each for each in entry.departures if each.kind != "no_plan" or each.cost is not None]
    did = "bought" if first.side is core.Side.LONG else "sold"
    joined = f"Your plan of {formats.day(entry.plan.decided_on)}: {_terms(entry.plan)}." if entry.plan else ""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        markup.show(
            markup.link(first.traded_as, "trades", id=first.id),
            f"{did} {formats.number(quantity, 0)} at {formats.number(price)} on {formats.day(entry.day)}.",
            markup.quiet(joined) if entry.plan else markup.chip("no plan", "warning"),
            *(markup.tag("span", departure.text, style="reminder") for departure in departures),
            width="content",
        )
        if entry.plan:
            _offer_to_unpair(first)


def _entries(entries: Sequence[core.tradebook.Entry]) -> None:
    """The latest day's are in view."""
    markup.show(markup.tag("b", "Fills against your plans"))
    earlier = [entry for entry in entries if entry.day < entries[0].day]
    for entry in entries[: len(entries) - len(earlier)]:
        _entry(entry)
    if earlier:
        with st.expander(f"{len(earlier)} more in the last 7 days", type="compact"):
            for entry in earlier:
                _entry(entry)


def _typed(typed: Sequence[tuple[str, core.tradebook.TypedFill]]) -> None:
    with st.expander(f"{formats.count(len(typed), 'typed fill')}, in no file yet", type="compact"):
        for symbol, fill in reversed(typed):
            with st.container(horizontal=True, vertical_alignment="center"):
                markup.show(f"{symbol} {fill}.", width="content")
                if st.button("Undo", size="small", key=session.key("undo typed", fill)):
                    with markup.refusals():
                        core.tradebook.undo_typed_fill(session.workspace(), session.book().name, fill.id)
                        session.done(f"Taken out: {symbol} {fill}.")


def show() -> None:
    workspace, book = session.workspace(), session.book()
    with st.container(gap="xsmall", key="plans"):
        if entries := core.tradebook.latest_entries(workspace, book):
            _entries(entries)
        if typed := core.tradebook.list_typed_fills(workspace, book.name):
            _typed(typed)
        waiting()
