"""Practice books and their clocks. A jump looks ahead to choose the day, and shows nothing beyond it."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

import numpy as np

from core.analyst.brief import side_in_question
from core.base import formats
from core.base.errors import Refusal
from core.base.money import Price
from core.base.side import Side
from core.market import series
from core.market.candles import Mask
from core.memory import corrections
from core.memory.similarity import NEAR, distance
from core.models.forecast import LEAST_HISTORY
from core.paper import settlement
from core.paper.memory_updates import changing_trades
from core.timeline import Timeline
from core.trading import books, fills
from core.trading.books import DEFAULT_CAPITAL, Book
from core.trading.contracts import obstacle
from core.trading.price_feed import PriceFeed
from core.trading.trade import Trade, TradeStatus
from core.workspace import Workspace

RESERVE = 120  # candles left ahead of a practice book that the app starts for the trader


class Jump(StrEnum):
    NEXT_DAY = "next day"
    NEXT_SETUP = "next setup"
    SIMILAR_DAY = "next similar day"
    EXIT = "trade's exit"


@dataclass(frozen=True)
class Advance:
    book: Book
    changed: list[Trade]


def new_book(
    workspace: Workspace,
    name: str,
    start: date,
    capital: Price = DEFAULT_CAPITAL,
    slippage_bps: float = 0,
) -> Book:
    """A practice book that stands at the close of `start`. `capital` is in rupees.

    Refused if the name is taken, or if `start` lies outside the stored prices.
    """
    return books.create(workspace.store, name, start, capital, slippage_bps)


def practice_book_for(workspace: Workspace, symbol: str) -> Book:
    """A new book on a recent day of this instrument, with candles in reserve."""
    candles = workspace.timeline(symbol).candles
    start = candles.day(min(max(len(candles) - 1 - RESERVE, LEAST_HISTORY - 1), len(candles) - 1))
    return new_book(workspace, free_name(workspace, "practice"), start)


def free_name(workspace: Workspace, word: str) -> str:
    """The word itself, or with the first number that no book has."""
    taken = {book.name.lower() for book in books.every(workspace.store)}
    names = (word if number == 1 else f"{word} {number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def _practice_book(workspace: Workspace, name: str) -> tuple[Book, date]:
    book = books.get(workspace.store, name)
    if book.clock is None:
        raise Refusal(f"The {book.name} book follows the market and cannot be moved. Start a practice book.")
    return book, book.clock


def move_to(workspace: Workspace, book: Book, day: date) -> Advance:
    books.set_clock(workspace.store, book.name, day)
    corrections.dismiss(workspace.store)
    return Advance(books.get(workspace.store, book.name), settlement.settle(workspace, book.name))


def advance(workspace: Workspace, book: str, days: int = 1) -> Advance:
    """Moves a practice book by trading days, and settles it. Refused past the end of the stored prices."""
    if not 1 <= days <= 100_000:
        raise Refusal(f"A book moves forward by 1 to 1,00,000 days, not {days}.")
    with changing_trades(workspace):
        account, today = _practice_book(workspace, book)
        ahead = series.trading_days_after(workspace.store, today, int(days))
        if len(ahead) < days:
            left = formats.count(len(ahead), "trading day")
            raise Refusal(f"The stored prices have {left} after {formats.day(today)}. Import more, or move less far.")
        return move_to(workspace, account, ahead[-1])


def _begins(holds: Mask) -> Mask:
    return np.diff(holds.astype(int), prepend=0) > 0


def _setup_days(line: Timeline, today: date) -> list[date]:
    fresh = np.zeros(len(line.candles), bool)
    for side in Side:
        if not obstacle(line.instrument, side, today):
            names = line.leading(side)
            fresh[1:] |= (names[1:] != "") & (names[1:] != names[:-1])
    return list(line.candles.days[fresh].tolist())


def similar_days(line: Timeline, day: date, side: Side | None) -> list[date]:
    """The first day of each spell that has this day's setup and a market state near its own."""
    like = line.as_of(day).snapshot()
    side = side_in_question(like, side)
    alike = (line.leading(side) == like.setups.get(side, "")) & (
        distance(line.regimes.states, np.array(like.state)) <= NEAR
    )
    later = [index for index in np.flatnonzero(alike).tolist() if line.candles.day(index) > day]
    for index in later:
        alike[index] = side_in_question(line.as_of(line.candles.day(index)).snapshot(), None) is side
    return list(line.candles.days[_begins(alike)].tolist())


def _exit_days(line: Timeline, book: Book, trades: list[Trade]) -> list[date]:
    """For each working trade, the day on which it ends or has to wait."""
    days = []
    for trade in trades:
        if trade.is_working:
            ended = fills.follow(
                trade, PriceFeed.of(line, trade.priced_on, seen_through=trade.seen_through), book.costs
            )
            halt = line.obstacle_after(ended.priced_on, ended.seen_through) if ended.is_working else None
            days.append(halt.day if halt else ended.seen_through)
    if not days:
        raise Refusal(f"No trade in {line.instrument.symbol} is working in this book. Take one first.")
    return sorted(days)


def jump(workspace: Workspace, book: str, symbol: str, to: Jump) -> Advance:
    """A similar day is one like that of the book's last trade in the instrument, or like today if it has none."""
    line = workspace.timeline(symbol)
    symbol = line.instrument.symbol
    with changing_trades(workspace):
        account, today = _practice_book(workspace, book)
        listed = settlement.list_trades(workspace, book, symbol=symbol)
        trades = [trade for trade in listed if trade.status is not TradeStatus.CANCELLED]
        if to is Jump.NEXT_DAY:
            days = line.candles.after(today).days[:1].tolist()
        elif to is Jump.NEXT_SETUP:
            days = _setup_days(line, today)
        elif to is Jump.EXIT:
            days = _exit_days(line, account, trades)
        else:
            days = similar_days(line, *((trades[-1].decided_on, trades[-1].side) if trades else (today, None)))
        day = next((day for day in days if day > today), None)
        if day is None:
            raise Refusal(
                f"{symbol} has no {to.removeprefix('next ')} after {formats.day(today)} in the stored prices. "
                "Import newer ones, or start a book on an earlier date."
            )
        return move_to(workspace, account, day)
