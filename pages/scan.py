"""What on my list is worth a look tonight?"""

import streamlit as st

import core
from app import session, text
from app.widgets import events, scan

workspace, book = session.workspace(), session.book()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Scan", anchor=False, width="content")
    has_more = len(core.inner.scan_list(workspace)) < len(core.symbols(workspace))
    everything = has_more and st.toggle("Every stored instrument")
    st.space("stretch")
    scan.edit_watchlist()
if not core.symbols(workspace):
    text.show("There are no prices to scan.", text.link("Get some", "data"))
elif found := scan.result(everything):
    scan.show(found)
events.show()
