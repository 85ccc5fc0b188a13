"""The Journal's first screen: where the money went."""

import streamlit as st

import core
from app import markup
from app.charts.waterfall import waterfall
from app.widgets.shared import in_doubt
from core import formats


def _losses(money: core.journal.Money) -> None:
    has_market = any(loss.market is not None for loss in money.losses)
    rows = []
    for loss in money.losses:
        name = markup.stacked(markup.link(loss.title, "trades", id=loss.id), markup.quiet(loss.held))
        market = markup.quiet("" if loss.market is None else formats.gain(loss.market))
        rows.append((name, markup.signed(formats.gain(loss.net), loss.net), *([market] if has_market else [])))
    head = ("Did the most harm", "You", *([money.index] if has_market else []))
    markup.show(markup.table(rows, head, numeric_from=1))


def show(money: core.journal.Money) -> None:
    if money.count:
        headline = markup.tag("span", money.headline, style="big")
        fetch = markup.link(f"Get {money.index}'s prices", "data") if money.lacks_the_index else ""
        markup.show(markup.stacked(headline, money.still_open, markup.join(money.against_the_market, fetch)))
    in_doubt.show(money)
    if not money.count:
        return
    chart, harm = st.columns([1.4, 1], gap="medium")
    with chart:
        waterfall(money.parts, 330)
        if money.parts.is_pending:
            st.caption("A change to a plan counts as handling once the trade and its untouched plan have both ended.")
    if money.losses:
        with harm:
            _losses(money)
