"""From one instrument's fills to its trades. The fills are enough; candles only add what they know."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property

from core.base.clock import ONE_DAY
from core.base.money import PAISA, ZERO, rounded
from core.base.side import Side
from core.market import corporate_actions, series, trading_days
from core.market.candles import Candles
from core.market.corporate_actions import Action, ActionKind
from core.market.instruments import Instrument, InstrumentKind
from core.store.connection import Store
from core.tradebook import count_checks, futures_and_options, shares
from core.tradebook.broker_fills import BrokerFill, LeftOut
from core.tradebook.count_checks import Checks
from core.tradebook.lots import Position, time_of
from core.tradebook.questions import Answer, Question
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
        measured = count_checks.scale_on(self.candles, trade.entry.day, float(trade.entry.price))
        if measured is None or trade.entry.value <= PAISA or measured.misses(expected) <= count_checks.AGREE:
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


def match(fills: Sequence[BrokerFill], stored: Stored, answers: Sequence[Answer], book: Book, today: date) -> Matched:
    """The same fills give the same trades, in whatever order and files they came."""
    instrument, candles, actions = stored.instrument, stored.candles, stored.actions
    in_turn = sorted(fills, key=lambda fill: fill.turn)
    checks = Checks(instrument.symbol, candles, corporate_actions.unexplained_jumps(instrument, candles, actions))
    cash = [fill for fill in in_turn if not fill.derivative]
    start = min([stored.book_start, *(fill.day for fill in in_turn if fill.derivative)])
    dates = futures_and_options.Dates(start, today, stored.holidays)
    outcomes = (
        shares.match(cash, checks, actions, answers, (_shares_as(instrument), book.broker), today),
        futures_and_options.match(in_turn, checks, actions, answers, book.broker, dates),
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
