"""What a setup is tested on, and with what account."""

from dataclasses import replace

import streamlit as st

import core
from app import session
from core import formats

MOST_TRADED = (50, 100, 200, 500)
BY_RISK, EQUALLY = "By risk", "Equal shares"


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


def _number(label: str, value: float, step: float) -> float:
    """It starts again when the book's own setting changes."""
    key = session.key(label, value)
    return st.number_input(label, value=float(value), step=step, format="%g", key=key, persist_state="session")


def account(setup: core.setups.Definition) -> core.setups.AccountRules:
    """Starts from the open book. Refused if it makes no sense."""
    usual = core.setups.AccountRules.of(session.book())
    with st.popover("Account", key="account"):
        capital = st.text_input(
            "Capital, ₹",
            formats.number(usual.capital, 0),
            key=session.key("capital", usual.capital),
            persist_state="session",
        )
        positions = st.number_input(
            "Most positions", value=usual.positions, key=session.key("positions"), persist_state="session"
        )
        sizing = st.segmented_control(
            "Size each position",
            [BY_RISK, EQUALLY],
            default=BY_RISK,
            required=True,
            key=session.key("sizing"),
            persist_state="session",
        )
        risk = _number("Risk on a trade, % of equity", usual.risk_percent or 1, 0.25) if sizing == BY_RISK else None
        if sizing == BY_RISK and setup.plan.stop is None:
            st.caption("This rotation has no stop, so its positions are equal.")
        slippage = _number("Slippage on each fill, %", usual.slippage_bps / 100, 0.05)
        volume = _number("Most of a day's volume, %", usual.volume_percent, 1.0)
    return replace(
        usual,
        capital=core.setups.positive_amount(capital.replace(",", "").strip(" ₹"), "capital"),
        positions=positions,
        risk_percent=risk,
        slippage_bps=round(slippage * 100, 6),
        volume_percent=volume,
    )
