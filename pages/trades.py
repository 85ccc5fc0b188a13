"""What is open, what is at risk, and what do I place at my broker?"""

import streamlit as st

import core
from app import markup, session
from app.widgets.journal import tradebook_import, tradebook_questions
from app.widgets.shared import capital, paging, practice_clock, tonight
from app.widgets.trades import holdings_table, plans, tables, trade_view

SHADOWS_SHOWN = 10
FEW = 6  # positions that leave room for a trade's view below them

workspace, book = session.workspace(), session.book()
holdings = core.paper.list_holdings(workspace, book)
working = [] if book.is_tradebook else core.paper.positions(workspace, book)
ended = core.paper.ended_trades(workspace, book.name, limit=paging.PAGE)
running = core.paper.working_shadows(workspace, book.name)
newest = [now.trade for now in reversed(working)] + ended
chosen = st.query_params.get("id", "")
trade = newest[0] if newest and len(working) <= FEW and not book.is_tradebook else None
if chosen:
    with markup.refusals():
        if not (chosen.isascii() and chosen.isdecimal() and len(chosen) < 18):
            raise core.Refusal(f"“{chosen[:40]}” is not a trade's number. Choose a trade below.")
        trade = core.get_trade(workspace, int(chosen))

with st.container(horizontal=True, vertical_alignment="center"):
    tables.money(core.funds(workspace, book))
    if book.is_practice and (working or running):
        practice_clock.next_day()
if book.is_tradebook:
    with st.container(gap="xsmall", key="days-file"):
        tradebook_import.days_file()
        tradebook_questions.link()
        capital.ask(book)
tonight.at_the_broker()
above, view, below = st.container(), st.container(gap="xsmall"), st.container()
if book.is_tradebook:
    with below if trade else above:
        plans.show()
        if holdings:
            markup.show(markup.tag("b", "Holdings"))
            holdings_table.show(holdings)
if working:
    with above if len(working) <= FEW or not trade else below:
        table = st.container()
        shown = working[paging.first_row(len(working), "positions") :][: paging.PAGE]
        with table:
            tables.positions(shown)

if trade:
    st.query_params["id"] = str(trade.id)
    if trade.book != book.name and (trade.is_working or trade.seen_through > workspace.date_in(book)):
        markup.notice(f"Trade {trade.id} is not in this book, and had not ended by this book's date.")
        if trade.book in [each.name for each in core.list_books(workspace)] and st.button("Open its book"):
            session.open_book(trade.book)
            session.done()
    else:
        with view:
            trade_view.show(trade, book)

if any(each.entry for each in ended):
    markup.show(markup.link("Closed positions are in the Journal.", "journal", view="closed"))
elif not (holdings or working or running or ended):
    verb = "Plan" if book.is_tradebook else "Take"
    markup.show("This book has no trades yet.", markup.link(f"{verb} one on the Desk", "desk"))
if unfilled := [each for each in ended if not each.entry]:
    st.subheader("Recent orders that did not fill", anchor=False)
    tables.in_brief(unfilled)
if running:
    st.subheader("Plans you passed on", anchor=False)
    st.caption("Still followed with no money. Once one ends, it is in the Journal under Your choices.")
    tables.in_brief(running[::-1][:SHADOWS_SHOWN])
