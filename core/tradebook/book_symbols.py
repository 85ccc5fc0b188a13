"""The symbols of a book's fills. They follow what is learnt later: an ISIN in another file, or the trader's word."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import date

from core.base.errors import Refusal
from core.market import company_names, renames, series
from core.market.instruments import canonical
from core.store.connection import Store
from core.tradebook import book_trades, fill_rows, names, questions, typed_fills
from core.tradebook.broker_fills import BrokerFill, Naming
from core.tradebook.names import Basis, Named
from core.trading import books, plan_rows, trade_queries, trade_rows
from core.trading.books import Book
from core.workspace import Workspace

NAMES_TOLD = "tradebook_names"


def told(store: Store, more: Mapping[str, str]) -> dict[str, str]:
    """The trader's own table of names, with these added."""
    added = {company_names.plain(name): canonical(symbol) for name, symbol in more.items()}
    return dict(json.loads(store.meta(NAMES_TOLD) or "{}")) | added


def _through_renames(
    store: Store, symbols: Mapping[Naming, Named], last_used: Mapping[Naming, date], stored: Collection[str]
) -> dict[Naming, Named]:
    """A share that NSE's list says was renamed takes its latest symbol that the book has, or that has prices."""
    last_days = {symbols[naming].symbol: last_used[naming] for naming in sorted(symbols, key=last_used.__getitem__)}
    followed = dict(symbols)
    for naming, named in symbols.items():
        if named.basis in (Basis.SYMBOL, Basis.PRICES):
            later = renames.later_symbols(store, named.symbol, last_days[named.symbol])
            if known := [symbol for symbol in later if symbol in last_days or symbol in stored]:
                followed[naming] = named._replace(symbol=known[-1])
    return followed


def resolved(
    store: Store, book: str, table: Mapping[str, str], fills: Iterable[BrokerFill] = ()
) -> dict[Naming, Named]:
    """For every name in the book, and in fills that it is about to get."""
    last_used = {naming: day for naming, (_, day) in fill_rows.namings(store, book).items()}
    for fill in fills:
        last_used[fill.naming] = max(last_used.get(fill.naming, date.min), fill.day)
    stored = set(series.symbols(store))
    return _through_renames(store, names.resolve(last_used, table, stored), last_used, stored)


def moves(store: Store, book: str, symbols: Mapping[Naming, Named]) -> dict[Naming, tuple[str, str]]:
    """The book's names whose symbol would change, each with the old and the new."""
    had = fill_rows.namings(store, book)
    return {naming: (old, symbols[naming].symbol) for naming, (old, _) in had.items() if old != symbols[naming].symbol}


def apply(workspace: Workspace, book: Book, table: Mapping[str, str], symbols: Mapping[Naming, Named]) -> None:
    """Keeps the trader's table, and moves fills and their trades to their new symbols. Call inside a transaction."""
    store = workspace.store
    store.set_meta(NAMES_TOLD, json.dumps(dict(table)))
    moved = moves(store, book.name, symbols)
    for naming, (_, new) in moved.items():
        fill_rows.set_symbol(store, book.name, naming, new)
    for old, new in dict.fromkeys(moved.values()):
        now_there = {fill.key for fill in fill_rows.load(store, book.name, new)}
        now_there |= {answer.key for answer in questions.answers(store, book.name, old)}
        if not fill_rows.load(store, book.name, old):
            typed_fills.move(store, book.name, old, new)
            now_there |= {typed.key for typed in typed_fills.load(store, book.name, new)}
            for plan in plan_rows.of_symbol(store, book.name, old):
                trade_rows.set_symbol(store, plan.id, new)
        for ticket, trade in trade_queries.by_ticket_in(store, book.name, old).items():
            if ticket.removesuffix(" intraday") in now_there:
                trade_rows.set_symbol(store, trade.id, new)
        questions.move_answers(store, book.name, old, new)
    for symbol in dict.fromkeys(each for pair in moved.values() for each in pair):
        book_trades.match_in(workspace, book, symbol, date.min)


def follow_renames(workspace: Workspace) -> None:
    """After NSE's list of symbol changes arrives. Call inside a transaction."""
    store = workspace.store
    table = told(store, {})
    for (name,) in store.rows("SELECT DISTINCT book FROM broker_fills"):
        apply(workspace, books.get(store, name), table, resolved(store, name, table))


def name_share(workspace: Workspace, book: str, name: str, symbol: str) -> str:
    """Says which NSE symbol a name in a tradebook is, for this and later imports. Returns the symbol."""
    store = workspace.store
    with store.write():
        account = books.get(store, book)
        said = company_names.plain(name)
        own = [
            naming
            for naming, (now, _) in fill_rows.namings(store, account.name).items()
            if said in map(company_names.plain, (now, *filter(None, naming[:3])))
        ]
        if not own:
            raise Refusal(f"No fill in the book {account.name} has the name {name[:40]!r}.")
        table = told(store, {naming.name or naming.isin: symbol for naming in own})
        apply(workspace, account, table, resolved(store, account.name, table))
    return canonical(symbol)


@dataclass(frozen=True)
class Unpriced:
    """What a tradebook holds that has no prices stored, the most traded first."""

    symbols: list[str]  # which can be fetched
    names: dict[str, str]  # as the file has them, by the symbol that stands in until the trader gives the real one


def unpriced(store: Store, symbols: Mapping[Naming, Named], in_order: Iterable[str]) -> Unpriced:
    stored = set(series.symbols(store))
    unknown = {
        named.symbol: naming.company or naming.isin or naming.name
        for naming, named in symbols.items()
        if named.basis < Basis.SYMBOL
    }
    missing = [symbol for symbol in in_order if symbol not in stored]
    return Unpriced(
        [each for each in missing if each not in unknown], {each: unknown[each] for each in missing if each in unknown}
    )


def without_prices(workspace: Workspace, book: str) -> Unpriced:
    store = workspace.store
    name = books.get(store, book).name
    return unpriced(store, resolved(store, name, told(store, {})), fill_rows.symbols(store, name))
