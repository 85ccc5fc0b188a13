"""What only the trader can say about prices: whether a jump was a split, and whether missing days had trading."""

from datetime import date

import streamlit as st

import core
from app import markup, sentences, session
from core import formats

MOST_SHOWN = 10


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
        is_real = st.button("It was a real move", key=f"real {key}")
    if lines := core.prices.resting_on_series(workspace, jump.symbol).lines:
        markup.show(markup.quiet("If you adjust:", *lines))
    if is_split or is_real:
        with markup.refusals():
            answer = core.record_split if is_split else core.prices.accept_as_real_move
            session.done(sentences.action_line(answer(workspace, jump.symbol, jump.day)))


def _about_a_gap(gap: core.prices.Gap, opening: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        way_on = markup.link("Fetch or import what is missing.", "data") if opening else ""
        markup.notice(opening, str(gap), way_on, kind="warning")
        is_answered = st.button("There was no trading", key=f"no trading {gap.symbol} {gap.day}")
    if is_answered:
        with markup.refusals():
            session.done(sentences.no_trading_line(core.prices.accept_gap(session.workspace(), gap.symbol, gap.day)))


def ask_about(obstacle: core.prices.PriceJump | core.prices.Gap, waiting: core.Trade | None = None) -> None:
    opening = f"{waiting.name} is waiting." if waiting else ""
    if isinstance(obstacle, core.prices.Gap):
        _about_a_gap(obstacle, opening)
    else:
        _about_a_jump(obstacle, opening)


def _ask_about_each(obstacles: list[core.prices.PriceJump] | list[core.prices.Gap]) -> None:
    for obstacle in obstacles[:MOST_SHOWN]:
        ask_about(obstacle)
    if obstacles[MOST_SHOWN:]:
        st.caption(f"{formats.number(len(obstacles) - MOST_SHOWN, 0)} more will follow these.")


def jumps(symbols: list[str]) -> None:
    if found := [jump for symbol in symbols for jump in core.prices.price_jumps(session.workspace(), symbol)]:
        st.subheader("Splits or real moves?", anchor=False)
        st.caption("Until you answer, trades wait at these days, and history is not studied across them.")
        _ask_about_each(found)


def gaps(symbols: list[str]) -> None:
    """The latest first, since those are the ones that hold up a trade."""
    found = [gap for symbol in symbols for gap in core.prices.gaps_in(session.workspace(), symbol)]
    found.sort(key=lambda gap: date.max - gap.after)
    if found:
        is_recent = (session.workspace().today - found[0].after).days < 365
        with st.expander(f"Missing days: {formats.count(len(found), 'gap')}", expanded=is_recent):
            st.caption("A trade waits at a missing day. Fetch or import it above, or say that there was no trading.")
            _ask_about_each(found)
