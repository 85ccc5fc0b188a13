"""How an order enters, how its stop moves, and its tags."""

from dataclasses import replace

import streamlit as st

import core
from app import session
from app.widgets.shared import condition_editor

NEXT_OPEN, LIMIT, STOP = "Next open", "Limit", "Stop entry"
AT_THE_CLOSE = 0.0015  # of the price: about two pixels of a chart
NO_SETUP = "No setup"
WAYS_IN = "A limit waits for your price or better. A stop entry waits for the price to pass your trigger."


def moving_stop(key: str, break_even_r: float = 0, trail_atrs: float = 0) -> tuple[float, float]:
    left, right = st.columns(2)
    even = "After a close this many R ahead, the stop moves to the entry. 0 is off."
    trail = "After each close the stop follows at this many ATRs, and never back. 0 is off."
    return (
        left.number_input("Break-even after, R", 0.0, 20.0, float(break_even_r), 0.5, "%g", f"even {key}", even),
        right.number_input("Trail by, ATRs", 0.0, 20.0, float(trail_atrs), 0.5, "%g", f"trail {key}", trail),
    )


def tag_picker(chosen: list[str], key: str) -> list[str]:
    offered = list(dict.fromkeys([*chosen, *core.paper.known_tags(session.workspace())]))
    return st.multiselect(
        "Tags", offered, chosen, key=key, accept_new_options=True, placeholder="Type a word of your own"
    )


def setup_picker(label: str | None, key: str, placeholder: str = "Choose one, or type a name") -> str:
    """The name chosen or typed, or an empty one."""
    own = [core.paper.name_of(label)] if label else []
    offered = list(dict.fromkeys([*own, *core.paper.known_setups(session.workspace())]))
    chosen = st.selectbox(
        "Setup",
        [*offered, NO_SETUP],
        0 if own else None,
        key=key,
        accept_new_options=True,
        placeholder=placeholder,
    )
    return "" if chosen in (None, NO_SETUP) else str(chosen)


def put_in_entry(price: float, offer: core.Ticket, key: str) -> None:
    """A price better than the last close is a limit, a worse one a stop entry, and the close itself the next open."""
    worse_by = offer.order.side.sign * (price / float(offer.plan.entry) - 1)
    way = NEXT_OPEN if abs(worse_by) < AT_THE_CLOSE else STOP if worse_by > 0 else LIMIT
    st.session_state.update({f"way {key}": way, f"level {way} {key}": price})


def with_half_out(order: core.Order, lot: int) -> core.Order:
    """Half leaves at a first target, in whole lots, unless the trader has said how many."""
    if order.first_target is None or order.first_quantity:
        return order
    return replace(order, first_quantity=order.quantity // 2 // lot * lot)


def for_order(order: core.Order, offer: core.Ticket, tick: float, key: str) -> core.Order:
    way = st.radio("Enter at", (NEXT_OPEN, LIMIT, STOP), horizontal=True, key=f"way {key}", help=WAYS_IN)
    if way != NEXT_OPEN:
        left, right = st.columns(2)
        near = float(offer.plan.entry) + tick * order.side.sign * (way == STOP)
        label = "Limit price" if way == LIMIT else "Trigger price"
        level = left.number_input(label, value=round(near, 2), step=tick, format="%.2f", key=f"level {way} {key}")
        expiry = right.number_input("Stands for, days", 1, 60, order.expiry, key=f"expiry {key}")
        order = replace(
            order, limit=level if way == LIMIT else None, trigger=level if way == STOP else None, expiry=expiry
        )
    elif session.book().is_tradebook:
        order = replace(order, expiry=st.number_input("Stands for, days", 1, 60, order.expiry, key=f"expiry {key}"))
    break_even_r, trail_atrs = moving_stop(key, trail_atrs=order.trail_atrs)
    left, right = st.columns(2)
    first = left.number_input(
        "First target", value=None, step=tick, format="%.2f", key=f"first {key}", placeholder="None"
    )
    lot = offer.plan.contract.lot
    part = right.number_input(
        "Shares to sell at the first target", 0, None, None, lot, key=f"part {key}", placeholder="Half"
    )
    try:
        exit_when = condition_editor.exit_condition(order.exit_when, f"exit when {key}")
    except core.Refusal:  # the quote refuses it too, so that no order goes without it
        exit_when = st.session_state[f"exit when {key}"]
    return replace(
        order,
        exit_when=exit_when,
        break_even_r=break_even_r,
        trail_atrs=trail_atrs,
        first_target=first,
        first_quantity=part or 0,
        tags=tuple(tag_picker([], f"tags {key}")),
        setup=setup_picker(None, f"setup {key}", "As the chart shows, or name your own") or None,
    )
