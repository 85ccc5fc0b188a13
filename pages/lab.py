"""Do the models work? Does memory help?"""

import streamlit as st

import core
from app import markup, session
from app.widgets.lab import experiments, rank_record, scorecard

VIEWS = {"models": "Do the forecasts work?", "rank": "Does the rank work?", "memory": "Does memory help?"}

symbols = core.symbols(session.workspace())
head = st.container(horizontal=True, vertical_alignment="center")
head.title("Lab", anchor=False, width="content")
if not symbols:
    markup.show("There are no prices to test anything on.", markup.link("Get some", "data"))
    st.stop()

asked = st.query_params["view"] if st.query_params.get("view") in VIEWS else "models"
view = head.segmented_control(
    "Question",
    list(VIEWS),
    default=asked,
    required=True,
    format_func=VIEWS.__getitem__,
    label_visibility="collapsed",
    key=f"view {asked}",
)
if view != asked:
    st.query_params["view"] = view
    st.rerun()
if view == "memory":
    experiments.show(symbols)
elif view == "rank":
    rank_record.show(head)
else:
    scorecard.show(symbols, head)
