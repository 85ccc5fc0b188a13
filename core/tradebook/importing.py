"""Importing a broker's tradebook into a book of its own. Each import matches its instruments anew."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from core.base.errors import Refusal, RefusalCode
from core.base.garbage import collecting_seldom
from core.base.money import Price
from core.base.progress import Progress, unreported
from core.market import company_names, series
from core.market.files.sheets import PriceFile
from core.store.connection import Store
from core.tradebook import (
    accounts,
    book_capital,
    book_files,
    book_symbols,
    book_trades,
    duplicate_fills,
    fill_rows,
    questions,
    reader,
)
from core.tradebook.book_symbols import Named
from core.tradebook.book_trades import Rematch
from core.tradebook.broker_fills import BrokerFill, LeftOut, Naming
from core.tradebook.fill_rows import BookFile
from core.tradebook.reader import Hints, Tradebook
from core.trading import books, joined_lots
from core.trading.books import Book
from core.trading.trade import LIVE
from core.workspace import Workspace

READ_BEFORE = (
    "An earlier release imported some of these days, and kept neither the broker's charges nor every column. "
    "To read them afresh, empty this book on Settings and import again."
)
ROWS_DIFFER = (
    "An earlier sheet has other trades in the same shares on the same days. If this one corrects it, undo the earlier."
)


@dataclass
class Imported:
    """What an import adds, or would add."""

    fills: int = 0
    repeats: int = 0  # fills that the book has already
    round_trips: int = 0  # positions, from flat to flat
    still_open: int = 0  # in the instruments of this import, old and new
    rematched: int = 0  # closed trades that earlier fills, new to the book, have changed
    left_out: list[LeftOut] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    accounts: dict[str, str] = field(default_factory=dict)  # by the name of each file

    def count(self, rematch: Rematch) -> None:
        """Adds one instrument's trades."""
        trades = rematch.matched.trades
        changed = {id(trade) for key, trade in trades.items() if not rematch.is_kept(key)}
        for lots in joined_lots.by_position(trades.values()):
            if any(lot.is_working for lot in lots):
                self.still_open += 1
            elif any(id(lot) in changed for lot in lots):
                self.round_trips += 1
        self.rematched += sum(1 for key, trade in rematch.present.items() if trade.exit and not rematch.is_kept(key))
        self.left_out += rematch.matched.left_out


@collecting_seldom()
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


def _book(workspace: Workspace, name: str) -> Book | None:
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


def _placed(
    store: Store, book: str, tradebook: Tradebook, symbols: Mapping[Naming, Named], account: str, tally: Imported
) -> list[tuple[BookFile, list[BrokerFill]]]:
    """The files with their accounts. One that the book has already keeps its id, and the others have none."""
    files = fill_rows.files(store, book)
    told = accounts.spelt(account, files) if account else ""
    placed: list[tuple[BookFile, list[BrokerFill]]] = []

    def fills_of(name: str) -> list[BrokerFill]:
        stored = [replace(fill, symbol=symbols[fill.naming].symbol) for fill in fill_rows.of_account(store, book, name)]
        return stored + [fill for file, fills in placed if file.account == name for fill in fills]

    for file, fills in tradebook.files:
        batch = uuid.uuid4().hex[:12]
        for number, fill in enumerate(fills):
            fill.symbol, fill.key = symbols[fill.naming].symbol, f"{batch} {number}"
        name = told or accounts.choose(file, fills, files, fills_of)
        same = next((other for other in files if (other.account, other.digest) == (name, file.digest)), None)
        if same and not same.id:  # it was chosen twice
            tally.repeats += len(fills)
            continue
        files.append(same or replace(file, account=name))
        placed.append((files[-1], fills))
        tally.accounts[file.name] = name
    return placed


def _from_earlier_releases(store: Store, book: str) -> list[tuple[BookFile, list[BrokerFill]]]:
    earlier = [file for file in fill_rows.files(store, book) if not file.digest]
    stored = [fill for name in {file.account for file in earlier} for fill in fill_rows.of_account(store, book, name)]
    return [(file, [fill for fill in stored if fill.file_id == file.id]) for file in earlier]


def _half_read(store: Store, book: str, fills: Iterable[BrokerFill]) -> list[BookFile]:
    """Earlier releases took each row of a trader's own sheet for one fill. The whole sheet takes the place of those."""

    def terms(fill: BrokerFill) -> tuple[object, ...]:
        return fill.naming.name, fill.day, fill.is_purchase, fill.quantity, fill.value, fill.trade_id, fill.order_id

    entries = {terms(fill) for fill in fills if fill.is_own_entry}
    earlier = _from_earlier_releases(store, book) if entries else []
    return [file for file, stored in earlier if entries.issuperset(map(terms, stored))]


def _read_again(store: Store, book: str, placed: list[tuple[BookFile, list[BrokerFill]]]) -> list[BookFile]:
    """An earlier release's files that have just been imported again, whole, and would otherwise be listed twice."""
    again = {(file.name, file.account): fills for file, fills in placed}
    return [
        file
        for file, stored in _from_earlier_releases(store, book)
        if all(fill.is_kept_in_full for fill in stored)
        and accounts.repeated(stored, again.get((file.name, file.account), [])) == len(stored)
    ]


def _by_symbol(placed: Iterable[tuple[BookFile, list[BrokerFill]]]) -> dict[str, list[BrokerFill]]:
    grouped = defaultdict(list)
    for file, fills in placed:
        for fill in fills:
            fill.account, fill.file_id = file.account, file.id
            grouped[fill.symbol].append(fill)
    return grouped


def _notices(fills: list[BrokerFill], new: list[BrokerFill], had: list[BrokerFill]) -> Iterator[str]:
    days, rows = {fill.day for fill in fills}, {fill.own_row for fill in fills if fill.own_row}
    if any(not fill.is_kept_in_full and fill.day in days for fill in had):
        yield READ_BEFORE
    new_days = {(fill.account, fill.day) for fill in new if fill.is_own_entry}
    if any(fill.is_own_entry and (fill.account, fill.day) in new_days and fill.own_row not in rows for fill in had):
        yield ROWS_DIFFER
    held_in = {(fill.day, fill.is_purchase, fill.quantity, fill.value): fill.account for fill in had}
    for fill in new:
        if (
            other := held_in.get((fill.day, fill.is_purchase, fill.quantity, fill.value), fill.account)
        ) != fill.account:
            yield f"{fill.account} has fills just like some in {other}. Both count, so undo one if they are the same."


def _sifted(
    fills: list[BrokerFill], had: list[BrokerFill], had_repeats: list[BrokerFill], tally: Imported
) -> tuple[list[BrokerFill], list[BrokerFill]]:
    """One instrument's fills that are new, and the repeats to keep. A file that is imported again gives neither."""
    stored = {fill.file_id for fill in (*had, *had_repeats)}
    new, repeated = duplicate_fills.sift([fill for fill in fills if fill.file_id not in stored], had)
    written = {(fill.account, fill.own_row): fill.written for fill in fills if fill.written}
    for fill in (*had, *new) if written else ():
        fill.written = written.get((fill.account, fill.own_row))
    tally.notices += [notice for notice in dict.fromkeys(_notices(fills, new, had)) if notice not in tally.notices]
    tally.fills += len(new)
    tally.repeats += len(fills) - len(new)
    return new, repeated


def _warn_of_opening_holdings(workspace: Workspace, book: Book, new: list[BrokerFill], tally: Imported) -> None:
    bought = {(fill.day, fill.symbol) for fill in new if fill.is_purchase and not fill.derivative}
    for answer in questions.answers(workspace.store, book.name, new[0].symbol) if new else ():
        # Only one from before format 4, which does not say what it stood in for, can be counted twice.
        if answer.quantity and answer.sold_on is None and (answer.day, answer.symbol) in bought:
            tally.notices.append(
                f"You had said: {answer} This file has a purchase on that day too, so undo that answer."
            )


def preview_tradebook(workspace: Workspace, tradebook: Tradebook, book: str, account: str = "") -> Imported:
    """What `import_tradebook` would add."""
    store = workspace.store
    _require_columns(tradebook)
    opened = _book(workspace, book) or replace(books.get(store, LIVE), name=book)
    tally = Imported(left_out=list(tradebook.left_out), notices=list(tradebook.notices))
    symbols = book_symbols.resolved(store, opened.name, tradebook.names, tradebook.fills)
    moved = set(book_symbols.moves(store, opened.name, symbols).values())
    placed = _placed(store, opened.name, tradebook, symbols, account, tally)
    numbered = [(replace(file, id=file.id or number), fills) for number, (file, fills) in enumerate(placed, 2**62)]
    for symbol, fills in _by_symbol(numbered).items():
        known_as = {symbol, *(old for old, new in moved if new == symbol)}
        had = [fill for each in known_as for fill in fill_rows.load(store, opened.name, each)]
        new, _ = _sifted(fills, had, fill_rows.load_repeats(store, opened.name, symbol), tally)
        tally.count(book_trades.work_out(workspace, opened, symbol, had + new))
    return tally


@collecting_seldom()
def import_tradebook(
    workspace: Workspace,
    tradebook: Tradebook,
    book: str,
    capital: Price | None = None,
    progress: Progress = unreported,
    account: str = "",
) -> Imported:
    """One transaction an instrument, so that trading goes on meanwhile. If it is cut short, importing again ends it.

    Each file goes into the account that its broker and client id show, unless `account` names one. `capital` is for
    a new book, which without it takes the most that it ever had invested.
    """
    store, fills = workspace.store, tradebook.fills
    _require_columns(tradebook)
    if not fills:
        why = "".join(f" In {row.place}, for one, {row.reason}." for row in tradebook.left_out[:1])
        raise Refusal(f"No row can be used, so nothing was imported.{why}")
    tally = Imported(left_out=list(tradebook.left_out), notices=list(tradebook.notices))
    for fill in fills:
        if fill.written:
            fill.written = fill.written._replace(note=workspace.own_words(fill.written.note, f"note in {fill.place}"))
    with store.write():
        opened = _book(workspace, book) or book_capital.new_book(store, book, capital)
        for file in _half_read(store, opened.name, fills):
            book_files.undo_file(workspace, opened.name, file.id)
        symbols = book_symbols.resolved(store, opened.name, tradebook.names, fills)
        series.note_funds(
            store, {named.symbol for naming, named in symbols.items() if company_names.is_fund(naming.isin)}
        )
        book_symbols.apply(workspace, opened, tradebook.names, symbols)
        placed = [
            (file if file.id else fill_rows.add_file(store, opened.name, file), own)
            for file, own in _placed(store, opened.name, tradebook, symbols, account, tally)
        ]
    for symbol, own in _by_symbol(placed).items():
        progress((tally.fills + tally.repeats) / len(fills), f"Matching {symbol}")
        with store.write():
            had = fill_rows.load(store, opened.name, symbol)
            new, repeated = _sifted(own, had, fill_rows.load_repeats(store, opened.name, symbol), tally)
            fill_rows.add(store, opened.name, new, repeated)
            _warn_of_opening_holdings(workspace, opened, new, tally)
            rematch = book_trades.work_out(workspace, opened, symbol, had + new)
            tally.count(rematch)
            book_trades.keep(workspace, opened, rematch)
    for file in _read_again(store, opened.name, placed):
        book_files.undo_file(workspace, opened.name, file.id)
    book_trades.follow_start(workspace, opened)
    book_capital.follow(store, opened.name)
    return tally
