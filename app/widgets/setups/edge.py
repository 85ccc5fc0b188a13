"""The setup trade by trade: every signal, with no limit on cash, against the same plan without its condition."""

import pandas as pd
import streamlit as st

import core
from app import markup, session
from app.charts import setups as charts
from app.widgets.setups import trade_list
from app.widgets.shared import paging
from core import formats

answer, breakdown = core.setups.backtest_words, core.setups.breakdown


def _amount(r: float) -> str:
    return markup.signed(answer.in_rupees(r), round(r * answer.RISKED)) if pd.notna(r) else ""


def _table(tested: core.setups.Backtest, cut: str | None) -> None:
    groups = breakdown.cut_by(tested, cut)
    start = paging.first_row(len(groups), f"by {cut}")
    is_clear = cut is None and tested.verdict is not core.setups.SetupVerdict.UNCLEAR
    rows = (
        (
            markup.join(str(name), markup.chip("thin") if row["trades"] < breakdown.ENOUGH else ""),
            formats.number(row["trades"], 0),
            formats.percent(row["won"]),
            *(answer.in_rupees(row[each]) if pd.notna(row[each]) else "" for each in ("win", "loss")),
            markup.join(_amount(row["r"]), markup.quiet(formats.r_multiple(row["r"]))),
            answer.in_rupees(row["control"]),
            _amount(row["edge"]) if is_clear else answer.in_rupees(row["edge"]),
        )
        for name, row in groups.iloc[start : start + paging.PAGE].iterrows()
    )
    control = "Any day" if tested.control is core.setups.ControlKind.ANY_DAY else "Any share"
    head = (cut or "", "Trades", "Win rate", "Average win", "Average loss", "Expectancy", control, "Edge")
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
        "Blue is an edge, which can be luck and can still lose money. Trust an area, not one cell. These edges are "
        "measured against a sample of days, so they can differ a little from the one above."
    )


def _tabs(tested: core.setups.Backtest, variant: str) -> None:
    names = ["Chart", "Trades", *(f"By {cut.lower()}" for cut in breakdown.CUTS), "Other exits"]
    chart, trades, *cuts, exits = st.tabs(names, key="setup tab", on_change="rerun")
    if chart.open:
        with chart:
            _marks(tested)
    if trades.open:
        with trades:
            trade_list.show(tested, tested.trades, f"trades {variant}")
    for cut, tab in zip(breakdown.CUTS, cuts, strict=True):
        if tab.open:
            with tab:
                _table(tested, cut)
    if exits.open:
        with exits:
            _exits(tested, variant)


def show(tested: core.setups.Backtest, variant: str) -> None:
    markup.show(
        markup.tag("h3", "Every signal, trade by trade"),
        markup.quiet("With no slippage and no limit on cash, so it can look better than the account did."),
        markup.tag("div", answer.headline(tested)),
    )
    words = st.container()
    if len(tested.trades):
        _table(tested, None)
        _tabs(tested, variant)
    markup.show(markup.stacked(*map(markup.quiet, answer.small_print(tested))))
    with words:  # last, since the tabs may have tried more variants
        tried = core.setups.count_tries(session.workspace().store)
        markup.show(markup.quiet(*answer.details(tested), answer.luck(tested, tried)))
