"""The fields of a rule, blank or filled in from a sentence."""

from collections.abc import Callable

import streamlit as st

import core
from app import markup, session

Layer, Limit = core.teaching.Layer, core.teaching.Limit

# Each kind's name, and what its number is called.
KINDS = {
    Limit.NO_WIDENING: ("Never widen a stop", None),
    Limit.NO_AVERAGING: ("Never add to a loser", None),
    Limit.NO_EXTENDING: ("Never extend the holding time", None),
    Limit.NO_EARLY_EXIT: ("Never exit early by hand", None),
    Limit.NO_CHASING: ("Never chase a gap or a run", None),
    Limit.DAYS_OFF: ("Days off after a loss", "Trading days"),
    Limit.TRADES_A_DAY: ("Trades a day", "At most"),
    Limit.TRADES_A_WEEK: ("Trades a week", "At most"),
    Limit.LOSS_DAY_RUPEES: ("Daily loss limit, in rupees", "Loss (₹)"),
    Limit.LOSS_DAY_PERCENT: ("Daily loss limit, in percent", "Loss (%)"),
    Limit.LOSS_WEEK_RUPEES: ("Weekly loss limit, in rupees", "Loss (₹)"),
    Limit.LOSS_WEEK_PERCENT: ("Weekly loss limit, in percent", "Loss (%)"),
    Limit.LOSS_MONTH_RUPEES: ("Monthly loss limit, in rupees", "Loss (₹)"),
    Limit.LOSS_MONTH_PERCENT: ("Monthly loss limit, in percent", "Loss (%)"),
    Limit.REWARD_TO_RISK: ("Least reward to risk", "At least"),
    Limit.NOT_BEFORE_RESULTS: ("Not before results", "Days before (optional)"),
    Limit.GAP_PERCENT: ("Not after a large gap", "Gap over (%)"),
    Limit.INDEX_ABOVE: ("Only with Nifty above its average", "Days in the average"),
    Limit.INDEX_BELOW: ("Only with Nifty below its average", "Days in the average"),
    Limit.ONLY_WHEN: ("Only when a condition holds", None),
    Limit.NEVER_WHEN: ("Never when a condition holds", None),
    Limit.QUANTITY: ("Shares or units held", "At most"),
    Limit.LOTS: ("Futures lots held", "At most"),
    Limit.VALUE: ("Rupees in one position", "At most"),
    Limit.RISK_PERCENT: ("Percent of the book at risk", "At most"),
    Limit.RISK_RUPEES: ("Rupees at risk", "At most"),
    Limit.POSITIONS: ("Trades open at once", "At most"),
    Limit.VIX: ("India VIX at which to trade", "At most"),
    Limit.BAN: ("No trades at all", None),
}
LIMITS = {name: limit for limit, (name, _) in KINDS.items()}
SIDES = {"Both sides": None, "Longs": core.Side.LONG, "Shorts": core.Side.SHORT}
LAYERS = {"Long-term": Layer.LONG_TERM, "Today only": Layer.TODAY, "Profile": Layer.PROFILE}


def fields(key: str, draft: core.teaching.Draft) -> Callable[[], core.Statement]:
    """Draws them, and the rule in words. What is returned gives that rule, or refuses with what is missing."""
    workspace = session.workspace()
    symbols = sorted({*core.symbols(workspace), *([draft.symbol] if draft.symbol else [])})
    with st.container(horizontal=True):
        first = list(KINDS).index(draft.limit) if draft.limit else None
        name = st.selectbox("Rule", list(LIMITS), first, placeholder="Choose one", key=f"kind {key}", width=290)
        limit = LIMITS[name] if name else None
        amount = None
        if label := (KINDS[limit][1] if limit else None):
            given = None if draft.amount is None else float(draft.amount)
            amount = st.number_input(label, value=given, format="%g", key=f"amount {key}", width=190)
    when = ""
    if limit in (Limit.ONLY_WHEN, Limit.NEVER_WHEN):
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
