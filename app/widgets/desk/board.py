"""The middle of the Desk: the chart and its memories, beside the verdict and its ticket or the trade that is open."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import core
from app import markup, session
from app.charts import price
from app.widgets.desk import hypothesis, memories, open_trade, ticket, ticket_boxes, what_if
from app.widgets.desk.ticket_boxes import Boxes
from app.widgets.memory import thumbs

HEIGHT = "clamp(24rem, 100vh - 20rem, 60rem)"
HEIGHT_OVER_MEMORIES = "clamp(21rem, 100vh - 33rem, 50rem)"
NOT_KEPT = "level not kept"
HEAD_START = 0.1  # seconds
Remember = Callable[[], core.desk.Remembered]


def _orders_placed() -> int:
    return core.paper.count_placed(session.workspace(), session.book().name)


def show(
    analysis: core.Analysis,
    remember: Remember | None = None,
    what_if_place: DeltaGenerator | None = None,
    instead_of_a_ticket: str = "",
) -> None:
    """Draws the board, and the ticket's what-if in `what_if_place`. Blind practice does not `remember`."""
    _board(analysis, remember, what_if_place, instead_of_a_ticket, _orders_placed())


def _alerts(symbol: str) -> price.Alerts:
    workspace, book = session.workspace(), session.book()

    def doing(act: Callable[[], object]) -> None:
        try:
            act()
        except core.Refusal as refusal:
            st.session_state[NOT_KEPT] = str(refusal)

    return price.Alerts(
        core.scan.price_alerts(workspace, symbol, book.name),
        keep=lambda level: doing(lambda: core.scan.add_alert(workspace, symbol, f"{level:.2f}", book.name)),
        remove=lambda number: doing(lambda: core.scan.remove_alert(workspace, number)),
    )


def _chart(analysis: core.Analysis, levels: list[price.Level]) -> None:
    snapshot, book, blind = analysis.snapshot, session.book(), session.blind()
    history = analysis.standpoint.history
    price.price_chart(
        history.chart(len(history.candles)),
        levels,
        core.list_trades(session.workspace(), book.name, symbol=snapshot.symbol),
        symbol=snapshot.symbol,
        setup=core.prices.setup_in_view(session.workspace(), analysis),
        series=book.name if blind else f"{book.name} {snapshot.symbol}",
        height=HEIGHT if blind else HEIGHT_OVER_MEMORIES,
        tick=float(snapshot.instrument.tick(snapshot.day, snapshot.close)),
        forecast_range=analysis.forecast.price_range(float(snapshot.close)),
        alerts=None if blind else _alerts(snapshot.symbol),
        blind_from=blind.start if blind else None,
    )
    if refused := st.session_state.pop(NOT_KEPT, None):
        markup.notice(refused, kind="error")


@contextmanager
def _while_the_chart_is_drawn(analysis: core.Analysis) -> Iterator[None]:
    """A browser paints nothing while parts of the page keep arriving, so another day or share gets a head start."""
    shown, until = (analysis.snapshot.symbol, analysis.snapshot.day), time.monotonic() + HEAD_START
    is_another = st.session_state.get("chart shown", shown) != shown
    st.session_state["chart shown"] = shown
    yield
    if is_another:
        time.sleep(max(until - time.monotonic(), 0))


def _new_trade(analysis: core.Analysis, boxes: Boxes | None, instead: str) -> ticket.Edited:
    if boxes is None:
        markup.notice(instead)
        return ticket.Edited()
    with st.container(border=True, gap="xsmall", key="ticket"):
        return ticket.ticket(analysis, boxes)


def _on_this_scale(analysis: core.Analysis, symbol: str, levels: list[price.Level]) -> list[price.Level]:
    """An ETF's levels are not on its index's scale, so the index's own plan is drawn in their place."""
    if symbol == analysis.snapshot.symbol:
        return levels
    plan = analysis.hypothesis.plan
    return [replace(each, price=getattr(plan, each.name.lower()), on_drag=None) for each in levels[:3]]


def _hypothesis(analysis: core.Analysis, remembered: core.desk.Remembered | None) -> None:
    if remembered:
        with st.container(key="hypothesis"):
            hypothesis.hypothesis(analysis, [card.recalled.memory.id for card in remembered.cards])
        thumbs.cautions(analysis)


@st.fragment
def _board(
    analysis: core.Analysis,
    remember: Remember | None,
    what_if_place: DeltaGenerator | None,
    instead: str,
    orders_when_drawn: int,
) -> None:
    """A fragment, so that editing the ticket moves the chart's lines and the what-if without analysing again."""
    if _orders_placed() != orders_when_drawn:  # the click was on a ticket that has gone, so say why it did nothing
        session.done("Another tab has just placed an order in this book, so nothing was done here. Look again first.")
    trade, is_real = analysis.standpoint.trade, session.book().is_tradebook
    working = trade if trade and trade.is_working else None
    boxes = None if instead else ticket_boxes.read(analysis)
    left, right = (column.container(gap="xsmall") for column in st.container(key="board").columns([1.5, 1]))
    levels = []
    if working:
        with right:
            if not is_real:
                open_trade.show(working, analysis.standpoint.lesson)
            edited_levels = open_trade.at_the_broker(working) if is_real else open_trade.manage(working)
        levels = _on_this_scale(analysis, working.symbol, edited_levels)
    elif boxes:
        levels = _on_this_scale(analysis, boxes.order.symbol, ticket_boxes.levels(analysis, boxes))
    with left:  # first, since it is what the trader looks at first
        _chart(analysis, levels)
    with _while_the_chart_is_drawn(analysis):
        remembered = remember() if remember else None
    with right:
        if trade and not working:
            open_trade.show(trade, analysis.standpoint.lesson)
        _hypothesis(analysis, remembered)
        another = "Another trade today" if session.blind() else hypothesis.in_short(analysis)
        with st.expander(another, key="another") if working else nullcontext():
            edited = _new_trade(analysis, boxes, instead)
    if remembered:
        with left:
            memories.show(analysis, remembered)
    if what_if_place:
        with what_if_place.container():
            what_if.show(analysis, edited.order, edited.what_if)
