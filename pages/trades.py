"""What is open, and how do I close it?"""

import streamlit as st

import core
from app import charts, session, text, words
from app.widgets import clock, close_form, memories, paging, stored_prices, trades

workspace, book = session.workspace(), session.book()
listed = sorted(core.list_trades(workspace, book.name), key=lambda each: (each.is_working, each.id), reverse=True)
chosen, trade = st.query_params.get("id", ""), listed[0] if listed else None
if chosen:
    with text.refusals():
        trade = core.get_trade(workspace, int(chosen[:18]) if chosen.isdecimal() else 0)

if trade:
    st.query_params["id"] = str(trade.id)
    is_here, lesson = trade.book == book.name, core.lesson_of(workspace, trade.id)
    if not is_here and (trade.is_working or trade.seen_through > workspace.date_in(book)):
        text.notice(f"Trade {trade.id} is not in this book, and had not ended by this book's date.")
        if trade.book in [each.name for each in core.list_books(workspace)] and st.button("Open its book"):
            session.open_book(trade.book)
            session.done()
    else:
        text.show(text.tag("span", words.trade_line(trade), style="big"))
        left, right = st.columns([1.3, 1])
        with left:
            levels = trade.cost, trade.stop, trade.target
            rows = core.candles_around(workspace, trade, book)
            if rows.empty:
                text.notice("Its prices are no longer stored, so there is no chart.")
            else:
                charts.price_chart(rows, levels, [trade], height=400)
            trades.facts(trade)
        with right:
            if jump := core.held_up_by(workspace, book, trade):
                st.write("This trade is waiting for your answer.")
                stored_prices.ask_about(jump)
            elif trade.is_working:
                close_form.show(trade, book)
            elif lesson:
                memories.in_full(lesson, link_to_trade=False)
                if is_here and book.is_practice and st.button("Jump to the next similar day", type="primary"):
                    clock.jump(trade.symbol, core.Jump.SIMILAR_DAY, then="desk")
                if not trade.is_replayed:
                    close_form.add_note(trade)
            close_form.correct_prices(trade)
            if st.button(f"Open {trade.symbol} on the Desk"):
                session.done(then="desk", symbol=trade.symbol)

st.subheader("This book's trades", anchor=False)
if listed:
    trades.listing(listed[paging.first_row(len(listed)) :][: paging.PAGE])
else:
    text.show("None yet.", text.link("Take one on the Desk", "desk"))
