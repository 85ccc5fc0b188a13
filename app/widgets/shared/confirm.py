"""Dialogs that ask before something is changed, and actions that a double click cannot run twice."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

import core
from app import markup, session

T = TypeVar("T")
SAME_GESTURE = 3.0  # seconds


@dataclass
class _LastAction:
    what: object = None
    result: Any = None
    ended_at: float = 0.0
    lock: threading.Lock = field(default_factory=threading.Lock)


def once(what: object, action: Callable[[], T]) -> T:
    """Runs `action`, or gives its result again if this tab has only just done `what`.

    A second click stops the script at its next call to Streamlit and runs it anew, so `action` must make none.
    """
    last: _LastAction = st.session_state.setdefault("last action", _LastAction())
    with last.lock:
        if last.what != what or time.monotonic() - last.ended_at > SAME_GESTURE:
            last.result = action()
            last.what = what
            last.ended_at = time.monotonic()
        result: T = last.result
        return result


def dialog(
    title: str, fields: Callable[[], T], label: str, act: Callable[[T], str], then: Callable[[T], None] | None = None
) -> None:
    """Draws `fields`, and gives their answer to `act`, which returns the words to show and makes no Streamlit call."""
    workspace, asked = session.workspace(), object()
    uid = workspace.store.uid

    def act_on_what_was_shown(answer: T) -> str:
        if workspace.store.uid != uid:
            raise core.Refusal("This profile has changed since you were asked. Cancel, and look again.")
        return act(answer)

    # The second half of a double click would otherwise land beside the dialog and close it.
    @st.dialog(title, dismissible=False)
    def show() -> None:
        with st.form("dialog", border=False):
            answer = fields()
            with st.container(horizontal=True):
                is_confirmed = st.form_submit_button(label, type="primary")
                is_cancelled = st.form_submit_button("Cancel")
        if is_cancelled:
            st.rerun()
        if is_confirmed:
            with markup.refusals():
                with st.spinner("Working"):
                    message = once(asked, lambda: act_on_what_was_shown(answer))
                if then:
                    then(answer)
                session.done(message)

    st.session_state.is_asking = True
    show()


def ask(
    title: str, lines: list[str], label: str, act: Callable[[], str], then: Callable[[], None] | None = None
) -> None:
    """Says what will happen, and acts only with a box ticked, which a stray click on the button cannot do.

    `act` returns the words to show afterwards, and makes no call to Streamlit. `then` may.
    """

    def fields() -> bool:
        for line in lines:
            markup.show(line)
        return st.checkbox("Yes, I am sure")

    def act_if_sure(is_sure: bool) -> str:
        if not is_sure:
            raise core.Refusal("Tick the box to go ahead.")
        return act()

    dialog(title, fields, label, act_if_sure, lambda _: then() if then else None)


def ask_for_name(title: str, now: str, label: str, act: Callable[[str], str], then: Callable[[str], None]) -> None:
    """Like `ask`, for a name, which starts as `now`."""
    dialog(title, lambda: st.text_input("Name", now, max_chars=40).strip(), label, act, then)
