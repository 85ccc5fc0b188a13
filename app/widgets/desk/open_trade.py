"""The Desk's line about the trade that is working in this instrument, or that has just ended."""

import streamlit as st

import core
from app import markup, sentences, session


def show(trade: core.Trade, lesson: core.Memory | None) -> None:
    now = core.paper.position(session.workspace(), session.book(), trade) if trade.is_working else None
    said = [sentences.trade_line(trade)]
    if now and trade.stop:
        said.append(f"{core.paper.levels_in_words(trade.stop, trade.target).capitalize()}.")
    if now and now.gain is not None:
        said.append(markup.join(markup.signed(sentences.result(now.gain, now.r), now.gain), "so far."))
    said += [markup.chip(f"Came true: {condition.text}", "warning") for _, condition in (now.come_true if now else [])]
    with st.container(horizontal=True, vertical_alignment="center"):
        markup.notice(*said)
        if st.button("Read the lesson" if lesson else "Close or change…", key="position"):
            session.done(then="trades", id=trade.id)
