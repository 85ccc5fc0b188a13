"""The fields of a rule, blank or filled in from a sentence."""

from collections.abc import Callable

import streamlit as st

import core
from app import markup, session

Layer = core.teaching.Layer

LIMITS = {kind.name: limit for limit, kind in core.teaching.KINDS.items()}
SIDES = {"Both sides": None, "Longs": core.Side.LONG, "Shorts": core.Side.SHORT}
LAYERS = {"Long-term": Layer.LONG_TERM, "Today only": Layer.TODAY, "Profile": Layer.PROFILE}


def fields(key: str, draft: core.teaching.Draft) -> Callable[[], core.Statement]:
    """Draws them, and the rule in words. What is returned gives that rule, or refuses with what is missing."""
    workspace = session.workspace()
    symbols = sorted({*core.symbols(workspace), *([draft.symbol] if draft.symbol else [])})
    with st.container(horizontal=True):
        first = list(LIMITS.values()).index(draft.limit) if draft.limit else None
        name = st.selectbox("Rule", list(LIMITS), first, placeholder="Choose one", key=f"kind {key}", width=290)
        limit = LIMITS[name] if name else None
        amount = None
        if limit and limit.takes_amount:
            given = None if draft.amount is None else float(draft.amount)
            amount = st.number_input(limit.kind.amount_label, value=given, format="%g", key=f"amount {key}", width=190)
    when = ""
    if limit and limit.kind.takes_condition:
        when = st.text_input("Condition", draft.when, placeholder="close > sma(close, 200)", key=f"when {key}")
    with st.container(horizontal=True):
        named = symbols.index(draft.symbol) if draft.symbol else None
        symbol = st.selectbox("For", symbols, named, placeholder="Every instrument", key=f"for {key}", width=190)
        side = st.selectbox("On", list(SIDES), list(SIDES.values()).index(draft.side), key=f"on {key}", width=137)
        lasts = list(LAYERS.values()).index(draft.layer)
        layer = st.selectbox("How long", list(LAYERS), lasts, key=f"layer {key}", width=137)

    def typed() -> core.Statement:
        if limit is None:
            raise core.Refusal("Choose a kind of rule first.")
        book = session.book().name
        return core.teaching.typed_rule(
            workspace, limit, amount, symbol, SIDES[side], layer=LAYERS[layer], book=book, when=when
        )

    # There is always a line here, or the button below would move away from a click that leaves the number's box.
    try:
        markup.show(markup.tag("b", typed().text))
    except core.Refusal as missing:
        markup.show(markup.quiet(str(missing)))
    return typed
