"""Should I take this, and how big?"""

from functools import cache

import streamlit as st

import core
from app import session
from app.widgets.data import questions
from app.widgets.desk import blind, board, hypothesis, setup_records, stepping, workings
from app.widgets.memory import cards, thumbs
from app.widgets.shared import practice_clock
from app.widgets.trades import attention

SIDES = {"Best": None, "Long": core.Side.LONG, "Short": core.Side.SHORT}

workspace, book = session.workspace(), session.book()
symbols = core.symbols(workspace)
if practising := core.blind_practice.session_of(workspace, book):
    if not practising.ended_on:
        blind.desk(practising)
        st.stop()
    blind.score(practising)

stepping.show()
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    symbol = session.pick_symbol(symbols)
    price = st.container(key="price-line")
    side = st.segmented_control(
        "The case for",
        list(SIDES),
        default="Best",
        required=True,
        label_visibility="collapsed",
        key=f"side {symbol}" if stepping.is_on() else None,
    )
    remembers = st.toggle("Memory", True, help="Off, no past trade or lesson is weighed. Your rules still hold.")
    if book.is_practice:
        practice_clock.controls(symbol)
    if not practising:
        blind.offer()
    several = st.container(width="content")

with st.container():
    ordered = None if SIDES[side] else setup_records.from_the_account(symbol)
with several:
    setup, quantity = ordered or (setup_records.choose(symbol, SIDES[side]), None)
analysis = core.analyze(
    workspace, symbol, book.name, side=SIDES[side], memory=remembers, setup=setup, quantity=quantity
)
with price:
    hypothesis.price_line(analysis)
with st.container(gap="xsmall"):
    hypothesis.troubles(analysis)
    working = analysis.standpoint.trade
    if working and (obstacle := core.paper.held_up_by(workspace, book, working)):
        questions.ask_about(obstacle, working)
    elif jump := analysis.standpoint.history.recent_jump:
        questions.ask_about(jump)
    attention.trades_in([book], waiting=False)
    cards.correction(analysis)

remember = cache(lambda: core.desk.remembered(workspace, analysis))  # once the chart is on its way
middle = st.container()
if not remembers:
    workings.with_and_without(analysis)
foot = st.container(horizontal=True, wrap=False)
detail = foot.expander("How it got here", key="detail", on_change="rerun")
with detail:
    what_if_place = workings.show(analysis, remember()) if detail.open else None
with middle:
    board.show(analysis, remember, what_if_place)
with foot:
    rated = session.key("hypothesis", symbol, analysis.snapshot.day, analysis.hypothesis.plan.side, setup)
    thumbs.ask(analysis, rated, core.teaching.Category.DIRECTION)
core.upkeep.set_preference(workspace, "symbol", symbol)
stepping.prepare_the_next()
