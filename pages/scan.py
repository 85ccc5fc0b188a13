"""What needs me tonight, and which few charts are worth a look?"""

import streamlit as st

import core
from app import markup, session
from app.widgets.scan import alerts, events, headline, next_orders, results, table
from app.widgets.shared import practice_clock, tonight

workspace, book = session.workspace(), session.book()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Scan", anchor=False, width="content")
    has_more = len(core.scan.scan_list(workspace)) < len(core.symbols(workspace))
    everything = has_more and st.toggle("Every stored instrument")
    st.space("stretch")
    if book.is_practice:
        practice_clock.next_day()
    results.edit_watchlist()
tonight.show()
orders, charted = st.container(), []
if not core.symbols(workspace):
    markup.show("There are no prices to scan.", markup.link("Get some", "data"))
elif found := results.result(everything):
    shortlist = core.shortlist.draw_up(workspace, book, found)
    charted = shortlist.picks
    headline.show(found, shortlist)
    table.show(found)
    alerts.waiting()
with orders:
    next_orders.show(charted)
events.show()
