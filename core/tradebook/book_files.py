"""A book's imported files: listing them, undoing one, and moving them between accounts."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from core.base.errors import Refusal, RefusalCode
from core.tradebook import accounts, book_capital, book_symbols, book_trades, duplicate_fills, fill_rows, typed_fills
from core.tradebook.fill_rows import BookFile
from core.trading import books
from core.trading.books import Book
from core.workspace import Workspace


@dataclass(frozen=True)
class ImportedFile:
    id: int
    name: str
    account: str
    fills: int  # with those that another file has too
    first_day: date
    last_day: date
    is_from_an_earlier_release: bool  # which did not record the fills that two files shared


def _tradebook(workspace: Workspace, name: str) -> Book:
    book = books.get(workspace.store, name)
    if not book.is_tradebook:
        raise Refusal(f"{book.name} is a paper book. Only a tradebook's book has files and can be emptied.")
    return book


def list_files(workspace: Workspace, book: str) -> list[ImportedFile]:
    """In the order of their import."""
    name = _tradebook(workspace, book).name
    spans = fill_rows.spans(workspace.store, name)
    return [
        ImportedFile(file.id, file.name, file.account, *spans[file.id], is_from_an_earlier_release=not file.digest)
        for file in fill_rows.files(workspace.store, name)
        if file.id in spans
    ]


def find_file(workspace: Workspace, book: str, which: int | str) -> BookFile:
    """By its number or its name. Refused if no file has it, or several."""
    book = _tradebook(workspace, book).name
    found = [file for file in fill_rows.files(workspace.store, book) if str(which) in (str(file.id), file.name)]
    if not found:
        raise Refusal(
            f"The book {book} has no file {str(which)[:60]}. The Journal and `fills files` list its files.",
            RefusalCode.NOT_FOUND,
        )
    if len(found) > 1:
        numbers = ", ".join(str(file.id) for file in found)
        raise Refusal(f"{len(found)} files are called {which}. Give the number of one: {numbers}.")
    return found[0]


def _count_anew(workspace: Workspace, book: Book, symbols: Iterable[str]) -> None:
    """Makes these instruments what importing the book's files, in their order, would make them."""
    store = workspace.store
    not_compared = {file.id for file in fill_rows.files(store, book.name) if not file.digest}
    for symbol in symbols:
        fills = fill_rows.load(store, book.name, symbol) + fill_rows.load_repeats(store, book.name, symbol)
        counted = [fill for fill in fills if fill.file_id in not_compared]
        new, repeated = duplicate_fills.sift([fill for fill in fills if fill.file_id not in not_compared], counted)
        fill_rows.remove(store, book.name, symbol)
        fill_rows.add(store, book.name, counted + new, repeated)
        book_trades.match_in(workspace, book, symbol)
    table = book_symbols.told(store, {})
    book_symbols.apply(workspace, book, table, book_symbols.resolved(store, book.name, table))
    book_capital.follow(store, book.name)


def undo_file(workspace: Workspace, book: str, file: int | str) -> BookFile:
    """Takes out one file, by its number or name, and leaves what the others give.

    What was typed on its trades is kept, and returns with them if they are imported again.
    """
    store = workspace.store
    with store.write():
        opened = _tradebook(workspace, book)
        found = find_file(workspace, book, file)
        symbols = fill_rows.symbols_in(store, [found.id])
        fill_rows.remove_file(store, found)
        _count_anew(workspace, opened, symbols)
    return found


def _move(workspace: Workspace, book: Book, files: list[BookFile], account: str) -> None:
    for file in files:
        fill_rows.set_account(workspace.store, file, account)
    _count_anew(workspace, book, fill_rows.symbols_in(workspace.store, [file.id for file in files]))


def move_file(workspace: Workspace, book: str, file: int | str, account: str) -> str:
    """Puts one file into another account, which may be new. Returns that account's name."""
    with workspace.store.write():
        opened = _tradebook(workspace, book)
        account = accounts.spelt(account, fill_rows.files(workspace.store, opened.name))
        _move(workspace, opened, [find_file(workspace, book, file)], account)
    return account


def rename_account(workspace: Workspace, book: str, account: str, name: str) -> str:
    """If another account has the name, the two become one. Returns the name."""
    with workspace.store.write():
        opened = _tradebook(workspace, book)
        files = fill_rows.files(workspace.store, opened.name)
        account = accounts.spelt(account, files)
        own = [file for file in files if file.account == account]
        if not own:
            known = ", ".join(dict.fromkeys(file.account for file in files)) or "none"
            raise Refusal(f"The book {opened.name} has no account {account}. It has: {known}.", RefusalCode.NOT_FOUND)
        name = accounts.spelt(name, [file for file in files if file not in own])
        _move(workspace, opened, own, name)
    return name


def empty_tradebook(workspace: Workspace, book: str) -> None:
    """Undoes every file of a tradebook's book, and forgets the answers given about them."""
    with workspace.store.write():
        opened = _tradebook(workspace, book)
        symbols = fill_rows.symbols(workspace.store, opened.name) + typed_fills.symbols(workspace.store, opened.name)
        fill_rows.clear(workspace.store, opened.name)
        for symbol in symbols:
            book_trades.match_in(workspace, opened, symbol)
