"""Mending a price or a date that the trader mistyped. One that a candle gave or confirmed cannot be changed."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise, zip_longest

from core.base.errors import Refusal
from core.base.money import Price, positive_amount
from core.paper import order_checks, settlement
from core.trading import books, legs, manual_fills, trade_rows
from core.trading.books import Book
from core.trading.trade import Fill, Trade
from core.workspace import Workspace


def _mended(
    workspace: Workspace, book: Book, trade: Trade, prices: Sequence[Price | None], days: Sequence[date | None]
) -> list[Fill]:
    mended = trade.fills
    candles = settlement.visible_candles(workspace, book, trade.symbol)
    for leg, (price, day) in enumerate(zip_longest(prices, days)):
        name = "exit" if leg else "entry"
        if price is None and day is None:
            continue
        if leg >= len(mended) or not mended[leg].is_in_doubt:
            raise Refusal(f"Trade {trade.id} has no {name} price in doubt, so there is none to correct.")
        fill = mended[leg]
        amount = fill.price if price is None else positive_amount(price, f"{name} price")
        day = day or fill.day
        if (amount, day) != (fill.price, fill.day):
            origin = order_checks.own_price(workspace, book, candles, amount, day)
            mended[leg] = replace(fill, day=day, price=amount, origin=origin)
    if any(later.day < earlier.day for earlier, later in pairwise(mended)):
        raise Refusal("Those dates would put an exit before the entry or an earlier exit.")
    return mended


def correct_prices(
    workspace: Workspace, trade_id: int, *prices: Price | None, days: Sequence[date | None] = ()
) -> Trade:
    """`prices` and `days` are the entry's and then each exit's; None leaves one as it is."""
    with workspace.store.write():
        trade = trade_rows.get(workspace.store, trade_id)
        book = books.get(workspace.store, trade.book)
        mended = _mended(workspace, book, trade, prices, days)
        if mended == trade.fills:
            return trade
        way_in, *ways_out = mended
        again = legs.enter(replace(trade, exits=()), way_in.day, way_in.price, book.broker, way_in.origin)
        if way_in != trade.entry:
            again = replace(again, reference=way_in.price)
            order_checks.check_own_entry(workspace, book, replace(again, stop=trade.first_stop), trade)
        for fill in ways_out:
            again = manual_fills.leave_again(again, fill, book.broker, closing=False)
        if ways_out or way_in.day == trade.fills[0].day:  # or else candles have their say again from the new date
            again = replace(again, seen_through=max(trade.seen_through, way_in.day))
        candles = settlement.visible_candles(workspace, book, trade.symbol)
        settlement.save(workspace, replace(again, days_held=manual_fills.days_held(again, candles)))
        settlement.settle(workspace, book.name)
        return trade_rows.get(workspace.store, trade_id)
