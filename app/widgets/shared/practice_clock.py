"""Moving a practice book's clock."""

import streamlit as st

import core
from app import sentences, session


def jump(symbol: str, to: core.paper.Jump, then: str | None = None) -> None:
    workspace = session.workspace()
    book = session.book()
    try:
        moved = core.paper.jump(workspace, book.name, symbol, to)
    except core.Refusal as refusal:
        session.done(str(refusal))
    session.done(*map(sentences.trade_line, moved.changed), then=then, symbol=symbol)


def step() -> None:
    try:
        moved = core.advance(session.workspace(), session.book().name)
    except core.Refusal as refusal:
        session.done(str(refusal))
    session.done(*map(sentences.trade_line, moved.changed))


def controls(symbol: str) -> None:
    if st.button("Next day", shortcut="N"):
        jump(symbol, core.paper.Jump.NEXT_DAY)
    jumps = {to.capitalize(): to for to in core.paper.Jump if to is not core.paper.Jump.NEXT_DAY}
    if chosen := st.menu_button("Jump to", list(jumps), help="Moves this practice book forward. It never moves back."):
        jump(symbol, jumps[chosen])
