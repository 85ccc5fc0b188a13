"""Stepping through tonight's shortlist on the Desk."""

from typing import NoReturn

import streamlit as st

import core
from app import markup, session
from app.widgets.shared import picks


def _listed() -> tuple[core.shortlist.Shortlist, int] | None:
    """The shortlist and this share's place in it, if the Scan led here and it is still tonight's."""
    if picks.STEPPING not in st.query_params:
        return None
    shortlist = core.shortlist.read_shortlist(session.workspace(), session.book())
    place = shortlist.place_of(st.query_params.get("symbol", ""))
    return None if place is None else (shortlist, place)


def is_on() -> bool:
    return picks.STEPPING in st.query_params


def _open(pick: core.shortlist.Pick) -> None:
    st.query_params.from_dict(
        {"profile": session.workspace().profile, "book": session.book().name, **picks.query(pick)}
    )


def _step(by: int) -> None:
    if listed := _listed():
        shortlist, place = listed
        _open(shortlist.picks[(place + by) % len(shortlist.picks)])


def done(message: str) -> NoReturn:
    """Ends a plan, a skip or a watch. On the shortlist it goes on to the next share, and after the last to the Scan."""
    if listed := _listed():
        shortlist, place = listed
        if (symbol := shortlist.picks[place].symbol) not in message:
            message = f"{symbol}: {message}"
        if not (following := shortlist.next_to_do(after=place)):
            session.done(message, then="scan")
        _open(following)
    session.done(message)


def _watch(pick: core.shortlist.Pick) -> None:
    way = "above tonight's high" if pick.side is core.Side.LONG else "below tonight's low"
    told = f"The Scan will tell you when it closes {way}."
    if st.button("Watch", shortcut="Alt+W", size="small", help=told, key=session.key("watch", pick.symbol, pick.day)):
        with markup.refusals():
            core.shortlist.watch(session.workspace(), session.book(), pick)
            done(told)


def _dots(shortlist: core.shortlist.Shortlist, place: int) -> markup.Html:
    dots = []
    for at, pick in enumerate(shortlist.picks):
        what = shortlist.done.get(pick.symbol, "")
        style = f"step {what} {'here' if at == place else ''}"
        dots.append(markup.tag("span", style=style, title=f"{pick.symbol} {what}".strip()))
    return markup.join(*dots, between="")


def show() -> None:
    """Nothing, unless the Scan's shortlist led here."""
    area = st.container()  # always there, so that what is below it keeps its place
    if not (listed := _listed()):
        st.query_params.pop(picks.STEPPING, None)
        return
    shortlist, place = listed
    pick = shortlist.picks[place]
    with area, st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="stepping"):
        markup.show(
            markup.link("Shortlist", "scan"),
            markup.tag("b", f"{place + 1} of {len(shortlist.picks)}"),
            _dots(shortlist, place),
            picks.what_was_done(shortlist, pick),
            markup.quiet(pick.industry or ""),
        )
        st.button("Back", shortcut="K", size="small", on_click=_step, args=(-1,))
        st.button("Next", shortcut="J", size="small", on_click=_step, args=(1,))
        _watch(pick)


def prepare_the_next() -> None:
    """Call last on the page, so that it does not slow this share's drawing."""
    if listed := _listed():
        shortlist, place = listed
        core.shortlist.prepare(session.workspace(), shortlist.picks[(place + 1) % len(shortlist.picks)])
