"""What a setup is tested on, and with what account."""

from dataclasses import replace

import streamlit as st

import core
from app import session
from core import formats

MOST_TRADED = (50, 100, 200, 500)
BY_RISK, EQUALLY = "By risk", "Equal shares"
LAST_DRAWN = "account last drawn"


def scope() -> core.setups.Scope:
    """With the seal closed."""
    symbols = core.symbols(session.workspace())
    sizes = [size for size in MOST_TRADED if size < len(symbols)]
    everything = f"All {formats.count(len(symbols), 'instrument')}"
    named = st.multiselect("Test on", symbols, placeholder=everything, key="test on")
    most_traded = None
    if sizes and not named:
        most_traded = st.selectbox(
            "On each day",
            [None, *sizes],
            1 + sizes.index(200) if 200 in sizes else 0,
            lambda size: f"The {size} most traded" if size else "Every one",
            width=190,
        )
    first = st.date_input("From", None, min_value="1990-01-01", format="DD/MM/YYYY", key="test from", width=130)
    return core.setups.Scope(
        tuple(named), first, None, most_traded, book=session.book(), is_every_share=not most_traded
    )


def _number(label: str, value: float, step: float, form: str) -> float:
    key = session.key(label, form)
    return st.number_input(label, value=float(value), step=step, format="%g", key=key, persist_state="session")


def keep_account_with(setup: core.setups.Definition) -> None:
    """The one last drawn. A setup whose account was never changed goes on following the book."""
    usual = core.setups.rules_for(session.workspace(), setup, session.book())
    rules = st.session_state.get(LAST_DRAWN, usual)
    if replace(core.setups.sized_for(setup, rules), capital=usual.capital) != usual:
        core.setups.keep_rules(session.workspace(), setup, rules)


def account(setup: core.setups.Definition) -> core.setups.AccountRules:
    """Starts from the open book, or from what a saved setup has kept. Refused if it makes no sense."""
    workspace, book = session.workspace(), session.book()
    saved = {each.name: each for each in core.setups.saved_setups(workspace)}.get(st.query_params.get("name", ""))
    of_the_book = core.setups.AccountRules.of(book)
    usual = core.setups.rules_for(workspace, saved, book) if saved else of_the_book
    form = f"{saved and saved.name} {of_the_book}"  # the boxes start again when either changes
    with st.popover("Account", key="account"):
        capital = st.text_input(
            "Capital, ₹",
            formats.number(usual.capital, 0),
            key=session.key("capital", usual.capital),
            persist_state="session",
        )
        positions = st.number_input(
            "Most positions", value=usual.positions, key=session.key("positions", form), persist_state="session"
        )
        sizing = st.segmented_control(
            "Size each position",
            [BY_RISK, EQUALLY],
            default=BY_RISK if usual.risk_percent else EQUALLY,
            required=True,
            key=session.key("sizing", form),
            persist_state="session",
        )
        risk = (
            _number("Risk on a trade, % of equity", usual.risk_percent or 1, 0.25, form) if sizing == BY_RISK else None
        )
        if sizing == BY_RISK and setup.plan.stop is None:
            st.caption("This rotation has no stop, so its positions are equal.")
        slippage = _number("Slippage on each fill, %", usual.slippage_bps / 100, 0.05, form)
        volume = _number("Most of a day's volume, %", usual.volume_percent, 1.0, form)
        if saved:
            st.caption("The Scan sizes this setup's orders so, on the book's own money.")
    rules = replace(
        usual,
        capital=core.setups.positive_amount(capital.replace(",", "").strip(" ₹"), "capital"),
        positions=positions,
        risk_percent=risk,
        slippage_bps=round(slippage * 100, 6),
        volume_percent=volume,
    )
    st.session_state[LAST_DRAWN] = rules
    if saved:
        keep_account_with(saved)
    return rules
