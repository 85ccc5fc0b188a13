"""The Journal's filters: its dates, and a label of each kind."""

from datetime import date

import streamlit as st

import core
from app import markup, session

ALL, CHOSEN = "All dates", "Choose dates"
Grouping = core.journal.Grouping
NOT_IN_THE_MENU = (Grouping.ACCOUNT, Grouping.INSTRUMENT, Grouping.YEAR, Grouping.FINANCIAL_YEAR)


def dates(journal: core.Journal) -> tuple[date | None, date | None]:
    """The first and last day of selling."""
    today = session.workspace().date_in(journal.book)
    periods = core.journal.periods(journal, today)
    name = st.selectbox("Dates", [ALL, *periods, CHOSEN], label_visibility="collapsed", width=150)
    if name != CHOSEN:
        return periods.get(name, (None, None))
    first, last = (
        st.date_input(
            label, start, date(1990, 1, 1), today, format="DD/MM/YYYY", label_visibility="collapsed", width=130
        )
        for label, start in (("From", None), ("To", today))
    )
    return first, last


def _label(journal: core.Journal, grouping: core.journal.Grouping) -> str | None:
    labels = journal.offered[grouping]
    if len(labels) < 2:
        return None
    name, key = grouping.words, f"only {journal.book.name} {grouping}"
    unchosen = "All accounts" if grouping is Grouping.ACCOUNT else f"Any {name}"
    return st.selectbox(
        name.capitalize(), labels, None, placeholder=unchosen, label_visibility="collapsed", width=190, key=key
    )


def _condition(journal: core.Journal) -> str:
    """Empty if none is typed, or it cannot be read."""
    typed = st.text_input(
        "Entered when",
        placeholder="nifty close > nifty sma(close, 50)",
        help="Any condition, at the last close before a position's first entry.",
        key=f"only {journal.book.name} when",
        width=390,
    )
    with markup.refusals():
        return session.workspace().computable(typed).text if typed.strip() else ""
    return ""


def labels(journal: core.Journal) -> tuple[dict[core.journal.Grouping, str], str]:
    """The chosen labels, and the condition."""
    chosen = {grouping: _label(journal, grouping) for grouping in (Grouping.ACCOUNT, Grouping.INSTRUMENT)}
    when = ""
    in_the_menu = [grouping for grouping in journal.offered if grouping not in NOT_IN_THE_MENU]
    if any(len(journal.offered[grouping]) > 1 for grouping in in_the_menu):
        with st.popover("More filters", icon=":material/filter_list:"), st.container(horizontal=True, width=400):
            chosen |= {grouping: _label(journal, grouping) for grouping in in_the_menu}
            when = _condition(journal)
    return {grouping: label for grouping, label in chosen.items() if label}, when


def say(only: dict[core.journal.Grouping, str], when: str) -> None:
    chips = [*only.values(), *([f"At entry: {core.setups.parse_condition(when).reading}"] if when else [])]
    unknown = "A position whose prices cannot say is left out." if when else ""
    markup.show(markup.quiet("Only:"), *map(markup.chip, chips), markup.quiet(unknown))
