"""Trades made elsewhere: bringing one in after the fact, and giving them stops so that each has an R."""

import json
import math
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from core.base import formats
from core.base.errors import Refusal, RefusalCode
from core.base.money import Price, positive_amount, rounded
from core.base.side import Side
from core.market import corporate_actions, series
from core.market.instruments import InstrumentKind
from core.paper import holdings, order_checks, own_prices, position_lessons, settlement, trade_corrections
from core.paper.memory_updates import changing_trades
from core.technicals import plan as plans
from core.technicals.plan import Distance, InR, Percent
from core.tradebook import book_trades
from core.tradebook.matching import Stored
from core.trading import books, contracts, excursions, legs, trade_queries, trade_rows
from core.trading.books import Book
from core.trading.contracts import Product, check_quantity
from core.trading.legs import Exit
from core.trading.trade import LIVE, ExitReason, Origin, Trade, TradeKind, TradeStatus
from core.workspace import Workspace


@dataclass(frozen=True)
class PastTrade:
    symbol: str
    side: Side
    quantity: int
    entry_day: date
    entry_price: Price
    exit_day: date
    exit_price: Price
    stop: Price | None = None
    note: str = ""


def scale_of(workspace: Workspace, book: Book, symbol: str, price: Decimal, day: date) -> tuple[float, Origin]:
    """A price may be the day's own, or adjusted for later splits as the stored ones are."""
    candles = settlement.visible_candles(workspace, book, symbol)
    scale = corporate_actions.split_ratio_since(corporate_actions.of(workspace.store, symbol), day)
    candle = candles.on(day)
    if scale != 1 and candle and candle.holds(round(price / Decimal(scale), 2)):
        return scale, Origin.CONFIRMED
    try:
        return 1, own_prices.check(workspace, book, candles, price, day)
    except Refusal as refusal:
        if candle and not 0.8 < price / candle.close < 1.25:
            raise Refusal(f"{refusal} If it has split since, record that on the Data page first.") from None
        raise


def _restated(trade: Trade, ratio: float, stored: Stored, past: PastTrade) -> Trade:
    """In the shares of its exit, after the splits and demergers that it was held across."""
    demergers = corporate_actions.demergers(stored.actions)
    demerged = math.prod(each for day, each in demergers.items() if past.entry_day < day <= past.exit_day)
    return legs.rescale(legs.rescale(trade, demerged, is_demerger=True), ratio / demerged)


def add_past_trade(workspace: Workspace, past: PastTrade, book: str = LIVE) -> Trade:
    """It counts in P&L and is recalled, but is in no base rate. Entering the same trade twice is refused."""
    line = workspace.timeline(past.symbol)
    account = books.get(workspace.store, book)
    account.require_paper()
    symbol = line.instrument.symbol
    entry, exit_ = positive_amount(past.entry_price, "entry price"), positive_amount(past.exit_price, "exit price")
    stop = None if past.stop is None else positive_amount(past.stop, "stop")
    if past.exit_day < past.entry_day:
        raise Refusal(f"The exit cannot come before the entry, which was on {formats.day(past.entry_day)}.")
    check_quantity(past.quantity)
    if not len(settlement.visible_candles(workspace, account, symbol)):
        raise Refusal(f"{symbol} has no candle up to this book's date.")
    if (jump := line.jump_after(past.entry_day)) and jump.day <= past.exit_day:
        raise settlement.unanswered(jump)
    order_checks.check_levels(past.side, entry, stop, None)
    scale_in, origin_in = scale_of(workspace, account, symbol, entry, past.entry_day)
    scale_out, origin_out = scale_of(workspace, account, symbol, exit_, past.exit_day)
    is_future = line.instrument.kind is InstrumentKind.INDEX or (
        past.side is Side.SHORT and past.exit_day > past.entry_day
    )
    stored = Stored.of(workspace.store, symbol)
    contract = contracts.contract_for(line.instrument, Side.SHORT if is_future else Side.LONG, past.entry_day)
    eve = stored.eve_of(past.entry_day)
    trade = Trade(
        id=0,
        kind=TradeKind.PAST,
        book=account.name,
        symbol=symbol,
        side=past.side,
        product=contract.product,
        margin=contract.margin,
        quantity=past.quantity,
        reference=entry,
        stop=None,
        target=None,
        hold=0,
        decided_on=eve,
        seen_through=eve,
    )
    if is_future:
        contracts.tradable(line.instrument, past.side, past.entry_day, past.quantity)
    if trade.blocked > (equity := settlement.funds(workspace, account).equity):
        needs, has = formats.rupees(trade.blocked), formats.rupees(equity)
        raise Refusal(
            f"That trade needed {needs}, and the whole book is {has}. Check the quantity, or raise the capital.",
            RefusalCode.NO_CASH,
        )
    trade = replace(trade, stop=stop, note=workspace.own_words(past.note, "note"))
    trade = legs.enter(trade, past.entry_day, entry, account.broker, origin_in)
    trade = trade if scale_in == scale_out else _restated(trade, scale_in / scale_out, stored, past)
    trade = legs.leave(trade, past.exit_day, Exit(exit_, ExitReason.MANUAL), account.broker, origin_out)
    ticket = f"past {symbol} {past.side} {past.quantity} {past.entry_day} {entry} {past.exit_day} {exit_}"
    with changing_trades(workspace):
        if earlier := trade_queries.ids(workspace.store, book=account.name, ticket=ticket, status=TradeStatus.CLOSED):
            raise Refusal(f"That trade is in the book already, as trade {earlier[0]}.", RefusalCode.EXISTS)
        trade = settlement.with_dp_once(workspace, stored.completed(trade, scale_out, past.exit_day))
        [added] = book_trades.add_trades(workspace, account, symbol, {ticket: trade})
        return settlement.save(workspace, added)  # which prices an exit beyond its stop


def remove_past_trade(workspace: Workspace, trade_id: int) -> Trade:
    """For one that was entered by hand by mistake. Its lesson is withdrawn."""
    with changing_trades(workspace):
        trade = trade_rows.get(workspace.store, trade_id)
        if trade.kind is not TradeKind.PAST or not trade.exit:
            raise Refusal(
                f"Trade {trade.id} is not a past trade entered by hand, so it cannot be removed.",
                RefusalCode.WRONG_STATE,
            )
        return trade_corrections.void_trade(workspace, trade_id)


def set_stop(workspace: Workspace, trade_id: int, stop: Price | None) -> Trade:
    """The stop that the trader had on a trade made elsewhere, which gives it an R. None takes it away."""
    level = None if stop is None else positive_amount(stop, "stop")
    with changing_trades(workspace):
        trade = trade_rows.get(workspace.store, trade_id)
        if trade.kind not in (TradeKind.IMPORTED, TradeKind.PAST) or not trade.entry:
            raise Refusal(
                f"Only a trade made elsewhere can be given its stop afterwards, and trade {trade.id} is not.",
                RefusalCode.WRONG_STATE,
            )
        order_checks.check_levels(trade.side, trade.cost, level, None)
        if level == trade.first_stop:
            return trade
        given = settlement.save(workspace, replace(trade, stop=level, first_stop=level))
        if trade.kind is TradeKind.IMPORTED and (trade.amendments or trade.is_working):
            holdings.keep_levels(workspace, books.get(workspace.store, trade.book), trade.underlying)
            position_lessons.write_for(workspace.store, given)
        return trade_rows.get(workspace.store, trade_id)


def _usual_stops_key(workspace: Workspace, book: str) -> str:
    return f"usual stops in {books.get(workspace.store, book).name}"


def without_a_stop(workspace: Workspace, book: str) -> list[int]:
    """The closed trades made elsewhere that have none."""
    made_elsewhere = TradeKind.IMPORTED, TradeKind.PAST
    name = books.get(workspace.store, book).name
    return trade_queries.without_a_stop(workspace.store, book=name, kind=made_elsewhere, status=TradeStatus.CLOSED)


def usual_stops(workspace: Workspace, book: str) -> dict[int, Decimal]:
    """Those that were given in this way, by trade."""
    saved = json.loads(workspace.store.meta(_usual_stops_key(workspace, book)) or "{}")
    return {int(number): Decimal(stop) for number, stop in saved.items()}


def _stop_for(workspace: Workspace, trade: Trade, distance: float | Percent) -> Decimal | None:
    """None for an option, and for ATRs where there are no candles to measure them by."""
    away = math.nan
    if isinstance(distance, Percent):
        away = float(trade.cost) * distance.percent / 100
    elif series.revision(workspace.store, trade.symbol):
        line = workspace.timeline(trade.symbol)
        if known := line.candles.count_through(trade.decided_on):
            away = distance * line.indicators["atr_14"][known - 1] * excursions.basis(trade, line.candles)
    if trade.product is Product.OPTIONS or not 0.01 <= away < trade.cost - Decimal("0.01"):
        return None
    return trade.cost - trade.side.sign * rounded(float(away))


def give_usual_stop(workspace: Workspace, book: str, distance: Distance | None) -> int:
    """So far from each one's own entry. Returns how many got it. A stop that the trader typed is never changed."""
    if not distance or isinstance(distance, InR):
        raise Refusal("Give the stop as a percentage, such as 5%, or in ATRs, such as 2.")
    plans.check_distance("stop", distance)
    store = workspace.store
    with changing_trades(workspace):
        given = usual_stops(workspace, book)
        before = len(given)
        for number in without_a_stop(workspace, book):
            if stop := _stop_for(workspace, trade_rows.get(store, number), distance):
                set_stop(workspace, number, stop)
                given[number] = stop
        store.set_meta(_usual_stops_key(workspace, book), json.dumps(given, default=str))
    return len(given) - before


def take_usual_stop_away(workspace: Workspace, book: str) -> int:
    """Returns from how many. One that the trader has changed since stays."""
    store = workspace.store
    with changing_trades(workspace):
        given = usual_stops(workspace, book)
        closed = trade_queries.ids(store, book=books.get(store, book).name, status=TradeStatus.CLOSED)
        unchanged = [
            number for number in closed if number in given and trade_rows.get(store, number).stop == given[number]
        ]
        for number in unchanged:
            set_stop(workspace, number, None)
        store.set_meta(_usual_stops_key(workspace, book), None)
    return len(unchanged)
