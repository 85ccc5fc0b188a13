"""Whether the setup works: the answer first, then its trades and charts."""

from datetime import timedelta

import pandas as pd
import streamlit as st

import core
from app import markup, session
from app.charts import setups as charts
from app.widgets.shared import paging
from core import formats

answer, breakdown = core.setups.answer, core.setups.breakdown
MOST_TRADED = (50, 100, 200, 500)
AROUND_A_TRADE = timedelta(days=90), timedelta(days=20)


def _scope(setup: core.setups.Definition, variant: str) -> core.setups.Scope:
    symbols = core.symbols(session.workspace())
    sizes = [each for each in MOST_TRADED if each < len(symbols)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        named = st.multiselect("Test on", symbols, placeholder=f"All {len(symbols)} instruments", key="test on")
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
    is_revealed = st.session_state.get("revealed") == variant or core.setups.is_opened_for(session.workspace(), setup)
    return core.setups.Scope(tuple(named), first, None, most_traded, is_revealed=is_revealed, book=session.book())


def _amount(r: float) -> str:
    return markup.signed(answer.in_rupees(r), round(r * answer.RISKED)) if pd.notna(r) else ""


def _table(tested: core.setups.Backtest, cut: str | None) -> None:
    groups = breakdown.cut_by(tested, cut)
    start = paging.first_row(len(groups), f"by {cut}")
    rows = (
        (
            markup.join(str(name), markup.chip("thin") if row["trades"] < breakdown.ENOUGH else ""),
            formats.number(row["trades"], 0),
            formats.percent(row["won"]),
            *(answer.in_rupees(row[each]) if pd.notna(row[each]) else "" for each in ("win", "loss")),
            markup.join(_amount(row["r"]), markup.quiet(formats.r_multiple(row["r"]))),
            answer.in_rupees(row["control"]),
            _amount(row["edge"]),
        )
        for name, row in groups.iloc[start : start + paging.PAGE].iterrows()
    )
    control = "Any day" if tested.control is core.setups.ControlKind.ANY_DAY else "Any share"
    head = (cut or "", "Trades", "Won", "Average win", "Average loss", "A trade", control, "Edge")
    markup.show(markup.table(rows, head, numeric_from=1))


def _marks(tested: core.setups.Backtest) -> None:
    trades, universe = tested.trades, tested.universe
    symbols = list(trades["symbol"].value_counts().index)
    with st.container(horizontal=True):
        symbol = st.selectbox("Instrument", symbols, width=190, label_visibility="collapsed")
        own = trades[trades["symbol"] == symbol]
        years = sorted(set(own["signal_date"].dt.year), reverse=True) or [universe.last.year]
        year = st.selectbox("Year", years, width=110, label_visibility="collapsed")
    first = universe.first.replace(year, 1, 1)
    rows = breakdown.candles_with_marks(session.workspace(), tested, symbol, first, first.replace(month=12, day=31))
    if len(rows):
        charts.marks(rows, own, tested.setup.side)


def _trades(tested: core.setups.Backtest, variant: str) -> None:
    trades = tested.trades.iloc[::-1]
    chart = st.container()
    shown = {
        "Instrument": trades["symbol"],
        "Entered": trades["entry_date"],
        "At": trades["entry"],
        "Left": trades["exit_date"],
        "For": trades["exit"],
        "How it ended": trades["ending"].cat.rename_categories(lambda each: core.setups.ExitReason(each).label),
        "R": trades["r"],
    }
    day, number = st.column_config.DateColumn(format="D MMM YYYY"), st.column_config.NumberColumn(format="%.2f")
    picked = st.dataframe(
        pd.DataFrame(shown),
        hide_index=True,
        height=280,
        column_config={"Entered": day, "Left": day, "At": number, "For": number, "R": number},
        on_select="rerun",
        selection_mode="single-row-required",
        key=f"trades {variant} {len(trades)}",
    )
    one = trades.iloc[picked.selection.rows or [0]]
    trade = one.iloc[0]
    before, after = AROUND_A_TRADE
    span = (trade["signal_date"] - before).date(), (trade["exit_date"] + after).date()
    with chart:
        result = f"{formats.gain(trade['net'])} ({formats.r_multiple(trade['r'])})"
        markup.show(
            markup.tag("b", f"{trade['symbol']}, {formats.day(trade['entry_date'])}:"),
            markup.signed(result, trade["net"]),
            f"on a quantity of {formats.number(trade['quantity'], 0)},",
            f"after {formats.rupees(trade['charges'])} of charges.",
            markup.quiet("Tick another trade below to see it."),
        )
        rows = breakdown.candles_with_marks(session.workspace(), tested, trade["symbol"], *span)
        charts.marks(rows, one, tested.setup.side)


def _exits(tested: core.setups.Backtest, variant: str) -> None:
    ways = {"Stop against target": "target", "Stop against holding time": "hold"}
    against = ways[
        st.segmented_control("Grid", list(ways), default=next(iter(ways)), required=True, label_visibility="collapsed")
    ]
    is_revealed = tested.universe.shows_sealed_dates and st.toggle(
        "Include the sealed dates. That counts as 25 more looks at them.", key=f"reveal exits {variant} {against}"
    )
    if not is_revealed and tested.universe.sealed().is_all_sealed:
        return
    with st.spinner("Testing 25 exit plans"):
        plans = breakdown.exit_grid(tested.setup.plan, against)
        cells = core.setups.try_exits(session.workspace(), tested, plans, is_revealed=is_revealed)
    charts.heat_map(cells, against)
    st.caption(
        "Green is an edge, which can still lose money. Trust a green area, not one cell. These edges are measured "
        "against a sample of days, so they can differ a little from the one above."
    )


def _tabs(tested: core.setups.Backtest, variant: str) -> None:
    names = ["Chart", "Trades", "Equity curve", *(f"By {cut.lower()}" for cut in breakdown.CUTS), "Other exits"]
    chart, trades, equity, *cuts, exits = st.tabs(names, key="setup tab", on_change="rerun")
    if chart.open:
        with chart:
            _marks(tested)
    if trades.open:
        with trades:
            _trades(tested, variant)
    if equity.open:
        with equity:
            charts.equity(tested)
            st.caption("Every trade is taken, however many are open, and each risks ₹1,000.")
    for cut, tab in zip(breakdown.CUTS, cuts, strict=True):
        if tab.open:
            with tab:
                _table(tested, cut)
    if exits.open:
        with exits:
            _exits(tested, variant)


def show(setup: core.setups.Definition) -> None:
    workspace = session.workspace()
    variant = f"{workspace.store.uid} {setup.side} {setup.when} {setup.plan}"
    scope = _scope(setup, variant)
    with markup.refusals():
        with st.spinner("Testing"):
            tested = core.setups.backtest(workspace, setup, scope)
        markup.show(markup.tag("h3", answer.headline(tested)))
        words = st.container(gap="xsmall")
        if len(tested.trades):
            _table(tested, None)
            _tabs(tested, variant)
        markup.show(markup.stacked(*map(markup.quiet, answer.small_print(tested))))
        with words:  # last, since the tabs may have tried more variants
            tried = core.setups.count_tries(workspace.store)
            markup.show(
                markup.stacked(*answer.details(tested), *answer.on_the_seal(tested), answer.luck(tested, tried))
            )
            if tested.universe.is_sealed and st.button("Open the sealed dates", key=f"reveal {variant}"):
                st.session_state.revealed = variant
                st.rerun()
