"""A profile's books, and changes to their capital, limits and rates."""

from dataclasses import replace

from core.base.errors import Refusal
from core.base.money import Price, positive_amount
from core.paper import settlement
from core.trading import books
from core.trading.books import Book
from core.trading.charges import Broker
from core.workspace import Workspace


def list_books(workspace: Workspace) -> list[Book]:
    """The live book first, then the others in the order they were made."""
    return books.every(workspace.store)


def get_book(workspace: Workspace, name: str) -> Book:
    """By its name, in any case. Refused if there is none."""
    return books.get(workspace.store, name)


def change_book(
    workspace: Workspace,
    name: str,
    *,
    capital: Price | None = None,
    slippage_bps: float | None = None,
    risk_percent: float | None = None,
    open_risk_percent: float | None = None,
    broker: Broker | None = None,
) -> Book:
    """`capital` is what the book started with. New rates apply to later fills, and never to those already made."""
    with workspace.store.write():
        settlement.settle(workspace, name)
        before = book = books.get(workspace.store, name)
        if capital is not None:
            book = replace(book, capital=positive_amount(capital, "capital"), is_capital_stated=True)
        if book.capital < before.capital and not book.is_tradebook and settlement.funds(workspace, book).free_cash < 0:
            raise Refusal("That capital would not cover the book's losses and what its trades tie up. Give more.")
        book = replace(
            book,
            slippage_bps=book.slippage_bps if slippage_bps is None else slippage_bps,
            risk_percent=book.risk_percent if risk_percent is None else risk_percent,
            open_risk_percent=book.open_risk_percent if open_risk_percent is None else open_risk_percent,
            broker=broker or book.broker,
        )
        books.save(workspace.store, book)
    return book
