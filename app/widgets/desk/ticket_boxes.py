"""What the ticket's boxes hold. It is read before they are drawn, so that the chart need not wait for them."""

from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal

import streamlit as st

import core
from app import session
from app.charts.price import Level
from app.widgets.trades import tactics


@dataclass(frozen=True)
class Boxes:
    offer: core.Ticket
    signal: tuple[object, ...]  # changes with the share and the day, and with each order placed
    key: str  # ends the key of each box
    tick: float
    order: core.Order  # with the levels, days and quantities in the boxes, and the offer's other terms
    sizing: str  # why the quantity is what it is, unless it was typed


def _typed(price: Decimal | float | str | None) -> float | None:
    return None if price is None else float(price)


def as_offered(offer: core.Ticket) -> core.Order:
    """The order that untouched boxes give."""
    order = offer.order
    return replace(
        order,
        stop=float(order.stop),
        target=_typed(order.target),
        first_target=_typed(order.first_target),
        limit=_typed(order.limit),
        trigger=_typed(order.trigger),
    )


def keep_quantity_shown() -> None:
    """For Take, which a newly typed stop may reach before the quantity on screen has followed it."""
    st.session_state["quantity kept"] = True


def _with_size(analysis: core.Analysis, offer: core.Ticket, order: core.Order, key: str) -> tuple[core.Order, str]:
    """The quantity follows the entry and the stop until the trader types one. Also returns why it is what it is."""
    state, size = st.session_state, offer.size
    with suppress(core.Refusal):  # the quote shows it
        size = core.desk.size_for(session.workspace(), analysis, order)
    is_kept = state.pop("quantity kept", False) or state.get(f"quantity typed {key}")
    if f"quantity {key}" not in state or not is_kept:
        state[f"quantity {key}"] = size.quantity
        state.pop(f"quantity typed {key}", None)
    quantity = int(state[f"quantity {key}"])
    return replace(order, quantity=quantity), size.reason if quantity == size.quantity else ""


def read(analysis: core.Analysis) -> Boxes:
    workspace, state = session.workspace(), st.session_state
    offer = core.recommended_ticket(workspace, analysis)
    plan = offer.plan
    tick = float(offer.instrument.tick(analysis.snapshot.day, plan.entry))
    # A new plan, or a new order in the book, gets new widgets. Otherwise yesterday's edits would sit in today's
    # ticket, and a click on the ticket that was just taken would place the one drawn in its stead.
    signal = plan.symbol, analysis.snapshot.day, core.paper.count_placed(workspace, session.book().name)
    key = session.key("of", signal, plan, analysis.hypothesis.setup, analysis.brief.quantity)
    order = replace(
        tactics.with_entry(offer, tick, key),
        stop=state.get(f"stop {key}", float(plan.stop)),
        target=state.get(f"target {key}", _typed(plan.target)),
        hold=state.get(f"days {key}", plan.hold),
        first_target=state.get(f"first {key}", _typed(plan.first_target)),
        first_quantity=state.get(f"part {key}") or 0,
    )
    order, sizing = _with_size(analysis, offer, order, key)
    with suppress(core.Refusal):  # the quote shows it
        order = offer.with_part_out(order)
    return Boxes(offer, signal, key, tick, order, sizing)


def levels(analysis: core.Analysis, boxes: Boxes) -> list[Level]:
    """Dragging one fills in its box."""
    order, key = boxes.order, boxes.key
    close = float(analysis.snapshot.close if order.symbol == analysis.snapshot.symbol else boxes.offer.plan.entry)
    entry = order.limit or order.trigger or close
    return [
        Level("Entry", float(entry), lambda price: tactics.put_in_entry(price, order.side, close, key)),
        Level("Stop", float(order.stop), lambda price: st.session_state.update({f"stop {key}": price})),
        Level("Target", float(order.target or 0), lambda price: st.session_state.update({f"target {key}": price})),
        Level(
            "First target",
            float(order.first_target or 0),
            lambda price: st.session_state.update({f"first {key}": price}),
        ),
    ]
