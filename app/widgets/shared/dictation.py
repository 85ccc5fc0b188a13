"""Speaking in place of typing. The words go into the box, where the trader corrects them before sending."""

import streamlit as st

import core
from app import markup, session


def into(key: str, typed: str = "", label: str = "Speak") -> None:
    """Draw it before the box that has this key, and outside its form. `typed` is what the box starts with."""
    workspace = session.workspace()
    if not core.advisor.can_listen(workspace):
        return
    with st.popover(label, icon=":material/mic:", size="small"):
        recording = st.audio_input("Record, then check the text", key=f"recording {key}")
        st.caption("The recording goes to Groq, and is not kept.")
        if recording and st.session_state.get(f"heard {key}") != recording.file_id:
            st.session_state[f"heard {key}"] = recording.file_id
            with markup.refusals(), st.spinner("Listening"):
                heard = core.advisor.transcribe(workspace, recording.getvalue())
                st.session_state[key] = " ".join(filter(None, [st.session_state.get(key) or typed, heard]))
