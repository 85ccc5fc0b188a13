"""The app's entry: navigation, and the strip that every page shares."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
if str(ROOT) not in sys.path:
    sys.path.insert(0, str(ROOT))

import streamlit as st

from app import markup, session, top_strip

# A Material icon here would be fetched from Google.
st.set_page_config(page_icon=str(ROOT / "app" / "icon.svg"), layout="wide")
st.html(ROOT / "app" / "style.css")
with st.container(key="scripts"):
    st.html(
        f"<script>{(ROOT / 'app' / 'clicks.js').read_text(encoding='utf-8')}</script>", unsafe_allow_javascript=True
    )
page = st.navigation(
    [
        st.Page(session.page(name), title=name.title(), icon=f":material/{icon}:", default=name == "desk")
        for name, icon in session.PAGES.items()
    ],
    position="top",
)
st.set_page_config(page_title=f"{page.title} · TradeMind")
with markup.refusals():
    session.begin()
    top_strip.show(page.title)
    page.run()
