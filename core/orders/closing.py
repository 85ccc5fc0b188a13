"""Entering, leaving and cancelling by hand."""

from dataclasses import replace
from datetime import date

from core.base import clock, formats
from core.base.errors import Refusal, RefusalCode
from core.base.money import Price, positive_amount
from core.base.side import Side
from core.market import trading_days
from core.orders import holding_exits
from core.orders.amending import go_ahead, shadow_if_taken
from core.paper import discipline, habit_checks, holdings, order_checks, practice, settlement
from core.paper.habit_checks import Concerns
from core.paper.order_checks import own_price
from core.tradebook import real_plans
from core.trading import books, contracts, fills, legs, manual_fills, trade_rows
from core.trading.books import Book
from core.trading.legs import Exit
from core.trading.trade import CancelReason, ExitReason, Trade, TradeKind, TradeStatus, joined_words
from core.workspace import Workspace


def _annotated(workspace: Workspace, trade: Trade, reason: str, note: str) -> Trade:
    reason, note = workspace.own_words(reason, "reason"), workspace.own_words(note, "note")
    return replace(trade, remark=joined_words(trade.remark, reason), note=joined_words(trade.note, note))


def lot_of(workspace: Workspace, trade: Trade) -> int:
    """The step in which it can be closed. A position that a split left off the lot goes in any amounts."""
    if trade.kind is TradeKind.IMPORTED:
        return 1
    instrument = workspace.instrument_in(books.find(workspace.store, trade.book), trade.symbol)
    lot = contracts.contract_for(instrument, trade.side, trade.decided_on).lot
    return 1 if trade.remaining % lot else lot


def _check_part(workspace: Workspace, trade: Trade, quantity: int | None) -> None:
    lot = lot_of(workspace, trade)
    if quantity is not None and (not 0 < quantity <= trade.remaining or quantity % lot):
        lots = f", in lots of {lot}" if lot > 1 else ""
        raise Refusal(f"Trade {trade.id} can close from {lot} to {trade.remaining}{lots}; not {quantity}.")


def _at_own_price(workspace: Workspace, book: Book, trade: Trade, way_out: Exit, day: date) -> Trade:
    assert trade.entry
    if day < (last := trade.fills[-1].day):
        what = "an earlier exit" if trade.exits else "the entry"
        raise Refusal(f"The exit cannot come before {what}, which was on {formats.day(last)}.")
    candles = settlement.visible_candles(workspace, book, trade.symbol)
    left = legs.leave(trade, day, way_out, book.broker, own_price(workspace, book, candles, way_out.price, day))
    return replace(left, days_held=manual_fills.days_held(left, candles))


def _at_newest_close(workspace: Workspace, book: Book, trade: Trade, quantity: int | None) -> Trade:
    feed = settlement.feed_for(workspace, book, trade)
    candle = feed.candles.at(-1)
    if not feed.can_leave(trade.side, len(feed.candles) - 1):
        raise Refusal(f"{trade.symbol} was locked at its circuit on {formats.day(candle.day)}. Close at the next open.")
    price = fills.slipped(candle.close, book.slippage_bps, buying=trade.side is Side.SHORT)
    return legs.leave(trade, candle.day, Exit(price, ExitReason.MANUAL, quantity), book.broker)


def _left(
    workspace: Workspace, book: Book, trade: Trade, price: Price | None, day: date | None, quantity: int | None
) -> Trade:
    if gap := settlement.held_up_by(workspace, book, trade):
        raise Refusal(f"{gap} It may have ended then. Import what is missing, or say that there was no trading, first.")
    if price is None:
        trade = _at_newest_close(workspace, book, trade, quantity)
    else:
        way_out = Exit(positive_amount(price, "exit price"), ExitReason.MANUAL, quantity)
        trade = _at_own_price(
            workspace, book, trade, way_out, day or order_checks.latest_session(workspace, book, trade.symbol)
        )
    return legs.with_dividends(trade, workspace.timeline(trade.symbol).dividends)


def _closed(
    workspace: Workspace,
    book: Book,
    trade: Trade,
    price: Price | None,
    day: date | None,
    next_open: bool,
    quantity: int | None,
) -> Concerns:
    """Its outcome is the trade once it has left, or once it is set to leave at the next open."""
    if price is None and day:
        raise Refusal("An exit date needs the price at which you left.")
    _check_part(workspace, trade, quantity)
    if price is not None or (book.is_practice and not next_open):
        closed = _left(workspace, book, trade, price, day, quantity)
    elif trade.close_from:
        raise Refusal(f"Trade {trade.id} is already set to close at the next open.", RefusalCode.WRONG_STATE)
    else:
        part = quantity if quantity != trade.remaining else None
        closed = replace(trade, close_from=order_checks.first_open(workspace, book), close_quantity=part)
    own_price = None if price is None else closed.exits[-1].price
    breaches = discipline.broken_by_close(workspace, book, trade, own_price)
    return habit_checks.of_close(workspace, book, trade, closed, own_price, breaches)


def check_close(
    workspace: Workspace,
    trade_id: int,
    *,
    price: Price | None = None,
    day: date | None = None,
    next_open: bool = False,
    quantity: int | None = None,
    reason: str = "",
) -> Concerns:
    """The warnings and broken rules that a close would meet. Refused as `close_trade` would be, rules apart."""
    if real := holdings.to_act_on(workspace, trade_id):
        holding, book = real
        concerns = holding_exits.concerns(
            workspace, book, holding, holding_exits.way_out(holding, price, quantity), day
        )
    else:
        trade, book = settlement.expect(workspace, trade_id, TradeStatus.OPEN)
        concerns = _closed(workspace, book, trade, price, day, next_open, quantity)
    recalled = habit_checks.own_words_warning(workspace, book, reason)
    return replace(concerns, warnings=concerns.warnings + recalled)


def close_trade(
    workspace: Workspace,
    trade_id: int,
    *,
    price: Price | None = None,
    day: date | None = None,
    next_open: bool = False,
    quantity: int | None = None,
    reason: str = "",
    note: str = "",
    override: bool = False,
) -> Trade:
    """Closes an open trade, or `quantity` of it.

    At the trader's own `price` if that is given; else at a practice book's newest close, or at the next open.
    In a real book it needs the price, acts on the lot's whole position, and returns that as one trade.
    Refused for a price that did not trade on `day`, or if it breaks a rule without `override`.
    """
    with workspace.store.write():
        if real := holdings.to_act_on(workspace, trade_id):
            holding, book = real
            leaving = holding_exits.way_out(holding, price, quantity)
            go_ahead(workspace, book, holding_exits.concerns(workspace, book, holding, leaving, day), override=override)
            return holding_exits.close(workspace, holding, leaving, day, reason, note)
        trade, book = settlement.expect(workspace, trade_id, TradeStatus.OPEN)
        trade = _annotated(workspace, trade, reason, note)
        concerns = _closed(workspace, book, trade, price, day, next_open, quantity)
        return settlement.save(workspace, go_ahead(workspace, book, concerns, override=override))


def preview_close(
    workspace: Workspace,
    trade_id: int,
    *,
    price: Price | None = None,
    day: date | None = None,
    next_open: bool = False,
    quantity: int | None = None,
) -> Trade:
    """The trade as `close_trade` would leave it. The last close stands in for an open that is not yet known."""
    if real := holdings.to_act_on(workspace, trade_id):
        holding, book = real
        return holding_exits.preview(workspace, book, holding, holding_exits.way_out(holding, price, quantity), day)
    trade = trade_rows.get(workspace.store, trade_id)
    if trade.status is not TradeStatus.OPEN:
        raise Refusal(f"Trade {trade.id} {settlement.WHY_NOT[trade.status]}.", RefusalCode.WRONG_STATE)
    book = books.get(workspace.store, trade.book)
    _check_part(workspace, trade, quantity)
    if price is not None or (book.is_practice and not next_open):
        return settlement.with_dp_once(workspace, _left(workspace, book, trade, price, day, quantity))
    guess = fills.slipped(
        settlement.last_price(workspace, book, trade), book.slippage_bps, buying=trade.side is Side.SHORT
    )
    return legs.leave(
        trade, order_checks.first_open(workspace, book), Exit(guess, ExitReason.MANUAL, quantity), book.broker
    )


def keep_open(workspace: Workspace, trade_id: int) -> Trade:
    """Takes back a close that waits for an open which has not come yet."""
    with workspace.store.write():
        trade, book = settlement.expect(workspace, trade_id, TradeStatus.OPEN)
        if trade.close_from is None:
            raise Refusal(f"Trade {trade.id} is not set to close at the next open.")
        if trade.close_from < order_checks.first_open(workspace, book):
            raise Refusal(
                "The market may have opened since you asked to close, so that cannot be taken back.",
                RefusalCode.WRONG_STATE,
            )
        return settlement.save(workspace, replace(trade, close_from=None, close_quantity=None))


def advance_and_close(workspace: Workspace, trade_id: int, *, reason: str = "", note: str = "") -> Trade:
    """Steps a pending practice order's book, and closes the trade at that day's close if the candle leaves it open."""
    with workspace.store.write():
        trade, book = settlement.expect(workspace, trade_id, TradeStatus.PENDING)
        settlement.save(workspace, _annotated(workspace, trade, reason, note))
        practice.jump(workspace, book.name, trade.symbol, practice.Jump.NEXT_DAY)
        trade = trade_rows.get(workspace.store, trade_id)
        return close_trade(workspace, trade_id) if trade.status is TradeStatus.OPEN else trade


def _is_real(workspace: Workspace, trade_id: int) -> bool:
    return trade_rows.get(workspace.store, trade_id).kind in (TradeKind.PLAN, TradeKind.IMPORTED)


def enter_by_hand(
    workspace: Workspace, trade_id: int, price: Price, day: date | None = None, quantity: int | None = None
) -> Trade:
    """Fills a pending order at the price at which the trader says it entered. Only a real fill has its own quantity."""
    if _is_real(workspace, trade_id):
        return real_plans.type_entry(workspace, trade_id, price, day, quantity)
    with workspace.store.write():
        trade, book = settlement.expect(workspace, trade_id, TradeStatus.PENDING)
        if quantity not in (None, trade.quantity):
            raise Refusal(f"A paper order fills whole, and this one is for {trade.quantity}.")
        amount = positive_amount(price, "entry price")
        day = day or order_checks.latest_session(workspace, book, trade.symbol)
        if day < trade.decided_on:
            raise Refusal(f"The entry cannot come before the decision, which was on {formats.day(trade.decided_on)}.")
        origin = own_price(workspace, book, settlement.visible_candles(workspace, book, trade.symbol), amount, day)
        entered = legs.enter(replace(trade, close_from=None), day, amount, book.broker, origin)
        order_checks.check_own_entry(workspace, book, entered, trade)
        settlement.save(workspace, entered)
        settlement.settle(workspace, book.name)
        return trade_rows.get(workspace.store, trade_id)


def cancel_order(workspace: Workspace, trade_id: int) -> Trade:
    """Cancels a pending order. If a session has begun whose candle is not in, that candle decides if it filled."""
    if _is_real(workspace, trade_id):
        return real_plans.cancel_plan(workspace, trade_id)
    with workspace.store.write():
        trade, book = settlement.expect(workspace, trade_id, TradeStatus.PENDING)
        if trade.close_from:
            raise Refusal(
                f"Trade {trade.id} is already set to be cancelled, once its candle shows that it did not fill.",
                RefusalCode.WRONG_STATE,
            )
        shadow_if_taken(workspace, trade)
        first = order_checks.first_open(workspace, book)
        # A holiday counts too: waiting for the next candle costs nothing, and the calendar could be wrong.
        days = clock.weekdays_between(trade.seen_through, first) or trading_days.count_between(
            trade.seen_through, first
        )
        if (days and not book.is_practice) or settlement.held_up_by(workspace, book, trade):
            return settlement.save(workspace, replace(trade, close_from=first))
        return settlement.save(workspace, legs.cancel(trade, CancelReason.BY_THE_TRADER, fills.BY_THE_TRADER))
