"""Ask, tell it something, or report an event."""

import streamlit as st

import core
from app import session
from app.widgets.advisor import exchange, message_box
from app.widgets.memory import teach

st.title("Advisor", anchor=False)
earlier = core.advisor.conversation(session.workspace(), session.book().name)
for each in earlier:
    exchange.show(each, each is [other for other in earlier if other.event == each.event][-1])
if not earlier:
    st.write("It answers from your journal and memory, as of this book's date, and says when it knows little.")
    message_box.starters()
teach.confirm()
message_box.show()
