"""The middle of the Desk: the chart and its memories, beside the verdict and its ticket or the trade that is open."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import core
from app import markup, session
from app.charts import price
from app.widgets.desk import hypothesis, memories, open_trade, ticket, what_if
from app.widgets.memory import thumbs

HEIGHT = "clamp(24rem, 100vh - 20rem, 60rem)"
HEIGHT_OVER_MEMORIES = "clamp(21rem, 100vh - 33rem, 50rem)"
NOT_KEPT = "level not kept"


def _orders_placed() -> int:
    return core.paper.count_placed(session.workspace(), session.book().name)


def show(
    analysis: core.Analysis,
    remembered: core.desk.Remembered | None = None,
    what_if_place: DeltaGenerator | None = None,
    instead_of_a_ticket: str = "",
) -> None:
    """Draws the board, and the ticket's what-if in `what_if_place`. Blind practice has no `remembered`."""
    _board(analysis, remembered, what_if_place, instead_of_a_ticket, _orders_placed())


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


def _new_trade(analysis: core.Analysis, instead: str) -> ticket.Edited:
    if instead:
        markup.notice(instead)
        return ticket.Edited(analysis.snapshot.symbol, [])
    with st.container(border=True, gap="xsmall", key="ticket"):
        return ticket.ticket(analysis)


def _hypothesis(analysis: core.Analysis, remembered: core.desk.Remembered | None) -> None:
    if remembered:
        with st.container(key="hypothesis"):
            hypothesis.hypothesis(analysis, [card.recalled.memory.id for card in remembered.cards])
        thumbs.cautions(analysis)


@st.fragment
def _board(
    analysis: core.Analysis,
    remembered: core.desk.Remembered | None,
    what_if_place: DeltaGenerator | None,
    instead: str,
    orders_when_drawn: int,
) -> None:
    """A fragment, so that editing the ticket moves the chart's lines and the what-if without analysing again."""
    if _orders_placed() != orders_when_drawn:  # the click was on a ticket that has gone, so say why it did nothing
        session.done("Another tab has just placed an order in this book, so nothing was done here. Look again first.")
    where = analysis.standpoint
    left, right = st.container(key="board").columns([1.5, 1])
    with right, st.container(gap="xsmall"):
        is_real = session.book().is_tradebook
        if where.trade and not (is_real and where.trade.is_working):
            open_trade.show(where.trade, where.lesson)
        if where.trade and where.trade.is_working:
            levels = open_trade.at_the_broker(where.trade) if is_real else open_trade.manage(where.trade)
            _hypothesis(analysis, remembered)
            with st.expander(
                "Another trade today" if session.blind() else hypothesis.in_short(analysis), key="another"
            ):
                edited = _new_trade(analysis, instead)
            is_on_this_chart = where.trade.symbol == analysis.snapshot.symbol
        else:
            _hypothesis(analysis, remembered)
            edited = _new_trade(analysis, instead)
            levels, is_on_this_chart = edited.levels, edited.symbol == analysis.snapshot.symbol
    if not is_on_this_chart:  # an ETF's levels are not on its index's scale
        plan = analysis.hypothesis.plan
        levels = [replace(each, price=getattr(plan, each.name.lower()), on_drag=None) for each in levels[:3]]
    with left, st.container(gap="xsmall"):
        _chart(analysis, levels)
        if remembered:
            memories.show(analysis, remembered)
    if what_if_place:
        with what_if_place.container():
            what_if.show(analysis, edited.order, edited.what_if)
