"""Ask, tell it something, or report an event."""

import streamlit as st

import core
from app import session
from app.widgets.advisor import exchange, message_box
from app.widgets.memory import teach

st.title("Advisor", anchor=False)
earlier = core.advisor.conversation(session.workspace(), session.book().name)
for each in earlier:
    is_latest_on_its_event = each is [other for other in earlier if other.event == each.event][-1]
    exchange.show(each, is_newest=each is earlier[-1], is_latest_on_its_event=is_latest_on_its_event)
if not earlier:
    st.write("Ask about your trades, habits and notes, in English or Hinglish. For example:")
    message_box.offer(core.advisor.suggestions(session.workspace(), session.book()))
teach.confirm()
message_box.show()
