"""The Lab's question of the rank: did the shares that it put first go on to lead?"""

from datetime import date

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import core
from app import markup, session
from app.charts import lab
from core import formats

ROUND_TRIP = 0.0025  # about what a delivery trade pays in charges


def _headline(record: core.lab.RankRecord) -> str:
    worst, best = record.fifths[0], record.fifths[-1]
    if not (record.has_skill and best and worst):
        return "On these prices, the rank has done no better than chance."
    return (
        f"Its best fifth beat the middle share over the next five days {formats.percent(best.led.mean)} of the time, "
        f"and its worst fifth {formats.percent(worst.led.mean)}."
    )


def _money(best: core.lab.Fifth) -> str:
    lead = f"The best fifth made {formats.gain(best.lead.mean * 100_000)} a week on ₹1 lakh against the average share"
    if best.lead.low <= 0:
        return f"{lead}, which could be chance. So use it to choose among signals, and not as a signal."
    if best.lead.mean < ROUND_TRIP:
        return f"{lead}. That is less than a trade's charges, so use it to choose among signals, and not as a signal."
    return f"{lead}, before charges."


def show(head: DeltaGenerator) -> None:
    workspace, book = session.workspace(), session.book()
    years = list(range(workspace.date_in(book).year, 1999, -1)) or [2000]
    usual = years.index(2015) if 2015 in years else len(years) - 1
    since = head.selectbox("From", years, usual, "From {}".format, label_visibility="collapsed", width=140)
    try:
        record = core.lab.rank_record(workspace, book, date(since, 1, 1))
    except core.Refusal as refusal:
        markup.notice(str(refusal), markup.link("Open the Data page", "data"))
        return
    markup.show(markup.tag("h3", _headline(record)))
    if record.has_skill and (best := record.fifths[-1]):
        markup.show(
            _money(best), "In a setup, rank by", markup.tag("code", "model_rank"), markup.link("Try it", "setups")
        )
    left, right = st.columns(2)
    with left:
        st.subheader("How often each fifth beat the middle share", anchor=False)
        lab.rank_fifths(record)
    with right:
        st.subheader("Rank correlation with the next five days", anchor=False)
        lab.rank_by_year(record)
    correlation = record.correlation
    spread = f" ({correlation.ends(lambda end: formats.number(end, 3))})" if correlation.has_interval else ""
    st.caption(
        f"From {formats.day(record.first)} to {formats.day(record.last)} the correlation was "
        f"{formats.number(correlation.mean, 3)}{spread}, where 0 is chance. "
        "Each January's model saw only earlier years. Gains run from the next open to the fifth close. "
        "A bar is grey if chance could explain it."
    )
