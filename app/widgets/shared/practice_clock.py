"""Moving a practice book's clock."""

import streamlit as st

import core
from app import sentences, session


def jump(symbol: str, to: core.paper.Jump, then: str | None = None) -> None:
    workspace = session.workspace()
    book = session.book()
    before = core.list_trades(workspace, book.name, since=book.clock)
    try:
        moved = core.paper.jump(workspace, book.name, symbol, to)
    except core.Refusal as refusal:
        session.done(str(refusal))
    session.done(*sentences.news(before, moved.changed), then=then, symbol=symbol)


def _step(workspace: core.Workspace, uid: str, book: core.Book, symbol: str | None) -> None:
    """Runs before the page, which is then drawn once. If the book is not as it was shown, the page says so instead."""
    try:
        is_as_shown = workspace.store.uid == uid and core.get_book(workspace, book.name).clock == book.clock
    except core.Refusal:
        is_as_shown = False
    if not is_as_shown:
        return
    try:
        before = core.list_trades(workspace, book.name, since=book.clock)
        if symbol:
            moved = core.paper.jump(workspace, book.name, symbol, core.paper.Jump.NEXT_DAY)
        else:
            moved = core.advance(workspace, book.name)
    except Exception as error:
        if (refusal := core.upkeep.as_refusal(error)) is None:
            raise
        st.session_state.messages = [str(refusal)]
    else:
        st.session_state.messages = sentences.news(before, moved.changed)


def next_day(symbol: str | None = None) -> None:
    """The next day of that instrument or, with none, of the market."""
    workspace, book = session.workspace(), session.book()
    shown = workspace, workspace.store.uid, book, symbol
    st.button("Next day", shortcut="N", key=session.key("next day", book.clock), on_click=_step, args=shown)


def controls(symbol: str) -> None:
    next_day(symbol)
    jumps = {to.capitalize(): to for to in core.paper.Jump if to is not core.paper.Jump.NEXT_DAY}
    if chosen := st.menu_button("Jump to", list(jumps), help="Moves this practice book forward. It never moves back."):
        jump(symbol, jumps[chosen])
