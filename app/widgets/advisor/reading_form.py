"""How a question about trades was read, as filters that the trader can change."""

from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

import streamlit as st

import core
from app import markup, session

NAMES = {
    "symbol": "Instrument",
    "exit": "Way of exit",
    "weekday": "Entered on",
    "after": "Previous trade",
    "duration": "Held",
}


def _choices(wanted: core.journal.Filter) -> dict[str, list[str]]:
    known = core.advisor.known_in(session.workspace(), session.book())
    own = {"symbol": sorted(known.symbols), "setup": known.setups, "tag": known.tags}
    left_out = {trait: [value for name, value in wanted.without if name == trait] for trait, _ in wanted.without}
    every = {**own, **core.advisor.CHOICES}
    return {
        trait: list(dict.fromkeys([*every.get(trait, ()), *getattr(wanted, trait), *left_out.get(trait, ())]))
        for trait in dict.fromkeys([*every, *wanted.traits, *left_out])
    }


def _filter(wanted: core.journal.Filter, key: str) -> core.journal.Filter:
    choices = _choices(wanted)
    picked: dict[str, Any] = {}
    with st.container(horizontal=True):
        for trait, options in choices.items():
            picked[trait] = tuple(
                st.multiselect(
                    NAMES.get(trait, trait.replace("_", " ").capitalize()),
                    options,
                    getattr(wanted, trait),
                    partial(core.advisor.label_of, trait),
                    placeholder="Any",
                    width=190,
                    key=f"{key} {trait}",
                )
            )
        if wanted.number:
            picked["number"] = tuple(st.multiselect("Trade", wanted.number, wanted.number, key=f"{key} number"))
    first, last = wanted.period or (date.min, date.max)
    earliest = date(1970, 1, 1)
    with st.container(horizontal=True):
        since = st.date_input(
            "Closed from",
            first if first >= earliest else None,
            earliest,
            format="DD/MM/YYYY",
            width=140,
            key=f"{key} from",
        )
        until = st.date_input(
            "To", None if last == date.max else last, earliest, format="DD/MM/YYYY", width=140, key=f"{key} to"
        )
        count = st.number_input("Only the last", 1, value=wanted.last, placeholder="All", width=140, key=f"{key} last")
        without = st.multiselect(
            "Leaving out",
            [(trait, value) for trait, options in choices.items() for value in options],
            wanted.without,
            lambda pair: core.advisor.label_of(*pair),
            placeholder="Nothing",
            width=260,
            key=f"{key} without",
        )
    when = st.text_input("Entered when", wanted.when, placeholder="nifty below its 50 dma", key=f"{key} when")
    period = (since or date.min, until or session.workspace().date_in(session.book())) if since or until else None
    return replace(wanted, **picked, without=tuple(without), period=period, last=count, when=when.strip())


def show(query: core.journal.Query, key: str) -> None:
    measures, groupings, orders = core.advisor.MEASURES, [None, *core.journal.Grouping], [None, *core.journal.Order]
    with st.form(key, border=False):
        with st.container(horizontal=True):
            measure = st.selectbox(
                "Figure",
                list(measures),
                list(measures).index(query.measure),
                measures.__getitem__,
                width=220,
                key=f"{key} measure",
            )
            grouping = st.selectbox(
                "By",
                groupings,
                groupings.index(query.grouping),
                lambda each: each.words if each else "nothing",
                width=190,
                key=f"{key} by",
            )
            order = st.selectbox(
                "Order",
                orders,
                orders.index(query.order),
                lambda each: f"{each} first" if each else "as it comes",
                width=190,
                key=f"{key} order",
            )
        wanted = _filter(query.filter, key)
        if st.form_submit_button("Answer this instead", type="primary"):
            with markup.refusals():
                can_be_ordered = grouping or measure is core.journal.Measure.TRADE
                order = order if can_be_ordered else None
                changed = core.journal.Query(wanted, measure, grouping, order, query.most if order else None)
                core.advisor.ask_query(session.workspace(), changed, session.book().name)
                session.done()
