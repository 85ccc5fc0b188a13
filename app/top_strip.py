"""The line at the top of every page: whose prices these are, and which book is open."""

import streamlit as st

import core
from app import markup, session, tour
from app.widgets.shared import job_progress
from core import formats

MOST_OTHER_BOOKS = 4
WITHOUT_MEMORY = ("Setups", "Lab", "Data", "Settings")  # pages that show no habit or observation


@st.fragment
def _terms() -> None:
    """For the keyboard and the phone, which cannot hover over a term."""
    popover = st.popover("Terms", size="small", on_change="rerun", key="terms")
    if popover.open:
        with popover:
            markup.show(
                markup.table((markup.tag("i", name), words) for name, words in core.advisor.glossary.every().items())
            )


def _whose(workspace: core.Workspace, book: core.Book) -> markup.Html:
    if not workspace.is_simulated:
        return markup.chip(f"Profile: {workspace.profile}")
    is_sample = book.name == core.upkeep.sample_book(workspace)
    return markup.chip(f"Simulated market, {'sample trader' if is_sample else 'made-up tickers'}", "warning")


def _changed_conditions(workspace: core.Workspace) -> None:
    """Shown on every page until they have been read."""
    notices = core.setups.update_notices.notices(workspace, "app")
    if notices and not session.blind():
        markup.notice(*(markup.tag("div", notice) for notice in notices), kind="warning")
        st.button(
            "I have read this", on_click=core.setups.update_notices.dismiss, args=(workspace, "app"), size="small"
        )


def _other_books(workspace: core.Workspace, book: core.Book, page: str) -> markup.Html:
    """Each is a link to this page in it. A link loads the page afresh, so nothing typed goes along."""
    every = [book] if session.blind() else core.list_books(workspace)
    others = [each for each in reversed(every) if each.name != book.name]
    nearest = sorted(others, key=lambda each: each.is_practice)[:MOST_OTHER_BOOKS]
    links = [markup.link(each.name, page.lower(), book=each.name, **{session.CHOSEN: 1}) for each in nearest]
    more = markup.link("more", "settings") if len(others) > len(nearest) else ""
    return markup.tag("span", markup.quiet("Switch to"), *links, more, style="books") if links else markup.Html()


def _standing(workspace: core.Workspace, book: core.Book) -> markup.Html:
    equity = formats.rupees(core.funds(workspace, book).equity)
    if book.is_tradebook:
        kind, equity = "Real book", equity if book.is_capital_known else f"about {equity}"
    else:
        kind = "Paper book"
    day = formats.day(workspace.date_in(book))
    return markup.join(markup.quiet(kind), markup.chip(book.name, "open-book"), markup.quiet(f"{day} · {equity}"))


def show(page: str) -> None:
    workspace, book = session.workspace(), session.book()
    core.settle(workspace, book.name)
    if page not in WITHOUT_MEMORY:
        core.paper.update_memory(workspace)
    with st.container(horizontal=True, vertical_alignment="center"):
        markup.show(
            _whose(workspace, book), _standing(workspace, book), _other_books(workspace, book, page), width="content"
        )
        if page != "Data":
            job_progress.show_briefly()
        st.space("stretch")
        if workspace.is_simulated:
            tour.menu()
        with st.container(width="content"):
            _terms()
    with st.container():
        _changed_conditions(workspace)
        tour.show(page)
