"""Ask, tell it something, or report an event."""

import streamlit as st

import core
from app import markup, session
from app.widgets.advisor import exchange
from app.widgets.memory import teach

ASK, TELL, REPORT = "Ask", "Tell it a rule or note", "Report an event"
HINTS = {
    ASK: "How do I do on breakouts in high volatility?",
    TELL: "Risk max 0.5% per trade",
    REPORT: "RBI surprise hike, Bank Nifty gapped down, I am long",
}
STARTERS = ("Why was I off last quarter?", HINTS[ASK], "What are my rules?")

workspace, book = session.workspace(), session.book()
st.title("Advisor", anchor=False)
earlier, starter = core.advisor.conversation(workspace, book.name), None
for each in earlier:
    exchange.show(each, each is [other for other in earlier if other.event == each.event][-1])
if not earlier:
    st.write("It answers from your journal and memory, as of this book's date, and says when it knows little.")
    with st.container(horizontal=True):
        pressed = [question for question in STARTERS if st.button(question)]
    starter = next(iter(pressed), None)
teach.confirm()
outcome = st.container()
with st.bottom:
    mode = st.segmented_control("I want to", list(HINTS), default=ASK, required=True, label_visibility="collapsed")
    typed = st.chat_input(HINTS[mode], key="say")
if words := typed or starter:
    with outcome, markup.refusals(), st.spinner("Looking"):
        if mode == TELL and typed:
            teach.hear(words)
        core.ask(workspace, words, book.name, is_event=(mode == REPORT and bool(typed)) or None)
        st.rerun()
