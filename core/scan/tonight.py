"""What about the trader's own trades needs them tonight, and what to do at their broker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from enum import StrEnum

from core.base import clock, formats
from core.base.clock import ONE_DAY
from core.base.money import ZERO
from core.market import event_dates, series, trading_days
from core.memory.handling_words import made_or_lost
from core.paper import contradictions, crowding, holdings, open_trades, order_checks, settlement
from core.paper.holdings import Holding
from core.paper.open_trades import Position
from core.scan import broker_orders
from core.scan.broker_orders import BrokerOrder, Terms
from core.tradebook import fill_rows
from core.trading import fills, trade_queries
from core.trading.books import Book
from core.trading.trade import CancelReason, ExitReason, Trade, TradeKind, TradeStatus
from core.workspace import Workspace

NEAR_THE_STOP = 0.25  # of the distance that it started with
SOON = 3  # trading days
LONGEST_AWAY = timedelta(days=28)
NOT_CHOSEN = (CancelReason.BY_A_CANDLE, CancelReason.NO_CASH)
BEHIND_AFTER = 5  # trading days with no fill from a file
NOTE_WANTED_FOR = timedelta(days=4)  # which spans a weekend


class Need(StrEnum):
    """In the order in which they are told."""

    BEHIND = "behind"  # the book, or its prices
    STOP_BROKEN = "stop_broken"
    WAITING = "waiting"  # for an answer about prices
    NO_STOP = "no_stop"
    ENDED = "ended"
    EXIT_DUE = "exit_due"  # its target, its time or its reason has come
    EVENT = "event"
    CROWDED = "crowded"  # in one industry
    NEAR_STOP = "near_stop"
    STOP_MOVED = "stop_moved"
    NOTE = "note"


@dataclass(frozen=True)
class Concern:
    kind: Need
    text: str
    trade: Trade | None = None  # None for the whole book
    unguarded: Decimal = ZERO  # what is held with no stop, at cost

    @property
    def symbol(self) -> str | None:
        return self.trade.symbol if self.trade else None

    def __str__(self) -> str:
        return f"{self.trade.traded_as}: {self.text}" if self.trade else self.text


@dataclass(frozen=True)
class Tonight:
    concerns: list[Concern]  # the most urgent kind first
    orders: list[BrokerOrder]  # a paper book has none


def _stop_broken(holding: Holding, may_be_sold: bool) -> str:
    assert holding.broken and holding.cost_of_waiting is not None
    cost = holding.cost_of_waiting
    broke = f"Its stop of {formats.number(holding.broken.stop)} was broken on {formats.day(holding.broken.day)}"
    waiting = "If you still hold it, waiting" if may_be_sold else "Waiting"
    if cost > 0:
        return f"{broke}. {waiting} has cost {formats.rupees(cost)}, at {formats.number(holding.last)}."
    if holding.is_past_stop:
        return f"{broke}, and at {formats.number(holding.last)} it is still past it."
    return f"{broke}. It has come back to {formats.number(holding.last)}."


def _exit_due(workspace: Workspace, holding: Holding) -> str | None:
    lead = holding.lead
    if lead.target and lead.target_reached(holding.last):
        return f"At {formats.number(holding.last)}, it has reached its target of {formats.number(lead.target)}."
    first = lead.tactics.first_target
    if first and not lead.exits and lead.side.sign * (holding.last - first) >= 0:
        part = formats.number(lead.tactics.first_quantity, 0)
        return f"It has reached its first target of {formats.number(first)}, where your plan lets {part} go."
    condition = lead.tactics.exit_when
    if condition and workspace.timeline(lead.symbol).held_on(condition, holding.last_on):
        return f"Your plan leaves when {condition}, and that has happened."
    holidays = trading_days.added_holidays(workspace.store)
    if lead.hold and (last_day := trading_days.nth_from(lead.fills[0].day, lead.hold, holidays)) <= holding.last_on:
        return f"Its holding time ended on {formats.day(last_day)}."
    return None


def _of_a_holding(workspace: Workspace, holding: Holding, known_to: date, newest: date) -> Iterator[Concern]:
    """The book's fills are taken to be whole before `known_to`."""
    lead = holding.lead
    if unguarded := sum((lot.open_cost for lot in holding.lots if not lot.stop), ZERO):
        yield Concern(Need.NO_STOP, f"{formats.rupees(unguarded)} is held with no stop.", lead, unguarded)
    if holding.waits_at:
        yield Concern(Need.WAITING, str(holding.waits_at), lead)
        return
    if not holding.is_priced:
        if lead.stop:
            yield Concern(Need.WAITING, "It has no prices, so its stop is not watched here.", lead)
        return
    if lead.stop and clock.is_stale(holding.last_on, newest):
        yield Concern(Need.WAITING, f"Its stop is not watched after {formats.day(holding.last_on)}: no candles.", lead)
    if holding.broken:
        yield Concern(Need.STOP_BROKEN, _stop_broken(holding, may_be_sold=holding.broken.day >= known_to), lead)
    elif holding.stop and holding.is_past_stop:
        past = f"At {formats.number(holding.last)}, it is past its stop of {formats.number(holding.stop)}."
        yield Concern(Need.STOP_BROKEN, past, lead)
    elif due := _exit_due(workspace, holding):
        yield Concern(Need.EXIT_DUE, due, lead)
    for lot in holding.bought_past_stop:
        added = f"{formats.number(lot.quantity, 0)} at {formats.number(lot.cost)} on {formats.day(lot.fills[0].day)}"
        yield Concern(Need.STOP_BROKEN, f"You added {added}, past its stop.", lead)
    if holding.stop and holding.stop_before and not holding.is_past_stop:
        moved = formats.between(holding.stop_before, holding.stop, formats.number)
        yield Concern(Need.STOP_MOVED, f"Its stop has trailed from {moved}.", lead)


def _notes_wanted(workspace: Workspace, book: Book, held: Sequence[Holding], since: date) -> Iterator[Concern]:
    """Positions that a file has just closed. A note on any of their lots will do."""
    lots = trade_queries.find(
        workspace.store, book=book.name, kind=TradeKind.IMPORTED, status=TradeStatus.CLOSED, since=since
    )
    still_held = {(holding.lead.account, holding.symbol) for holding in held}
    noted = {(lot.account, lot.traded_as) for lot in lots if lot.note or lot.remark}
    last_sold = {(lot.account, lot.traded_as): lot for lot in sorted(lots, key=lambda lot: lot.fills[-1].day)}
    for share, lot in last_sold.items():
        day = lot.fills[-1].day
        if share not in still_held | noted and lot.exit_reason is ExitReason.BROKER and day >= since:
            yield Concern(Need.NOTE, f"You closed it on {formats.day(day)}. What do you want to remember?", lot)


def _of_a_real_book(workspace: Workspace, book: Book, held: Sequence[Holding], newest: date) -> list[Concern]:
    """`newest` is the day of the market's newest candle."""
    store, last_close = workspace.store, workspace.last_close(book)
    last_fill = max((last for *_, last in fill_rows.spans(store, book.name).values()), default=None)
    quiet_days = (
        trading_days.count_between(last_fill, last_close, trading_days.added_holidays(store)) if last_fill else 0
    )
    is_behind = quiet_days > BEHIND_AFTER
    found = []
    if held and last_fill and is_behind:
        behind = f"This book may be behind: its newest fill is from {formats.day(last_fill)}."
        found.append(Concern(Need.BEHIND, f"{behind} If you have traded since, add your broker's file."))
    if clock.is_stale(newest, last_close) and any(holding.stop and holding.is_priced for holding in held):
        found.append(Concern(Need.BEHIND, f"Stops are checked only to {formats.day(newest)}, the newest prices."))
    known_to = last_fill if last_fill and not is_behind else date.min
    for holding in held:
        found += _of_a_holding(workspace, holding, known_to, newest)
    return [*found, *_notes_wanted(workspace, book, held, max(newest, last_fill or newest) - NOTE_WANTED_FOR)]


def _events(workspace: Workspace, book: Book, trades: Sequence[Trade]) -> Iterator[Concern]:
    """An event of the whole market is told once."""
    first = order_checks.first_open(workspace, book)
    for_all = set()
    for trade in trades:
        days = SOON if book.is_tradebook else min(SOON, max(trade.hold - trade.days_held, 1))
        for event in event_dates.within(
            workspace.store, trade.underlying, first, days, is_future=trade.product.is_future
        ):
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
            yield Concern(Need.ENDED, f"It ended on {how} and {made_or_lost(trade.realised)}.", trade)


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
    found = _of_a_real_book(workspace, book, held, newest)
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
    funds = settlement.funds(workspace, book)
    crowded = [
        Concern(Need.CROWDED, str(crowd)) for crowd in crowding.crowds(workspace.store, funds.trades, funds.equity)
    ]
    return replace(
        found, concerns=sorted([*found.concerns, *crowded], key=lambda concern: list(Need).index(concern.kind))
    )
