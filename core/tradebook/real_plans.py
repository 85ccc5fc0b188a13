"""What the trader does in a real book: starts one, plans, cancels, types a fill, and undoes a wrong pairing."""

from dataclasses import replace
from datetime import date, timedelta

from core.base import formats
from core.base.clock import ONE_DAY
from core.base.errors import Refusal, RefusalCode
from core.base.money import Price, positive_amount
from core.base.side import Side
from core.market import event_dates, fingerprints, series, trading_days
from core.paper import order_checks, position_lessons, settlement
from core.technicals.plan import LONGEST_EXPIRY
from core.tradebook import book_capital, book_trades, fill_rows, pairing, past_trades, typed_fills
from core.tradebook.contract_names import Derivative
from core.tradebook.typed_fills import TYPED_LATE, TypedFill
from core.trading import books, excursions, fills, plan_rows, trade_queries, trade_rows
from core.trading.books import Book
from core.trading.contracts import check_quantity
from core.trading.plan_rows import RealPlan
from core.trading.tactics import Amendment
from core.trading.trade import Trade, TradeKind, TradeStatus, joined_words
from core.workspace import Workspace


def start_real_book(workspace: Workspace, name: str, capital: Price) -> Book:
    """An empty one, for a trader with no tradebook yet. Files can be imported into it later."""
    return books.create(workspace.store, name, None, capital)


def _match(workspace: Workspace, book: str, symbol: str) -> None:
    book_trades.match_in(workspace, books.get(workspace.store, book), symbol)


def placed_before(workspace: Workspace, order: Trade) -> Trade | None:
    """The trade that the same order made, even if a fill has joined it since."""
    for plan in plan_rows.of_symbol(workspace.store, order.book, order.symbol):
        if trade_rows.ticket_of(plan.order) == trade_rows.ticket_of(order) and not plan.cancelled_on:
            return trade_rows.get(workspace.store, plan.id)
    return None


def keep_plan(workspace: Workspace, order: Trade, days: int) -> None:
    """For an order that has just been stored, and waits so many trading days. Call inside that transaction."""
    store = workspace.store
    if not 1 <= days <= LONGEST_EXPIRY:
        raise Refusal(f"A plan waits for 1 to {LONGEST_EXPIRY} trading days, not {days}.")
    began = plan_rows.first_day(store, order.book)
    plan_rows.save(store, RealPlan(order, days))
    _match(workspace, order.book, order.symbol)
    if order.decided_on < began:  # later positions were made with no plan, and their lessons now say so
        later = trade_queries.find(store, book=order.book, kind=TradeKind.IMPORTED, since=order.decided_on)
        for symbol in sorted({lot.underlying for lot in later}):
            position_lessons.write_all(store, order.book, symbol)


def _plan_of(workspace: Workspace, trade: Trade) -> RealPlan | None:
    return plan_rows.find(workspace.store, (trade.first_plan and trade.first_plan.id) or trade.id)


def change_plan(workspace: Workspace, order: Trade, change: Amendment) -> Trade:
    """Until its next candle a plan is simply rewritten. After that it may have filled, so the change is dated."""
    store = workspace.store
    plan, candles = plan_rows.find(store, order.id), series.cached(store, order.symbol).through(workspace.last_close())
    assert plan and order.first_plan
    newest = candles.day(-1)
    change = replace(change, since=newest + ONE_DAY, made_on=newest, is_in_force=False)
    if newest > order.decided_on:
        change = replace(change, held_on=newest, close=float(candles.close[-1]), number=len(order.amendments) + 1)
        return settlement.save(workspace, replace(order, amendments=(*order.amendments, change)))
    changed = fills.amended(replace(order, amendments=(change,)), change.since)
    assert changed.stop
    first = replace(
        order.first_plan, stop=changed.stop, target=changed.target, hold=changed.hold, tactics=changed.tactics
    )
    rewritten = replace(changed, first_plan=first, amendments=(), note=joined_words(order.note, change.reason))
    plan_rows.save(store, replace(plan, order=settlement.save(workspace, rewritten)))
    return replace(rewritten, amendments=changed.amendments)


def cancel_plan(workspace: Workspace, trade_id: int) -> Trade:
    """It takes no fill from after the share's newest candle, and runs on as a shadow."""
    store = workspace.store
    with store.write():
        trade = trade_rows.get(store, trade_id)
        plan = plan_rows.find(store, trade_id)
        if not plan or trade.status is not TradeStatus.PENDING:
            raise settlement.wrong_state(trade)
        candles = series.cached(store, trade.symbol).through(workspace.last_close())
        plan_rows.save(store, replace(plan, cancelled_on=candles.day(-1) if len(candles) else trade.decided_on))
        _match(workspace, trade.book, trade.symbol)
        return trade_rows.get(store, trade_id)


def _checked(
    workspace: Workspace, trade: Trade, quantity: int, price: Price, day: date | None, *, is_purchase: bool
) -> TypedFill:
    """A fill in what `trade` is in. A share's price is checked against its candle, where there is one."""
    store, amount = workspace.store, positive_amount(price, "price")
    book = books.get(store, trade.book)
    if not book.is_tradebook or not trade.is_own:
        raise Refusal(f"Trade {trade.id} is no plan or position in a real book.", RefusalCode.WRONG_STATE)
    check_quantity(quantity)
    when = day or trading_days.on_or_before(workspace.today, trading_days.added_holidays(store))
    if when > workspace.today:
        raise Refusal(f"{formats.day(when)} has not happened yet.")
    filed = fill_rows.load(store, book.name, trade.underlying)
    typed = typed_fills.load(store, book.name, trade.underlying)
    contracts = [each.derivative for each in filed] + [each.derivative for each in typed]
    derivative = next((each for each in contracts if each and each.name(trade.underlying) == trade.contract), None)
    if trade.product.is_future and not trade.entry:
        derivative = Derivative(event_dates.expiries(when, when + timedelta(days=62))[0])
    if not derivative and settlement.has_prices(workspace, trade):
        past_trades.scale_of(workspace, book, trade.symbol, amount, when)
    candles = series.cached(store, trade.underlying)
    lately = min(when - timedelta(days=TYPED_LATE), candles.day(-1) if len(candles) else when)
    may_be_from = None if day else lately
    return TypedFill(when, is_purchase, quantity, amount, derivative, trade.account, may_be_from=may_be_from)


def _add(workspace: Workspace, trade: Trade, fill: TypedFill) -> Trade:
    store = workspace.store
    typed_fills.add(store, trade.book, trade.underlying, fill)
    fingerprints.watch(store, trade.underlying)
    _match(workspace, trade.book, trade.underlying)
    book_capital.follow(store, trade.book)
    return trade_rows.get(store, trade.id)


def _require_no_file(workspace: Workspace, trade: Trade, fill: TypedFill) -> None:
    """A file is the truth about each day that it has, so a fill typed for such a day would never count."""
    filed = fill_rows.load(workspace.store, trade.book, trade.underlying)
    if typed_fills.broker_day(replace(fill, may_be_from=None), [], filed):
        what = f"{'purchases' if fill.is_purchase else 'sales'} of {trade.underlying} on {formats.day(fill.day)}"
        raise Refusal(
            f"Your broker's file has the {what} already. If there were more, import a newer file.", RefusalCode.EXISTS
        )


def _lacks(workspace: Workspace, trade: Trade, plan: RealPlan | None) -> int:
    """How many of its plan's shares have no fill yet."""
    if not (plan and trade.entry):
        return 0 if trade.entry else trade.quantity
    candles = series.cached(workspace.store, trade.symbol)
    order = pairing.restated(plan, candles, excursions.basis(trade, candles))
    return max(order.quantity - sum(lot.quantity for lot in _lots_of(workspace, trade, plan)), 0)


def _is_known(workspace: Workspace, trade: Trade, fill: TypedFill) -> bool:
    """Whether the position has just this fill already."""
    entries = [lot.fills[0] for lot in position_lessons.told_of(workspace.store, trade).lots]
    return any((each.day, each.quantity, each.price) == (fill.day, fill.quantity, fill.price) for each in entries)


def type_entry(
    workspace: Workspace, trade_id: int, price: Price, day: date | None = None, quantity: int | None = None
) -> Trade:
    """A fill of a plan, even an expired one, or an addition to a position. The broker's file replaces it.

    `quantity` is by default what the plan still lacks. `day` is by default the latest session.
    """
    store = workspace.store
    with store.write():
        trade = trade_rows.get(store, trade_id)
        plan = _plan_of(workspace, trade)
        if not (plan or trade.entry) or (trade.exit and not day):
            raise settlement.wrong_state(trade)
        lacks = _lacks(workspace, trade, plan)
        wanted = (lacks or trade.quantity) if quantity is None else quantity
        fill = _checked(workspace, trade, wanted, price, day, is_purchase=trade.side is Side.LONG)
        if fill.day < trade.decided_on:
            raise Refusal(f"The entry cannot come before the decision, which was on {formats.day(trade.decided_on)}.")
        if trade.entry and not lacks:
            if _is_known(workspace, trade, fill) or (quantity is None and fill.day == trade.entry.day):
                return trade
            if quantity is None:
                raise Refusal(f"Trade {trade.id} has been filled. To add to it, give the quantity.")
            if quantity != sum(lot.quantity for lot in position_lessons.told_of(store, trade).lots):
                _require_no_file(workspace, trade, fill)
        # The whole plan cannot have been filled twice, so the same fill on an earlier day is this one.
        may_be_earlier = not trade.entry and (day is None or wanted >= lacks)
        may_be_from = trade.decided_on + ONE_DAY if may_be_earlier else None
        if plan:
            plan_rows.save(store, replace(plan, unpaired=tuple(each for each in plan.unpaired if each != fill.day)))
        entered = _add(workspace, trade, replace(fill, plan=plan.id if plan else None, may_be_from=may_be_from))
        if not entered.entry:
            order_checks.check_levels(trade.side, fill.price, trade.stop, None)
            raise Refusal(
                f"That fill cannot join plan {trade.id}. Check its price and day, and whether {trade.symbol} has split."
            )
        return entered


def type_exit(workspace: Workspace, trade_id: int, quantity: int, price: Price, day: date | None = None) -> Trade:
    """Takes so many out of the position that this lot is in, oldest first. The broker's file replaces it."""
    with workspace.store.write():
        trade = trade_rows.get(workspace.store, trade_id)
        if trade.status is not TradeStatus.OPEN:
            raise settlement.wrong_state(trade)
        fill = _checked(workspace, trade, quantity, price, day, is_purchase=trade.side is Side.SHORT)
        lots = position_lessons.told_of(workspace.store, trade).lots
        held = sum(lot.remaining for lot in lots if lot.contract == trade.contract and lot.fills[0].day <= fill.day)
        if quantity > held:
            raise Refusal(f"The book has {held} to close on {formats.day(fill.day)}, not {quantity}.")
        _require_no_file(workspace, trade, fill)
        last = max(each.day for lot in lots for each in lot.fills)
        return _add(
            workspace, trade, replace(fill, may_be_from=fill.may_be_from and max(fill.may_be_from, last + ONE_DAY))
        )


def _lots_of(workspace: Workspace, trade: Trade, plan: RealPlan) -> list[Trade]:
    lots = position_lessons.told_of(workspace.store, trade).lots
    return [lot for lot in lots if lot.first_plan and lot.first_plan.id == plan.id]


def unpair(workspace: Workspace, trade_id: int) -> Trade:
    """Parts a plan from its fills for good. They become a trade with another number, and the plan is returned."""
    store = workspace.store
    with store.write():
        trade = trade_rows.get(store, trade_id)
        plan = _plan_of(workspace, trade)
        if not (plan and trade.entry):
            raise Refusal(f"Trade {trade.id} has joined no plan.", RefusalCode.WRONG_STATE)
        days = {*plan.unpaired, *(lot.fills[0].day for lot in _lots_of(workspace, trade, plan))}
        plan_rows.save(store, replace(plan, unpaired=tuple(sorted(days))))
        _match(workspace, trade.book, trade.symbol)
        return trade_rows.get(store, plan.id)


def list_typed_fills(workspace: Workspace, book: str) -> list[tuple[str, TypedFill]]:
    """Those that no file has replaced yet, each after its symbol."""
    store, name = workspace.store, books.get(workspace.store, book).name
    found = []
    for symbol in typed_fills.symbols(store, name):
        typed, filed = typed_fills.load(store, name, symbol), fill_rows.load(store, name, symbol)
        found += [(symbol, each) for each in typed if typed_fills.broker_day(each, typed, filed) is None]
    return sorted(found, key=lambda each: each[1].id)


def undo_typed_fill(workspace: Workspace, book: str, number: int) -> None:
    """For one that was typed by mistake."""
    store = workspace.store
    with store.write():
        found = [each for each in list_typed_fills(workspace, book) if each[1].id == number]
        if not found:
            raise Refusal(
                f"No typed fill {number} counts in this book. `fills typed` lists them.", RefusalCode.NOT_FOUND
            )
        [(symbol, fill)] = found
        typed_fills.remove(store, fill)
        _match(workspace, book, symbol)
        book_capital.follow(store, book)
