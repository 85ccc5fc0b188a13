"""What the trader can do by hand to a trade that is working."""

from dataclasses import replace
from datetime import date

from core import clock, formats, ledger, practice
from core.errors import Refusal
from core.money import positive_amount
from core.orders import Price, check_levels, own_price
from core.side import Side
from core.trading import books, fills, trade_rows
from core.trading.books import Book
from core.trading.fills import Exit
from core.trading.trade import STUDY, ExitReason, Fill, Trade, TradeStatus
from core.workspace import Workspace

WHY_NOT = {
    TradeStatus.PENDING: "has not been filled yet. Wait for the next open (in a practice book, advance), or cancel it",
    TradeStatus.OPEN: "has been filled. Close it instead",
    TradeStatus.CLOSED: "is already closed",
    TradeStatus.CANCELLED: "was cancelled",
}


def _expect(workspace: Workspace, trade_id: int, status: TradeStatus) -> tuple[Trade, Book]:
    """Call inside a transaction. Candles get their say first."""
    name = trade_rows.get(workspace.store, trade_id).book
    if name != STUDY:
        ledger.settle(workspace, name)
    trade = trade_rows.get(workspace.store, trade_id)
    if trade.status is not status:
        raise Refusal(f"Trade {trade.id} {WHY_NOT[trade.status]}.")
    return trade, books.get(workspace.store, name)


def _annotated(workspace: Workspace, trade: Trade, reason: str, note: str) -> Trade:
    reason, note = workspace.own_words(reason, "reason"), workspace.own_words(note, "note")
    return replace(trade, remark=reason or trade.remark, note=note or trade.note)


def _at_own_price(workspace: Workspace, book: Book, trade: Trade, price: Price, day: date | None) -> Trade:
    assert trade.entry
    amount, day = positive_amount(price, "exit price"), day or workspace.date_in(book)
    if day < trade.entry.day:
        raise Refusal(f"The exit cannot come before the entry, which was on {formats.day(trade.entry.day)}.")
    candles = ledger.visible_candles(workspace, book, trade.symbol)
    origin = own_price(workspace, book, candles, amount, day)
    held = 1 + len(candles.after(trade.entry.day).through(day)) + (day > max(candles.day(-1), trade.entry.day))
    return fills.leave(replace(trade, days_held=held), day, Exit(amount, ExitReason.MANUAL), origin)


def _at_newest_close(workspace: Workspace, book: Book, trade: Trade) -> Trade:
    candle = ledger.visible_candles(workspace, book, trade.symbol).at(-1)
    price = fills.slipped(candle.close, book.slippage_bps, buying=trade.side is Side.SHORT)
    return fills.leave(trade, candle.day, Exit(price, ExitReason.MANUAL))


def close_trade(
    workspace: Workspace,
    trade_id: int,
    *,
    price: Price | None = None,
    day: date | None = None,
    next_open: bool = False,
    reason: str = "",
    note: str = "",
) -> Trade:
    """At the trader's own price if given; else at a practice book's newest close, or at the next open."""
    if price is None and day:
        raise Refusal("An exit date needs the price at which you left.")
    with workspace.store.write():
        trade, book = _expect(workspace, trade_id, TradeStatus.OPEN)
        if jump := ledger.held_up_by(workspace, book, trade):
            raise Refusal(f"{jump} Say first whether it was one, on the Trades page or with `trademind adjust`.")
        trade = _annotated(workspace, trade, reason, note)
        if price is not None:
            return ledger.save(workspace, _at_own_price(workspace, book, trade, price, day))
        if book.is_practice and not next_open:
            return ledger.save(workspace, _at_newest_close(workspace, book, trade))
        if trade.close_from:
            raise Refusal(f"Trade {trade.id} is already set to close at the next open.")
        first = book.clock + clock.ONE_DAY if book.clock else clock.first_open_after(workspace.now())
        return ledger.save(workspace, replace(trade, close_from=first))


def advance_and_close(workspace: Workspace, trade_id: int, *, reason: str = "", note: str = "") -> Trade:
    """Fills a pending practice order and closes it at that day's close, unless the candle ends it first."""
    with workspace.store.write():
        trade, book = _expect(workspace, trade_id, TradeStatus.PENDING)
        ledger.save(workspace, _annotated(workspace, trade, "", note))
        practice.jump(workspace, book.name, trade.symbol, practice.Jump.NEXT_DAY)
        trade = trade_rows.get(workspace.store, trade_id)
        return close_trade(workspace, trade_id, reason=reason) if trade.is_working else trade


def enter_by_hand(workspace: Workspace, trade_id: int, price: Price, day: date | None = None) -> Trade:
    """Fills a pending order at the price at which the trader says it entered."""
    with workspace.store.write():
        trade, book = _expect(workspace, trade_id, TradeStatus.PENDING)
        amount, day = positive_amount(price, "entry price"), day or workspace.date_in(book)
        if day < trade.decided_on:
            raise Refusal(f"The entry cannot come before the decision, which was on {formats.day(trade.decided_on)}.")
        origin = own_price(workspace, book, ledger.visible_candles(workspace, book, trade.symbol), amount, day)
        check_levels(trade.side, amount, trade.stop, trade.target)
        ledger.save(workspace, fills.enter(trade, day, amount, origin))
        ledger.settle(workspace, book.name)
        return trade_rows.get(workspace.store, trade_id)


def cancel_order(workspace: Workspace, trade_id: int) -> Trade:
    with workspace.store.write():
        trade, _ = _expect(workspace, trade_id, TradeStatus.PENDING)
        return ledger.save(workspace, fills.cancel(trade, "Cancelled by you."))


def set_note(workspace: Workspace, trade_id: int, note: str) -> Trade:
    """Gives a closed trade's lesson the trader's note, in place of any that it had."""
    note = workspace.own_words(note, "note")
    with workspace.store.write():
        trade = trade_rows.get(workspace.store, trade_id)
        if trade.exit is None or not note:
            raise Refusal("A note needs some words, and a trade that has closed.")
        return ledger.save(workspace, replace(trade, note=note))


def correct_prices(workspace: Workspace, trade_id: int, entry: Price | None, exit_: Price | None = None) -> Trade:
    """Mends a mistyped price. One that a candle gave or confirmed cannot be changed."""
    with workspace.store.write():
        trade = trade_rows.get(workspace.store, trade_id)

        def corrected(fill: Fill | None, price: Price | None, leg: str) -> Fill | None:
            if price is None:
                return fill
            if fill is None or not fill.is_in_doubt:
                raise Refusal(f"Trade {trade.id} has no {leg} price in doubt, so there is none to correct.")
            book, amount = books.get(workspace.store, trade.book), positive_amount(price, f"{leg} price")
            candles = ledger.visible_candles(workspace, book, trade.symbol)
            return replace(fill, price=amount, origin=own_price(workspace, book, candles, amount, fill.day))

        way_in, way_out = corrected(trade.entry, entry, "entry"), corrected(trade.exit, exit_, "exit")
        if way_in is None:
            return trade
        check_levels(trade.side, way_in.price, trade.stop, trade.target)
        entered = fills.enter(trade, way_in.day, way_in.price, way_in.origin)
        trade = replace(trade, entry=entered.entry, reference=trade.reference if entry is None else way_in.price)
        if way_out and trade.exit_reason:
            trade = fills.leave(
                trade, way_out.day, Exit(way_out.price, trade.exit_reason, trade.ambiguous), way_out.origin
            )
        return ledger.save(workspace, trade)
