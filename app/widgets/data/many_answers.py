"""Tables of jumps and of missing days, from which many are answered together."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

import pandas as pd
import streamlit as st

import core
from app import markup, sentences, session
from app.widgets.shared import confirm
from core import formats

MOST_NAMED = 5
ROW_PIXELS, MOST_ROWS = 35, 8
DAY = st.column_config.DateColumn(format="D MMM YYYY")
NUMBER = st.column_config.NumberColumn(format="%.2f")


def _ticked(rows: pd.DataFrame, key: str, columns: dict[str, Any]) -> list[int]:
    """`key` changes with the rows, so that a tick never passes to another row."""
    height = ROW_PIXELS * (min(len(rows), MOST_ROWS) + 1) + 3
    table = st.dataframe(rows, height=height, hide_index=True, column_config=columns, key=key, on_select="rerun")
    return list(table["selection"]["rows"])


def _tick_all(key: str, rows: int, ticked: int) -> None:
    """The table's own box for this shows only under the pointer."""
    wanted = [] if ticked == rows else list(range(rows))

    def tick() -> None:
        st.session_state[key] = {"selection": {"rows": wanted}}

    st.button("Select all" if wanted else "Select none", key=f"all {key}", on_click=tick)


def _say_how_many(chosen: int, total: int, noun: str) -> None:
    st.caption(f"{formats.number(chosen, 0)} of {formats.count(total, noun)} selected")


def _concerned(found: Sequence[core.prices.PriceJump | core.prices.Gap]) -> str:
    if any(isinstance(each, core.prices.Gap) and each.may_be_holiday for each in found):
        return "every series"
    return formats.some_of(list(dict.fromkeys(each.symbol for each in found)), MOST_NAMED)


def _confirm(
    title: str, chosen: Sequence[core.prices.PriceJump | core.prices.Gap], act: Callable[[], str], *, rescales: bool
) -> None:
    names = _concerned(chosen)
    touched = core.prices.resting_on_answers(session.workspace(), chosen, rescales=rescales).lines
    effect = "Earlier prices will be rescaled in" if rescales else "Trades will go on past those days in"
    undoing = markup.quiet("Each answer can be undone under Stored prices, one at a time.")
    words = markup.stacked(f"{effect} {names}.", *touched, undoing)
    confirm.dialog(title, lambda: markup.show(words), "Go ahead", lambda _: act())


@st.fragment
def jumps(found: list[core.prices.PriceJump]) -> None:
    workspace = session.workspace()
    found = sorted(found, key=lambda jump: jump.day, reverse=True)
    rows = pd.DataFrame(
        {
            "Symbol": jump.symbol,
            "Date": jump.day,
            "Previous close": jump.before,
            "Open": jump.after,
            "Change": 100 * (jump.after / jump.before - 1),
            "Split ratio": jump.ratio,
            "Previous candle": jump.since,
        }
        for jump in found
    )
    columns = {
        "Date": DAY,
        "Previous close": NUMBER,
        "Open": NUMBER,
        "Change": st.column_config.NumberColumn(format="%+.0f%%"),
        "Split ratio": st.column_config.NumberColumn(format="%.2f", help="Adjusting divides earlier prices by this."),
        "Previous candle": DAY,
    }
    key = f"jumps {hash(tuple(found))}"
    chosen = [found[at] for at in _ticked(rows, key, columns)]
    with st.container(horizontal=True, vertical_alignment="center"):
        _tick_all(key, len(rows), len(chosen))
        are_splits = st.button("Adjust for them", disabled=not chosen)
        is_one_fall = len(chosen) == 1 and chosen[0].may_be_demerger
        is_demerger = st.button("It was a demerger", disabled=not is_one_fall, help="For one fall at a time.")
        are_real = st.button("They were real moves", disabled=not chosen)
        _say_how_many(len(chosen), len(found), "jump")

    def answer() -> str:
        answers = core.prices.answer_jumps(workspace, chosen, are_splits=are_splits)
        return sentences.answered_jumps_line(answers, len(chosen), are_splits=are_splits)

    def demerge() -> str:
        return sentences.action_line(core.prices.record_demerger(workspace, chosen[0].symbol, chosen[0].day))

    if is_one_fall and is_demerger:
        _confirm("Adjust for a demerger?", chosen, demerge, rescales=True)
    if chosen and (are_splits or are_real):
        counted = formats.count(len(chosen), "jump")
        title = f"Adjust for {counted}?" if are_splits else f"Take {counted} as real?"
        _confirm(title, chosen, answer, rescales=are_splits)


@st.fragment
def gaps(found: list[core.prices.Gap]) -> None:
    """Series that lack the same days share a row, since a source often leaves a day out for all of them."""
    workspace = session.workspace()
    by_days: dict[tuple[date, ...], list[core.prices.Gap]] = {}
    for gap in found:
        by_days.setdefault(gap.days, []).append(gap)
    groups = list(by_days.values())
    rows = pd.DataFrame(
        {
            "From": days[0],
            "To": days[-1],
            "Trading days": len(days),
            "Missing in": _concerned(group),
        }
        for days, group in by_days.items()
    )
    key = f"gaps {hash(tuple(found))}"
    ticked = _ticked(rows, key, {"From": DAY, "To": DAY, "Missing in": st.column_config.TextColumn(width="large")})
    chosen = [gap for at in ticked for gap in groups[at]]
    with st.container(horizontal=True, vertical_alignment="center"):
        _tick_all(key, len(rows), len(ticked))
        is_answered = st.button(
            "NSE was closed" if found[0].may_be_holiday else "There was no trading", disabled=not chosen
        )
        _say_how_many(len(chosen), len(found), "gap")

    def answer() -> str:
        return sentences.answered_gaps_line(core.prices.accept_gaps(workspace, chosen))

    if chosen and is_answered:
        _confirm(f"No trading in {formats.count(len(chosen), 'gap')}?", chosen, answer, rescales=False)
