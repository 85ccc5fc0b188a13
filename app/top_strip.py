"""The line at the top of every page: whose prices these are, which book is open, and the demo's tour."""

import streamlit as st

import core
from app import markup, session
from app.widgets.data import yahoo
from app.widgets.journal import tradebook_import
from app.widgets.shared import confirm, job_progress
from core import formats

TOUR = (
    "Read the hypothesis and its memories, then press Take.",
    "Press Next day: the order fills at that day's open.",
    "Step on, or close the trade in the form, and read its lesson.",
    "Jump to the next similar day, see your lesson recalled, then mark it Wrong.",
    "That is the whole loop. Restore the lesson on Memory, or try real prices.",
)


def _tour_step(workspace: core.Workspace, trades: list[core.Trade]) -> int:
    if core.teaching.count_memories(workspace, core.MemoryFilter(status=core.MemoryStatus.WRONG)):
        return 4
    reached = {core.TradeStatus.PENDING: 1, core.TradeStatus.OPEN: 2, core.TradeStatus.CLOSED: 3}
    return max((reached.get(trade.status, 0) for trade in trades), default=0)


def _demo_controls(workspace: core.Workspace, trades: list[core.Trade]) -> None:
    is_touring = core.upkeep.preference(workspace, "tour") != "off"
    step = _tour_step(workspace, trades)
    markup.show(markup.join(markup.tag("b", f"Tour {step + 1} of {len(TOUR)}."), TOUR[step]) if is_touring else "")
    # Either button changes the key, which closes the menu before a second click can land on it.
    with st.popover("Demo", size="small", key=f"demo {workspace.store.uid} {is_touring}"):
        if st.button("Hide the tour" if is_touring else "Show the tour", width="stretch"):
            core.upkeep.set_preference(workspace, "tour", "off" if is_touring else "on")
            session.done()
        tradebook_import.offer(width="stretch", key="import from the demo")
        if st.button("Reset the demo", width="stretch"):
            with st.spinner("Studying the simulated market again"):
                confirm.once("reset", lambda: core.upkeep.reset_demo(workspace))
            session.open_profile(workspace.profile)
            session.done("The demo is back at its start.", then="desk")
        st.caption("A reset discards the demo's trades, rules and marks.")
    if st.button("Use real prices", size="small", help="Fetches NSE prices from Yahoo and studies their history."):
        yahoo.fetch_and_open_the_desk()


@st.fragment
def _terms() -> None:
    """For the keyboard and the phone, which cannot hover over a term."""
    popover = st.popover("Terms", size="small", on_change="rerun", key="terms")
    if popover.open:
        with popover:
            markup.show(
                markup.table((markup.tag("i", name), words) for name, words in core.advisor.glossary.every().items())
            )


def show(page: str) -> None:
    workspace, book = session.workspace(), session.book()
    core.settle(workspace, book.name)
    equity = formats.rupees(core.funds(workspace, book).equity)
    with st.container(horizontal=True, vertical_alignment="center"):
        label = "Simulated market, made-up tickers" if workspace.is_simulated else f"Profile: {workspace.profile}"
        date = formats.day(workspace.date_in(book))
        markup.show(
            markup.chip(label, "warning" if workspace.is_simulated else ""),
            markup.quiet("Book", markup.link(book.name, "settings"), f"· {date} · {equity}"),
            width="content",
        )
        if workspace.is_simulated:
            _demo_controls(workspace, core.list_trades(workspace, book.name))
        else:
            if page != "Data":
                job_progress.show_briefly()
            st.space("stretch")
        with st.container(width="content"):
            _terms()
