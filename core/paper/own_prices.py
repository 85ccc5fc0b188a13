"""Whether a price that the trader types can be right: against its day's candle, or else the last close."""

from datetime import date
from decimal import Decimal

from core.base import formats
from core.base.errors import Refusal
from core.market import series, trading_days
from core.market.candles import Candles
from core.trading.books import Book
from core.trading.trade import Origin
from core.workspace import Workspace

MISTYPED = 5  # times the last close: a slipped digit, where there is no candle yet to check against


def check_typing(price: Decimal, candles: Candles) -> None:
    last = candles.at(-1).close
    if not last / MISTYPED < price < last * MISTYPED:
        raise Refusal(f"{formats.number(price)} is too far from the last close, {formats.number(last)}. Check it.")


def latest_session(workspace: Workspace, book: Book, symbol: str) -> date:
    """The day of a price that the trader gives with no date: the book's own or, if NSE was closed, the last before."""
    day = workspace.date_in(book)
    holidays = trading_days.added_holidays(workspace.store)
    is_session = (
        book.is_practice or trading_days.is_open(day, holidays) or series.cached(workspace.store, symbol).on(day)
    )
    return day if is_session else trading_days.on_or_before(day, holidays)


def check(workspace: Workspace, book: Book, candles: Candles, price: Decimal, day: date) -> Origin:
    """Checks a price that the trader gives against that day's candle, if it has arrived."""
    today = workspace.date_in(book)
    if day > today:
        raise Refusal(f"{formats.day(day)} has not happened yet in this book, which stands at {formats.day(today)}.")
    candle = candles.on(day)
    if candle is None:
        if not book.is_practice and day > candles.day(-1):
            holidays = trading_days.added_holidays(workspace.store)
            if not trading_days.is_open(day, holidays):
                last = formats.day(trading_days.on_or_before(day, holidays))
                raise Refusal(f"NSE had no session on {day:%A} {formats.day(day)}. The last before it was on {last}.")
            check_typing(price, candles)
            return Origin.UNCONFIRMED
        raise Refusal(f"There is no candle on {formats.day(day)}. Choose a day on which it traded.")
    if not candle.holds(price):
        low, high = formats.number(candle.low), formats.number(candle.high)
        raise Refusal(
            f"{formats.number(price)} did not trade on {formats.day(day)}. Give a price from {low} to {high}."
        )
    return Origin.CONFIRMED
