"""The open book's capital, limits and broker's rates, and renaming, emptying or deleting it."""

from decimal import Decimal
from functools import partial

import streamlit as st

import core
from app import markup, session
from app.widgets.shared import confirm, fields


def _broker(rates: core.paper.Broker) -> core.paper.Broker:
    def rate(label: str, value: Decimal, step: float) -> Decimal:
        return Decimal(str(st.number_input(label, value=float(value), step=step, format="%g")))

    brokerage = {}
    for column, product in zip(st.columns(3), ("delivery", "intraday", "futures"), strict=True):
        with column:
            brokerage[f"{product}_percent"] = rate(
                f"{product.title()}, % of an order", getattr(rates, f"{product}_percent"), 0.01
            )
            brokerage[f"{product}_cap"] = rate(f"{product.title()}, at most ₹", getattr(rates, f"{product}_cap"), 1.0)
    left, right = st.columns(2)
    with left:
        dp = fields.optional_number(
            "DP, ₹ a scrip a selling day",
            None if rates.dp is None else float(rates.dp),
            session.key("dp", rates.dp),
            placeholder="By date: 15.34 today",
            help=core.advisor.glossary.meaning("DP"),
        )
    with right:
        carry = rate("Futures carry, % a year", rates.carry_percent, 0.5)
    st.caption(f"Carry: {core.advisor.glossary.meaning('carry')}")
    return core.paper.Broker(**brokerage, dp=None if dp is None else Decimal(str(dp)), carry_percent=carry)


def _rename(workspace: core.Workspace, book: core.Book) -> None:
    def act(name: str) -> str:
        return f"The book {book.name} is now {core.paper.rename_book(workspace, book.name, name).name}."

    confirm.ask_for_name("Rename this book", book.name, "Rename it", act, then=session.open_book)


def _empty(workspace: core.Workspace, book: core.Book) -> None:
    def act() -> str:
        core.backup(workspace)
        core.tradebook.empty_tradebook(workspace, book.name)
        return "The book is empty."

    lines = [
        "Its files, typed fills, trades and your answers go, and its lessons are withdrawn. A backup is made first.",
        "Notes, tags, stops and pictures return if you import the trades again. One file can be undone on the Journal.",
    ]
    confirm.ask("Empty this book?", lines, "Empty it", act)


def _delete(workspace: core.Workspace, book: core.Book) -> None:
    def act() -> str:
        core.backup(workspace)
        core.paper.delete_book(workspace, book.name)
        return f"The book {book.name} is deleted."

    held = core.paper.book_contents(workspace, book.name)
    lines: list[str] = [markup.join("The book", markup.tag("b", book.name), f"goes, with {held}.")]
    if held.memories:
        lines.append("Its lessons and decisions will no longer be recalled, or count in any figure.")
    lines.append("The profile is backed up first, so you can go back.")
    confirm.ask("Delete this book?", lines, "Delete it", act, then=lambda: session.open_book("live"))


def _changes(book: core.Book) -> None:
    actions = {"Rename this book": _rename, "Delete this book": _delete}
    if book.is_tradebook:
        actions["Empty this book"] = _empty
    with st.container(horizontal=True):
        pressed = [action for label, action in actions.items() if st.button(label, key=session.key(label))]
    if pressed:
        pressed[0](session.workspace(), book)


def new_real_book() -> None:
    """For a trader who has no tradebook to import yet."""
    with st.expander("New real book"), st.form(session.key("new real book"), border=False):
        st.caption("Plan on the Desk, trade at your broker, then type the fill or drop in the day's file.")
        name = st.text_input("Its name", "broker")
        capital = st.number_input("Cash at your broker, ₹", value=None, step=100_000)
        if st.form_submit_button("Start the real book", type="primary"):
            with markup.refusals():
                if capital is None:
                    raise core.Refusal("Type the cash that you trade with.")
                start = partial(core.tradebook.start_real_book, session.workspace(), name, capital)
                session.open_book(confirm.once(("new real book", name), start).name)
                session.done(then="desk")


def show(book: core.Book) -> None:
    """The book's settings, and what else can be done to it."""
    with st.form(session.key("book"), border=False):
        columns = st.columns(2)
        capital = columns[0].number_input(
            "Starting capital, ₹", value=float(book.capital), step=100_000.0, format="%.0f"
        )
        slippage = columns[1].number_input(
            "Slippage, basis points",
            value=float(book.slippage_bps),
            step=1.0,
            format="%g",
            help="Lost on each market fill. 10 is 0.1%.",
        )
        risk = columns[0].number_input(
            "Risk a trade, % of equity",
            value=float(book.risk_percent),
            step=0.25,
            format="%g",
            help="The ticket is sized to it.",
        )
        open_risk = columns[1].number_input(
            "Total open risk, % of equity",
            value=float(book.open_risk_percent),
            step=1.0,
            format="%g",
            help="Over all working trades.",
        )
        with st.expander("The broker's rates"):
            broker = _broker(book.broker)
            st.caption(
                "They apply to later fills, and a new book starts with the live book's. Taxes follow the trade date."
            )
        if st.form_submit_button("Save the book's settings"):
            with markup.refusals():
                core.change_book(
                    session.workspace(),
                    book.name,
                    capital=None if book.is_tradebook and capital == float(book.capital) else capital,
                    slippage_bps=slippage,
                    risk_percent=risk,
                    open_risk_percent=open_risk,
                    broker=broker,
                )
                session.done("Saved.")
    if book.is_practice or book.is_tradebook:
        _changes(book)
