"""What format 1 did not keep: fingerprints of the prices, each fill's slippage, and how trades were handled."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

from core.base.money import PAISA
from core.base.side import Side
from core.market import fingerprints, series
from core.paper import contradictions, untouched_plans
from core.replay import withdrawal
from core.trading import books, fills, handling_rows, rerun, trade_queries, trade_rows
from core.trading.books import Book
from core.trading.price_feed import PriceFeed
from core.trading.trade import STUDY, Trade, TradeStatus
from core.workspace import Workspace

MOST_RECOVERED_BPS = 100  # a fill further than this from its candle is more likely to have come from another candle


def _slippage_between(quoted: Decimal, paid: Decimal, *, buying: bool) -> float | None:
    """In basis points, or None if no figure that a trader would type turns the one price into the other."""
    bps = round(float(abs(paid / quoted - 1)) * 10_000 * 2) / 2
    is_exact = abs(fills.slipped(quoted, bps, buying=buying) - paid) <= PAISA
    return bps if is_exact and bps <= MOST_RECOVERED_BPS else None


def _recovered(workspace: Workspace, book: Book, trade: Trade) -> Trade:
    """One fill at a time, since an entry's price decides where a break-even stop goes."""
    found: list[float] = []
    for leg, fill in enumerate(trade.fills):
        unslipped = contradictions.run_again(workspace, book, rerun.with_slippage(trade, found, 0))
        quoted = unslipped.fills[leg] if unslipped and unslipped.fills[leg:] else None
        if quoted is None or (quoted.day, quoted.reason) != (fill.day, fill.reason):
            break
        bps = _slippage_between(quoted.price, fill.price, buying=(leg == 0) == (trade.side is Side.LONG))
        if bps is None:
            break
        found.append(bps)
    return rerun.with_slippage(trade, found, book.slippage_bps)


def _recover_slippage(workspace: Workspace, symbol: str) -> None:
    """Format 1 kept only a book's latest slippage, so each fill's is read from its candle."""
    in_use = {book.name: book for book in books.every(workspace.store)}
    for trade in trade_queries.resting_on(workspace.store, symbol, date.min):
        book = in_use.get(trade.book)
        again = book and contradictions.run_again(workspace, book, trade)
        if book and again and [fill.price for fill in again.fills] != [fill.price for fill in trade.fills]:
            trade_rows.update(workspace.store, _recovered(workspace, book, trade))


def _is_borne_out(trade: Trade, feed: PriceFeed) -> bool:
    candle = feed.candles.on(trade.decided_on)
    if candle is None or not candle.close:
        return False
    order = replace(trade, status=TradeStatus.PENDING, seen_through=trade.decided_on, entry=None, exits=(), days_held=0)
    order = replace(order, stop=trade.first_stop)
    # Only its own days are scaled, since a study has hundreds of trades.
    span = slice(feed.candles.count_through(trade.decided_on) - 1, feed.candles.count_through(trade.seen_through))
    own = replace(feed, candles=feed.candles[span], atr=feed.atr[span]).scaled(float(trade.reference / candle.close))
    return rerun.agree(trade, fills.follow(order, own))


def _first_contradicted(workspace: Workspace, symbol: str) -> date:
    """The earliest exit of a replayed trade that today's candles would not give, or date.max if there is none."""
    trades = trade_queries.find(workspace.store, book=STUDY, symbol=symbol, status=TradeStatus.CLOSED)
    if not trades or series.revision(workspace.store, symbol) is None:
        return date.min
    line = workspace.timeline(symbol)
    feed = PriceFeed(line.instrument, line.candles, line.indicators["atr_14"], held_on=line.held_on)
    return min((trade.seen_through for trade in trades if not _is_borne_out(trade, feed)), default=date.max)


def check_against_prices(workspace: Workspace) -> None:
    """Nothing says whether the prices changed under a trade, so each is run again."""
    store = workspace.store
    for (symbol,) in store.rows("SELECT symbol FROM fingerprints WHERE months IS NULL"):
        first_wrong = min(_first_contradicted(workspace, symbol), withdrawal.first_cut_short(workspace, symbol))
        withdrawal.withdraw_since(store, symbol, first_wrong)
        _recover_slippage(workspace, symbol)
        contradictions.check_since(workspace, symbol, date.min)
        fingerprints.record(store, symbol)


def work_out_handlings(workspace: Workspace) -> None:
    """Their lessons stay as they were written."""
    for book in books.every(workspace.store):
        for trade in handling_rows.missing(workspace.store, book.name):
            untouched_plans.update(workspace, book, trade)
