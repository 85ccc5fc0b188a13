"""A profile's books: changing their capital, limits and rates, renaming them and deleting them."""

from dataclasses import dataclass, replace

from core.base import formats
from core.base.errors import Refusal
from core.base.money import Price, positive_amount
from core.memory import corrections, observations, records
from core.memory.records import Memory
from core.paper import settlement, slippage_history
from core.trading import books
from core.trading.books import Book, BookKind
from core.trading.charges import Broker
from core.trading.trade import CancelReason
from core.workspace import Workspace

BROKER_TABLES = ("broker_fills", "broker_questions", "broker_answers")
ITS_TRADES = "SELECT id FROM trades WHERE book = ?1"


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
        if book.slippage_bps != before.slippage_bps:
            slippage_history.note_change(workspace, book)
    return book


def _not_live(workspace: Workspace, name: str, done: str) -> Book:
    book = books.get(workspace.store, name)
    if book.kind is BookKind.LIVE:
        raise Refusal(f"The live book cannot be {done}. Only a practice book or a tradebook can.")
    return book


def rename_book(workspace: Workspace, name: str, new_name: str) -> Book:
    """Its trades, decisions, events and answers follow it. Refuses the live book, and a name that is taken."""
    with workspace.store.write():
        return books.rename(workspace.store, _not_live(workspace, name, "renamed"), new_name)


def _memories_of(workspace: Workspace, book: Book) -> list[Memory]:
    its_own = f"""trade_id IN ({ITS_TRADES}) OR id IN (SELECT memory_id FROM choices WHERE book = ?1)
                  OR json_extract(details, '$.book') = ?1 COLLATE NOCASE"""
    return records.select(workspace.store, f"status NOT IN ('withdrawn', 'deleted') AND ({its_own})", book.name)


def book_contents(workspace: Workspace, name: str) -> BookContents:
    """What `delete_book` would remove. Refuses the live book."""
    store, book = workspace.store, _not_live(workspace, name, "deleted")
    sql = """SELECT count(*), count(*) FILTER (WHERE status != 'closed') FROM trades
             WHERE book = ? AND kind != 'shadow' AND status != 'cancelled'"""
    trades, working = store.run(sql, book.name).fetchone()
    answers = store.value("SELECT count(*) FROM exchanges WHERE book = ?", book.name)
    return BookContents(book.name, trades, working, len(_memories_of(workspace, book)), answers)


def delete_book(workspace: Workspace, name: str) -> BookContents:
    """Its trades leave every list and figure, its memories are withdrawn, and its name is free again.

    Each trade stays as a cancelled row with no fills, since its decision record is kept as it was made.
    """
    store = workspace.store
    with store.write():
        gone = book_contents(workspace, name)
        book = books.get(store, name)
        for memory in _memories_of(workspace, book):
            corrections.withdraw(store, memory)
            if store.meta(corrections.UNREAD) == memory.id:
                corrections.dismiss(store)
        observations.consolidate(store)
        for table in ("fills", "results", "tags", "handlings", "overrides", "pictures"):
            store.run(f"DELETE FROM {table} WHERE trade_id IN ({ITS_TRADES})", book.name)
        for table in ("choices", *BROKER_TABLES, "exchanges", "warnings", "habits", "reviews", "alerts"):
            store.run(f"DELETE FROM {table} WHERE book = ?", book.name)
        store.run(
            """UPDATE trades SET status = 'cancelled', cancel_reason = ?, remark = 'Its book was deleted.',
               realised = 0, payouts = '[]', exit_reason = NULL, close_from = NULL, close_quantity = NULL,
               is_unconfirmed = FALSE, is_contradicted = FALSE WHERE book = ?""",
            CancelReason.BOOK_DELETED,
            book.name,
        )
        books.mark_deleted(store, book)
    return gone
