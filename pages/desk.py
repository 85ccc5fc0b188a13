"""Should I take this, and how big?"""

import streamlit as st

import core
from app import session, text
from app.widgets import board, clock, memories, stored_prices, verdict

SIDES = {"Best": None, "Long": core.Side.LONG, "Short": core.Side.SHORT}

workspace, book = session.workspace(), session.book()
symbols = core.symbols(workspace)
if not symbols:
    st.title("No prices yet", anchor=False)
    st.write("The Desk needs daily candles. Bring some in, or look around the simulated market first.")
    if st.button("Get prices", type="primary"):
        session.done(then="data")
    if st.button("Open the demo"):
        session.open_profile("demo")
        session.done()
    st.stop()

wanted = next(
    name
    for name in (st.query_params.get("symbol"), core.preference(workspace, "symbol"), symbols[0])
    if name in symbols
)
with st.container(horizontal=True, vertical_alignment="center"):
    symbol = st.selectbox(
        "Instrument", symbols, symbols.index(wanted), label_visibility="collapsed", width=170, key=f"symbol {wanted}"
    )
    st.query_params["symbol"] = symbol
    core.set_preference(workspace, "symbol", symbol)
    if symbol != wanted:
        st.rerun()
    price = st.container()
    side = st.segmented_control(
        "The case for", list(SIDES), default="Best", required=True, label_visibility="collapsed"
    )
    remembers = st.toggle("Memory", True, help="Off, the analyst sees no precedent or lesson. Your rules still hold.")
    if book.is_practice:
        clock.controls(symbol)

analysis = core.analyze(workspace, symbol, book.name, side=SIDES[side], memory=remembers)
with price:
    verdict.price_line(analysis)
verdict.stages(analysis)
if jump := analysis.standpoint.history.recent_jump:
    stored_prices.ask_about(jump)

board.show(analysis)
memories.remembered(analysis)
memories.cards(analysis.recall.foremost, analysis.hypothesis, "card")
models, recalled, stages = st.tabs(["Models", "All recalled", "Stages"])
with models:
    verdict.models(analysis)
with recalled:
    memories.cards(analysis.recall.memories, analysis.hypothesis, "recalled")
    if not analysis.recall.memories:
        text.show("Nothing was recalled.")
with stages:
    verdict.stage_reasons(analysis)
