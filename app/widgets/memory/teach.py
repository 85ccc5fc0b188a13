"""Telling TradeMind a rule or a note, and confirming what it read."""

import streamlit as st

import core
from app import markup, session
from app.widgets.memory import rule_form
from app.widgets.shared import form_keys

LAYERS = {
    "From my words": None,
    "Today only": core.teaching.Layer.TODAY,
    "Long-term": core.teaching.Layer.LONG_TERM,
    "Profile": core.teaching.Layer.PROFILE,
}
PRECEDENCE = (
    "Profile is who you are: nothing loosens it. A rule for today stands in for a long-term one of its kind, "
    "for the day. Of all the rules in force, the strictest binds."
)


def _waiting() -> list[core.Statement]:
    """What this tab has heard in this profile and the trader has yet to confirm."""
    heard: dict[str, list[core.Statement]] = st.session_state.setdefault("heard", {})
    return heard.setdefault(session.workspace().store.uid, [])


def _ask_about(said: core.Statement) -> None:
    if said not in _waiting():
        _waiting().append(said)


def _offer(said: core.Statement | None) -> None:
    """Opens the form on a sentence from which no rule was read, or closes it."""
    st.session_state.unread = said
    form_keys.retire("unread")


def _still_binding(said: core.Statement) -> list[str]:
    binding = core.teaching.still_binding(session.workspace(), said)
    return [f"Your rule [{old.id}] still binds: {core.teaching.Rule.of(old)}" for old in binding]


def _save(said: core.Statement, *, as_rule: bool, replace_old: bool = False) -> list[str]:
    told = core.tell(session.workspace(), said, as_rule=as_rule, replace_old=replace_old)
    if not told.is_new:
        return [f"You have said that already, in {told.memory.id}."]
    kept = f"Kept as {told.memory.kind} {told.memory.id}."
    if told.replaced:
        return [f"{kept} It replaces {', '.join(old.id for old in told.replaced)}."]
    return [kept] if said.rule else [f"{kept} {said.why_a_note}", *_still_binding(said)]


def hear(words: str, layer: core.teaching.Layer | None = None) -> list[str]:
    """A rule or a contradiction waits for `confirm`. All else is a note, offered as a form too. Returns what to say."""
    workspace = session.workspace()
    said = core.read_statement(workspace, words, layer, session.book().name)
    _offer(None)
    if said.rule or core.teaching.contradicted(workspace, said):
        _ask_about(said)
        return []
    messages = _save(said, as_rule=False)
    _offer(said)
    return messages


def _confirm(said: core.Statement) -> None:
    lines: list[str] = [markup.tag("i", f"“{said.text}”")]
    if said.rule and said.text != str(said.rule):
        lines.append(markup.join(f"Read by {said.reader} as a {said.layer} rule:", markup.tag("b", str(said.rule))))
    lines += map(markup.cited, _still_binding(said))
    markup.show(markup.stacked(*lines, markup.quiet(said.trouble or "")))
    clashing = core.teaching.contradicted(session.workspace(), said)
    for old in clashing:
        at_stake = core.teaching.what_is_at_stake(old, said)
        markup.notice(markup.cited(f"That contradicts [{old.id}]:"), at_stake, "Which stands?", kind="warning")
    # A click counts only for the statement, and the rules against it, that the trader saw.
    seen = hash((said, *(old.document_id for old in clashing)))
    with st.container(horizontal=True):
        if st.button("The new one stands" if clashing else "Confirm the rule", type="primary", key=f"confirm {seen}"):
            messages = _save(said, as_rule=True, replace_old=bool(clashing))
        elif said.rule and st.button("Keep it as a note", key=f"as a note {seen}"):
            messages = _save(said, as_rule=False)
        elif st.button("The old one stands" if clashing else "Discard", key=f"discard {seen}"):
            messages = []
        else:
            return
    _waiting().remove(said)
    session.done(*messages)


def _save_typed(said: core.Statement) -> list[str]:
    if core.teaching.contradicted(session.workspace(), said):
        _ask_about(said)
        return []
    kept, *more = _save(said, as_rule=True)
    return [f"{kept} {said.rule}", *more, *_still_binding(said)]


def _finish(said: core.Statement, draft: core.teaching.Draft) -> None:
    if said.left_out:
        advice = f"Not understood: {said.words_lost}. The rule below leaves that out, so save it only if it will do."
    elif draft.limit:
        advice = "This is the nearest rule, and it may not be what you meant. Save it only if it will do."
    else:
        advice = "To make it bind, choose a kind of rule."
    markup.show(markup.stacked(markup.tag("i", f"“{said.text}”"), advice))
    key = form_keys.current("unread")
    typed = rule_form.fields(key, draft)
    with st.container(horizontal=True):
        if st.button("Save this rule", type="primary", key=f"save {key}"):
            messages = _save_typed(typed())
        elif st.button("Leave it as a note", key=f"leave {key}"):
            messages = []
        else:
            return
    _offer(None)
    session.done(*messages)


def confirm() -> None:
    """Asks about each statement that is waiting, and offers the form for the last one if it was not read."""
    for said in list(_waiting()):
        with st.container(border=True), markup.refusals():
            _confirm(said)
    unread = st.session_state.get("unread")
    if unread and unread.draft:
        with st.container(border=True), markup.refusals():
            _finish(unread, unread.draft)


@st.fragment
def _by_form(key: str) -> None:
    typed = rule_form.fields(key, core.teaching.Draft(core.teaching.Limit.QUANTITY))
    if st.button("Save the rule", type="primary", key=f"save {key}"):
        with markup.refusals():
            messages = _save_typed(typed())
            form_keys.retire("rule")
            session.done(*messages)


def show() -> None:
    """The box for a sentence, the form for a rule, and whatever waits to be confirmed."""
    key = form_keys.current("teach")
    with st.container(horizontal=True, vertical_alignment="bottom", key="teach"):
        with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            example = "never widen my stop · loss ke baad do din trading nahi"
            words = st.text_input("Teach it a rule or a note, in your own words", placeholder=example)
            layer = st.selectbox("Kind of rule", list(LAYERS), help=PRECEDENCE, width=150)
            is_said = st.form_submit_button("Tell it", type="primary")
        form = form_keys.current("rule")
        with st.popover("Rule form", help="Choose a rule from a list.", key=f"open {form}"):
            _by_form(form)
    if is_said:
        with markup.refusals():
            messages = hear(words, LAYERS[layer])
            form_keys.retire("teach")
            session.done(*messages)
    confirm()
