"""The box in which the trader asks, tells or reports. What is sent stays in hand until it is answered."""

from dataclasses import dataclass

import streamlit as st

import core
from app import markup, session
from app.widgets.memory import teach
from app.widgets.shared import confirm, dictation

ASK, TELL, REPORT = "Ask", "Tell it a rule or note", "Report an event"
HINTS = {
    ASK: "How do I do on breakouts in high volatility?",
    TELL: "Risk max 0.5% per trade",
    REPORT: "RBI surprise hike, Bank Nifty gapped down, I am long",
}


@dataclass(eq=False)
class _Message:
    words: str
    mode: str
    is_dealt_with: bool = False


def _unanswered() -> list[_Message]:
    """Any click cuts a run short, and the next run takes these up again."""
    return [message for message in st.session_state.get(session.key("sent"), []) if not message.is_dealt_with]


def _send(words: str, mode: str) -> None:
    waiting = _unanswered()
    if all(message.words != words for message in waiting):
        st.session_state[session.key("sent")] = [*waiting, _Message(words, mode)]


def _send_what_was_typed() -> None:
    state = st.session_state
    _send(state.say, state.mode)
    state.mode = ASK  # so that the next question is not taken for another note or event


def _answer(message: _Message) -> list[str]:
    if message.mode == TELL:
        return teach.hear(message.words)
    workspace = session.workspace()
    book = session.book().name
    confirm.once(message, lambda: core.ask(workspace, message.words, book, expects_event=message.mode == REPORT))
    return []


def offer(questions: list[str]) -> None:
    """Buttons that ask them."""
    with st.container(horizontal=True, gap="xsmall"):
        for question in questions:
            st.button(markup.as_label(question), on_click=_send, args=(question, ASK), size="small")


def show() -> None:
    """Answers what has been sent, and draws the box. A refused message goes back into it."""
    if unanswered := _unanswered():
        message = unanswered[0]
        try:
            with markup.refusals(), st.spinner("Looking"):
                said = _answer(message)
                message.is_dealt_with = True
                session.done(*said)
        except Exception:
            message.is_dealt_with = True  # or a fault would come back on every visit
            raise
        st.session_state.update(say=message.words, mode=message.mode)
        message.is_dealt_with = True
    st.session_state.setdefault("mode", ASK)
    with st.bottom:
        with st.container(horizontal=True, vertical_alignment="center"):
            chosen = st.segmented_control(
                "I want to", list(HINTS), required=True, label_visibility="collapsed", key="mode"
            )
            dictation.into("say")
        st.chat_input(HINTS[chosen or ASK], key="say", on_submit=_send_what_was_typed)
