"""Connecting Groq and Hindsight. A saved key is never sent back to the page."""

import os

import streamlit as st

import core
from app import markup, session
from core import formats

MODEL_SETTINGS = ("TRADEMIND_HINDSIGHT_MODEL", "TRADEMIND_HINDSIGHT_MODEL_URL", "TRADEMIND_HINDSIGHT_MODEL_KEY")


def _from_the_environment(*names: str) -> None:
    if fixed := [name for name in names if os.environ.get(name)]:
        st.caption(f"Set in the environment, which wins over anything saved here: `{'`, `'.join(fixed)}`.")


def _save(message: str, **changes: str | None) -> None:
    with markup.refusals():
        core.upkeep.save_settings(session.workspace().home, **changes)
        session.done(message)


def groq() -> None:
    settings = session.workspace().settings
    state = markup.chip("key set", "done") if settings.groq_api_key else markup.chip("optional, not connected")
    markup.show(state, "With a key, Groq argues the verdict. Without one, the built-in analyst does.")
    st.caption(
        "Groq is sent indicators, the facts of recalled trades, and what you ask or tell it. Keys, PAN, Aadhaar, "
        "account, card and phone numbers and e-mail addresses are masked first."
    )
    with st.form("groq", border=False, clear_on_submit=True):
        key = st.text_input("Groq API key", type="password", autocomplete="off")
        model = st.text_input("Model", settings.groq_model)
        with st.container(horizontal=True):
            save = st.form_submit_button("Save", key="save-groq")
            forget = st.form_submit_button("Forget the key", disabled=not settings.groq_api_key)
    if save:
        _save("Groq's settings are saved.", groq_model=model.strip(), **({"groq_api_key": key} if key else {}))
    if forget:
        _save("The saved Groq key is gone.", groq_api_key=None)
    if used := core.upkeep.groq_usage(session.workspace()):
        rows = [
            (
                u.purpose.capitalize(),
                *(formats.number(n, 0) for n in (u.calls, u.tokens, u.rejections, u.failures)),
                f"{u.seconds:.1f} s",
            )
            for u in used
        ]
        markup.show(markup.table(rows, ("Today", "Calls", "Tokens", "Rejected", "Failed", "Mean wait"), numeric_from=1))
    if settings.groq_api_key:
        spent = formats.number(sum(each.tokens for each in used), 0)
        st.caption(
            f"{spent} of today's budget of {formats.number(settings.groq_daily_tokens, 0)} tokens used in this profile."
        )
    _from_the_environment("GROQ_API_KEY", "GROQ_MODEL")


@st.fragment(run_every=2)
def _hindsight_state() -> None:
    workspace = session.workspace()
    if workspace.bank is None:
        markup.show(markup.chip("optional, not connected"), "It finds your old notes by their meaning.")
        return
    url, outbox = workspace.settings.hindsight_url, core.upkeep.outbox_state(workspace)
    where = f"Using the server at {url}." if url else core.upkeep.local_hindsight(workspace).in_words
    waiting = formats.count(outbox.waiting, "memory is", "memories are")
    markup.show(where, f"{waiting} waiting to be sent." if outbox.waiting else "Nothing is waiting to be sent.")
    if outbox.failure:
        markup.notice(outbox.failure, kind="warning")


def _local_server() -> None:
    workspace = session.workspace()
    chosen, download = workspace.settings.trademind_local_hindsight, core.upkeep.local_download(workspace)
    if not chosen:
        cost = f"It downloads {download}." if download else "It is installed already."
        st.write(f"Run a private server on this machine, which starts and stops with the app. {cost}")
    with st.container(horizontal=True):
        if not chosen or core.upkeep.local_hindsight(workspace).phase in ("stopped", "failed"):
            label = "Install and run Hindsight here" if download else "Run Hindsight here"
            if st.button(label, type="primary"):
                core.upkeep.choose_local_hindsight(workspace, True)
                session.done()
        if chosen and st.button("Stop using the local server"):
            core.upkeep.choose_local_hindsight(workspace, False)
            session.done()


def _model() -> None:
    workspace = session.workspace()
    settings = workspace.settings
    with st.expander("Give it a language model"):
        with markup.refusals():
            if chosen := core.upkeep.hindsight_model(workspace):
                markup.show(markup.chip("model set", "done"), f"Hindsight reflects with {chosen}.")
        st.write(
            "With a model, Hindsight reviews each closed trade against your rules, and sums up your recurring "
            "mistakes on the Memory page. Give a paid Groq key, or an OpenAI-compatible address such as Ollama's."
        )
        with st.form("hindsight-model", border=False, clear_on_submit=True):
            address = st.text_input(
                "Model's address, blank for Groq",
                settings.trademind_hindsight_model_url or "",
                placeholder="http://localhost:11434",
            )
            name = st.text_input(
                "Model's name", settings.trademind_hindsight_model or "", placeholder="For Groq, openai/gpt-oss-120b"
            )
            key = st.text_input("Model's key, if it needs one", type="password", autocomplete="off")
            st.caption(
                "The model is sent your lessons, notes and rules. It reviews every trade you have closed so far, "
                "and then each new one, at up to about 30,000 tokens a review. Groq's free tier is too small for that."
            )
            is_set = any(getattr(settings, each.lower()) for each in MODEL_SETTINGS)
            with st.container(horizontal=True):
                save = st.form_submit_button("Save", key="save-hindsight-model")
                remove = st.form_submit_button("Remove the model", disabled=not is_set)
        with markup.refusals():
            if save:
                core.upkeep.choose_hindsight_model(workspace, name, address, key)
                session.done("Hindsight's model is saved.")
            if remove:
                core.upkeep.forget_hindsight_model(workspace)
                session.done("The saved model and its key are gone.")
        _from_the_environment(*MODEL_SETTINGS)


def hindsight() -> None:
    workspace = session.workspace()
    url = workspace.settings.hindsight_url
    _hindsight_state()
    if not url:
        _local_server()
    if workspace.bank and st.button("Check the connection"):
        with markup.refusals(), st.spinner("Sending a marker and recalling it"):
            markup.notice(
                f"Hindsight works: a test memory came back in {core.upkeep.check_hindsight(workspace, 10):.1f} s."
            )
    if not url:
        _model()
    with st.expander("Use another Hindsight server", expanded=bool(url)):
        with st.form("hindsight", border=False, clear_on_submit=True):
            address = st.text_input("Address", url or "", placeholder="http://127.0.0.1:8888").strip()
            key = st.text_input("Hindsight API key", type="password", autocomplete="off")
            st.caption("Your lessons, notes and rules are sent to it. An empty address disconnects.")
            save = st.form_submit_button("Save", key="save-hindsight")
        if save:
            # A key belongs to its server, so a new address never inherits the old one's.
            keys = {} if address == url and not key else {"hindsight_api_key": key or None}
            _save("Hindsight's settings are saved.", hindsight_url=address or None, **keys)
        _from_the_environment("HINDSIGHT_URL", "HINDSIGHT_API_KEY")
