"""Choosing a market: a list of shares to fetch and study."""

from typing import Literal

import streamlit as st

import core
from app import markup, session
from core import formats

MOST_NAMED = 8


def _choose(market: core.prices.MarketList) -> None:
    workspace = session.workspace()
    core.prices.choose_market(workspace, market)
    core.upkeep.start_fetching(workspace)
    session.done()


def _from_a_file(is_busy: bool) -> None:
    turn = st.session_state.get("lists_read", 0)
    menu = st.popover("Another list", disabled=is_busy, key=f"another list {turn}", on_change="rerun")
    with menu, markup.refusals():
        if not menu.open:
            return
        upload = st.file_uploader("NSE's list of an index, or any table with a Symbol column", key=f"list {turn}")
        st.caption("Each index's page on niftyindices.com has one, under Index Constituent.")
        if upload is None:
            return
        market, notices = core.prices.read_market(session.workspace(), [core.PriceFile(upload.name, upload.getvalue())])
        markup.show(markup.stacked(f"{formats.some_of(market.symbols, 5)}.", *map(markup.quiet, notices)))
        if st.button(f"Fetch and study {formats.count(len(market.symbols), 'share')}", type="primary"):
            st.session_state.lists_read = turn + 1
            _choose(market)


def _describe(chosen: core.prices.MarketList, is_busy: bool) -> None:
    lacking = [] if is_busy else core.prices.members_without_prices(session.workspace())
    state = f"No prices yet for {formats.some_of(lacking, MOST_NAMED)}." if lacking else ""
    age = chosen.age_notice(session.workspace().today) or ""
    markup.show(
        markup.stacked(markup.join(str(chosen), state), markup.quiet(age, core.prices.bias_of_list(chosen).line))
    )


def controls(is_busy: bool) -> None:
    workspace = session.workspace()
    chosen = core.prices.chosen_market(workspace)
    if chosen:
        _describe(chosen, is_busy)
    else:
        st.write(
            "Start with the wide market: the shares that were ever among NSE's 200 most traded and still trade. "
            "An index holds only today's winners, which flatters every test. "
            "Shares are fetched from Yahoo and studied in the background."
        )
    with st.container(horizontal=True, vertical_alignment="center"), markup.refusals():
        for name in core.prices.BUILT_IN_MARKETS:
            market = core.prices.built_in_market(name)
            icon = ":material/check:" if market == chosen else None
            is_advised = market == core.prices.DEFAULT_MARKET and not (chosen and chosen.is_wide)
            kind: Literal["primary", "secondary"] = "primary" if is_advised else "secondary"
            if st.button(name, icon=icon, type=kind, key=f"market {name}", disabled=is_busy) and market:
                _choose(market)
        _from_a_file(is_busy)
        if chosen and st.button("Clear the list", type="tertiary", disabled=is_busy):
            core.prices.clear_market(workspace)
            session.done("The list is cleared. Its prices stay.")
