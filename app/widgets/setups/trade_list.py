"""A test's trades, with the one that is ticked on a chart."""

from datetime import timedelta

import pandas as pd
import streamlit as st

import core
from app import markup, session
from app.charts import setups as charts
from core import formats

BEFORE, AFTER = timedelta(days=90), timedelta(days=20)


def _ending(tested: core.setups.Backtest, ending: str) -> str:
    if ending == "open":
        return "still open"
    reason = core.setups.ExitReason(ending)
    if tested.setup.is_rotation and reason is core.setups.ExitReason.CONDITION:
        return "left the list, or met its exit" if tested.setup.plan.exit_when else "left the list"
    return reason.label


def _on_a_chart(tested: core.setups.Backtest, one: pd.DataFrame) -> None:
    trade = one.iloc[0]
    in_r = f" ({formats.r_multiple(trade['r'])})" if "r" in trade else ""
    markup.show(
        markup.tag("b", f"{trade['symbol']}, {formats.day(trade['entry_date'])}:"),
        markup.signed(formats.gain(trade["net"]) + in_r, trade["net"]),
        "so far," if pd.isna(trade["exit_date"]) else "",
        f"on a quantity of {formats.number(trade['quantity'], 0)},",
        f"after {formats.rupees(trade['charges'])} of charges.",
        markup.quiet("Tick another trade below to see it."),
    )
    first = (trade["signal_date"] - BEFORE).date()
    last = (trade["exit_date"] + AFTER).date() if pd.notna(trade["exit_date"]) else tested.universe.last
    rows = core.setups.breakdown.candles_with_marks(session.workspace(), tested, trade["symbol"], first, last)
    charts.marks(rows, one, tested.setup.side)


def show(tested: core.setups.Backtest, oldest_first: pd.DataFrame, key: str) -> None:
    """The test's own trades, which are measured in R, or its account's."""
    trades = oldest_first.iloc[::-1]
    chart = st.container()
    shown = {
        "Instrument": trades["symbol"],
        "Entry date": trades["entry_date"],
        "Entry price": trades["entry"],
        "Exit date": trades["exit_date"],
        "Exit price": trades["exit"],
        "How it ended": trades["ending"].map({each: _ending(tested, each) for each in trades["ending"].unique()}),
    }
    shown |= (
        {"R": trades["r"]} if "r" in trades else {"Quantity": trades["quantity"], "Net P&L, ₹": trades["net"].round()}
    )
    day, number = st.column_config.DateColumn(format="D MMM YYYY"), st.column_config.NumberColumn(format="%.2f")
    grouped = st.column_config.NumberColumn(format="localized")
    picked = st.dataframe(
        pd.DataFrame(shown),
        hide_index=True,
        height=280,
        column_config={
            "Entry date": day,
            "Exit date": day,
            "Entry price": number,
            "Exit price": number,
            "R": number,
            "Net P&L, ₹": grouped,
        },
        placeholder="",
        on_select="rerun",
        selection_mode="single-row-required",
        key=f"{key} {len(trades)}",
    )
    with chart:
        _on_a_chart(tested, trades.iloc[picked.selection.rows or [0]])
