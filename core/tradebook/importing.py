"""Importing a broker's tradebook into a book of its own. Each import matches its instruments anew."""

import uuid
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from core.base.errors import Refusal, RefusalCode
from core.base.money import Price
from core.base.progress import Progress, unreported
from core.market import company_names, series
from core.market.files.sheets import PriceFile
from core.paper import settlement, trade_corrections
from core.tradebook import book_symbols, book_trades, fill_rows, questions, reader, repeats
from core.tradebook.book_trades import Rematch
from core.tradebook.broker_fills import BrokerFill, LeftOut, Naming
from core.tradebook.names import Named
from core.tradebook.questions import About
from core.tradebook.reader import Hints, Tradebook
from core.trading import books
from core.trading.books import DEFAULT_CAPITAL, Book
from core.trading.trade import LIVE
from core.workspace import Workspace

READ_BEFORE = (
    "An earlier release imported some of these days, and kept neither the broker's charges nor every column. "
    "To read them afresh, empty this book on Settings and import again."
)
Sheets = list[list[BrokerFill]]


@dataclass
class Imported:
    """What an import adds, or would add."""

    fills: int = 0
    repeats: int = 0  # fills that the book has already
    round_trips: int = 0
    still_open: int = 0  # in the instruments of this import, old and new
    rematched: int = 0  # closed trades that earlier fills, new to the book, have changed
    left_out: list[LeftOut] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def count(self, rematch: Rematch) -> None:
        """Adds one instrument's trades."""
        trades = rematch.matched.trades
        self.round_trips += sum(1 for key, trade in trades.items() if trade.exit and not rematch.is_kept(key))
        self.still_open += sum(trade.is_working for trade in trades.values())
        self.rematched += sum(1 for key, trade in rematch.present.items() if trade.exit and not rematch.is_kept(key))
        self.left_out += rematch.matched.left_out


def read_tradebook(workspace: Workspace, files: Sequence[PriceFile], hints: Hints | None = None) -> Tradebook:
    """Stores nothing. A sheet whose header lacks a needed column gives no fills until `hints` names it."""
    if workspace.is_simulated:
        raise Refusal(
            "The demo profile holds only its sample. Import your tradebook into the default profile.",
            RefusalCode.WRONG_STATE,
        )
    if not files:
        raise Refusal("Choose at least one file.")
    hints = hints or Hints()
    return reader.read(files, replace(hints, names=book_symbols.told(workspace.store, hints.names)), workspace.today)


def _account(workspace: Workspace, name: str) -> Book | None:
    book = books.find(workspace.store, name)
    if book and not book.is_tradebook:
        raise Refusal(f"{book.name} is a paper book. A tradebook goes into a book of its own; choose another name.")
    return book


def _require_columns(tradebook: Tradebook) -> None:
    for name, header in tradebook.headers.items():
        if header.missing:
            raise Refusal(
                f"{name} row {header.row}: no column could be told to be the {' or the '.join(header.missing)}. "
                f"Say which it is (on the command line, --column {header.missing[0]}=HEADING)."
            )


def _by_symbol(tradebook: Tradebook, symbols: Mapping[Naming, Named]) -> dict[str, Sheets]:
    groups: dict[str, dict[int, list[BrokerFill]]] = defaultdict(lambda: defaultdict(list))
    for number, fills in enumerate(tradebook.sheets):
        for fill in fills:
            groups[symbols[fill.naming].symbol][number].append(fill)
    return {symbol: list(sheets.values()) for symbol, sheets in groups.items()}


def _new_among(symbol: str, sheets: Sheets, had: list[BrokerFill], tally: Imported) -> list[BrokerFill]:
    new: list[BrokerFill] = []
    batch = uuid.uuid4().hex[:12]
    for fills in sheets:
        unseen = repeats.unseen(fills, [*had, *new])
        for fill in unseen:
            fill.symbol, fill.key = symbol, f"{batch} {len(new)}"
            new.append(fill)
    days = {fill.day for fills in sheets for fill in fills}
    if READ_BEFORE not in tally.notices and any(not fill.is_kept_in_full and fill.day in days for fill in had):
        tally.notices.append(READ_BEFORE)
    tally.fills += len(new)
    tally.repeats += sum(map(len, sheets)) - len(new)
    return new


def _warn_of_opening_holdings(workspace: Workspace, book: Book, new: list[BrokerFill], tally: Imported) -> None:
    bought = {(fill.day, fill.symbol) for fill in new if fill.is_purchase and not fill.derivative}
    for answer in questions.answers(workspace.store, book.name, new[0].symbol) if new else ():
        if answer.about is About.HOLDING and answer.quantity and (answer.day, answer.symbol) in bought:
            tally.notices.append(
                f"You had said: {answer} This file has a purchase on that day too, so undo that answer."
            )


def preview_tradebook(workspace: Workspace, tradebook: Tradebook, book: str) -> Imported:
    """What `import_tradebook` would add."""
    store = workspace.store
    _require_columns(tradebook)
    account = _account(workspace, book) or replace(books.get(store, LIVE), name=book)
    tally = Imported(left_out=list(tradebook.left_out), notices=list(tradebook.notices))
    symbols = book_symbols.resolved(store, account.name, tradebook.names, tradebook.fills)
    moved = set(book_symbols.moves(store, account.name, symbols).values())
    for symbol, sheets in _by_symbol(tradebook, symbols).items():
        known_as = {symbol, *(old for old, new in moved if new == symbol)}
        had = [fill for each in known_as for fill in fill_rows.load(store, account.name, each)]
        tally.count(book_trades.work_out(workspace, account, symbol, had + _new_among(symbol, sheets, had, tally)))
    return tally


def import_tradebook(
    workspace: Workspace,
    tradebook: Tradebook,
    book: str,
    capital: Price = DEFAULT_CAPITAL,
    progress: Progress = unreported,
) -> Imported:
    """One transaction an instrument, so that trading goes on meanwhile. If it is cut short, importing again ends it."""
    store, fills = workspace.store, tradebook.fills
    _require_columns(tradebook)
    if not fills:
        why = "".join(f" In {row.place}, for one, {row.reason}." for row in tradebook.left_out[:1])
        raise Refusal(f"No row can be used, so nothing was imported.{why}")
    tally = Imported(left_out=list(tradebook.left_out), notices=list(tradebook.notices))
    with store.write():
        account = _account(workspace, book) or books.create(store, book, None, capital)
        symbols = book_symbols.resolved(store, account.name, tradebook.names, fills)
        series.note_funds(
            store, {named.symbol for naming, named in symbols.items() if company_names.is_fund(naming.isin)}
        )
        book_symbols.apply(workspace, account, tradebook.names, symbols)
    for symbol, sheets in _by_symbol(tradebook, symbols).items():
        progress((tally.fills + tally.repeats) / len(fills), f"Matching {symbol}")
        with store.write():
            had = fill_rows.load(store, account.name, symbol)
            new = _new_among(symbol, sheets, had, tally)
            fill_rows.add(store, account.name, new)
            _warn_of_opening_holdings(workspace, account, new, tally)
            rematch = book_trades.work_out(workspace, account, symbol, had + new)
            tally.count(rematch)
            book_trades.keep(workspace, account, rematch)
    return tally


def empty_tradebook(workspace: Workspace, book: str) -> None:
    """Takes every fill out of a tradebook's book, and withdraws its lessons."""
    with workspace.store.write():
        account = books.get(workspace.store, book)
        if not account.is_tradebook:
            raise Refusal(f"{account.name} is a paper book. Only a tradebook's book can be emptied.")
        fill_rows.clear(workspace.store, account.name)
        for trade in settlement.list_trades(workspace, account.name):
            trade_corrections.void(workspace, trade, "Its book was emptied.")
