"""Trades that need the trader: those that wait, and those that the stored candles contradict."""

from collections.abc import Sequence

import streamlit as st

import core
from app import markup, sentences, session

MOST_NAMED = 8


def trades_in(books: Sequence[core.Book], *, waiting: bool = True) -> None:
    """A line for each cause, with links to the trades."""
    workspace = session.workspace()
    flagged = [trade for book in books for trade in core.paper.contradicted(workspace, book.name)]
    if flagged:
        links = [markup.link(trade.name, "trades", id=trade.id) for trade in flagged[:MOST_NAMED]]
        more = f"and {len(flagged) - MOST_NAMED} more" if flagged[MOST_NAMED:] else ""
        said = "The stored candles now give another result. Choose which stands:"
        markup.notice(said, markup.join(*links, between=", "), more, kind="warning")
    for book in books if waiting else ():
        for trade, obstacle in core.paper.waiting_trades(workspace, book)[:MOST_NAMED]:
            way_on = markup.link("Open it to go on.", "trades", id=trade.id)
            markup.notice(sentences.waiting_line(trade, obstacle), way_on, kind="warning")


def offer_to_settle_again(trade: core.Trade) -> None:
    workspace = session.workspace()
    offer = core.paper.offer_for(workspace, trade)
    if offer is None:
        return
    markup.notice(
        markup.stacked("The stored candles have changed, and now give another result.", sentences.trade_line(offer)),
        kind="warning",
    )
    key = f"{trade.id} {hash((offer.status, tuple(offer.fills)))}"
    with st.container(horizontal=True), markup.refusals():
        if st.button("Settle it again", type="primary", key=f"settle again {key}"):
            session.done(sentences.trade_line(core.paper.settle_again(workspace, trade.id)))
        if st.button("Keep it as it is", key=f"keep {key}"):
            session.done(sentences.trade_line(core.paper.settle_again(workspace, trade.id, keep=True)))
