"""How far the demo's tour has got. The profile keeps it."""

import streamlit as st

import core
from app import session

TAKE, FILL, REPEAT, CLOSE, REFLECT, CORRECT, TEST, DOORS = range(8)


def step() -> int | None:
    """None while the tour is hidden, or another book than the sample's is open."""
    workspace = session.workspace()
    is_on = workspace.is_simulated and core.upkeep.preference(workspace, "tour") != "off"
    if not is_on or session.book().name != core.upkeep.sample_book(workspace):
        return None
    return int(core.upkeep.preference(workspace, "tour_step") or TAKE)


def go_to(number: int) -> None:
    core.upkeep.set_preference(session.workspace(), "tour_step", str(number))


def passed(number: int) -> None:
    """For a page to say that the trader has just done this step."""
    if step() == number:
        go_to(number + 1)
        st.rerun()
