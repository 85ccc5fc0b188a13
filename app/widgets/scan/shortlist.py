"""Tonight's few charts, each with its plan."""

from collections import Counter
from html import escape

import streamlit as st

import core
from app import markup, session
from app.charts import small
from app.widgets.shared import picks
from core import formats


def _industry(pick: core.shortlist.Pick, industries: list[core.scan.Industry]) -> str:
    places = {industry.name: place for place, industry in enumerate(industries, 1)}
    if pick.industry not in places:
        return pick.industry or ""
    return f"{pick.industry}, {formats.nth(places[pick.industry])} of {len(places)}"


def _levels(pick: core.shortlist.Pick) -> str:
    levels = {"Stop": pick.stop, "Target": pick.target}
    return " · ".join(f"{name} {formats.number(price)}" for name, price in levels.items() if price)


def _card(
    pick: core.shortlist.Pick, shortlist: core.shortlist.Shortlist, industry: str, said_above: list[str]
) -> markup.Html:
    query = picks.query(pick)
    change = markup.signed(formats.percent(pick.change, 1, signed=True), round(pick.change, 3))
    name = markup.tag("span", markup.tag("b", markup.link(pick.symbol, "desk", **query)), change)
    chart = small.plan(core.shortlist.candles_of(session.workspace(), pick), pick)
    address = escape(session.address("desk", **query))
    chips = [
        picks.what_was_done(shortlist, pick),
        markup.chip("Next order", "open-book") if pick.is_ordered else "",
        "" if pick.is_advised else markup.chip("Desk: no trade"),
        *(markup.chip(caution, "warning") for caution in pick.cautions),
    ]
    return markup.tag(
        "div",
        markup.tag("div", name, markup.quiet(pick.setup), style="spread"),
        markup.Html(f'<a href="{address}" target="_self" tabindex="-1" aria-hidden="true">{chart}</a>'),
        markup.tag("div", "No size" if pick.order in said_above else markup.phrased(pick.order)),
        markup.tag("div", markup.quiet(_levels(pick))),
        markup.tag("div", markup.quiet(industry), style="one-line", title=industry),
        markup.tag("div", *chips),
        style="dealt-with" if pick.symbol in shortlist.done else "",
    )


def _where_from(has_own: bool) -> str:
    if has_own:
        return "From your own setups."
    own = markup.link("Save a setup of your own", "setups")
    return markup.join("From the built-in setups.", own, "and it takes their place.")


def _headline(shortlist: core.shortlist.Shortlist, has_own: bool, is_old: bool) -> str:
    if not shortlist.picks:
        return "Nothing tonight from your setups." if has_own else "Nothing tonight from the built-in setups."
    if not shortlist.next_to_do():
        return f"Done for tonight: {shortlist.tally}."
    when = f"from {formats.day(max(pick.day for pick in shortlist.picks))}" if is_old else "for tonight"
    return f"{formats.count(len(shortlist.picks), 'chart')} {when}{shortlist.tally and f': {shortlist.tally}'}."


def heading(shortlist: core.shortlist.Shortlist, *, is_old: bool) -> None:
    has_own = bool(core.setups.saved_setups(session.workspace()))
    markup.show(
        markup.tag("div", _headline(shortlist, has_own, is_old), style="big"),
        markup.quiet(_where_from(has_own)) if shortlist.picks else "",
    )
    first = shortlist.next_to_do()
    if first and st.button("Carry on" if shortlist.done else "Step through them", type="primary", shortcut="J"):
        session.done(then="desk", **picks.query(first))


def charts(shortlist: core.shortlist.Shortlist, industries: list[core.scan.Industry]) -> None:
    """A reason that leaves several charts with no size is given once."""
    reasons = Counter(pick.order for pick in shortlist.picks if not pick.has_size)
    shared = [reason for reason, count in reasons.items() if count > 1]
    cards = [_card(pick, shortlist, _industry(pick, industries), shared) for pick in shortlist.picks]
    with st.container(key="shortlist"):
        for reason in shared:
            markup.notice(f"{reasons[reason]} of these have no size.", markup.phrased(reason), kind="warning")
        if cards:
            markup.show(markup.tag("div", *cards, style="charts"))
