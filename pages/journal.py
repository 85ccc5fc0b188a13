"""How am I doing, what do my habits cost, and what do I fix this week?"""

import streamlit as st

import core
from app import markup, session
from app.widgets.journal import figures, filters, past_trades, results, tradebook_state, weekly_review

RESULTS, REVIEW = "Results", "Weekly review"

workspace, book = session.workspace(), session.book()
top = st.container(horizontal=True, vertical_alignment="center")
top.title("Journal", anchor=False, width="content")
st.session_state.setdefault("journal view", REVIEW if st.query_params.get("view") == "review" else RESULTS)
view = top.segmented_control("View", [RESULTS, REVIEW], required=True, label_visibility="collapsed", key="journal view")
if view == REVIEW:
    st.query_params["view"] = "review"
    weekly_review.show()
    st.stop()
if st.query_params.get("view") == "review":
    del st.query_params["view"]

whole = core.read_journal(workspace, book.name)
has_history = bool(len(whole.trades) or len(whole.curve))
with top:
    first, last = filters.dates(whole) if has_history else (None, None)
    only = filters.labels(whole)
    st.space("stretch")
    if has_history:
        figures.downloads()
    adding = f"adding {st.session_state.get('tradebooks_done', 0)}"
    if st.session_state.pop("wants_to_import", False):
        st.session_state[adding] = True
    is_adding = st.toggle("Add past trades", key=adding, help="Import a broker's tradebook, or enter a trade by hand.")
is_narrowed = bool(only or first or last)
if is_adding:
    past_trades.show()
elif book.is_tradebook and not is_narrowed:
    tradebook_state.show(whole)
if only:
    markup.show(markup.quiet("Only:"), *map(markup.chip, only.values()))

journal = core.read_journal(workspace, book.name, only, first=first, last=last) if is_narrowed else whole
results.show(journal, is_narrowed=is_narrowed, is_adding=is_adding)
