"""Fields that Streamlit lacks."""

from typing import Any

import streamlit as st


def optional_number(label: str, start: float | None, key: str, **looks: Any) -> float | None:
    """A number that can be emptied. One that Streamlit is given as its `value` comes back when the field is left."""
    st.session_state.setdefault(key, start)
    number: float | None = st.number_input(label, value=None, key=key, format="%.2f", **looks)
    return number
