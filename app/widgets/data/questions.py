"""What only the trader can say about prices: whether a jump was a split, and whether missing days had trading."""

import streamlit as st

import core
from app import markup, sentences, session
from app.widgets.data import many_answers
from core import formats

ONE_BY_ONE = 3  # more than this are answered from a table


def first_say(dependants: core.prices.Dependants) -> None:
    """Before a button that changes prices: what that will touch."""
    if dependants.lines:
        markup.show(markup.quiet(*dependants.lines))


def _about_a_jump(jump: core.prices.PriceJump, opening: str) -> None:
    workspace = session.workspace()
    key = f"{jump.symbol} {jump.day}"
    with st.container(horizontal=True, vertical_alignment="center"):
        markup.notice(opening, str(jump), kind="warning")
        is_split = st.button("Adjust for it", key=f"adjust {key}")
        is_demerger = jump.may_be_demerger and st.button("It was a demerger", key=f"demerger {key}")
        is_real = st.button("It was a real move", key=f"real {key}")
    if lines := core.prices.resting_on_series(workspace, jump.symbol).lines:
        markup.show(markup.quiet("If you adjust:", *lines))
    with markup.refusals():
        if is_split:
            session.done(sentences.action_line(core.record_split(workspace, jump.symbol, jump.day)))
        elif is_demerger:
            session.done(sentences.action_line(core.prices.record_demerger(workspace, jump.symbol, jump.day)))
        elif is_real:
            session.done(sentences.action_line(core.prices.accept_as_real_move(workspace, jump.symbol, jump.day)))


def _about_a_gap(gap: core.prices.Gap, opening: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        fetching = "If not, fetch or import the day." if gap.may_be_holiday else "Fetch or import what is missing."
        way_on = markup.link(fetching, "data") if opening else ""
        markup.notice(opening, str(gap), way_on, kind="warning")
        is_answered = st.button(
            "NSE was closed" if gap.may_be_holiday else "There was no trading", key=f"no trading {gap.symbol} {gap.day}"
        )
    if is_answered:
        with markup.refusals():
            session.done(sentences.no_trading_line(core.prices.accept_gap(session.workspace(), gap.symbol, gap.day)))


def ask_about(obstacle: core.prices.PriceJump | core.prices.Gap, waiting: core.Trade | None = None) -> None:
    opening = f"{waiting.name} is waiting." if waiting else ""
    if isinstance(obstacle, core.prices.Gap):
        _about_a_gap(obstacle, opening)
    else:
        _about_a_jump(obstacle, opening)


def _jumps(found: list[core.prices.PriceJump]) -> None:
    st.subheader("Splits or real moves?", anchor=False)
    st.caption("Until you answer, that share's trades wait at the jump, and tests and studies assume the worse.")
    if found[ONE_BY_ONE:]:
        many_answers.jumps(found)
        return
    for jump in found:
        ask_about(jump)


def _gaps(found: list[core.prices.Gap]) -> None:
    """The latest first, since those are the ones that hold up a trade."""
    found = sorted(found, key=lambda gap: gap.after, reverse=True)
    is_recent = (session.workspace().today - found[0].after).days < 365
    with st.expander(f"Missing days: {formats.count(len(found), 'gap')}", expanded=is_recent):
        st.caption("A trade waits at a missing day. Fetch or import it above, or say that there was no trading.")
        if found[ONE_BY_ONE:]:
            many_answers.gaps(found)
            return
        for gap in found:
            ask_about(gap)


def _possible_holidays(found: list[core.prices.Gap]) -> None:
    found = sorted(core.prices.once_each(found), key=lambda gap: gap.day, reverse=True)
    st.subheader("Was NSE closed?", anchor=False)
    st.caption(
        "Trades wait until you answer, once for all series. If NSE was open, fetch or import the day instead. "
        "NSE's holiday list, under From NSE's lists, answers a whole year."
    )
    if found[ONE_BY_ONE:]:
        many_answers.gaps(found)
        return
    for gap in found:
        ask_about(gap)


def about_every_series() -> None:
    workspace = session.workspace()
    jumps: list[core.prices.PriceJump] = []
    gaps: list[core.prices.Gap] = []
    with st.spinner("Checking the stored prices"):
        for symbol in core.symbols(workspace):
            jumps += core.prices.price_jumps(workspace, symbol)
            gaps += core.prices.gaps_in(workspace, symbol)
    if jumps:
        _jumps(jumps)
    if in_doubt := [gap for gap in gaps if gap.may_be_holiday]:
        _possible_holidays(in_doubt)
    if own := [gap for gap in gaps if not gap.may_be_holiday]:
        _gaps(own)
