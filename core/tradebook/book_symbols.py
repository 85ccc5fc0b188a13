"""One share has many names. Its ISIN joins them first, then its symbol, then its company.

A book's symbols follow what is learnt later: an ISIN in another file, or the trader's word.
"""

import json
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from enum import IntEnum
from typing import NamedTuple

from core.base.errors import Refusal
from core.market import companies, company_names, renames, series
from core.market.instruments import SPELLINGS, canonical
from core.store.connection import Store
from core.tradebook import book_trades, fill_rows, questions, typed_fills
from core.tradebook.broker_fills import BrokerFill, Naming
from core.trading import books, plan_rows, trade_queries, trade_rows
from core.trading.books import Book
from core.workspace import Workspace

NAMES_TOLD = "tradebook_names"
SERIES = "EQ|BE|BZ|BL|SM|ST|SZ|IV|RR|GB|A|B|T|X|XT|Z|M|MT|E|F"
DRESSING = re.compile(rf"^(NSE|BSE):|(-({SERIES})| EQ)?(\.NS|\.BO)?[#*$]?$")
SYMBOL = re.compile(r"[A-Z0-9][A-Z0-9&-]{0,19}")
UNDERLYINGS = {"BSX": "SENSEX", "BKX": "BANKEX"}  # BSE's codes for its indices


class Basis(IntEnum):
    """What a symbol rests on, the weakest first."""

    CODE = 0  # an ISIN or a broker's code, standing in for it
    NAME = 1  # a company's name without its spaces
    SYMBOL = 2  # the file's own
    PRICES = 3  # the file's own, and prices are stored for it
    LISTED = 4  # the list of companies
    TOLD = 5


class Named(NamedTuple):
    basis: Basis
    symbol: str


def _run_together(name: str) -> str:
    letters = re.sub("[^A-Z0-9&-]", "", company_names.plain(name).upper()).lstrip("&-")[:30]
    return letters or f"X{zlib.crc32(name.encode()):08X}"  # a name in another script


def _on_its_own(naming: Naming, told: Mapping[str, str], stored: Collection[str]) -> Named:
    for said in (naming.name, naming.company, naming.isin):
        if symbol := told.get(company_names.plain(said)):
            return Named(Basis.TOLD, symbol)
    bracketed = re.fullmatch(r".+ \(([A-Z0-9&-]{2,20})\)", naming.name)
    if bracketed and (bracketed[1] in stored or companies.by_symbol(bracketed[1])) and bracketed[1] != "INDIA":
        naming = naming._replace(name=bracketed[1])
    bare = naming.name if naming.name in stored else DRESSING.sub("", naming.name)
    is_symbol = not naming.is_code and bool(SYMBOL.fullmatch(bare))
    symbol = canonical(UNDERLYINGS.get(bare, bare)) if is_symbol else ""
    words = naming.company or ("" if naming.is_code else bare)
    listed = companies.by_isin(naming.isin) or companies.by_symbol(symbol)
    # A file's symbol stands unless it is the company's name as well, such as Infosys or Wipro.
    if listed is None and symbol not in stored and not (is_symbol and naming.company not in ("", naming.name)):
        listed = companies.by_symbol(_run_together(words)) or companies.by_name(words)
        if listed and (naming.isin[3:7] == listed.isin[3:7] or company_names.is_fund(naming.isin)):
            return Named(Basis.CODE, _run_together(naming.name))  # the same issuer's other class of shares
    if listed:
        return Named(Basis.LISTED, next((each for each in listed.symbols if each in stored), listed.symbol))
    if is_symbol:
        return Named(Basis.PRICES if symbol in stored else Basis.SYMBOL, symbol)
    if words:
        symbol = company_names.listed_symbol(words) or canonical(_run_together(words))
        return Named(Basis.PRICES if symbol in stored or symbol in SPELLINGS.values() else Basis.NAME, symbol)
    return Named(Basis.CODE, naming.isin or _run_together(naming.name))


def _joined(own: Mapping[Naming, Named]) -> list[list[Naming]]:
    """Those that share an ISIN, code or symbol, even through others. A name alone joins the one share that has it."""
    groups: dict[Naming, list[Naming]] = {naming: [naming] for naming in own}
    first_with: dict[str, Naming] = {}

    def join(naming: Naming, other: Naming) -> None:
        kept, absorbed = groups[other], groups[naming]
        if kept is not absorbed:
            kept += absorbed
            groups.update(dict.fromkeys(absorbed, kept))

    for naming, named in own.items():
        is_telling = named.basis >= Basis.SYMBOL or not naming.isin
        code = naming.code and f"code {naming.code}"
        for mark in filter(None, [companies.share_of(naming.isin), code, named.symbol if is_telling else ""]):
            join(naming, first_with.setdefault(mark, naming))
    by_company = defaultdict(list)
    for naming, named in own.items():
        if naming.company and (naming.isin or named.basis >= Basis.SYMBOL):
            by_company[_run_together(naming.company)].append(naming)
    for naming, named in own.items():
        alike = by_company.get(named.symbol, []) if named.basis is Basis.NAME and not naming.isin else []
        if len({id(groups[each]) for each in alike}) == 1:
            join(naming, alike[0])
    return list({id(group): group for group in groups.values()}.values())


def _resolve(last_used: Mapping[Naming, date], told: Mapping[str, str], stored: Collection[str]) -> dict[Naming, Named]:
    """A symbol for each naming in a book. A renamed share takes the one that has prices, or else its latest."""
    own = {naming: _on_its_own(naming, told, stored) for naming in last_used}
    groups = _joined(own)
    leaders = [
        max(group, key=lambda naming: (own[naming].basis, last_used[naming], own[naming].symbol)) for group in groups
    ]
    claims = Counter(own[leader].symbol for leader in leaders)
    resolved = {}
    for group, leader in zip(groups, leaders, strict=True):
        best = own[leader]
        if claims[best.symbol] > 1 and best.basis < Basis.SYMBOL and leader.isin:  # two funds of one house, say
            best = Named(Basis.CODE, leader.isin)
        listed: dict[str, list[Naming]] = defaultdict(list)
        for naming in group:
            resolved[naming] = best
            if own[naming].basis >= Basis.LISTED:
                listed[own[naming].symbol].append(naming)
        if best.basis is not Basis.TOLD:  # two listed companies are never one, whatever ISIN a file gives both
            resolved |= {naming: own[naming] for members in listed.values() for naming in members}
    return resolved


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
    return _through_renames(store, _resolve(last_used, table, stored), last_used, stored)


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
        for ticket, trade in trade_queries.lots_in(store, book.name, old).items():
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
