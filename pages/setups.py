"""Would my setup have grown my account?"""

import streamlit as st

import core
from app import markup, session, tour_progress
from app.widgets.setups import editor, results

left, right = st.columns([1, 2], gap="medium")
with left:
    draft = editor.show()
with right:
    if not core.symbols(session.workspace()):
        markup.show("There are no prices to test a setup on.", markup.link("Get some", "data"))
    elif draft:
        results.show(draft)
        tour_progress.passed(tour_progress.TEST)
    else:
        markup.show("Give a condition and a plan, and see what they would have done to your account.")
