"""A new profile's first start: its capital, a tradebook if there is one, and its market."""

from contextlib import suppress
from functools import partial

from core.base.errors import Refusal
from core.base.money import Price
from core.base.progress import Progress, unreported
from core.market import market_list, series
from core.market.instruments import InstrumentKind
from core.market.market_list import MarketList
from core.paper import book_settings
from core.prices import markets, yahoo_sync
from core.store.connection import UPGRADED
from core.tradebook import book_capital, importing
from core.tradebook.reader import Tradebook
from core.trading import books
from core.trading.books import Book
from core.trading.trade import LIVE
from core.upkeep import auto_sync, jobs, profiles
from core.workspace import Workspace

REAL_BOOK = "broker"
STAGE, IMPORTING, OVER = "first start", "importing", "over"


def is_due(workspace: Workspace) -> bool:
    """Whether this release made the profile, nothing has been put in it, and its first start was not skipped."""
    store = workspace.store
    if workspace.is_simulated or store.meta(UPGRADED) or store.meta(STAGE) == OVER:
        return False
    if series.symbols(store) or market_list.chosen(store):
        return False
    return was_cut_short(workspace) or len(books.every(store)) == 1


def was_cut_short(workspace: Workspace) -> bool:
    """Whether it stopped part of the way through a tradebook. Importing the same files again finishes that."""
    return workspace.store.meta(STAGE) == IMPORTING


def skip(workspace: Workspace) -> None:
    """It is not offered again."""
    workspace.store.set_meta(STAGE, OVER)


def first_share(workspace: Workspace) -> str | None:
    """The share to show before the trader has picked one: Reliance, TCS or Infosys, or else the first stored."""
    store = workspace.store
    shares = (name for name in series.symbols(store) if series.instrument(store, name).kind is InstrumentKind.SHARE)
    return next(shares, None)


def _state_worth(workspace: Workspace, worth: Price) -> Book:
    # If that cannot fit its trades, the Trades page asks again, and explains.
    with suppress(Refusal):
        book_capital.state_worth(workspace, REAL_BOOK, worth)
    return books.get(workspace.store, REAL_BOOK)


def _price_the_book(workspace: Workspace, book: Book, worth: Price, progress: Progress) -> str:
    """Prices change what the holdings count for, and the trader's figure already has them at market."""
    said = yahoo_sync.fetch_for_tradebook(workspace, book.name, progress)
    with workspace.store.write():
        if books.find(workspace.store, book.name) == book:  # or the trader has changed it since
            _state_worth(workspace, worth)
    return said


def start(
    workspace: Workspace,
    capital: Price,
    tradebook: Tradebook | None,
    market: MarketList | None,
    progress: Progress = unreported,
) -> Book:
    """Saves the three answers, starts fetching, and returns the book to open. With no market, nothing is fetched.

    `capital` is today's cash and holdings, in rupees. A tradebook's own shares are fetched in a job of their own, so
    that its Journal is whole early; `keep_prices_fresh` then takes up the market.
    """
    workspace.require_real_prices()
    book = book_settings.change_book(workspace, LIVE, capital=capital)
    if tradebook:
        workspace.store.set_meta(STAGE, IMPORTING)
        importing.import_tradebook(workspace, tradebook, REAL_BOOK, progress=progress)
        book = _state_worth(workspace, capital)
    with workspace.store.write():
        profiles.set_preference(workspace, "book", book.name)
        workspace.store.set_meta(STAGE, OVER)
        if market:
            markets.choose_market(workspace, market)
    if market and tradebook:
        jobs.start_job(workspace, partial(_price_the_book, workspace, book, capital))
    elif market:
        auto_sync.start_fetching(workspace)
    return book
