"""Moving a working trade's stop, target or holding time. A warning appears as they are edited."""

from collections.abc import Callable
from dataclasses import asdict, replace
from decimal import Decimal

import streamlit as st

import core
from app import markup, sentences, session, tour_progress
from app.charts.price import Level
from app.widgets.shared import form_keys
from app.widgets.trades import on_entry, tactics, warning
from core import formats

NEAR = 0.05  # of the last price: where a level that has not been given waits to be dragged


def _standing(trade: core.Trade) -> core.orders.Change:
    now = core.paper.as_amended(trade)
    levels = now.stop and float(now.stop), now.target and float(now.target), now.hold or None
    return core.orders.Change(*levels, now.tactics.break_even_r, now.tactics.trail_atrs)


def _asked(now: core.orders.Change, key: str) -> core.orders.Change:
    columns = st.columns(3)
    stop, target = (
        column.number_input(
            f"New {name}",
            value=float(level) if level else None,
            placeholder="None",
            format="%.2f",
            step=1.0,
            key=f"{name} {key}",
        )
        for column, name, level in zip(columns, ("stop", "target"), (now.stop, now.target), strict=False)
    )
    hold = columns[2].number_input("Days to hold", 1, 250, now.hold, placeholder="No limit", key=f"hold {key}")
    with st.expander("Break-even or trailing stop", bool(now.break_even_r or now.trail_atrs), type="compact"):
        even, trail = tactics.moving_stop(key, now.break_even_r or 0, now.trail_atrs or 0)
    reason = st.text_input("Why the change?", key=f"why {key}", placeholder="Kept in its lesson")
    return core.orders.Change(stop, target, hold, even, trail, reason)


def _save(trade: core.Trade, asked: core.orders.Change, *, override: bool) -> None:
    workspace = session.workspace()
    changed = core.amend_trade(workspace, trade.id, override=override, **asdict(asked))
    session.done(sentences.amendment_line(changed), *core.orders.after_change(workspace, changed))


def _labels(trade: core.Trade, concerns: core.paper.Concerns) -> tuple[str, str]:
    """For holding back, and for going ahead."""
    now, then = (core.paper.as_amended(each) for each in (trade, concerns.outcome or trade))
    is_wider = bool(now.stop and then.stop and trade.side.sign * (then.stop - now.stop) < 0)
    keep, anyway = ("Keep my stop", "Widen it anyway") if is_wider else ("Keep my plan", "Change it anyway")
    return keep, "Override my rule" if concerns.breaches else anyway


def _form(trade: core.Trade) -> str:
    return session.key("change", trade.id, trade.seen_through, len(trade.amendments))


def levels(trade: core.Trade, asked: core.orders.Change | None, on_drag: Callable[[], None]) -> list[Level]:
    """For its chart, as edited. Dragging one fills in the form. One that is missing waits in grey, near the price."""
    now = core.paper.as_amended(trade)
    asked = asked or _standing(trade)

    def level(name: str, price: Decimal | float | str | None, away: float) -> Level:
        def put_in(price: float) -> None:
            on_drag()
            st.session_state[f"{name} {form_keys.current(_form(trade))}"] = price

        if price or trade.kind is not core.TradeKind.IMPORTED:
            return Level(name.capitalize(), float(price or 0), put_in)
        last = core.paper.last_price(session.workspace(), session.book(), trade)
        return Level(f"Drag to set a {name}", round(float(last) * (1 + trade.side.sign * away), 1), put_in)

    return [
        Level("Entry", trade.cost),
        level("stop", asked.stop, -NEAR),
        level("target", asked.target, NEAR),
        Level("First target", now.tactics.first_target),
        Level("Saved stop", now.stop if now.stop and float(now.stop) != asked.stop else None),
    ]


def show(trade: core.Trade) -> core.orders.Change:
    """Returns the levels as edited."""
    workspace, form = session.workspace(), _form(trade)
    key = form_keys.current(form)
    for change in trade.amendments:
        if not change.is_in_force:
            markup.notice(f"From the first open on or after {formats.day(change.since)}: {change}.")
    if over := core.orders.over_risk_limits(workspace, trade):
        markup.notice(over, kind="warning")
    on_entry.show(trade, is_closing=False)
    now = _standing(trade)
    asked = _asked(now, key)
    concerns = core.paper.Concerns()
    said = st.empty()  # so that a refusal of the save takes the place of the same one here
    if replace(asked, reason="") != now:
        with said, markup.refusals():
            concerns = core.orders.check_change(workspace, trade.id, asked)

    if word := core.orders.broken_already(workspace, concerns.outcome):
        markup.notice(word, kind="warning")

    def choices() -> None:
        keep, anyway = _labels(trade, concerns)
        is_warned = bool(concerns.warnings or concerns.breaches)
        if is_warned and st.button(keep, type="primary", key=f"keep {key}"):
            warning.heed(concerns)
            form_keys.retire(form)
            session.done("Kept as it was.")
        go_ahead = f"save {key}{warning.signature(concerns)}"
        if st.button(
            anyway if is_warned else "Save the change", go_ahead, type="secondary" if is_warned else "primary"
        ):
            with said, markup.refusals():
                _save(trade, asked, override=bool(concerns.breaches))

    warning.show(concerns, key, choices)
    st.caption("A change is in force from the next open.")
    if concerns.first_habit:
        tour_progress.passed(tour_progress.REPEAT)
    return asked
