"""Where did my money go, and what do I fix this week?"""

import streamlit as st

import core
from app import session
from app.widgets.journal import figures, filters, other_exits, past_trades, results, trade_list, weekly_review
from app.widgets.memory import habits

RESULTS, CLOSED, HABITS, EXITS, REVIEW = "Results", "Closed positions", "Habits", "Other exits", "Weekly review"
IN_THE_ADDRESS = {CLOSED: "closed", HABITS: "habits", EXITS: "exits", REVIEW: "review"}

workspace, book = session.workspace(), session.book()
top = st.container(horizontal=True, vertical_alignment="center")
top.title("Journal", anchor=False, width="content")
asked_for = [view for view, name in IN_THE_ADDRESS.items() if name == st.query_params.get("view")]
st.session_state.setdefault("journal view", next(iter(asked_for), RESULTS))
view = top.segmented_control(
    "View", [RESULTS, *IN_THE_ADDRESS], required=True, label_visibility="collapsed", key="journal view"
)
if view in IN_THE_ADDRESS:
    st.query_params["view"] = IN_THE_ADDRESS[view]
elif asked_for:
    del st.query_params["view"]
if view == HABITS:
    habits.show()
    st.stop()
if view == REVIEW:
    weekly_review.show()
    st.stop()

whole = core.read_journal(workspace, book.name)
has_history = bool(len(whole.trades) or len(whole.curve))
with st.container(horizontal=True, vertical_alignment="center"):
    first, last = filters.dates(whole) if has_history else (None, None)
    only, when = filters.labels(whole)
    st.space("stretch")
    if has_history:
        figures.downloads()
    adding = f"adding {st.session_state.get('tradebooks_done', 0)}"
    if st.session_state.pop("wants_to_import", False):
        st.session_state[adding] = True
    is_adding = st.toggle("Add past trades", key=adding, help="Import a broker's tradebook, or enter a trade by hand.")
is_narrowed = bool(only or when or first or last)
if is_adding:
    past_trades.show()
if only or when:
    filters.say(only, when)

wanted = core.journal.Filter(when=when)
journal = core.read_journal(workspace, book.name, only, first=first, last=last, wanted=wanted) if is_narrowed else whole
if view == EXITS:
    other_exits.show(journal.wanted)
elif view == CLOSED:
    trade_list.show(journal)
else:
    results.show(journal, is_narrowed=is_narrowed, is_adding=is_adding)
