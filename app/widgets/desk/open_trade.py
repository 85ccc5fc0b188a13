"""On the Desk: the trade that is working in this instrument, with its forms, or the one that has just ended."""

import streamlit as st

import core
from app import markup, sentences, session, tour_progress
from app.charts.price import Level
from app.widgets.memory import whole_memory
from app.widgets.trades import managing, plans, position_view
from core import formats


def _details(trade: core.Trade) -> None:
    if not session.blind() and st.button("Details", size="small", key="position"):
        session.done(then="trades", id=trade.id)


def show(trade: core.Trade, lesson: core.Memory | None) -> None:
    now = core.paper.position(session.workspace(), session.book(), trade) if trade.is_working else None
    said = [sentences.trade_line(trade)]
    if now and trade.stop:
        said.append(f"{core.paper.levels_in_words(trade.stop, trade.target).capitalize()}.")
    if now and now.gain is not None:
        said.append(markup.join(markup.signed(sentences.result(now.gain, now.r), now.gain), "so far."))
    said += [markup.chip(f"Came true: {condition.text}", "warning") for _, condition in (now.come_true if now else [])]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        markup.notice(*said)
        _details(trade)
    if lesson and not session.blind():
        is_new = bool(trade.exit and trade.exit.reason == "manual")
        hides_the_tour = tour_progress.step() in (tour_progress.CORRECT, tour_progress.TEST)  # which need the verdict
        with st.expander("Its lesson", expanded=is_new and not hides_the_tour, type="compact"):
            whole_memory.show(lesson)


def manage(trade: core.Trade) -> list[Level]:
    """Returns its levels as edited, for the chart."""
    workspace, book, now = session.workspace(), session.book(), core.paper.as_amended(trade)
    if trade.is_contradicted or core.paper.held_up_by(workspace, book, trade):
        return [Level("Entry", trade.cost), Level("Stop", now.stop), Level("Target", now.target)]
    return managing.show(trade, book)


def at_the_broker(trade: core.Trade) -> list[Level]:
    """The whole position, and the plans that wait in its share. Returns the levels as edited, for the chart."""
    workspace, book = session.workspace(), session.book()
    held = [holding for holding in core.paper.list_holdings(workspace, book) if holding.lead.symbol == trade.symbol]
    plans.waiting(trade.symbol)
    if not held:
        st.caption("To change a plan, cancel it and make another.")
        return [Level("Entry", trade.reference), Level("Stop", trade.stop), Level("Target", trade.target)]
    holding = held[-1]
    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        with st.container(gap="xsmall"):
            position_view.standing(holding)
        _details(holding.lead)
    for other in held[:-1]:
        also = f"Also {other.lead.side} {formats.number(other.quantity, 0)} {other.symbol}, in {other.lead.account}"
        markup.show(markup.link(also, "trades", id=other.id))
    return managing.show(holding.as_one_trade, book)
