"""Telling TradeMind a rule or a note, and confirming what it read."""

import streamlit as st

import core
from app import markup, session
from app.widgets.shared import form_keys

LAYERS = {
    "As I say it": None,
    "Today only": core.teaching.Layer.TODAY,
    "Long-term": core.teaching.Layer.LONG_TERM,
    "Profile": core.teaching.Layer.PROFILE,
}
PRECEDENCE = (
    "Profile is who you are: nothing loosens it. A rule for today stands in for a long-term one of its kind, "
    "for the day. Of all the rules in force, the strictest binds."
)
LIMITS = {
    "Shares or units held": core.teaching.Limit.QUANTITY,
    "Futures lots held": core.teaching.Limit.LOTS,
    "Rupees in one position": core.teaching.Limit.VALUE,
    "Percent of the book at risk": core.teaching.Limit.RISK_PERCENT,
    "Rupees at risk": core.teaching.Limit.RISK_RUPEES,
    "Trades open at once": core.teaching.Limit.POSITIONS,
    "India VIX at which to trade": core.teaching.Limit.VIX,
    "No trades at all": core.teaching.Limit.BAN,
}
SIDES = {"Both sides": None, "Longs": core.Side.LONG, "Shorts": core.Side.SHORT}


def _waiting() -> list[core.Statement]:
    """What this tab has heard in this profile and the trader has yet to confirm."""
    heard: list[core.Statement] = st.session_state.setdefault(f"heard {session.workspace().profile}", [])
    return heard


def _ask_about(said: core.Statement) -> None:
    if said not in _waiting():
        _waiting().append(said)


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
    """A plain note is saved at once. A rule, or a contradiction, waits for `confirm`. Returns what to say of it."""
    workspace = session.workspace()
    said = core.read_statement(workspace, words, layer, session.book().name)
    if said.rule or core.teaching.contradicted(workspace, said):
        _ask_about(said)
        return []
    return _save(said, as_rule=False)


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


def confirm() -> None:
    """Asks about each statement that is waiting."""
    for said in list(_waiting()):
        with st.container(border=True), markup.refusals():
            _confirm(said)


def _by_form() -> None:
    workspace = session.workspace()
    key = form_keys.current("rule")
    popover = st.popover("Rule form", help="For a rule that is not read from your words.", key=f"open {key}")
    with popover, st.form(key, border=False):
        limit = st.selectbox("Limit", list(LIMITS))
        amount = st.number_input("At most", value=None, format="%g", placeholder="35, or 0.5")
        scope = st.selectbox("For", core.symbols(workspace), None, placeholder="Every instrument")
        side = st.radio("On", list(SIDES), horizontal=True)
        if st.form_submit_button("Save the rule", type="primary"):
            with markup.refusals():
                said = core.teaching.typed_rule(workspace, LIMITS[limit], amount, scope, SIDES[side])
                if core.teaching.contradicted(workspace, said):
                    _ask_about(said)
                    messages = []
                else:
                    messages = [*_save(said, as_rule=True), *_still_binding(said)]
                form_keys.retire("rule")
                session.done(*messages)


def show() -> None:
    """The box for a sentence, the form for a rule, and whatever waits to be confirmed."""
    key = form_keys.current("teach")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            example = "never more than 35 shares of Reliance · VIX 20 ke upar trade mat karna"
            words = st.text_input("Teach it a rule or a note, in your own words", placeholder=example)
            layer = st.selectbox("It holds", list(LAYERS), help=PRECEDENCE, width=150)
            is_said = st.form_submit_button("Tell it", type="primary")
        _by_form()
    if is_said:
        with markup.refusals():
            messages = hear(words, LAYERS[layer])
            form_keys.retire("teach")
            session.done(*messages)
    confirm()
