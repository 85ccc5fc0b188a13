"""Should I take this, and how big?"""

import streamlit as st

import core
from app import charts, session, text
from app.widgets import clock, memories, stored_prices, ticket, verdict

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
where, plan, trade = analysis.standpoint, analysis.hypothesis.plan, analysis.standpoint.trade
held = trade if trade and trade.is_working else None
with price:
    verdict.price_line(analysis)
verdict.stages(analysis)
if jump := where.history.recent_jump:
    stored_prices.ask_about(jump)

left, right = st.columns([1.3, 1])
with left:
    charts.price_chart(
        where.history.chart(100),
        (held.cost, held.stop, held.target) if held else (plan.entry, plan.stop, plan.target),
        [each for each in core.list_trades(workspace, book.name) if each.symbol == symbol and each.basis == 1],
        analysis.forecast.price_range(float(analysis.snapshot.close)),
        height=480,
    )
with right, st.container(gap="xsmall"):
    if trade:
        ticket.position(trade, where.lesson)
        st.caption("For a new trade today:")
    verdict.hypothesis(analysis)
    with st.expander("Another ticket") if trade else st.container(border=True, gap="xsmall", key="ticket"):
        ticket.ticket(analysis)

memories.remembered(analysis)
memories.cards(analysis.recall.memories[:3], analysis.hypothesis, "card")
models, recalled, stages = st.tabs(["Models", "All recalled", "Stages"])
with models:
    verdict.models(analysis)
with recalled:
    memories.cards(analysis.recall.memories, analysis.hypothesis, "recalled")
    if not analysis.recall.memories:
        text.show("Nothing was recalled.")
with stages:
    verdict.stage_reasons(analysis)
