"""How an order enters, how its stop moves, and its tags."""

from dataclasses import replace
from typing import Any

import streamlit as st

import core
from app import session
from app.widgets.shared import condition_editor, fields
from core import formats

NEXT_OPEN, LIMIT, STOP = "Next open", "Limit", "Stop entry"
AT_THE_CLOSE = 0.0015  # of the price: about two pixels of a chart
NO_SETUP = "No setup"
# For a box of the ticket: what was typed is still there after a look at another share.
KEPT: dict[str, Any] = {"persist_state": "page"}
WAYS_IN = "A limit waits for your price or better. A stop entry waits for the price to pass your trigger."


def moving_stop(key: str, break_even_r: float = 0, trail_atrs: float = 0, **more: Any) -> tuple[float, float]:
    left, right = st.columns(2)
    even = "After a close this many R ahead, the stop moves to the entry. 0 is off."
    trail = "After each close the stop follows at this many ATRs, and never back. 0 is off."
    return (
        left.number_input(
            "Break-even after, R", 0.0, 20.0, float(break_even_r), 0.5, "%g", f"even {key}", even, **more
        ),
        right.number_input("Trail by, ATRs", 0.0, 20.0, float(trail_atrs), 0.5, "%g", f"trail {key}", trail, **more),
    )


def tag_picker(chosen: list[str], key: str, **more: Any) -> list[str]:
    offered = list(dict.fromkeys([*chosen, *core.paper.known_tags(session.workspace())]))
    return st.multiselect(
        "Tags", offered, chosen, key=key, accept_new_options=True, placeholder="Type a word of your own", **more
    )


def setup_picker(label: str | None, key: str, placeholder: str = "Choose one, or type a name", **more: Any) -> str:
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
        **more,
    )
    return "" if chosen in (None, NO_SETUP) else str(chosen)


def put_in_entry(price: float, side: core.Side, close: float, key: str) -> None:
    """A price better than the last close is a limit, a worse one a stop entry, and the close itself the next open."""
    worse_by = side.sign * (price / close - 1)
    way = NEXT_OPEN if abs(worse_by) < AT_THE_CLOSE else STOP if worse_by > 0 else LIMIT
    st.session_state.update({f"way {key}": way, f"level {way} {key}": price})


def _planned_way(offer: core.Ticket) -> str:
    return LIMIT if offer.order.limit else STOP if offer.order.trigger else NEXT_OPEN


def _first_level(offer: core.Ticket, way: str, tick: float) -> float:
    """A new trigger starts a tick beyond the close."""
    is_new_trigger = way == STOP and _planned_way(offer) != STOP
    return round(float(offer.plan.entry) + tick * offer.plan.side.sign * is_new_trigger, 2)


def with_entry(offer: core.Ticket, tick: float, key: str) -> core.Order:
    """The offer's order, entering as its boxes say."""
    way = st.session_state.get(f"way {key}", _planned_way(offer))
    level = st.session_state.get(f"level {way} {key}", _first_level(offer, way, tick))
    return replace(offer.order, limit=level if way == LIMIT else None, trigger=level if way == STOP else None)


def are_in_use(offer: core.Ticket, key: str) -> bool:
    """Whether the boxes of `for_order` have been drawn, or hold a level of the plan's or from the chart."""
    return f"way {key}" in st.session_state or _planned_way(offer) != NEXT_OPEN or bool(offer.plan.first_target)


def _with_expiry(order: core.Order, key: str) -> core.Order:
    return replace(order, expiry=st.number_input("Stands for, days", 1, 60, order.expiry, key=f"expiry {key}", **KEPT))


def for_order(order: core.Order, offer: core.Ticket, tick: float, key: str) -> core.Order:
    """`order` already has the entry and the first target that the boxes hold. The rest start from its terms."""
    plan, ways = offer.plan, (NEXT_OPEN, LIMIT, STOP)
    # A browser that has yet to draw a box starts it at the value given here, whatever a drag has put in it.
    chosen = LIMIT if order.limit is not None else STOP if order.trigger is not None else NEXT_OPEN
    way = st.radio("Enter at", ways, ways.index(chosen), horizontal=True, key=f"way {key}", help=WAYS_IN, **KEPT)
    if way != NEXT_OPEN:
        left, right = st.columns(2)
        label, level = ("Limit price", order.limit) if way == LIMIT else ("Trigger price", order.trigger)
        left.number_input(label, value=float(level or 0), step=tick, format="%.2f", key=f"level {way} {key}", **KEPT)
        with right:
            order = _with_expiry(order, key)
    elif session.book().is_tradebook:
        order = _with_expiry(order, key)
    break_even_r, trail_atrs = moving_stop(key, order.break_even_r, order.trail_atrs, **KEPT)
    left, right = st.columns(2)
    with left:
        planned_first = float(plan.first_target) if plan.first_target else None
        fields.optional_number("First target", planned_first, f"first {key}", step=tick, placeholder="None", **KEPT)
    share = "Half" if plan.first_share == 0.5 else formats.percent(plan.first_share)
    right.number_input(
        "Shares to sell at the first target",
        0,
        None,
        None,
        plan.contract.lot,
        key=f"part {key}",
        placeholder=share,
        **KEPT,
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
        tags=tuple(tag_picker([], f"tags {key}", **KEPT)),
        setup=setup_picker(None, f"setup {key}", "As the chart shows, or name your own", **KEPT) or None,
    )
