"""Should I take this, and how big?"""

import streamlit as st

import core
from app import markup, session
from app.widgets.data import questions
from app.widgets.desk import board, forecasts, hypothesis, setup_records
from app.widgets.journal import tradebook_import
from app.widgets.memory import cards, thumbs
from app.widgets.shared import practice_clock
from app.widgets.trades import attention

SIDES = {"Best": None, "Long": core.Side.LONG, "Short": core.Side.SHORT}

workspace, book = session.workspace(), session.book()
symbols = core.symbols(workspace)
if not symbols:
    st.title("No prices yet", anchor=False)
    st.write("The Desk needs daily candles. Your broker's tradebook needs none, and gives you a Journal at once.")
    if st.button("Get prices", type="primary"):
        session.done(then="data")
    tradebook_import.offer()
    if st.button("Open the demo"):
        session.open_profile("demo")
        session.done()
    st.stop()

with st.container(horizontal=True, vertical_alignment="center"):
    symbol = session.pick_symbol(symbols)
    price = st.container()
    side = st.segmented_control(
        "The case for", list(SIDES), default="Best", required=True, label_visibility="collapsed"
    )
    remembers = st.toggle("Memory", True, help="Off, the analyst sees no precedent or lesson. Your rules still hold.")
    if book.is_practice:
        practice_clock.controls(symbol)
    several = st.container(width="content")

with several:
    setup = setup_records.choose(symbol, SIDES[side])
analysis = core.analyze(workspace, symbol, book.name, side=SIDES[side], memory=remembers, setup=setup)
with price:
    hypothesis.price_line(analysis)
with st.container(horizontal=True, vertical_alignment="center"):
    with st.container(gap="xsmall"):
        hypothesis.stages(analysis)
    thumbs.ask(analysis, "hypothesis", core.teaching.Category.DIRECTION)
working = analysis.standpoint.trade
if working and (obstacle := core.paper.held_up_by(workspace, book, working)):
    questions.ask_about(obstacle, working)
elif jump := analysis.standpoint.history.recent_jump:
    questions.ask_about(jump)
attention.trades_in([book], waiting=False)

middle, remembered = st.container(), st.container(gap="xsmall")
parts = core.desk.parts_played(workspace, analysis)
what_if, models, records, compared, recalled, stages = st.tabs(
    ["What if", "Models", "Setups", "With and without memory", "All recalled", "Stages"]
)
with middle:
    board.show(analysis, what_if.empty())
with remembered:
    cards.remembered(analysis)
    cards.cards(analysis.recall.foremost, analysis.hypothesis, parts, "card")
with models:
    forecasts.today(analysis)
with records:
    setup_records.show(analysis)
with compared:
    cards.with_and_without(analysis)
with recalled:
    cards.cards(analysis.recall.memories, analysis.hypothesis, parts, "recalled")
    if not analysis.recall.memories:
        markup.show("Nothing was recalled.")
with stages:
    hypothesis.stage_reasons(analysis)
