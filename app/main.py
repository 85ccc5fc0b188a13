"""The app's entry: navigation, and the strip that every page shares."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
if str(ROOT) not in sys.path:
    sys.path.insert(0, str(ROOT))

import streamlit as st

import core
from app import early_loading, first_start, markup, session, top_strip

# Before the navigation, or its Material icon would be fetched from Google.
st.set_page_config(page_icon=str(ROOT / "app" / "icon.svg"), layout="wide")
sections: dict[str, list[st.Page]] = {"": [], "More": []}
for name, icon in session.PAGES.items():
    listed = st.Page(session.page(name), title=name.title(), icon=f":material/{icon}:", default=name == "desk")
    sections["More" if name in session.UNDER_MORE else ""].append(listed)
page = st.navigation(sections, position="top")
st.set_page_config(page_title=f"{page.title} · TradeMind")
st.html(ROOT / "app" / "style.css")
st.logo(str(ROOT / "app" / "logo.svg"))
scripts = [(ROOT / "app" / name).read_text(encoding="utf-8") for name in ("clicks.js", "shortcuts.js", "waiting.js")]
if page.title == "Desk":
    scripts.append(early_loading.script())
st.container(key="scripts").html(f"<script>{''.join(scripts)}</script>", unsafe_allow_javascript=True)
with markup.refusals():
    session.begin()
    if page.title == "Desk" and core.upkeep.first_start.is_due(session.workspace()):
        first_start.ask()
        st.stop()
    top_strip.show(page.title)
    if session.blind() and page.title != "Desk":
        session.done("Finish the blind practice first: other pages would give the share away.", then="desk")
    if page.title == "Desk":
        first_start.wait_for_prices()
    page.run()
