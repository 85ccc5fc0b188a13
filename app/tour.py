"""The demo's tour. A step is passed by doing it, or with Next step."""

import streamlit as st

import core
from app import markup, session, tour_progress
from app.tour_progress import CLOSE, CORRECT, DOORS, READ, REPEAT, TEST
from app.widgets.data import yahoo
from app.widgets.journal import tradebook_import
from app.widgets.memory import corrections
from app.widgets.shared import confirm, form_keys

STEPS = {
    REPEAT: "This sample trader keeps widening stops. Try it: drag the red Stop line down, or lower New stop.",
    READ: "Memory spoke up, with the cost and the trader's own words. Every figure leads to its trades.",
    CLOSE: "On the Desk, choose Close and close the trade. Its lesson is written at once.",
    CORRECT: "Memory can be wrong. A rule holds this ticket to 35 shares: mark it wrong, and see the size change.",
    TEST: "Would a setup have grown your account? Open Setups and see.",
    DOORS: "That is the tour. Now make it yours:",
}
PAGES = {REPEAT: "desk", CLOSE: "desk", CORRECT: "desk", TEST: "setups"}


def _sample_rule() -> core.Memory | None:
    """While it is in force."""
    wanted = core.MemoryFilter(kind=core.MemoryKind.RULE, status=core.MemoryStatus.ACTIVE)
    rules = core.list_memories(session.workspace(), wanted)
    return next((each for each in rules if each.provenance is core.Provenance.SAMPLE), None)


def _offer_its_trades() -> None:
    if st.button("Open those trades", size="small", key="tour trades"):
        habits = core.journal.read_habits(session.workspace(), session.book().name).habits
        cited = [each.memory.id for each in habits if each.habit.name == "widened_stop"]
        tour_progress.go_to(CLOSE)
        session.done(then="memory", **({"id": cited[0]} if cited else {}))


def _is_done(step: int, page: str) -> bool:
    workspace = session.workspace()
    if step == CORRECT:
        return _sample_rule() is None
    if step == READ and page in ("Memory", "Trades") and "id" in st.query_params:
        return True
    return step <= CLOSE and not core.paper.positions(workspace, session.book())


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
    while _is_done(step, page):
        step += 1
        tour_progress.go_to(step)
    with st.container(horizontal=True, vertical_alignment="center", key="tour", gap="small"):
        count = markup.tag("b", f"Tour {step + 1} of {len(STEPS)}.")
        markup.show(count, STEPS[step], width="content")
        if step == DOORS:
            tradebook_import.offer(size="small", key="import after the tour")
            _real_prices()
            return
        if step == READ:
            _offer_its_trades()
        elif step == CORRECT and page == "Desk" and (rule := _sample_rule()):
            corrections.wrong([rule.id], "tour")
        elif page.lower() != PAGES[step] and st.button(f"Open {PAGES[step].title()}", size="small", key="tour page"):
            session.done(then=PAGES[step])
        if st.button("Next step", size="small", type="tertiary", key=f"tour {step}"):
            tour_progress.go_to(step + 1)
            session.done()
