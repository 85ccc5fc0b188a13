"""From one instrument's fills to its trades, account by account. Candles only add what they know."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property

from core.base.clock import ONE_DAY
from core.base.grouping import grouped
from core.base.money import PAISA, ZERO, rounded
from core.base.side import Side
from core.market import corporate_actions, overnight_jumps, series, trading_days
from core.market.candles import Candles
from core.market.corporate_actions import Action, ActionKind
from core.market.instruments import Instrument, InstrumentKind
from core.store.connection import Store
from core.tradebook import added_by_trader, fifo, matching_contracts, matching_shares, unrecorded_splits
from core.tradebook.broker_fills import BrokerFill, LeftOut
from core.tradebook.fifo import Position, Queue, time_of
from core.tradebook.questions import About, Answer, Question
from core.tradebook.unrecorded_splits import Checks
from core.trading import contracts, legs, manual_fills
from core.trading.books import Book
from core.trading.contracts import Product
from core.trading.trade import ExitReason, Fill, Origin, Trade, TradeKind, TradeStatus

LONGEST_BREAK = 10  # days between two candles, beyond which the earlier says nothing of the later


@dataclass(frozen=True)
class Stored:
    """What the profile knows of an instrument. `candles` may be empty."""

    instrument: Instrument
    candles: Candles
    actions: Sequence[Action]
    holidays: trading_days.Holidays
    book_start: date = date.max  # the day of the book's first fill in any contract

    @classmethod
    def of(cls, store: Store, symbol: str) -> "Stored":
        instrument, candles = series.instrument(store, symbol), series.cached(store, symbol)
        return cls(instrument, candles, corporate_actions.of(store, symbol), trading_days.added_holidays(store))

    @cached_property
    def dividends(self) -> list[tuple[date, Decimal]]:
        return [(each.day, Decimal(str(each.amount))) for each in self.actions if each.kind is ActionKind.DIVIDEND]

    def eve_of(self, day: date) -> date:
        """The day of the last close before an entry."""
        before = self.candles.count_through(day - ONE_DAY)
        last = self.candles.day(before - 1) if before else date.min
        return last if (day - last).days < LONGEST_BREAK else day - ONE_DAY

    def completed(self, trade: Trade, scale: float, today: date) -> Trade:
        """With its days held and its dividends. Its prices are `scale` times the stored ones."""
        candles = self.candles
        newest = min(today, candles.day(-1)) if len(candles) else today
        last = trade.exit.day if trade.exit else max(trade.fills[-1].day, newest)
        known = candles.count_through(trade.decided_on)
        is_anchored = known and trade.product is not Product.OPTIONS and (trade.exit or scale != 1)
        anchor = float(candles.close[known - 1]) * scale if is_anchored else None
        days_held = manual_fills.days_between(trade.fills[0].day, last, candles)
        trade = replace(trade, seen_through=last, anchor=anchor, days_held=days_held)
        if trade.contract or not self.dividends:  # a contract's price allows for them
            return trade
        return legs.with_dividends(trade, [(day, amount * Decimal(scale)) for day, amount in self.dividends])

    def scale_of(self, trade: Trade) -> float:
        """Its prices over the stored ones: as recorded splits give it or, where its entry is far from that, measured.

        This places it on the chart. No quantity rests on it.
        """
        assert trade.entry
        expected = corporate_actions.split_ratio_since(self.actions, trade.exit.day) if trade.exit else 1
        measured = unrecorded_splits.scale_on(self.candles, trade.entry.day, float(trade.entry.price))
        if measured is None or trade.entry.value <= PAISA or measured.misses(expected) <= unrecorded_splits.AGREE:
            return expected
        return measured.common_ratio() or measured.middle


@dataclass
class Matched:
    trades: dict[str, Trade]  # by the key of the fill that opened each
    left_out: list[LeftOut]
    questions: list[Question]


def _shares_as(instrument: Instrument) -> Product:
    return Product.ETF if instrument.kind is InstrumentKind.ETF else Product.DELIVERY


def _exits(position: Position, side: Side) -> tuple[Fill, ...]:
    return tuple(
        Fill(
            day=each.day,
            price=rounded(each.value / each.quantity),
            quantity=each.quantity,
            value=each.value,
            origin=Origin.BROKER,
            charges=each.charges,
            gain=side.sign * (each.value - each.cost),
            reason=ExitReason.EXPIRY if each.is_expiry else ExitReason.BROKER,
            time=each.time,
        )
        for each in position.closings.values()
    )


def trade_of(position: Position, stored: Stored, book: str, today: date) -> Trade:
    """An option goes by its own name, since its underlying's prices are not its own."""
    first, instrument = position.first, stored.instrument
    side = Side.LONG if first.is_purchase else Side.SHORT
    closings = position.closings.values()
    quantity = position.held + sum(each.quantity for each in closings)
    value = position.cost + sum((each.cost for each in closings), ZERO)
    price = max(rounded(value / quantity), PAISA)
    contract = first.derivative.name(instrument.symbol) if first.derivative else ""
    product, margin = _shares_as(instrument), Decimal(1)
    if first.derivative and first.derivative.right:
        product = Product.OPTIONS
    elif first.derivative:
        product, margin = Product.FUTURES, contracts.futures_margin(instrument)
    eve = stored.eve_of(first.day)
    trade = Trade(
        id=0,
        kind=TradeKind.IMPORTED,
        book=book,
        symbol=contract if product is Product.OPTIONS else instrument.symbol,
        side=side,
        product=product,
        margin=margin,
        quantity=quantity,
        reference=price,
        stop=None,
        target=None,
        hold=0,
        decided_on=eve,
        seen_through=eve,
        status=TradeStatus.OPEN if position.held else TradeStatus.CLOSED,
        entry=Fill(first.day, price, quantity, max(value, PAISA), Origin.BROKER, position.charges, time=time_of(first)),
        exits=_exits(position, side),
        contract=contract,
    )
    return stored.completed(trade, 1 if product is Product.OPTIONS else stored.scale_of(trade), today)


def _in_one_account(
    fills: Sequence[BrokerFill], stored: Stored, answers: Sequence[Answer], book: Book, today: date
) -> Matched:
    """The same fills give the same trades, in whatever order and files they came."""
    instrument, candles, actions = stored.instrument, stored.candles, stored.actions
    in_turn = sorted(fills, key=lambda fill: fill.turn)
    checks = Checks(instrument.symbol, candles, overnight_jumps.unexplained_jumps(instrument, candles, actions))
    cash = [fill for fill in in_turn if not fill.derivative]
    start = min([stored.book_start, *(fill.day for fill in in_turn if fill.derivative)])
    dates = matching_contracts.Dates(start, today, stored.holidays)
    outcomes = (
        matching_shares.match(cash, checks, actions, answers, (_shares_as(instrument), book.broker), today),
        matching_contracts.match(in_turn, checks, actions, answers, book.broker, dates),
    )
    positions = [each for outcome in outcomes for each in outcome.positions if each.held or each.closings]
    return Matched(
        {
            each.first.key + (" intraday" if each.is_intraday else ""): trade_of(each, stored, book.name, today)
            for each in sorted(positions, key=lambda each: each.first.turn)
        },
        [row for outcome in outcomes for row in outcome.left_out],
        [question for outcome in outcomes for question in outcome.questions],
    )


def _short_row(fills: Sequence[BrokerFill], stored: Stored, book: Book, today: date) -> Matched:
    """The row says that its sale came first. Shares cannot be short overnight, so such a trade counts as a future."""
    entry = fills[0]
    is_one_day = len(fills) > 1 and fills[1].day == entry.day
    product = Product.DELIVERY if is_one_day and not entry.derivative else Product.FUTURES
    if entry.derivative and entry.derivative.right:
        product = Product.OPTIONS
    parts, queue = list(map(fifo.part_of, fills)), Queue(is_intraday=is_one_day)
    fifo.bill(parts, product, book.broker, entry.symbol, same_day=product is Product.DELIVERY)
    queue.open_with(parts[0])
    for part in parts[1:]:
        queue.close_with(part)
    [position] = queue.positions.values()
    trade = trade_of(position, stored, book.name, today)
    if product is Product.FUTURES:
        trade = replace(trade, product=product, margin=contracts.futures_margin(stored.instrument))
    return Matched({entry.key: trade}, [], [])


def _row(fills: list[BrokerFill], stored: Stored, answers: Sequence[Answer], book: Book, today: date) -> Matched:
    """Where a later sheet gives the row another exit, that one counts."""
    entry = next(fill for fill in fills if fill.is_own_entry)
    exits = sorted((fill for fill in fills if not fill.is_own_entry), key=lambda fill: fill.file_id)
    exits = [fill for fill in exits if fill.file_id][-1:] + [fill for fill in exits if not fill.file_id]  # or typed
    if entry.is_purchase or (entry.derivative and not exits):
        matched = _in_one_account([entry, *exits], stored, answers, book, today)
    else:
        matched = _short_row([entry, *exits], stored, book, today)
    if written := entry.written:
        matched.trades = {
            ticket: added_by_trader.with_written(trade, written) for ticket, trade in matched.trades.items()
        }
    return matched


def _lacks(matched: Matched, holding: Answer) -> tuple[bool, bool]:
    """Whether it has later sales with no purchase, and whether of just so many shares."""
    asked = [each for each in matched.questions if each.about is About.HOLDING and each.day >= holding.day]
    return bool(asked), any(question.quantity == holding.quantity for question in asked)


def match(fills: Sequence[BrokerFill], stored: Stored, answers: Sequence[Answer], book: Book, today: date) -> Matched:
    """A split is true of every account, but a purchase that the trader gave belongs to the one that lacks it."""
    accounts = grouped((fill for fill in fills if not fill.own_row), lambda fill: fill.account)
    rows = grouped((fill for fill in fills if fill.own_row), lambda fill: (fill.account, fill.own_row))
    purchases = [answer for answer in answers if answer.about is About.HOLDING and answer.quantity]
    shared = [answer for answer in answers if answer not in purchases]
    given = {name: list(answers if len(accounts) == 1 else shared) for name in sorted(accounts)}
    found = {name: _in_one_account(accounts[name], stored, given[name], book, today) for name in given}
    for purchase in purchases if len(accounts) > 1 else ():
        name = max(found, key=lambda name: _lacks(found[name], purchase))
        given[name].append(purchase)
        found[name] = _in_one_account(accounts[name], stored, given[name], book, today)
    parts = [*found.items(), *((name, _row(own, stored, shared, book, today)) for (name, _), own in rows.items())]
    asked = {(question.about, question.day): question for _, part in parts for question in part.questions}
    return Matched(
        {ticket: replace(trade, account=name) for name, part in parts for ticket, trade in part.trades.items()},
        [row for _, part in parts for row in part.left_out],
        list(asked.values()),
    )
