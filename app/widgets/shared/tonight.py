"""What needs the trader tonight, for the Scan, and the orders to tick off at their broker, for Trades."""

from collections.abc import Sequence
from itertools import groupby

import streamlit as st

import core
from app import markup, session
from core import formats

MOST_LINES = 5  # of one kind; the rest are folded
MOST_NAMED = 8
IN_ONE_LINE = {core.scan.Need.NO_STOP: "holdings have no stop", core.scan.Need.NOTE: "exits want their note"}


def _line(concern: core.scan.Concern) -> markup.Html:
    if not concern.trade:
        return markup.quiet(concern.text)
    name = markup.link(concern.trade.traded_as, "trades", id=concern.trade.id)
    is_urgent = concern.kind is core.scan.Need.STOP_BROKEN
    line = markup.join(name, concern.text, between=": ")
    return markup.tag("div", line, style="notice warning") if is_urgent else line


def _one_line(kind: core.scan.Need, concerns: Sequence[core.scan.Concern]) -> markup.Html:
    trades = [concern.trade for concern in concerns if concern.trade]
    links = [markup.link(trade.traded_as, "trades", id=trade.id) for trade in trades[:MOST_NAMED]]
    more = f"and {len(trades) - MOST_NAMED} more" if trades[MOST_NAMED:] else ""
    said = f"{len(trades)} {IN_ONE_LINE[kind]}"
    if kind is core.scan.Need.NO_STOP:
        said += f", so all {formats.rupees(sum(concern.unguarded for concern in concerns))} in them is at risk"
    return markup.join(f"{said}:", markup.join(*links, between=", "), more)


def _lines(kind: core.scan.Need, concerns: Sequence[core.scan.Concern]) -> list[markup.Html]:
    if kind in IN_ONE_LINE and len(concerns) > 1:
        return [_one_line(kind, concerns)]
    lines = [_line(concern) for concern in concerns]
    if rest := lines[MOST_LINES:]:
        return [
            *lines[:MOST_LINES],
            markup.tag("details", markup.tag("summary", f"{len(rest)} more"), markup.stacked(*rest)),
        ]
    return lines


def _tick(orders: Sequence[core.scan.BrokerOrder], done: bool) -> None:
    with markup.refusals():
        core.scan.tick(session.workspace(), session.book(), orders, done=done)


def _orders(orders: Sequence[core.scan.BrokerOrder]) -> None:
    left = [order for order in orders if not order.is_ticked]
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        markup.show(markup.tag("b", "At your broker" if left else "All done at your broker"), width="content")
        if len(left) > 1:
            st.button("Tick all", size="small", key=session.key("tick all", *left), on_click=_tick, args=(left, True))
        if left:
            with st.popover("Copy", size="small"):
                st.code("\n".join(order.text for order in left), language=None, wrap_lines=True)
    with st.container(gap="xxsmall", height=260 if len(orders) > 8 else "content", border=False):
        for order in orders:
            st.checkbox(
                markup.as_label(order.text),
                order.is_ticked,
                key=session.key("tick", order),
                on_change=_tick,
                args=([order], not order.is_ticked),
            )


def show() -> None:
    """Nothing, on an evening when nothing needs them."""
    found = core.scan.read_tonight(session.workspace(), session.book())
    by_kind = groupby(found.concerns, key=lambda concern: concern.kind)
    lines = [line for kind, concerns in by_kind for line in _lines(kind, list(concerns))]
    if left := sum(not order.is_ticked for order in found.orders):
        lines.append(markup.link(f"{formats.count(left, 'order')} to place or change at your broker", "trades"))
    place = st.container()  # always there, so that a form below it keeps its place
    if lines:
        with place, st.container(border=True, gap="xsmall", key="tonight"):
            markup.show(markup.stacked(markup.tag("b", "Tonight"), *lines))


def at_the_broker() -> None:
    """The orders, under a link to the rest of Tonight. A broken stop is named, since it cannot wait for a click."""
    found = core.scan.read_tonight(session.workspace(), session.book())
    broken = [each.trade.traded_as for each in found.concerns if each.trade and each.kind is core.scan.Need.STOP_BROKEN]
    with st.container():  # always there, so that a form below it keeps its place
        way_on = markup.link("See what needs you tonight, on the Scan.", "scan")
        if broken:
            markup.notice(f"Stop broken: {formats.some_of(broken, MOST_NAMED)}.", way_on, kind="warning")
        elif found.concerns:
            markup.show(way_on)
        if found.orders:
            with st.container(border=True, gap="xsmall", key="at-the-broker"):
                _orders(found.orders)
