"""The profile and book that this browser tab has open, and the way from page to page."""

import re
from datetime import date
from pathlib import Path
from typing import NoReturn
from urllib.parse import urlencode

import streamlit as st

import core

MARKDOWN = re.compile(r"([!-/:-@\[-`{-~])")
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
BLIND_SYMBOL = "XYZ"  # reads as a symbol does, wherever in a sentence it stands
DAY = re.compile(rf"\b([1-9]|[12]\d|3[01]) ({'|'.join(MONTHS)}) (\d{{4}})\b")
OUTLIVE_A_PROFILE = (
    "profile",
    "book_name",
    "workspace",
    "book",
    "place_drawn",
    "messages",
    "last action",
    "heard",
    "detail",
)
CHOSEN = "chosen"  # in an address: its book is also the one that the app opens next
OF_ONE_SHARE = ("sized", "shortlist")  # in the Desk's address: what its link meant for that share alone
PAGES_FOLDER = Path(__file__).resolve().parent.parent / "pages"
UNDER_MORE = ("lab", "data", "settings")
PAGES = {
    "desk": "candlestick_chart",
    "setups": "rule",
    "scan": "radar",
    "trades": "receipt_long",
    "journal": "monitoring",
    "memory": "psychology",
    "advisor": "forum",
    "lab": "science",
    "data": "database",
    "settings": "settings",
}


def page(name: str) -> Path:
    return PAGES_FOLDER / f"{name}.py"


def begin() -> None:
    """Each tab keeps its own place. A new one takes it from its address, or from where the trader left off."""
    state, query = st.session_state, st.query_params
    state.is_asking = False  # drawing the page again closes any dialog
    if "profile" not in state:
        linked = query.get("profile") in core.list_profiles()
        state.profile = query["profile"] if linked else core.upkeep.last_profile()
        state.book_name = query.get("book") if linked else None
    elif state.profile not in core.list_profiles():
        _leave_a_profile_that_has_gone()
    with st.spinner("Simulating a market and studying its history. This happens once."):
        state.workspace = core.open_workspace(state.profile, wait=False)
    books = {account.name: account for account in core.list_books(state.workspace)}
    wanted = (state.book_name, core.upkeep.preference(state.workspace, "book"), "live")
    state.book_name = next(name for name in wanted if name in books)
    if query.pop(CHOSEN, None):
        core.upkeep.set_preference(state.workspace, "book", state.book_name)
    _notice_a_restore_or_a_lost_book(list(books))
    state.book = books[state.book_name]
    state.blind = core.blind_practice.session_of(state.workspace, state.book)
    query.update(profile=state.profile, book=state.book_name)  # so that a reload comes back here
    state.is_own_doing = "messages" in state
    _notice_a_moved_clock()
    core.upkeep.keep_services_running(state.workspace)
    core.upkeep.keep_prices_fresh(state.workspace)
    core.upkeep.keep_studies_fresh(state.workspace)
    for message in state.pop("messages", []):
        st.toast(MARKDOWN.sub(r"\\\1", masked(message)))


def key(name: str, *about: object) -> str:
    """A widget's key in the open profile and book, so that what is typed there shows in no other.

    Keys reach the browser, so `about` is hashed: in blind practice it holds the share and the date.
    """
    state = st.session_state
    return f"{name} {hash(str((state.place_drawn[1], state.book.name, *about))):x}"


def _forget_the_profile() -> None:
    """Drops the drafts and answers that this tab holds."""
    for name in st.session_state:
        if name not in OUTLIVE_A_PROFILE:
            del st.session_state[name]


def _leave_a_profile_that_has_gone() -> NoReturn:
    """Opening it would make it anew. Drawing again drops any click that was meant for it."""
    gone = st.session_state.profile
    _forget_the_profile()
    st.session_state.update(profile=core.upkeep.last_profile(), book_name=None)
    st.query_params.clear()
    done(f"The {gone} profile has been renamed or deleted. This is {st.session_state.profile}.")


def _notice_a_restore_or_a_lost_book(books: list[str]) -> None:
    """A click on what this tab last drew must not reach a trade or a book that has since taken its place."""
    state = st.session_state
    profile, uid, name = state.get("place_drawn", (None, None, None))
    uid_now = state.workspace.store.uid
    state.place_drawn = (state.profile, uid_now, state.book_name)
    if profile == state.profile and uid != uid_now:
        _forget_the_profile()
    if profile != state.profile or "messages" in state:
        return
    if uid != uid_now:
        done(f"The {profile} profile has been restored, reset or replaced. Look again first.")
    if name not in books:
        done(f"The book {name} has been renamed or deleted. This is {state.book_name}.")


def _notice_a_moved_clock() -> None:
    state = st.session_state
    before, state.clock_drawn = state.get("clock_drawn"), (state.profile, state.book_name, book().clock)
    if before and before[:2] == state.clock_drawn[:2] and before != state.clock_drawn and not state.is_own_doing:
        state.messages = [f"Another tab moved this book to {core.formats.day(state.clock_drawn[2])}. Look again first."]


def changed_elsewhere(trade: core.Trade) -> bool:
    """Whether it was filled or changed since this tab last drew it, by something other than this tab."""
    state, facts = st.session_state, (trade.status, len(trade.exits), len(trade.amendments), trade.close_from)
    before, state.trade_drawn = state.get("trade_drawn"), (state.profile, trade.id, facts)
    return bool(before and before[:2] == state.trade_drawn[:2] and before[2] != facts and not state.is_own_doing)


def workspace() -> core.Workspace:
    """The open profile. If it has since been restored, renamed or deleted, the page is drawn again instead.

    A fragment runs without `begin`, and would otherwise act on what is no longer there.
    """
    opened: core.Workspace = st.session_state.workspace
    try:
        is_as_drawn = opened.store.uid == st.session_state.place_drawn[1]
    except core.Refusal:
        is_as_drawn = False
    if not is_as_drawn:
        st.rerun()
    return opened


def book() -> core.Book:
    account: core.Book = st.session_state.book
    return account


def blind() -> core.blind_practice.Session | None:
    """The open book's blind practice, while it lasts."""
    found: core.blind_practice.Session | None = st.session_state.get("blind")
    return found if found and not found.ended_on else None


def masked(text: str) -> str:
    """In blind practice, without the share's name or any date."""
    hidden = blind()
    if hidden is None:
        return text

    def as_a_number(found: re.Match[str]) -> str:
        day = date(int(found[3]), MONTHS.index(found[2]) + 1, int(found[1]))
        number = core.blind_practice.day_number(st.session_state.workspace, hidden, day)
        return f"day {number}" if hidden.start <= day and number <= 2 * core.blind_practice.DAYS else "another day"

    name = rf"(?<![\w-]){re.escape(hidden.symbol)}(?![\w-])"
    return re.sub(name, BLIND_SYMBOL, DAY.sub(as_a_number, text))


def open_profile(name: str) -> None:
    """Moves this tab to a profile, and makes it the one that the app opens next."""
    opened = core.open_workspace(name, wait=False)
    core.upkeep.remember_profile(opened)
    _forget_the_profile()
    st.session_state.update(profile=opened.profile, book_name=None)
    st.query_params.clear()


def open_book(name: str) -> None:
    core.upkeep.set_preference(workspace(), "book", name)
    st.session_state.book_name = name


def pick_symbol(symbols: list[str]) -> str:
    """The one in the address, or else the one last looked at, or else a share."""
    share = None if workspace().is_simulated else core.upkeep.first_start.first_share(workspace())
    wishes = st.query_params.get("symbol"), core.upkeep.preference(workspace(), "symbol"), share, symbols[0]
    wanted = next(name for name in wishes if name in symbols)
    symbol = st.selectbox(
        "Instrument", symbols, symbols.index(wanted), label_visibility="collapsed", width=170, key=f"symbol {wanted}"
    )
    st.query_params["symbol"] = symbol
    if symbol != wanted:
        for name in OF_ONE_SHARE:
            st.query_params.pop(name, None)
        st.rerun()
    return symbol


def address(name: str, /, **query: object) -> str:
    """A link loads the page afresh, so it carries the profile and, unless `query` names another, the book."""
    place = {"profile": workspace().profile, "book": book().name}
    return f"{'./' if name == 'desk' else name}?{urlencode(query | place | query)}"


def done(*messages: str, then: str | None = None, **query: object) -> NoReturn:
    """Ends an action: draws this page again, or goes to another, and says what happened."""
    st.session_state.messages = messages
    if then:
        st.switch_page(page(then), query_params={name: str(value) for name, value in query.items()})
    st.rerun()


def redraw() -> None:
    """For work that ends in the background. It waits while a dialog is open, which it would close."""
    if not st.session_state.get("is_asking"):
        st.rerun()


def note_key(trade: core.Trade) -> str:
    """One for all the forms that take it, so that a note being typed survives a close from another tab."""
    return key("note", trade.id, trade.note)
