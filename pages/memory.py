"""What does it believe, why, and is that wrong?"""

import streamlit as st

import core
from app import markup, session
from app.widgets.memory import beliefs, recurring, search, teach, thumbs, whole_memory
from core import formats

LOG_SHOWN = 60

workspace, book = session.workspace(), session.book()
st.title("Memory", anchor=False)
if chosen := st.query_params.get("id"):
    with markup.refusals():
        memory = core.get_memory(workspace, chosen)
        is_later = not core.teaching.shows_on(memory, workspace.date_in(book))
        if is_later and not st.toggle(f"Show {memory.id} anyway"):
            markup.notice(f"{memory.id} comes after this book's date, so it would tell you what happens next.")
        else:
            whole_memory.show(memory, link_to_trade=memory.trade_id is not None, on_its_page=True)
recurring.show()
teach.show()

first = "Your feedback" if st.query_params.get("view") == "feedback" else None
listed, believed, rated, folded = st.tabs(["Memories", "Setup records", "Your feedback", "Changes"], default=first)
with listed, markup.refusals():
    search.show()
with believed:
    beliefs.show()
with rated:
    thumbs.log()
with folded:
    st.caption("Related results are gathered into one summary. Saying a thing again is logged as no change.")
    rows = (
        (
            f"{formats.day(each.made_at)}, {each.made_at:%H:%M} IST",
            markup.link(each.memory_id, "memory", id=each.memory_id),
            each.action,
            str(each.count),
        )
        for each in core.teaching.foldings(workspace, LOG_SHOWN)
    )
    markup.show(markup.table(rows, ("When", "Memory", "What was done", "Sources")))
