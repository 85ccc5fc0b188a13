"""Blind practice: a practice book on a random share and date, scored against its untouched plans at the end."""

import random
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from pydantic import BaseModel

from core.base.errors import Refusal
from core.base.money import ZERO
from core.market import series
from core.market.instruments import InstrumentKind
from core.models.forecast import LEAST_HISTORY
from core.orders import closing
from core.paper import practice, settlement
from core.trading import books, handling_rows
from core.trading.books import Book
from core.trading.trade import Trade, TradeStatus
from core.workspace import Workspace

DAYS = 40  # that a session lasts, unless the trader ends it sooner
RUN_OFF = 60  # more candles, on which its last trades and their untouched plans can end
BEFORE = LEAST_HISTORY + 50
TRIES = 200


class Session(BaseModel, frozen=True):
    symbol: str
    start: date
    came_from: str  # the book that was open before
    ended_on: date | None = None


@dataclass(frozen=True)
class Score:
    """Rupees after charges, of the trades that have closed."""

    trades: list[Trade]
    net: Decimal
    untouched: Decimal  # had each been left to its first plan
    unfinished: int  # trades, or their untouched plans, that the candles have not ended
    move: float  # of the share, from the first day to the last


def session_of(workspace: Workspace, book: Book) -> Session | None:
    stored = workspace.store.meta(books.blind_key(book)) if book.is_practice else None
    session = Session.model_validate_json(stored) if stored else None
    if session and session.ended_on and book.clock != session.ended_on:  # it has gone on as an ordinary book
        return None
    return session if session and series.revision(workspace.store, session.symbol) else None


def _draw(workspace: Workspace, chance: random.Random) -> tuple[str, date]:
    """A stretch with no missing day or unexplained jump, which would have to be asked about by name."""
    store = workspace.store
    shares = [each for each in series.symbols(store) if series.instrument(store, each).kind is InstrumentKind.SHARE]
    for symbol in chance.sample(shares, min(len(shares), TRIES)):
        if len(series.cached(store, symbol)) <= BEFORE + DAYS + RUN_OFF:
            continue
        line = workspace.timeline(symbol)
        starts = range(BEFORE, len(line.candles) - DAYS - RUN_OFF)
        for at in chance.sample(starts, min(len(starts), TRIES)):
            fault = line.obstacle_after(line.candles.day(at - LEAST_HISTORY))
            if fault is None or fault.day > line.candles.day(at + DAYS + RUN_OFF):
                return symbol, line.candles.day(at)
    raise Refusal(
        f"Blind practice needs a share with over {BEFORE + DAYS + RUN_OFF} unbroken candles. Get more prices."
    )


def start(workspace: Workspace, came_from: Book, seed: int | None = None) -> Book:
    """A new book with the same capital. Refused if no share has enough candles."""
    symbol, day = _draw(workspace, random.Random(seed))
    earlier = session_of(workspace, came_from)
    with workspace.store.write():
        book = practice.new_book(workspace, practice.free_name(workspace, "blind"), day, came_from.capital)
        session = Session(symbol=symbol, start=day, came_from=earlier.came_from if earlier else came_from.name)
        workspace.store.set_meta(books.blind_key(book), session.model_dump_json())
    return book


def day_number(workspace: Workspace, session: Session, day: date) -> int:
    """In trading days from the start, which is day 0."""
    candles = series.cached(workspace.store, session.symbol)
    return candles.count_through(day) - candles.count_through(session.start)


def _is_unfinished(workspace: Workspace, trade: Trade, today: date) -> bool:
    handling = handling_rows.of(workspace.store, trade.id)
    return trade.is_working or bool(handling and handling.as_of(today).is_pending)


def finish(workspace: Workspace, book: Book) -> None:
    """Cancels waiting orders, and lets open trades run on as they stand, so that ending is no early exit."""
    session = session_of(workspace, book)
    if session is None or session.ended_on:
        return
    with workspace.store.write():
        for trade in settlement.list_trades(workspace, book.name):
            if trade.status is TradeStatus.PENDING:
                closing.cancel_order(workspace, trade.id)
        today = workspace.date_in(books.get(workspace.store, book.name))
        for day in series.cached(workspace.store, session.symbol).after(today).days[:RUN_OFF].tolist():
            if not any(_is_unfinished(workspace, each, today) for each in settlement.list_trades(workspace, book.name)):
                break
            practice.move_to(workspace, book, day)
            today = day
        workspace.store.set_meta(
            books.blind_key(book), session.model_copy(update={"ended_on": today}).model_dump_json()
        )


def score(workspace: Workspace, book: Book, session: Session) -> Score:
    today = workspace.date_in(book)
    placed = settlement.list_trades(workspace, book.name)
    closed = [trade for trade in placed if trade.status is TradeStatus.CLOSED]
    handled = (handling_rows.of(workspace.store, trade.id) for trade in closed)
    cost = sum((price.cost for each in handled if each and (price := each.as_of(today).price)), ZERO)
    net = sum((trade.realised for trade in closed), ZERO)
    candles = series.cached(workspace.store, session.symbol)
    first, last = (candles.through(day).close[-1] for day in (session.start, session.ended_on or today))
    unfinished = sum(_is_unfinished(workspace, trade, today) for trade in placed if trade.entry)
    return Score(closed, net, net + cost, unfinished, float(last / first - 1))


def leave(workspace: Workspace, book: Book) -> str:
    """Makes it an ordinary practice book. Returns the name of the book that was open before."""
    session = session_of(workspace, book)
    workspace.store.set_meta(books.blind_key(book), None)
    return session.came_from if session else book.name
