"""What about the trader's own trades needs them tonight, and what to do at their broker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal

from core.base import formats
from core.base.clock import ONE_DAY
from core.market import calendar, series, trading_days
from core.paper import contradictions, holdings, open_trades, order_checks, settlement
from core.paper.holdings import Holding
from core.paper.open_trades import Position
from core.scan import broker_orders, real_concerns
from core.scan.broker_orders import BrokerOrder, Terms
from core.scan.concerns import Concern, Need
from core.trading import fills, trade_queries
from core.trading.books import Book
from core.trading.trade import CancelReason, ExitReason, Trade, TradeStatus
from core.workspace import Workspace

NEAR_THE_STOP = 0.25  # of the distance that it started with
SOON = 3  # trading days
LONGEST_AWAY = timedelta(days=28)
NOT_CHOSEN = (CancelReason.BY_A_CANDLE, CancelReason.NO_CASH)


@dataclass(frozen=True)
class Tonight:
    concerns: list[Concern]  # the most urgent kind first
    orders: list[BrokerOrder]  # a paper book has none


def _events(workspace: Workspace, book: Book, trades: Sequence[Trade]) -> Iterator[Concern]:
    """An event of the whole market is told once."""
    first = order_checks.first_open(workspace, book)
    for_all = set()
    for trade in trades:
        days = SOON if book.is_tradebook else min(SOON, max(trade.hold - trade.days_held, 1))
        for event in calendar.within(workspace.store, trade.underlying, first, days, is_future=trade.product.is_future):
            if event.symbol:
                yield Concern(Need.EVENT, f"It {'is' if trade.entry else 'would be'} held through {event}.", trade)
            elif event not in for_all:
                for_all.add(event)
                yield Concern(Need.EVENT, f"Your trades are held through {event}.")


def _near_the_stop(trade: Trade, last: Decimal) -> Iterator[Concern]:
    if trade.entry and trade.stop and trade.first_stop:
        room = float(trade.side.sign * (last - trade.stop))
        if 0 < room <= NEAR_THE_STOP * float(abs(trade.reference - trade.first_stop)):
            away = formats.percent(room / float(last), 1)
            yield Concern(Need.NEAR_STOP, f"It closed {away} from its stop of {formats.number(trade.stop)}.", trade)


def _ended(workspace: Workspace, book: Book, newest: date) -> Iterator[Concern]:
    """Trades that candles ended since the last order."""
    recent = settlement.list_trades(workspace, book.name, since=newest - LONGEST_AWAY)
    last_order = max((trade.decided_on for trade in recent), default=newest)
    for trade in recent:
        if trade.seen_through <= last_order and trade.seen_through < newest:
            continue
        if trade.cancel_reason in NOT_CHOSEN:
            yield Concern(Need.ENDED, f"It was cancelled. {trade.remark}".strip(), trade)
        elif trade.exit and trade.exit_reason not in (None, ExitReason.MANUAL):
            how = f"{formats.day(trade.exit.day)} ({trade.exit_reason.label})"
            result = f"{'made' if trade.realised > 0 else 'lost'} {formats.rupees(abs(trade.realised))}"
            yield Concern(Need.ENDED, f"It ended on {how} and {result}.", trade)


def _has_just_trailed(workspace: Workspace, book: Book, trade: Trade) -> bool:
    """Whether the newest close, and no earlier one, put a paper trade's stop where it is."""
    if not (trade.entry and trade.tactics.moves_the_stop):
        return False
    feed = settlement.feed_for(workspace, book, trade)
    before = after = replace(trade, stop=trade.first_stop)
    for index in range(feed.candles.count_through(trade.entry.day - ONE_DAY), len(feed.candles)):
        before, after = after, fills.tightened(after, feed.candles.at(index), feed, index)
    return before.stop != after.stop == trade.stop


def _of_a_position(workspace: Workspace, book: Book, position: Position, newest: date) -> Iterator[Concern]:
    trade = position.trade
    if position.waits_at:
        yield Concern(Need.WAITING, f"It is waiting. {position.waits_at}", trade)
        return
    own = series.latest(workspace.store, trade.symbol, newest, 1)
    if len(own) and own.day(0) < newest:
        so = "its stop cannot act" if trade.entry else "this order has not filled. Cancel it if trading has stopped"
        yield Concern(Need.WAITING, f"It has no candle after {formats.day(own.day(0))}, so {so}.", trade)
    yield from _near_the_stop(trade, position.last)
    if trade.stop and _has_just_trailed(workspace, book, trade):
        yield Concern(Need.STOP_MOVED, f"Its stop has trailed to {formats.number(trade.stop)}.", trade)
    for day, test in position.come_true:
        if day == newest:
            yield Concern(Need.EXIT_DUE, f"You would be wrong if {test.text}, and that happened.", trade)
    if trade.entry and trade.hold - trade.days_held == 1:
        yield Concern(Need.EXIT_DUE, "Its holding time ends at the next close.", trade)


def _on_paper(workspace: Workspace, book: Book, newest: date) -> Tonight:
    positions = open_trades.positions(workspace, book)
    found = list(_ended(workspace, book, newest))
    differs = "The stored candles now give another result. Open it, and choose which stands."
    found += [Concern(Need.WAITING, differs, trade) for trade in contradictions.contradicted(workspace, book.name)]
    for position in positions:
        found += _of_a_position(workspace, book, position, newest)
    found += _events(workspace, book, [position.trade for position in positions if position.trade.entry])
    return Tonight(found, [])


def _orders(workspace: Workspace, book: Book, held: Sequence[Holding], plans: Sequence[Trade]) -> list[BrokerOrder]:
    wanted = {broker_orders.key_of(plan): broker_orders.entry_of(plan) for plan in plans}
    undecided = set()
    for holding in held:
        lead, key = holding.lead, broker_orders.key_of(holding.lead)
        if holding.is_past_stop and not holding.waits_at:
            # It stands for one open, so each new candle asks again.
            wanted[f"{key} exit {holding.last_on}"] = Terms(lead.symbol, lead.traded_as, lead.side, holding.quantity)
        # No GTT can be set at a level that the price has passed, and one that stood there has probably fired.
        if holding.waits_at or holding.is_past_stop:
            undecided.add(key)
        elif lead.stop or lead.target:
            target = None if holding.is_priced and lead.target_reached(holding.last) else lead.target
            terms = Terms(lead.symbol, lead.traded_as, lead.side, holding.quantity, stop=lead.stop, target=target)
            if terms.levels:
                wanted[key] = terms
    return broker_orders.to_do(workspace, book, wanted, undecided)


def _for_real(workspace: Workspace, book: Book, newest: date) -> Tonight:
    held = holdings.list_holdings(workspace, book)
    plans = trade_queries.find(workspace.store, book=book.name, kind=trade_queries.OWN, status=TradeStatus.PENDING)
    plans = [open_trades.as_amended(plan) for plan in plans]
    found = real_concerns.of_book(workspace, book, held, newest)
    expired = trade_queries.find(
        workspace.store, book=book.name, kind=trade_queries.OWN, cancel_reason=CancelReason.BY_A_CANDLE, since=newest
    )
    found += [Concern(Need.ENDED, plan.remark, plan) for plan in expired]
    for holding in held:
        if holding.is_priced and not (holding.broken or holding.waits_at):
            found += _near_the_stop(holding.lead, holding.last)
    found += _events(workspace, book, [*(holding.lead for holding in held), *plans])
    return Tonight(found, _orders(workspace, book, held, plans))


def read_tonight(workspace: Workspace, book: Book) -> Tonight:
    """As of the newest candle that the book may see."""
    newest = workspace.last_close(book)
    if span := series.span(workspace.store):
        holidays = trading_days.added_holidays(workspace.store)
        newest = min(span[1], book.clock or trading_days.on_or_before(newest, holidays))
    found = (_for_real if book.is_tradebook else _on_paper)(workspace, book, newest)
    return replace(found, concerns=sorted(found.concerns, key=lambda concern: list(Need).index(concern.kind)))
