"""The Journal's closed positions, with their notes and tags, to search and sort."""

import textwrap

import streamlit as st

import core
from app import markup, sentences, session
from app.widgets.shared import paging
from app.widgets.trades import tables
from core import formats

LONGEST_NOTE = 160


def _row(trade: core.Trade, tags: list[str]) -> tuple[str, ...]:
    assert trade.exit
    own_words = dict.fromkeys(words for lot in trade.lots for words in lot.own_words[::-1])
    lots = f"{len(trade.lots)} lots" if len(trade.lots) > 1 else ""
    note = textwrap.fill(" · ".join(own_words), LONGEST_NOTE, max_lines=1, placeholder="…")
    return (
        markup.link(trade.name, "trades", id=trade.id),
        markup.stacked(
            f"{trade.side} {formats.number(trade.quantity, 0)} {trade.traded_as}",
            markup.quiet(", ".join(filter(None, [trade.setup, lots]))),
        ),
        markup.stacked(
            formats.day(trade.exit.day),
            markup.quiet(f"{formats.count(trade.days_held, 'day')}, {sentences.ended_as(trade)}"),
        ),
        tables.result(trade),
        markup.join(*map(markup.chip, tags), markup.tag("i", note) if note else ""),
    )


@st.fragment
def show(journal: core.Journal) -> None:
    workspace = session.workspace()
    with st.container(horizontal=True):
        words = st.text_input(
            "Search", placeholder="Search notes, tags and instruments", label_visibility="collapsed", width=320
        )
        sort_by = st.selectbox("Sort", list(core.journal.SortBy), label_visibility="collapsed", width=200)
    found = core.journal.list_closed(workspace, journal, words, core.journal.SortBy(str(sort_by)))
    table = st.container()
    shown = found[paging.first_row(len(found), f"trades {words} {sort_by}") :][: paging.PAGE]
    with table:
        if not shown:
            markup.show(markup.quiet("No position has all of those words." if words else "No closed position here."))
            return
        rows = (_row(each.trade, each.tags) for each in shown)
        markup.show(markup.table(rows, ("", "Position", "Closed", "Net P&L", "Tags and notes")))
