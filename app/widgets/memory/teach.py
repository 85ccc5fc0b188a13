"""Telling TradeMind a rule or a note, and confirming what it read."""

import streamlit as st

import core
from app import markup, session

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


def hear(words: str, layer: core.teaching.Layer | None = None) -> None:
    """A plain note is saved at once. A rule, or a contradiction, waits for `confirm`."""
    workspace = session.workspace()
    said = core.read_statement(workspace, words, layer, session.book().name)
    if said.rule or core.teaching.contradicted(workspace, said):
        st.session_state.heard = workspace.profile, said
        st.rerun()
    _save(said, as_rule=False)


def _save(said: core.Statement, *, as_rule: bool, replace_old: bool = False) -> None:
    st.session_state.pop("heard", None)
    told = core.tell(session.workspace(), said, as_rule=as_rule, replace_old=replace_old)
    done = (
        f"Kept as {told.memory.kind} {told.memory.id}."
        if told.is_new
        else f"You have said that already, in {told.memory.id}."
    )
    session.done(
        done
        + (
            " No rule was read from it, so it changes no number."
            if (told.is_new and not said.rule and not replace_old)
            else ""
        )
    )


def confirm() -> None:
    profile, said = st.session_state.get("heard", (None, None))
    if profile != session.workspace().profile:
        return
    with st.container(border=True, key="confirm"), markup.refusals():
        read = (
            markup.join(f"Read by {said.reader} as a {said.layer} rule:", markup.tag("b", str(said.rule)))
            if said.rule
            else ""
        )
        markup.show(markup.stacked(markup.tag("i", f"“{said.text}”"), read, markup.quiet(said.trouble or "")))
        clashing = core.teaching.contradicted(session.workspace(), said)
        for old in clashing:
            markup.notice(
                markup.cited(f"That contradicts [{old.id}]:"),
                str(core.teaching.Rule.of(old)),
                "Which stands?",
                kind="warning",
            )
        with st.container(horizontal=True):
            if st.button("The new one stands" if clashing else "Confirm the rule", type="primary"):
                _save(said, as_rule=True, replace_old=bool(clashing))
            if said.rule and not clashing and st.button("Keep it as a note"):
                _save(said, as_rule=False)
            if st.button("The old one stands" if clashing else "Discard"):
                del st.session_state["heard"]
                st.rerun()


def _by_form() -> None:
    workspace = session.workspace()
    with st.popover("Rule form", help="For a rule that is not read from your words."), st.form("rule", border=False):
        limit = st.selectbox("Limit", list(LIMITS))
        amount = st.number_input("At most", value=None, format="%g", placeholder="35, or 0.5")
        scope = st.selectbox("For", core.symbols(workspace), None, placeholder="Every instrument")
        side = st.radio("On", list(SIDES), horizontal=True)
        if st.form_submit_button("Save the rule", type="primary"):
            with markup.refusals():
                rule = core.teaching.add_rule(workspace, LIMITS[limit], amount, scope, SIDES[side])
                session.done(f"{rule.id}: {rule.text}")


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.form("teach", True, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            example = "never more than 35 shares of Reliance · VIX 20 ke upar trade mat karna"
            words = st.text_input("Teach it a rule or a note, in your own words", placeholder=example)
            layer = st.selectbox("It holds", list(LAYERS), help=PRECEDENCE, width=150)
            is_said = st.form_submit_button("Tell it", type="primary")
        _by_form()
    if is_said:
        with markup.refusals():
            hear(words, LAYERS[layer])
    confirm()
