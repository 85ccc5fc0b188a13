"""Keeps each trade's handling up to date as candles arrive or change. `trading/handling.py` has the arithmetic."""

from datetime import date

from core.market import series
from core.timeline import Timeline
from core.trading import chasing, excursions, handling, handling_rows, held_handling, rerun
from core.trading.books import Book
from core.trading.charges import Costs
from core.trading.handling import Handling
from core.trading.handling_rows import AtEntry
from core.trading.price_feed import PriceFeed
from core.trading.trade import Trade, TradeKind
from core.workspace import Workspace


def line_for(workspace: Workspace, trade: Trade) -> Timeline | None:
    """None if the stored prices do not reach back to the trade, and so say nothing about it."""
    if series.revision(workspace.store, trade.symbol) is None:
        return None
    line = workspace.timeline(trade.symbol)
    return line if line.candles.day(0) <= trade.decided_on else None


def feed_since_order(
    workspace: Workspace, book: Book, line: Timeline, trade: Trade, through: date = date.max
) -> PriceFeed:
    """The candles that the book may see, up to the first missing day or jump after the order."""
    after = rerun.as_ordered(trade).seen_through if trade.first_plan else trade.priced_on
    return PriceFeed.of(line, trade.priced_on, min(through, workspace.last_close(book)), after)


def _scale(line: Timeline, trade: Trade) -> float:
    ratio = rerun.rescaled_by(trade, line.candles) if trade.first_plan else excursions.basis(trade, line.candles)
    return excursions.unless_revised(ratio)


def feed_at_own_prices(workspace: Workspace, book: Book, trade: Trade) -> PriceFeed | None:
    """As the prices stood before any later split. None without candles, or while they contradict the trade."""
    line = line_for(workspace, trade)
    if line is None or trade.is_contradicted:
        return None
    feed = feed_since_order(workspace, book, line, trade)
    return feed.scaled(_scale(line, trade))


def feed_for_lot(workspace: Workspace, book: Book, lot: Trade) -> PriceFeed | None:
    """For a broker's lot, at its own prices. It goes on past missing days, and ends before a jump."""
    if series.revision(workspace.store, lot.symbol) is None:
        return None
    line, last_close = workspace.timeline(lot.symbol), workspace.last_close(book)
    feed = PriceFeed.of(line, lot.priced_on, last_close, seen_through=last_close)
    return feed.scaled(excursions.basis(lot, line.candles))


def _handling(workspace: Workspace, book: Book, trade: Trade) -> Handling:
    if trade.kind is TradeKind.IMPORTED and (trade.amendments or trade.first_plan):
        feed = feed_for_lot(workspace, book, trade)
        return held_handling.of_lot(trade, feed, Costs(book.broker, 0)) if feed else Handling()
    if not (trade.stop if trade.kind is TradeKind.IMPORTED else trade.is_touched):
        return Handling()
    feed = feed_at_own_prices(workspace, book, trade)
    if trade.first_plan:
        return handling.of_planned(trade, feed, at_opens=not book.is_practice)
    return handling.of_past_trade(trade, feed, book.costs)


def at_entry(line: Timeline | None, trade: Trade) -> AtEntry:
    if line is None or trade.decided_on < line.candles.day(0):
        return AtEntry()
    scale = _scale(line, trade)
    known = line.candles.count_through(trade.decided_on)
    if known <= chasing.CANDLES_NEEDED or line.candles.day(known - 1) != trade.decided_on:
        return AtEntry(scale=scale)
    return AtEntry(chasing.atrs_run(line, trade.side, trade.decided_on, float(trade.reference) / scale), scale)


def update(workspace: Workspace, book: Book, trade: Trade) -> Handling:
    """Call inside the transaction that saves one of the trader's own trades."""
    if trade.entry is None:
        handling_rows.remove(workspace.store, trade.id)
        return Handling()
    found = _handling(workspace, book, trade)
    entered = at_entry(line_for(workspace, trade), trade)
    handling_rows.write(workspace.store, trade, found, entered, workspace.last_close(book))
    return found
