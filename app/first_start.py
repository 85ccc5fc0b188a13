"""What stands in for the Desk until it has prices: a new profile's three questions, and then the wait."""

import streamlit as st

import core
from app import markup, session
from app.widgets.journal import tradebook_import
from app.widgets.shared import job_progress
from core import formats

OWN_FILES = "My own price files"


def _question(title: str, why: str) -> None:
    markup.show(markup.stacked(markup.tag("b", title), markup.quiet(why)))


def _capital() -> int | None:
    _question("1. What is your trading capital?", "Cash and holdings together. Every order is sized from it.")
    live = core.get_book(session.workspace(), "live")
    with st.container(horizontal=True, vertical_alignment="center"):
        capital = st.number_input(
            "Capital, ₹",
            value=int(live.capital) if live.is_capital_known else None,
            step=100_000,
            placeholder="In ₹, such as 500000",
            label_visibility="collapsed",
            width=240,
            key=session.key("first capital"),
        )
        markup.show(formats.lakhs(capital) if capital and capital > 0 else "")
    return capital


def _market() -> core.prices.MarketList | None:
    _question("3. Which shares do you trade?", "A list's daily prices are fetched from Yahoo, in the background.")
    name = st.radio("Market", [*core.prices.BUILT_IN_MARKETS, OWN_FILES], horizontal=True, label_visibility="collapsed")
    market = core.prices.built_in_market(name)
    if market is None:
        st.caption("Nothing is fetched. You import the files on the Data page.")
    elif market.is_wide:
        st.caption(f"{len(market.symbols)} shares, the fallen ones too, so that a test of a setup is fair.")
    else:
        st.caption("An index holds only today's winners, which flatters every test of a setup.")
    return market


def _start(
    capital: int | None, tradebook: core.tradebook.Tradebook | None, market: core.prices.MarketList | None
) -> None:
    if capital is None:
        raise core.Refusal("Type your capital first. A rough figure will do, and Settings can change it.")
    book = core.upkeep.first_start.start(session.workspace(), capital, tradebook, market, job_progress.bar())
    session.open_book(book.name)
    does_not_fit = f"{formats.rupees(capital)} is too little for your tradebook, so Trades will ask for it again."
    said = [] if book.is_capital_known else [does_not_fit]
    session.done(*said, then="journal" if tradebook else "desk" if market else "data")


def ask() -> None:
    """Nothing is saved before Start."""
    workspace = session.workspace()
    with st.container(horizontal_alignment="center"), st.container(width=820, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.title("Three things to start", anchor=False, width="content")
            markup.show(markup.chip(f"Profile: {workspace.profile}"))
        with st.container(border=True, gap="xsmall"):
            capital = _capital()
        with st.container(border=True, gap="xsmall"):
            _question(
                "2. Do you have a tradebook?", "Optional. It shows where your money went, and stays on this computer."
            )
            if core.upkeep.first_start.was_cut_short(workspace):
                markup.notice("Your tradebook's import was cut short. Drop it in again to finish.", kind="warning")
            has_files, tradebook = tradebook_import.choose(core.upkeep.first_start.REAL_BOOK)
        with st.container(border=True, gap="xsmall"):
            market = _market()
        is_unreadable = has_files and tradebook is None
        with st.container(horizontal=True, vertical_alignment="center"):
            is_started = st.button("Start", type="primary", disabled=is_unreadable, width=140)
            is_skipped = st.button("Skip for now", type="tertiary")
            markup.show(markup.quiet("Sort out the file above, or remove it, to start." if is_unreadable else ""))
        with markup.refusals():
            if is_skipped:
                core.upkeep.first_start.skip(workspace)
                session.done()
            if is_started:
                _start(capital, tradebook, market)


def _awaits_a_share() -> bool:
    workspace = session.workspace()
    job = core.upkeep.current_job(workspace)
    return bool(job and job.is_running) and core.upkeep.first_start.first_share(workspace) is None


@st.fragment(run_every=1)
def _until_a_share_comes() -> None:
    if not _awaits_a_share():
        session.redraw()


def _no_prices() -> None:
    st.title("No prices yet", anchor=False)
    job = core.upkeep.current_job(session.workspace())
    if job and job.failed:
        markup.notice(job.text, kind="error")
    st.write("The Desk needs daily candles. Your broker's tradebook needs none, and gives you a Journal at once.")
    with st.container(horizontal=True):
        if st.button("Fetch or import prices", type="primary"):
            session.done(then="data")
        tradebook_import.offer()
        if st.button("Open the demo"):
            session.open_profile("demo")
            session.done()


def wait_for_prices() -> None:
    """Ends the page while there is nothing to show. Indices are fetched first, so it waits for a share."""
    workspace = session.workspace()
    is_expected = core.prices.chosen_market(workspace) or not core.symbols(workspace)
    if is_expected and _awaits_a_share():
        st.title("Your first chart is on its way", anchor=False)
        st.write("It opens here in a few seconds. The rest of the market follows while you look around.")
        _until_a_share_comes()
        st.stop()
    if not core.symbols(workspace):
        _no_prices()
        st.stop()
