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


def step() -> None:
    workspace, book = session.workspace(), session.book()
    before = core.list_trades(workspace, book.name, since=book.clock)
    try:
        moved = core.advance(workspace, book.name)
    except core.Refusal as refusal:
        session.done(str(refusal))
    session.done(*sentences.news(before, moved.changed))


def next_day(symbol: str | None = None) -> None:
    """The next day of that instrument or, with none, of the market."""
    if not st.button("Next day", shortcut="N", key=session.key("next day", session.book().clock)):
        return
    if symbol:
        jump(symbol, core.paper.Jump.NEXT_DAY)
    else:
        step()


def controls(symbol: str) -> None:
    next_day(symbol)
    jumps = {to.capitalize(): to for to in core.paper.Jump if to is not core.paper.Jump.NEXT_DAY}
    if chosen := st.menu_button("Jump to", list(jumps), help="Moves this practice book forward. It never moves back."):
        jump(symbol, jumps[chosen])
