"""What does it remember, and is that wrong?"""

from dataclasses import replace

import streamlit as st

import core
from app import session, text
from app.widgets import memories, paging
from core import formats

VIEWS = {
    "All": core.MemoryFilter(),
    "Yours": core.MemoryFilter(replayed=False),
    "Rules": core.MemoryFilter(kind=core.MemoryKind.RULE),
    "Marked wrong": core.MemoryFilter(status=core.MemoryStatus.WRONG),
}
LIMITS = {"Quantity in one order": core.Limit.QUANTITY, "Percent of the book at risk": core.Limit.RISK_PERCENT}

workspace, book = session.workspace(), session.book()
symbols = core.symbols(workspace)
st.title("Memory", anchor=False)
if chosen := st.query_params.get("id"):
    with text.refusals():
        memory = core.get_memory(workspace, chosen)
        if not memory.is_known_by(workspace.date_in(book)) and not st.toggle(f"Show {memory.id} all the same"):
            text.notice(f"{memory.id} comes after this book's date, so it would tell you what happens next.")
        else:
            memories.in_full(memory, link_to_trade=memory.trade_id is not None)

with st.container(horizontal=True, vertical_alignment="center"):
    view = st.segmented_control("Show", list(VIEWS), default="All", required=True, label_visibility="collapsed")
    symbol = st.selectbox(
        "Instrument", symbols, None, placeholder="Any instrument", label_visibility="collapsed", width=190
    )
    later = book.is_practice and st.toggle("After this book's date too", help="They tell you what happens next.")
    st.space("stretch")
    with st.popover("Add a size rule", icon=":material/add:"), st.form("rule", border=False):
        limit = st.radio("Limit", list(LIMITS))
        amount = st.number_input("At most", value=None, format="%g", placeholder="35, or 0.5")
        scope = st.selectbox("For", symbols, None, placeholder="Every instrument")
        if st.form_submit_button("Save the rule", type="primary"):
            with text.refusals():
                rule = core.add_rule(workspace, LIMITS[limit], amount or 0, scope)
                session.done(f"{rule.id}: {rule.text}")

wanted = replace(VIEWS[view], symbol=symbol, known_by=None if later else book.clock)
total, rows = core.count_memories(workspace, wanted), st.container(gap="xxsmall")
with rows:
    st.caption(f"{formats.count(total, 'memory', 'memories')}. Replayed ones come from studying history.")
    if not total:
        text.show("Lessons arrive when a trade closes, or when you", text.link("study history", "data"))
for memory in core.list_memories(workspace, wanted, limit=paging.PAGE, offset=paging.first_row(total)):
    with rows, st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"row-{memory.id}"):
        text.show(
            text.link(memory.id, "memory", id=memory.id),
            text.chip(memory.provenance),
            text.chip("marked wrong", "wrong") if memory.status is core.MemoryStatus.WRONG else "",
            memories.summary(memory),
        )
        memories.correct(memory, "row")
