"""What does it believe, why, and is that wrong?"""

import streamlit as st

import core
from app import session, text
from app.widgets import beliefs, memories, memory_list, teach, thumbs
from core import formats

LOG_SHOWN = 60

workspace, book = session.workspace(), session.book()
st.title("Memory", anchor=False)
if chosen := st.query_params.get("id"):
    with text.refusals():
        memory = core.get_memory(workspace, chosen)
        if not memory.is_known_by(workspace.date_in(book)) and not st.toggle(f"Show {memory.id} all the same"):
            text.notice(f"{memory.id} comes after this book's date, so it would tell you what happens next.")
        else:
            memories.in_full(memory, link_to_trade=memory.trade_id is not None, on_its_page=True)
teach.show()

listed, believed, rated, folded = st.tabs(["Memories", "Beliefs", "Your feedback", "Consolidation log"])
with listed, text.refusals():
    memory_list.show()
with believed:
    beliefs.show()
with rated:
    thumbs.log()
with folded:
    st.caption("Related outcomes fold into one observation. Saying a thing again is logged as no change.")
    rows = (
        (
            f"{formats.day(each.made_at)}, {each.made_at:%H:%M} IST",
            text.link(each.memory_id, "memory", id=each.memory_id),
            each.action,
            str(each.count),
        )
        for each in core.inner.foldings(workspace, LOG_SHOWN)
    )
    text.show(text.table(rows, ("When", "Memory", "What was done", "Sources")))
