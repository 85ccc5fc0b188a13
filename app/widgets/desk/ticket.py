"""The ticket: the plan as the trader edits it, and Take, Modify and Skip."""

from dataclasses import dataclass, replace
from typing import Literal

import streamlit as st

import core
from app import markup, sentences, session
from app.widgets.desk import stepping, ticket_boxes
from app.widgets.desk.ticket_boxes import Boxes
from app.widgets.shared import capital, fields
from app.widgets.trades import tactics, warning
from app.widgets.trades.tactics import KEPT
from core import formats

NOT_SENT = "Nothing is sent to your broker: place the order there yourself."


@dataclass(frozen=True)
class Edited:
    """The ticket as it stands. It has an order and a what-if only if it could be placed."""

    order: core.Order | None = None
    what_if: core.WhatIf | None = None


def _take(analysis: core.Analysis, order: core.Order) -> None:
    with markup.refusals():
        try:
            placed = core.place(session.workspace(), order, session.book().name, seen=analysis)
        except core.desk.ClockMoved as moved:
            session.done(str(moved))
        if placed.is_new and placed.trade.kind is core.TradeKind.PLAN:
            stepping.done(f"Planned: {order.side} {formats.number(order.quantity, 0)} {order.symbol}. {NOT_SENT}")
        stepping.done(
            sentences.trade_line(placed.trade) if placed.is_new else f"Already placed, as trade {placed.trade.id}."
        )


def _skip(analysis: core.Analysis, reason: str, quote: core.desk.Quote | None) -> None:
    with markup.refusals():
        try:
            decision = core.skip(session.workspace(), analysis, reason)
        except core.desk.ClockMoved as moved:
            session.done(str(moved))
        if quote:
            warning.heed(quote.concerns)
        stepping.done(f"Skipped, and remembered as {decision.id}. {sentences.after_a_skip(decision)}")


def _quote(analysis: core.Analysis, ticket: core.Ticket, order: core.Order, sizing: str) -> core.desk.Quote | None:
    """The order's quote. Where it cannot be placed, shows why."""
    if not order.quantity and sizing:
        markup.notice(f"{ticket.plan.contract.in_words(0)}.", markup.phrased(sizing), ticket.note, kind="warning")
        return None
    with markup.refusals():
        return core.desk.quote(session.workspace(), analysis, order)
    return None


def _stakes(quote: core.desk.Quote, ticket: core.Ticket, order: core.Order, sizing: str) -> None:
    stakes, is_crowded = quote.stakes, quote.crowd and not session.blind()
    charges = f"{sentences.charge_lines(stakes.charges)}. It breaks even at {formats.number(stakes.break_even)}."
    markup.show(
        f"Risks {formats.rupees(stakes.risk)}{f' to make {stakes.reward_to_risk:.1f} R' if order.target else ''} ·",
        markup.tag("span", f"charges {formats.rupees(stakes.charges.total)}", title=charges),
        f"· uses {formats.rupees(stakes.blocked)}.",
        "" if session.blind() else markup.quiet(markup.phrased(sizing), ticket.note),
        *(markup.chip(f"Over {limit}", "warning") for limit in quote.over),
        *([] if session.blind() else markup.event_chips(quote.events)),
        markup.tag("div", "With this order,", str(quote.crowd), style="notice warning") if is_crowded else "",
        markup.tag("div", *quote.own_record, style="notice info") if quote.own_record and not session.blind() else "",
    )


def _what_if(analysis: core.Analysis, order: core.Order) -> core.WhatIf:
    result = core.what_if(session.workspace(), analysis, order)
    markup.show(result.verdict)
    return result


def _warning(concerns: core.paper.Concerns, order: core.Order, lot: int, key: str) -> None:
    """Skip is the way to heed it, and for a warning about size so is the usual size."""
    usual = core.desk.usual_quantity(concerns, lot)

    def resize(quantity: int) -> None:
        warning.heed(concerns, kept_share=quantity / order.quantity)
        st.session_state.update({f"quantity {key}": quantity, f"quantity typed {key}": True})

    def offer_usual_size() -> None:
        label = f"Use my usual size: {formats.number(usual or 0, 0)}"
        st.button(label, size="small", key=f"usual {key} {order.quantity}", on_click=resize, args=(usual,))

    warning.show(concerns, f"ticket {key}", offer_usual_size if usual else None)


def _practice_instead(symbol: str) -> None:
    if st.button("Practise on past candles", type="primary"):
        book = core.paper.practice_book_for(session.workspace(), symbol)
        session.open_book(book.name)
        session.done(f"Started the book {book.name}. Its trades fill as you press Next day.")


def _take_pressed(analysis: core.Analysis, label: str, key: str) -> bool:
    where = analysis.standpoint
    kind: Literal["primary", "secondary"] = "primary" if analysis.hypothesis.advised or session.blind() else "secondary"
    if session.book().is_practice or not where.is_stale:
        return st.button(label, f"take {key}", on_click=ticket_boxes.keep_quantity_shown, type=kind, shortcut="Alt+T")
    with st.popover(label, type=kind, key=f"stale {key}"):
        if session.book().is_tradebook:
            st.write(f"These prices are {where.age} days old, so check the levels against your broker's.")
            return st.button("Plan it on these prices", key=f"take {key}", shortcut="Alt+T")
        st.write(f"These prices are {where.age} days old, so a live order waits until newer ones arrive.")
        _practice_instead(analysis.snapshot.symbol)
        return st.button("Place the live order anyway", key=f"take {key}")


def _entered_already(analysis: core.Analysis, ticket: core.Ticket, order: core.Order, key: str) -> core.Order | None:
    with st.popover("I entered at this price", key=f"entered {key}"), st.form(f"entry {key}", border=False):
        price = st.number_input("Entry price", value=float(ticket.plan.entry), format="%.2f")
        latest = core.paper.latest_session(session.workspace(), session.book(), order.symbol)
        day = st.date_input("Entry date", latest, format="DD/MM/YYYY")
        override = bool(analysis.recall.rules) and st.checkbox("Record it even if it breaks one of my rules")
        on_paper = "A price of your own counts in P&L, but in no setup's record."
        counts = "Your broker's file replaces it." if session.book().is_tradebook else on_paper
        st.caption(f"It takes the ticket's quantity and levels. {counts}")
        is_sent = st.form_submit_button("Record the entry")
    own = replace(order, entry_price=price, entry_day=day, override=override, limit=None, trigger=None)
    return own if is_sent else None


def _heading(analysis: core.Analysis, ticket: core.Ticket, order: core.Order, quote: core.desk.Quote | None) -> None:
    contract = ticket.plan.contract
    instead = f" of {order.symbol}" if order.symbol != analysis.snapshot.symbol else ""
    how = " at the next open" if order.limit is None and order.trigger is None else ""
    how += "".join(f", {tactic}" for tactic in (quote.tactics if quote else []))
    what = f"{contract.in_words(order.quantity)}{instead}{how}"
    skipped = core.desk.skipped(session.workspace(), analysis)
    name = "Your plan:" if session.book().is_tradebook else "Ticket:"
    markup.show(
        markup.tag("b", name if analysis.hypothesis.advised or session.blind() else "If you trade it anyway:"),
        f"{order.side} {what}" if order.quantity else f"{order.side}, with no quantity yet",
        markup.quiet(f"({contract.product.label})") if contract.product != "delivery" else "",
        markup.join(markup.chip("skipped"), markup.link(skipped.id, "memory", id=skipped.id)) if skipped else "",
    )


def _main_boxes(boxes: Boxes) -> None:
    plan, key, tick = boxes.offer.plan, boxes.key, boxes.tick
    quantity, stop, target, days = st.columns([1, 1.15, 1.15, 0.8], gap="xsmall")
    quantity.number_input(
        "Quantity",
        step=plan.contract.lot,
        key=f"quantity {key}",
        on_change=lambda: st.session_state.update({f"quantity typed {key}": True}),
        help="It follows the stop until you type one.",
        **KEPT,
    )
    stop.number_input("Stop", value=float(plan.stop), step=tick, format="%.2f", key=f"stop {key}", **KEPT)
    with target:
        planned = float(plan.target) if plan.target else None
        fields.optional_number("Target", planned, f"target {key}", step=tick, placeholder="None", **KEPT)
    days.number_input("Days", 1, 250, plan.hold, key=f"days {key}", **KEPT)


def _modified(boxes: Boxes) -> core.Order:
    """Its boxes are slow to draw, so they wait until it is first opened or one of them holds a level."""
    key = boxes.key
    modify = st.expander("Modify: entry, exits, tags", key=f"modify {key}", type="compact", on_change="rerun")
    if not (modify.open or tactics.are_in_use(boxes.offer, key)):
        return boxes.order
    with modify:
        return tactics.for_order(boxes.order, boxes.offer, boxes.tick, key)


def ticket(analysis: core.Analysis, boxes: Boxes) -> Edited:
    book, offer, key, sizing = session.book(), boxes.offer, boxes.key, boxes.sizing
    plan = offer.plan
    capital.ask(book)
    if focus := core.journal.focus_now(session.workspace(), book):
        markup.notice(markup.tag("b", "Your focus this week:"), focus.note.focus, markup.cited(f"[{focus.memory.id}]"))
    heading = st.container()
    _main_boxes(boxes)
    refusal = st.container()  # above Modify, which when open runs past the foot of a laptop's window
    order = _modified(boxes)
    stakes = st.container(gap="xsmall")
    with st.container(horizontal=True, gap="xsmall"):
        take = st.container(width="content")
        is_skipped = st.button(
            "Skip",
            help="Remembers that you passed, and shows later what the plan would have made.",
            key=f"skip {key}",
            shortcut="Alt+S" if stepping.is_on() else None,
        )
        entered = st.container(width="content")
        why = "Kept with the decision, beside what was recommended."
        reason = st.text_input(
            "Why",
            placeholder="Why?",
            help=why,
            label_visibility="collapsed",
            key=session.key("why", boxes.signal),
            **KEPT,
        )
    order = replace(order, reason=reason)
    with refusal:
        quote = _quote(analysis, offer, order, sizing)
    with stakes:
        if quote:
            _stakes(quote, offer, order, sizing)
        usable, futures = (order, _what_if(analysis, order)) if quote else (None, None)
        if quote:
            _warning(quote.concerns, order, plan.contract.lot, key)
        if quote and quote.broken_rule:
            box = f"override {key} {quote.broken_rule}"
            usable = replace(
                order, override=st.checkbox(f"Override my rule {quote.broken_rule} for this order", key=box)
            )
    with heading:
        _heading(analysis, offer, order, quote)
    with take:
        as_offered = replace(ticket_boxes.as_offered(offer), reason=reason, tags=order.tags, setup=order.setup)
        verb = "Plan" if book.is_tradebook else "Take"
        label = f"{verb} {order.side if order == as_offered else 'as modified'}"
        if quote and quote.concerns.first_habit:
            label = f"{verb} it anyway"
        # A broken rule needs its own tick, so only a warning gets the button a new key.
        warned = warning.signature(replace(quote.concerns, breaches=[])) if quote else ""
        taken = usable if usable and _take_pressed(analysis, label, f"{key}{warned}") else None
    with entered:
        asked = taken if session.blind() else _entered_already(analysis, offer, order, key) or taken
    if book.is_tradebook:
        markup.show(markup.quiet(NOT_SENT))
    if asked:
        _take(analysis, asked)
    if is_skipped:
        _skip(analysis, reason, quote)
    return Edited(usable, futures)
