"""Importing a broker's tradebook into a book of its own. Each import matches its instruments anew."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from core.base.errors import Refusal
from core.base.money import Price
from core.base.progress import Progress, unreported
from core.market import company_names, corporate_actions, series
from core.market.files.sheets import PriceFile
from core.market.instruments import canonical
from core.paper import settlement, trade_corrections
from core.tradebook import fill_rows, matching, past_trades, reader
from core.tradebook.matching import Matched
from core.tradebook.reader import BrokerFill, Hints, LeftOut, Tradebook
from core.trading import books, trade_rows
from core.trading.books import DEFAULT_CAPITAL, Book
from core.trading.trade import LIVE, Trade
from core.workspace import Workspace

NAMES_TOLD = "tradebook_names"


@dataclass
class Imported:
    """What an import adds, or would add."""

    fills: int = 0
    repeats: int = 0  # fills that the book has already
    round_trips: int = 0
    still_open: int = 0  # in the instruments of this import, old and new
    rematched: int = 0  # closed trades that earlier fills, new to the book, have replaced
    left_out: list[LeftOut] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def _names_told(workspace: Workspace, hints: Hints) -> dict[str, str]:
    told = {company_names.plain(name): canonical(symbol) for name, symbol in hints.names.items()}
    return dict(json.loads(workspace.store.meta(NAMES_TOLD) or "{}")) | told


def read_tradebook(workspace: Workspace, files: Sequence[PriceFile], hints: Hints | None = None) -> Tradebook:
    """Stores nothing. A sheet whose header lacks a needed column gives no fills until `hints` names it."""
    workspace.require_real_prices()
    if not files:
        raise Refusal("Choose at least one file.")
    hints = replace(hints or Hints(), names=_names_told(workspace, hints or Hints()))
    return reader.read(files, hints, series.symbols(workspace.store), workspace.today)


def _account(workspace: Workspace, name: str) -> Book | None:
    book = books.find(workspace.store, name)
    if book and not book.is_tradebook:
        raise Refusal(f"{book.name} is a paper book. A tradebook goes into a book of its own; choose another name.")
    return book


def _is_same(one: Trade, other: Trade) -> bool:
    facts = [(trade.status, [(fill.day, fill.value) for fill in trade.fills]) for trade in (one, other)]
    return facts[0] == facts[1] and (
        not one.is_working or (one.quantity, one.payouts) == (other.quantity, other.payouts)
    )


def _rematch(
    workspace: Workspace, book: Book, symbol: str, fills: list[BrokerFill], tally: Imported
) -> tuple[Matched, dict[str, Trade]]:
    """One instrument's trades with `fills` added, and those that the book has now."""
    store = workspace.store
    had = fill_rows.load(store, book.name, symbol)
    line = workspace.timeline(symbol)
    new = fill_rows.unseen(fills, had)
    standing = "book = ? AND symbol = ? AND status != 'cancelled'"
    tickets = dict(store.run(f"SELECT id, ticket FROM trades WHERE {standing}", book.name, symbol))
    present = {tickets[trade.id]: trade for trade in trade_rows.select(store, standing, book.name, symbol)}
    held_open = [key for key, trade in present.items() if trade.is_working]
    known = corporate_actions.of(store, symbol)
    matched = matching.match(had + new, line, known, book.name, book.broker, workspace.today, held_open)
    kept = {key for key, trade in present.items() if key in matched.trades and _is_same(trade, matched.trades[key])}
    tally.fills += len(new)
    tally.repeats += len(fills) - len(new)
    tally.round_trips += sum(1 for key, trade in matched.trades.items() if trade.exit and key not in kept)
    tally.still_open += sum(trade.is_working for trade in matched.trades.values())
    tally.rematched += sum(1 for key, trade in present.items() if trade.exit and key not in kept)
    tally.left_out += matched.left_out
    tally.notices += matched.notices
    matched.trades = {key: trade for key, trade in matched.trades.items() if key not in kept}
    return matched, {key: trade for key, trade in present.items() if key not in kept}


def _by_symbol(tradebook: Tradebook) -> list[list[BrokerFill]]:
    for name, header in tradebook.headers.items():
        if header.missing:
            raise Refusal(
                f"{name} row {header.row}: no column could be told to be the {' or the '.join(header.missing)}. "
                f"Say which it is (on the command line, --column {header.missing[0]}=HEADING)."
            )
    groups = defaultdict(list)
    for fill in tradebook.fills:
        groups[fill.symbol].append(fill)
    return list(groups.values())


def preview_tradebook(workspace: Workspace, tradebook: Tradebook, book: str) -> Imported:
    account = _account(workspace, book) or replace(books.get(workspace.store, LIVE), name=book)
    tally = Imported(left_out=list(tradebook.left_out), notices=list(tradebook.notices))
    for fills in _by_symbol(tradebook):
        _rematch(workspace, account, fills[0].symbol, fills, tally)
    return tally


def import_tradebook(
    workspace: Workspace,
    tradebook: Tradebook,
    book: str,
    capital: Price = DEFAULT_CAPITAL,
    progress: Progress = unreported,
) -> Imported:
    """One transaction an instrument, so that trading goes on meanwhile. If it is cut short, importing again ends it."""
    store = workspace.store
    groups = _by_symbol(tradebook)
    tally = Imported(left_out=list(tradebook.left_out), notices=list(tradebook.notices))
    if not groups:
        first = tradebook.left_out[0]
        raise Refusal(f"No row can be used, so nothing was imported. In {first.place}, for one, {first.reason}.")
    with store.write():
        account = _account(workspace, book) or books.create(store, book, None, capital)
        store.set_meta(NAMES_TOLD, json.dumps(dict(tradebook.names)))
        series.note_funds(store, tradebook.funds)
    for done, fills in enumerate(groups):
        progress(done / len(groups), f"Matching {fills[0].symbol}")
        with store.write():
            _bring_in(workspace, account, fills[0].symbol, fills, tally)
    return tally


def _bring_in(workspace: Workspace, book: Book, symbol: str, fills: list[BrokerFill], tally: Imported) -> None:
    """Stores one instrument's new fills, and its trades as they now match. Notes and tags stay with their trades."""
    store = workspace.store
    matched, outdated = _rematch(workspace, book, symbol, fills, tally)
    fill_rows.add(store, book.name, fill_rows.unseen(fills, fill_rows.load(store, book.name, symbol)))
    for key, old in outdated.items():
        if old.is_working and (new := matched.trades.get(key)) and new.side is old.side:
            same = replace(matched.trades.pop(key), id=old.id, note=old.note, setup=old.setup, regime=old.regime)
            settlement.save(workspace, same)
        else:
            trade_corrections.void(workspace, old, "Matched anew, after other fills or prices arrived.")
    line = workspace.timeline(symbol)
    for key, trade in sorted(matched.trades.items(), key=lambda item: item[1].fills[0].day):
        earlier = outdated.get(key)
        saved = past_trades.insert(workspace, line, replace(trade, note=earlier.note if earlier else ""), key)
        trade_rows.set_tags(store, saved.id, trade_rows.tags(store, earlier.id) if earlier else [])


def match_again(workspace: Workspace, symbol: str) -> None:
    """For an instrument whose candles, splits or dividends have changed. Call inside a transaction."""
    for book in books.every(workspace.store):
        if workspace.store.value("SELECT 1 FROM broker_fills WHERE book = ? AND symbol = ?", book.name, symbol):
            _bring_in(workspace, book, symbol, [], Imported())


def empty_tradebook(workspace: Workspace, book: str) -> None:
    """Takes every fill out of a tradebook's book, and withdraws its lessons."""
    with workspace.store.write():
        account = books.get(workspace.store, book)
        if not account.is_tradebook:
            raise Refusal(f"{account.name} is a paper book. Only a tradebook's book can be emptied.")
        fill_rows.clear(workspace.store, account.name)
        for trade in settlement.list_trades(workspace, account.name):
            trade_corrections.void(workspace, trade, "Its book was emptied.")
