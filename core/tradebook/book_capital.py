"""A broker's book takes its capital from the most that it ever had invested, until the trader states one."""

from dataclasses import replace
from decimal import Decimal

import numpy as np

from core.base import formats
from core.base.errors import Refusal
from core.base.money import Price, positive_amount, rounded
from core.paper import book_settings, settlement
from core.store.connection import Store
from core.trade_table.positions import moments
from core.trade_table.table import TradeTable
from core.trading import books, trade_columns
from core.trading.books import Book
from core.workspace import Workspace


def most_invested(table: TradeTable) -> Decimal:
    """At one time, at cost. A future counts for its margin."""
    fills = table.fills
    is_entry = fills["leg"].to_numpy() == 0
    filled_at = moments(fills)
    entered_at = fills.index.map(dict(zip(fills.index[is_entry], filled_at[is_entry], strict=True))).to_numpy()
    # Where no time tells them apart, older holdings are sold first, and what was bought meanwhile is sold last.
    turn = np.where(is_entry, 1, np.where(entered_at < filled_at, 0, 2))
    tied_up = fills["cost"].to_numpy() * trade_columns.margins(table.store, table.book)[fills.index].to_numpy()
    changes = np.where(is_entry, tied_up, -tied_up)[np.lexsort((turn, filled_at))]
    return rounded(float(changes.cumsum().max(initial=0)))


def new_book(store: Store, name: str, capital: Price | None) -> Book:
    """With no `capital`, it is for `follow` to give it one."""
    book = books.create(store, name, None, books.DEFAULT_CAPITAL if capital is None else capital)
    book = replace(book, is_capital_stated=capital is not None)
    books.save(store, book)
    return book


def follow(store: Store, book: str) -> None:
    """Call once the book's fills have been matched anew."""
    with store.write():
        account = books.get(store, book)
        if not account.is_capital_known and (most := most_invested(TradeTable(store, account.name))):
            books.save(store, replace(account, capital=most))


def state_worth(workspace: Workspace, book: str, worth: Price) -> Book:
    """Sets the capital so that the book's equity is `worth`: its cash and holdings now, in rupees."""
    amount = positive_amount(worth, "capital")
    with workspace.store.write():
        account = books.get(workspace.store, book)
        funds = settlement.funds(workspace, account)
        made, held = rounded(funds.equity - account.capital), funds.invested + funds.unrealised
        if amount < held / 2:  # a little under may be borrowed money, or holdings that have no prices yet
            raise Refusal(
                f"This book's holdings alone come to {formats.rupees(held)}, so {formats.rupees(amount)} looks "
                "mistyped. If you have sold them since, add your broker's newer file first."
            )
        if amount <= made:
            raise Refusal(
                f"This book's trades alone have made {formats.rupees(made)}. "
                "If you have taken profits out, add them to that amount."
            )
        return book_settings.change_book(workspace, account.name, capital=amount - made)
