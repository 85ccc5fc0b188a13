"""The demo's tour. A step is passed by doing it, or with Next step."""

import streamlit as st

import core
from app import markup, session, tour_progress
from app.tour_progress import CLOSE, CORRECT, DOORS, FILL, REFLECT, REPEAT, TAKE, TEST
from app.widgets.data import yahoo
from app.widgets.journal import tradebook_import
from app.widgets.shared import confirm, form_keys

STEPS = {
    TAKE: "This is a sample trader's evening. Read the case, and the memories under the chart. Then press Take long.",
    FILL: "The order fills at the next open. Press Next day.",
    REPEAT: "This sample trader keeps widening stops. Try it: drag the red Stop line down, or lower New stop.",
    CLOSE: "Memory spoke up, with the cost and the trader's own words. Now choose Close, and close the trade.",
    REFLECT: "Read the reflection: where the result came from, and what to do next time.",
    CORRECT: "Memory can be wrong. Press Wrong beside the count of similar trades, and see the decision without them.",
    TEST: "Last: would a setup have grown an account? Open Setups and see.",
    DOORS: "That is the tour. Now make it yours:",
}


def _is_done(step: int) -> bool:
    """A step about a trade is also passed over when there is no such trade."""
    workspace, book = session.workspace(), session.book()
    if step >= CORRECT:
        return step == CORRECT and bool(core.upkeep.marked_in_the_tour(workspace))
    trades = core.list_trades(workspace, book.name)
    if step == TAKE:
        return any(trade.is_working for trade in trades)
    if step == FILL:
        return not any(trade.status is core.TradeStatus.PENDING for trade in trades)
    if step == REFLECT:
        return not any(trade.exit and trade.exit.day == book.clock for trade in trades)
    return not any(trade.is_working for trade in trades)


def _start() -> None:
    workspace = session.workspace()
    with markup.refusals():
        with st.spinner("The sample trader is trading"):
            book = core.upkeep.restart_tour(workspace)
        core.upkeep.set_preference(workspace, "tour", "on")
        session.open_book(book)
        form_keys.retire("demo")
        session.done(then="desk", symbol=core.upkeep.DEMO_SYMBOL)


def menu() -> None:
    workspace, is_touring = session.workspace(), tour_progress.step() is not None
    # Any button changes the key, which closes the menu before a second click can land on it.
    with st.popover("Demo", size="small", key=form_keys.current("demo")):
        if is_touring and st.button("Hide the tour", width="stretch"):
            core.upkeep.set_preference(workspace, "tour", "off")
            form_keys.retire("demo")
            session.done()
        if st.button("Start the tour again" if is_touring else "Show the tour", width="stretch"):
            _start()
        tradebook_import.offer(width="stretch", key="import from the demo")
        if st.button("Reset the demo", width="stretch"):
            with st.spinner("Studying the simulated market again"):
                confirm.once("reset", lambda: core.upkeep.reset_demo(workspace))
            session.open_profile(workspace.profile)
            session.done("The demo is back at its start.", then="desk")
        st.caption("A reset discards your own trades, rules and marks in the demo.")
    if tour_progress.step() != DOORS:
        _real_prices()


def _real_prices() -> None:
    if st.button("Use real prices", size="small", help="Fetches NSE prices from Yahoo and studies their history."):
        yahoo.fetch_and_open_the_desk()


def show(page: str) -> None:
    if (step := tour_progress.step()) is None:
        return
    while _is_done(step):
        step += 1
        tour_progress.go_to(step)
    with st.container(horizontal=True, vertical_alignment="center", key="tour", gap="small"):
        count = markup.tag("b", f"Tour {step + 1} of {len(STEPS)}.")
        markup.show(count, STEPS[step], width="content")
        if step == DOORS:
            tradebook_import.offer(size="small", key="import after the tour")
            _real_prices()
            return
        where = "Setups" if step == TEST else "Desk"
        if page != where and st.button(f"Open {where}", size="small", key="tour page"):
            session.done(then=where.lower())
        if st.button("Next step", size="small", type="tertiary", key=f"tour {step}"):
            tour_progress.go_to(step + 1)
            session.done()
