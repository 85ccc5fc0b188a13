"""Long lists, a page at a time."""

import math

import streamlit as st

PAGE = 20


def first_row(total: int, name: str = "rows", size: int = PAGE) -> int:
    """Draws the page buttons if there is more than one page."""
    pages = math.ceil(total / size)
    return (st.pagination(pages, key=f"{name} in {pages} pages") - 1) * size if pages > 1 else 0
