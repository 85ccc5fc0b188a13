"""What each saved setup's account would buy and sell at the next open."""

from collections.abc import Sequence

import streamlit as st

import core
from app import markup, session
from core import formats

MOST_OPEN = 2  # setups whose orders are shown unfolded


def _rows(orders: core.setups.NextOrders, charted: set[str]) -> list[tuple[str, ...]]:
    words = core.setups.order_words
    enter, leave = words.verbs(orders)
    rows: list[tuple[str, ...]] = []
    for sell in orders.sells:
        trade = markup.link(sell.symbol, "trades", id=sell.trade_id)
        rows.append((markup.join(leave, formats.number(sell.quantity, 0), trade), words.way_out(sell)))
    for buy in (buy for buy in orders.buys if buy.symbol not in charted):
        ticket = markup.link(buy.symbol, "desk", symbol=buy.symbol, setup=orders.setup.name, sized="account")
        rows.append((markup.join(enter, formats.number(buy.quantity, 0), ticket), words.entry(orders, buy)))
    return rows


def _details(orders: core.setups.NextOrders, charted: set[str]) -> markup.Html:
    words = core.setups.order_words
    lines = [markup.tag("div", order, markup.quiet(terms)) for order, terms in _rows(orders, charted)]
    kept = [markup.link(each.symbol, "trades", id=each.trade_id) for each in orders.keeps if orders.due_on]
    return markup.join(
        markup.tag("div", *lines, style="orders") if lines else "",
        markup.tag("div", "Keep", markup.join(*kept, between=", ")) if kept else "",
        markup.tag("div", markup.quiet(*words.small_print(orders))),
    )


def _line(
    setup: core.setups.Definition, orders: core.setups.NextOrders, charted: set[str], is_open: bool
) -> markup.Html:
    words, name = core.setups.order_words, markup.tag("b", f"{setup.name}:")
    if not (orders.buys or orders.sells or orders.due_on):
        why = words.passed_over(orders) or words.picks_among(orders)
        return markup.tag("div", name, words.headline(orders), markup.quiet(*why))
    below = ", ".join(buy.symbol for buy in orders.buys if buy.symbol in charted)
    too_much = (markup.chip(said, "warning") for said in words.over_the_limit(orders))
    where = markup.quiet(below and f"Charted below: {below}.")
    summary = markup.tag("summary", name, words.headline(orders), where, *too_much)
    is_open = is_open and bool(_rows(orders, charted))
    return markup.Html(f"<details{' open' * is_open}>{summary}{_details(orders, charted)}</details>")


def show(picks: Sequence[core.shortlist.Pick]) -> None:
    """Nothing, until a setup is saved. An order that has a chart among `picks` is not listed again."""
    workspace, book = session.workspace(), session.book()
    lines, doubts, unfolded = [], list[str](), 0
    for setup in core.setups.saved_setups(workspace):
        try:
            orders = core.setups.orders_of(workspace, setup, book)
        except core.Refusal as refusal:
            lines.append(markup.tag("div", markup.tag("b", f"{setup.name}:"), markup.quiet(str(refusal))))
            continue
        charted = {pick.symbol for pick in picks if pick.is_ordered and pick.setup == setup.name}
        lines.append(_line(setup, orders, charted, is_open=unfolded < MOST_OPEN))
        doubts += core.setups.order_words.doubts(orders)
        unfolded += bool(orders.buys or orders.sells)
    if lines:
        with st.container(border=True, gap="xsmall", key="next_orders"):
            heading = markup.tag("div", markup.tag("b", "Your setups' next orders"), markup.quiet(*set(doubts)))
            markup.show(heading, *lines)
