"""Fields that Streamlit lacks."""

from typing import Any

import streamlit as st

RESENDS = "resends"


def send_again() -> None:
    """Call before a redraw that nobody clicked for. It would drop a starting value that the browser has yet to show."""
    st.session_state[RESENDS] = st.session_state.get(RESENDS, 0) + 1


def optional_number(label: str, start: float | None, key: str, **looks: Any) -> float | None:
    """A number that can be emptied. One that Streamlit is given as its `value` comes back when the field is left."""
    state = st.session_state
    if key not in state or state.get(f"sent {key}") != state.get(RESENDS):
        state[key], state[f"sent {key}"] = state.get(key, start), state.get(RESENDS)
    number: float | None = st.number_input(label, value=None, key=key, format="%.2f", **looks)
    return number
