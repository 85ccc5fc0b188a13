"""Entering, leaving and cancelling by hand. A real position leaves at the price that the trader really got."""

from dataclasses import dataclass, replace
from datetime import date

from core.base import clock, formats
from core.base.errors import Refusal, RefusalCode
from core.base.money import ZERO, Price, positive_amount
from core.base.side import Side
from core.market import trading_days
from core.memory import lessons
from core.orders.amending import go_ahead, shadow_if_taken
from core.paper import change_checks, holdings, order_checks, own_prices, position_lessons, practice, settlement
from core.paper.change_checks import Concerns
from core.paper.holdings import Holding
from core.paper.memory_updates import changing_trades
from core.tradebook import real_plans
from core.trading import books, contracts, fills, joined_lots, legs, manual_fills, trade_rows
from core.trading.books import Book
from core.trading.legs import Exit
from core.trading.trade import CancelReason, ExitReason, Origin, Trade, TradeKind, TradeStatus
from core.workspace import Workspace


@dataclass(frozen=True)
class Close:
    """What the trader asks for, as `close_trade` takes it."""

    price: Price | None = None
    day: date | None = None
    next_open: bool = False
    quantity: int | None = None
    reason: str = ""

    def is_at_once(self, book: Book) -> bool:
        return self.price is not None or (book.is_practice and not self.next_open)


def _way_out(holding: Holding, asked: Close) -> Exit:
    if asked.price is None:
        raise Refusal(f"TradeMind places no order. Close {holding.symbol} at your broker, and give the price you got.")
    if asked.quantity is not None and not 0 < asked.quantity <= holding.quantity:
        raise Refusal(f"{holding.symbol} can close from 1 to {holding.quantity}; not {asked.quantity}.")
    return Exit(positive_amount(asked.price, "exit price"), ExitReason.BROKER, asked.quantity or holding.quantity)


def _sold_from(workspace: Workspace, book: Book, holding: Holding, leaving: Exit, day: date | None) -> Trade:
    """The whole position as one trade, after its oldest shares have left."""
    day = day or own_prices.latest_session(workspace, book, holding.lead.symbol)
    if day < (entered := holding.lots[0].fills[0].day):
        raise Refusal(f"The exit cannot come before the entry, which was on {formats.day(entered)}.")
    lots = {lot.id: lot for lot in position_lessons.told_of(workspace.store, holding.lead).lots}
    wanted = leaving.quantity or 0
    for lot in holding.lots:
        if quantity := min(wanted, lot.remaining):
            left = legs.leave(lot, day, replace(leaving, quantity=quantity), book.broker, Origin.BROKER)
            sale = left.exits[-1]
            if lot is not holding.lots[0]:  # one sale pays one DP charge
                sale = replace(sale, charges=replace(sale.charges, dp=ZERO))
            lots[lot.id] = replace(left, exits=(*lot.exits, sale))
            wanted -= quantity
    return joined_lots.joined(list(lots.values()))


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
    left = legs.leave(trade, day, way_out, book.broker, own_prices.check(workspace, book, candles, way_out.price, day))
    return replace(left, days_held=manual_fills.days_held(left, candles))


def _at_newest_close(workspace: Workspace, book: Book, trade: Trade, quantity: int | None) -> Trade:
    feed = settlement.feed_for(workspace, book, trade)
    candle = feed.candles.at(-1)
    if not feed.can_leave(trade.side, len(feed.candles) - 1):
        raise Refusal(f"{trade.symbol} was locked at its circuit on {formats.day(candle.day)}. Close at the next open.")
    price = fills.slipped(candle.close, book.slippage_bps, buying=trade.side is Side.SHORT)
    return legs.leave(trade, candle.day, Exit(price, ExitReason.MANUAL, quantity), book.broker)


def _left(workspace: Workspace, book: Book, trade: Trade, asked: Close) -> Trade:
    if gap := settlement.held_up_by(workspace, book, trade):
        raise Refusal(f"{gap} It may have ended then. Import what is missing, or say that there was no trading, first.")
    if asked.price is None:
        trade = _at_newest_close(workspace, book, trade, asked.quantity)
    else:
        way_out = Exit(positive_amount(asked.price, "exit price"), ExitReason.MANUAL, asked.quantity)
        day = asked.day or own_prices.latest_session(workspace, book, trade.symbol)
        trade = _at_own_price(workspace, book, trade, way_out, day)
    return legs.with_dividends(trade, workspace.timeline(trade.symbol).dividends)


def _closed(workspace: Workspace, book: Book, trade: Trade, holding: Holding | None, asked: Close) -> Trade:
    """The trade once it has left, or once it is set to leave at the next open."""
    if holding:
        day = asked.day or own_prices.latest_session(workspace, book, trade.symbol)
        return legs.leave(trade, day, _way_out(holding, asked), book.broker)
    if asked.price is None and asked.day:
        raise Refusal("An exit date needs the price at which you left.")
    _check_part(workspace, trade, asked.quantity)
    if asked.is_at_once(book):
        return _left(workspace, book, trade, asked)
    if trade.close_from:
        raise Refusal(f"Trade {trade.id} is already set to close at the next open.", RefusalCode.WRONG_STATE)
    part = asked.quantity if asked.quantity != trade.remaining else None
    return replace(trade, close_from=order_checks.first_open(workspace, book), close_quantity=part)


def _concerns(workspace: Workspace, book: Book, trade: Trade, holding: Holding | None, asked: Close) -> Concerns:
    closed = _closed(workspace, book, trade, holding, asked)
    price = None if asked.price is None else closed.exits[-1].price
    return change_checks.of_close(workspace, book, trade, closed, price)


def check_close(workspace: Workspace, trade_id: int, asked: Close) -> Concerns:
    """The warnings and broken rules that a close would meet. Refused as `close_trade` would be, rules apart."""
    trade, book, holding = holdings.to_act_on(workspace, trade_id, TradeStatus.OPEN)
    concerns = _concerns(workspace, book, trade, holding, asked)
    return replace(
        concerns, warnings=concerns.warnings + change_checks.own_words_warning(workspace, book, asked.reason)
    )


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
    store, asked = workspace.store, Close(price, day, next_open, quantity)
    with changing_trades(workspace):
        trade, book, holding = holdings.to_act_on(workspace, trade_id, TradeStatus.OPEN)
        closed = go_ahead(workspace, book, _concerns(workspace, book, trade, holding, asked), override=override)
        if not holding:
            return settlement.save(workspace, order_checks.with_words(workspace, closed, reason, note))
        oldest, sale = holding.lots[0], closed.exits[-1]
        trade_rows.update(store, order_checks.with_words(workspace, oldest, reason, note))
        sold = real_plans.type_exit(workspace, oldest.id, sale.quantity, sale.price, day)
        whole = position_lessons.told_of(store, sold)
        lessons.ask_for_reflection(store, whole.id)
        return whole


def preview_close(workspace: Workspace, trade_id: int, asked: Close) -> Trade:
    """The trade as `close_trade` would leave it. The last close stands in for an open that is not yet known."""
    trade = trade_rows.get(workspace.store, trade_id)
    book = books.get(workspace.store, trade.book)
    if trade.kind is TradeKind.IMPORTED and (holding := holdings.holding_of(workspace, book, trade)):
        return _sold_from(workspace, book, holding, _way_out(holding, asked), asked.day)
    if trade.status is not TradeStatus.OPEN:
        raise settlement.wrong_state(trade)
    _check_part(workspace, trade, asked.quantity)
    if asked.is_at_once(book):
        return settlement.with_dp_once(workspace, _left(workspace, book, trade, asked))
    last = settlement.last_price(workspace, book, trade)
    guess = fills.slipped(last, book.slippage_bps, buying=trade.side is Side.SHORT)
    way_out = Exit(guess, ExitReason.MANUAL, asked.quantity)
    return legs.leave(trade, order_checks.first_open(workspace, book), way_out, book.broker)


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
    with changing_trades(workspace):
        trade, book = settlement.expect(workspace, trade_id, TradeStatus.PENDING)
        settlement.save(workspace, order_checks.with_words(workspace, trade, reason, note))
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
    with changing_trades(workspace):
        trade, book = settlement.expect(workspace, trade_id, TradeStatus.PENDING)
        if quantity not in (None, trade.quantity):
            raise Refusal(f"A paper order fills whole, and this one is for {trade.quantity}.")
        amount = positive_amount(price, "entry price")
        day = day or own_prices.latest_session(workspace, book, trade.symbol)
        if day < trade.decided_on:
            raise Refusal(f"The entry cannot come before the decision, which was on {formats.day(trade.decided_on)}.")
        origin = own_prices.check(
            workspace, book, settlement.visible_candles(workspace, book, trade.symbol), amount, day
        )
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
