"""The series that a profile holds, and the ways to mend or remove one."""

from datetime import date

import streamlit as st

import core
from app import markup, sentences, session
from app.widgets.data import questions
from app.widgets.shared import confirm, paging
from core import formats

KINDS = {
    core.prices.InstrumentKind.SHARE: "A share",
    core.prices.InstrumentKind.ETF: "An ETF",
    core.prices.InstrumentKind.INDEX: "An index",
}


def _missing(gaps: list[core.prices.Gap]) -> str:
    if not gaps:
        return "None"
    latest = f"{'the latest gap ' if gaps[1:] else ''}from {formats.day(gaps[-1].day)}"
    return f"{formats.number(sum(len(gap.days) for gap in gaps), 0)}, {latest}"


def _named(series: core.prices.Series) -> str:
    new = core.prices.renamed_to(session.workspace(), series)
    return markup.join(series.symbol, markup.quiet(f"became {new}") if new else "")


def listing() -> None:
    workspace = session.workspace()
    place = st.container()
    stored = core.prices.list_series(workspace)
    studied = core.replay.studied(workspace)
    resting = core.prices.resting_shares(workspace)
    shown = stored[paging.first_row(len(stored)) :][: paging.PAGE]
    rows = (
        (
            _named(series),
            f"{formats.day(series.first)} to {formats.day(series.last)}",
            formats.number(series.count, 0),
            markup.join(
                formats.count((workspace.today - series.last).days, "day"),
                markup.quiet("fetched monthly") if series.symbol in resting else "",
            ),
            _missing(core.prices.gaps_in(workspace, series.symbol)),
            formats.number(studied.get(series.symbol, 0), 0),
            markup.join(
                series.source, markup.quiet(f"{formats.day(series.imported_at)}, {series.imported_at:%H:%M} IST")
            ),
        )
        for series in shown
    )
    with place:
        markup.show(
            markup.table(
                rows,
                (
                    "Symbol",
                    "Dates",
                    "Candles",
                    markup.term("Age", "Since its newest candle."),
                    "Missing days",
                    "Past signals studied",
                    "Source",
                ),
            )
        )


def _split_form(symbol: str) -> None:
    workspace = session.workspace()
    with st.form("split", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        day = st.date_input("Ex-date of a split or bonus", None, date(1990, 1, 1), format="DD/MM/YYYY")
        ratio = st.number_input("Divides earlier prices by", value=2.0, help="2 for a 1:1 bonus; 1.5 for a 1:2 bonus.")
        if st.form_submit_button("Record it"):
            if day is None:
                raise core.Refusal("Choose the ex-date.")
            session.done(sentences.action_line(core.record_split(workspace, symbol, day, ratio)))


def _demerger_form(symbol: str) -> None:
    with st.form(f"demerger {symbol}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "The fall at that day's open is taken as the new company's part. Quantities stay."
        day = st.date_input("Ex-date of a demerger", None, date(1990, 1, 1), format="DD/MM/YYYY", help=hint)
        if st.form_submit_button("Record the demerger"):
            if day is None:
                raise core.Refusal("Choose the ex-date.")
            session.done(sentences.action_line(core.prices.record_demerger(session.workspace(), symbol, day)))


def _dividend_form(symbol: str) -> None:
    with st.form("dividend", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        day = st.date_input("Ex-date of a dividend", None, date(1990, 1, 1), format="DD/MM/YYYY")
        amount = st.number_input(
            "Rupees a share", value=None, format="%.2f", help="Credited to open trades held across it."
        )
        if st.form_submit_button("Record the dividend"):
            if day is None or amount is None:
                raise core.Refusal("Give the ex-date and the amount.")
            session.done(sentences.action_line(core.record_dividend(session.workspace(), symbol, day, amount)))


def _lot_form(symbol: str) -> None:
    workspace = session.workspace()
    with st.form(f"lot {symbol}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        on_record = core.prices.futures_lot(workspace, symbol)
        hint = "With a lot, a share can be held short. Yours holds at every date; leave it empty for NSE's."
        lot = st.number_input(
            "Futures lot", 1, value=None, placeholder=f"Now: {on_record or 'none'}", help=hint, width=260
        )
        if st.form_submit_button("Set the lot"):
            core.prices.set_futures_lot(workspace, symbol, lot)
            session.done(f"{symbol}'s futures lot: {core.prices.futures_lot(workspace, symbol) or 'none'}.")


def _kind_form(symbol: str) -> None:
    workspace = session.workspace()
    now = core.prices.kind_of(workspace, symbol)
    if now not in KINDS:
        return
    with st.form(f"kind {symbol}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "An ETF pays less STT than a share, and an index trades only as futures. It applies to later orders."
        kind = st.selectbox("It is", list(KINDS), list(KINDS).index(now), KINDS.__getitem__, help=hint, width=260)
        if st.form_submit_button("Set the kind"):
            core.prices.set_kind(workspace, symbol, kind)
            session.done(f"{symbol} is {KINDS[kind][0].lower()}{KINDS[kind][1:]}.")


def one_series() -> None:
    workspace = session.workspace()
    symbol = st.selectbox("Series", [series.symbol for series in core.prices.list_series(workspace)], width=260)
    actions = core.prices.list_actions(workspace, symbol)
    for action in actions:
        if action.kind is not core.prices.ActionKind.DIVIDEND or action.source != "Yahoo":
            with st.container(horizontal=True, vertical_alignment="center"):
                markup.show(sentences.action_line(action))
                if st.button("Undo", key=f"undo {symbol} {action.kind} {action.day}", size="small"):
                    core.prices.undo_adjustment(workspace, symbol, action.day, action.kind)
                    session.done()
    if dividends := [action for action in actions if action.kind is core.prices.ActionKind.DIVIDEND]:
        with st.expander(f"{formats.count(len(dividends), 'dividend')}, for which prices are not adjusted"):
            markup.show(
                markup.table((formats.day(each.day), formats.rupees(each.amount, 2)) for each in dividends[::-1])
            )
    for gap in core.prices.answered_gaps(workspace, symbol):
        with st.container(horizontal=True, vertical_alignment="center"):
            markup.show(sentences.no_trading_line(gap))
            if st.button("Undo", key=f"undo gap {symbol} {gap.day}", size="small"):
                core.prices.reopen_gap(workspace, gap)
                session.done()
    if lines := core.prices.resting_on_series(workspace, symbol).lines:
        markup.show(markup.quiet("If you record or undo a split:", *lines))
    for form in (_split_form, _demerger_form, _dividend_form, _lot_form, _kind_form):
        with markup.refusals():
            form(symbol)
    with st.popover("Remove this series", key=f"remove {symbol}"), markup.refusals():
        st.write("Its candles go for good. Your closed trades and their lessons stay.")
        questions.first_say(core.prices.resting_on_removal(workspace, symbol))
        if st.button(f"Remove {symbol}", type="primary"):
            core.prices.remove_series(workspace, symbol)
            session.done(f"{symbol} is removed.")


def _confirm_undo(import_id: int, size: str) -> None:
    workspace = session.workspace()
    lines = core.prices.resting_on_import(workspace, import_id).lines
    warning = markup.stacked(f"Its {size} will go, and any that they replaced will show again.", *lines)

    def undo(_: None) -> str:
        core.prices.undo_import(workspace, import_id, under_open_trades=True)
        return "The import is undone."

    confirm.dialog("Undo this import?", lambda: markup.show(warning), "Undo it", undo)


def imports() -> None:
    workspace = session.workspace()
    place = st.container(gap="xxsmall")
    found = core.prices.list_imports(workspace)
    for each in found[paging.first_row(len(found), "imports") :][: paging.PAGE]:
        with place, st.container(horizontal=True, vertical_alignment="center"):
            size = f"{formats.count(each.candles, 'candle')} in {formats.count(each.symbols, 'series', 'series')}"
            markup.show(
                each.label, markup.quiet(f"{size}, {formats.day(each.imported_at)}, {each.imported_at:%H:%M} IST")
            )
            if st.button("Undo this import", key=f"undo import {each.id}", size="small"):
                with markup.refusals():
                    _confirm_undo(each.id, size)
