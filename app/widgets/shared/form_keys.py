"""Keys for a form that is used again and again.

A form keeps its key, and so what was typed in it, until it is saved. Under its next key it is empty, its popover is
closed, and a late click on the old one reaches nothing.
"""

import streamlit as st

from app import session


def current(name: str) -> str:
    """The key under which to draw the form now."""
    return session.key(name, st.session_state.get(f"times saved {name}", 0))


def retire(name: str) -> None:
    """Call once the form has been saved."""
    st.session_state[f"times saved {name}"] = st.session_state.get(f"times saved {name}", 0) + 1
