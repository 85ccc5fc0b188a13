"""A profile's books: changing their capital, limits and rates, renaming them and deleting them."""

import json
from dataclasses import dataclass, replace

from core.base import formats
from core.base.errors import Refusal, RefusalCode
from core.base.money import Price, positive_amount
from core.memory import corrections, records
from core.memory.records import Memory
from core.paper import settlement
from core.paper.memory_updates import changing_trades
from core.trading import books, rerun, trade_queries, trade_rows
from core.trading.books import Book, BookKind
from core.trading.charges import Broker
from core.trading.trade import Origin
from core.workspace import Workspace

BROKER_TABLES = ("broker_files", "broker_fills", "broker_repeats", "broker_questions", "broker_answers")


@dataclass(frozen=True)
class BookContents:
    """What goes when a book is deleted."""

    name: str
    trades: int
    working: int  # of those trades
    memories: int  # lessons, decisions and reported events
    answers: int

    def __str__(self) -> str:
        trades = formats.count(self.trades, "trade")
        counted = {
            f"{trades} ({self.working} open or pending)" if self.working else trades: self.trades,
            formats.count(self.memories, "memory", "memories"): self.memories,
            formats.count(self.answers, "Advisor answer"): self.answers,
        }
        *others, last = [words for words, count in counted.items() if count] or ["no trades"]
        return f"{', '.join(others)} and {last}" if others else last


def list_books(workspace: Workspace) -> list[Book]:
    """The live book first, then the others in the order they were made."""
    return books.every(workspace.store)


def get_book(workspace: Workspace, name: str) -> Book:
    """By its name, in any case. Refused if there is none."""
    return books.get(workspace.store, name)


def _keep_earlier_slippage(workspace: Workspace, book: Book) -> None:
    """So that the book's new slippage is for later fills only, and contradicts none of its trades."""
    for trade in trade_rows.unsettled(workspace.store, book.name):
        if trade.first_plan:
            made = max((leg + 1 for leg, fill in enumerate(trade.fills) if fill.origin is Origin.CANDLE), default=0)
            so_far = [trade.first_plan.costs.slippage_of(leg) for leg in range(made)]
            trade_rows.update(workspace.store, rerun.with_slippage(trade, so_far, book.slippage_bps))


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
            amount = positive_amount(capital, "capital")
            book = replace(book, capital=amount, is_capital_stated=True, has_default_capital=False)
        if book.capital < before.capital and not book.is_tradebook and settlement.funds(workspace, book).free_cash < 0:
            raise Refusal(
                "That capital would not cover the book's losses and what its trades tie up. Give more.",
                RefusalCode.NO_CASH,
            )
        book = replace(
            book,
            slippage_bps=book.slippage_bps if slippage_bps is None else slippage_bps,
            risk_percent=book.risk_percent if risk_percent is None else risk_percent,
            open_risk_percent=book.open_risk_percent if open_risk_percent is None else open_risk_percent,
            broker=broker or book.broker,
        )
        books.save(workspace.store, book)
        if book.slippage_bps != before.slippage_bps:
            _keep_earlier_slippage(workspace, book)
    return book


def _not_live(workspace: Workspace, name: str, done: str) -> Book:
    book = books.get(workspace.store, name)
    if book.kind is BookKind.LIVE:
        raise Refusal(
            f"The live book cannot be {done}. Only a practice book or a tradebook can.", RefusalCode.WRONG_STATE
        )
    return book


def rename_book(workspace: Workspace, name: str, new_name: str) -> Book:
    """Its trades, decisions, events and answers follow it. Refuses the live book, and a name that is taken."""
    with changing_trades(workspace):
        return books.rename(workspace.store, _not_live(workspace, name, "renamed"), new_name)


def _memories_of(workspace: Workspace, book: Book) -> list[Memory]:
    its_own = """trade_id IN (SELECT value FROM json_each(?2))
                 OR id IN (SELECT memory_id FROM choices WHERE book = ?1)
                 OR json_extract(details, '$.book') = ?1 COLLATE NOCASE"""
    its_trades = json.dumps(trade_queries.ids(workspace.store, book=book.name))
    return records.select(
        workspace.store, f"status NOT IN ('withdrawn', 'deleted') AND ({its_own})", book.name, its_trades
    )


def book_contents(workspace: Workspace, name: str) -> BookContents:
    """What `delete_book` would remove. Refuses the live book."""
    store, book = workspace.store, _not_live(workspace, name, "deleted")
    trades = trade_queries.count(store, book=book.name, kind=trade_queries.OWN, status=trade_queries.NOT_CANCELLED)
    working = len(trade_rows.working(store, book.name))
    answers = store.value("SELECT count(*) FROM exchanges WHERE book = ?", book.name)
    return BookContents(book.name, trades, working, len(_memories_of(workspace, book)), answers)


def delete_book(workspace: Workspace, name: str) -> BookContents:
    """Its trades leave every list and figure, its memories are withdrawn, and its name is free again."""
    store = workspace.store
    with changing_trades(workspace):
        gone = book_contents(workspace, name)
        book = books.get(store, name)
        for memory in _memories_of(workspace, book):
            corrections.withdraw(store, memory)
            if store.meta(corrections.UNREAD) == memory.id:
                corrections.dismiss(store)
        trade_rows.cancel_book(store, book.name)
        for table in (
            "choices",
            *BROKER_TABLES,
            "typed_fills",
            "exchanges",
            "warnings",
            "habits",
            "reviews",
            "alerts",
            "broker_orders",
        ):
            store.run(f"DELETE FROM {table} WHERE book = ?", book.name)
        books.mark_deleted(store, book)
    return gone
