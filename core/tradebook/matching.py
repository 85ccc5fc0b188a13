"""Matches one instrument's fills first in, first out. Each opening order becomes a trade."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal

from core.base import formats
from core.base.clock import ONE_DAY
from core.base.money import ZERO, rounded
from core.base.side import Side
from core.market import calendar, corporate_actions
from core.market.candles import Candle
from core.market.corporate_actions import Action
from core.timeline import Timeline
from core.tradebook import split_scales
from core.tradebook.reader import BrokerFill, LeftOut
from core.trading import contracts, legs, manual_fills
from core.trading.charges import Broker
from core.trading.contracts import Product
from core.trading.legs import Exit
from core.trading.trade import ExitReason, Origin, Trade, TradeStatus


@dataclass(frozen=True)
class _Order:
    fills: list[BrokerFill]
    scale: float

    @property
    def first(self) -> BrokerFill:
        return self.fills[0]

    @property
    def quantity(self) -> int:
        return sum(fill.quantity for fill in self.fills)

    @property
    def price(self) -> Decimal:
        return sum((fill.value for fill in self.fills), ZERO) / self.quantity


@dataclass
class Matched:
    trades: dict[str, Trade] = field(default_factory=dict)  # by the key of the fill that opened each
    left_out: list[LeftOut] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def past_trade(
    line: Timeline, book: str, side: Side, quantity: int, price: Decimal, day: date, *, is_future: bool
) -> Trade:
    """An order of the trader's history, as it stood before its entry. It has no plan."""
    contract = contracts.contract_for(line.instrument, Side.SHORT if is_future else Side.LONG, day)
    before = line.candles.through(day - ONE_DAY)
    decided_on = before.day(-1) if len(before) and (day - before.day(-1)).days < 10 else day - ONE_DAY
    terms = side, contract.product, contract.margin, quantity, rounded(price)
    return Trade(0, book, line.instrument.symbol, *terms, None, None, 0, decided_on, decided_on)


def at_scale(trade: Trade, line: Timeline, scale: float, today: date) -> Trade:
    """Completes a past trade whose prices are `scale` times the stored ones."""
    assert trade.entry
    last = trade.exit.day if trade.exit else max(trade.fills[-1].day, min(today, line.candles.day(-1)))
    then = line.candles.through(trade.decided_on)
    anchor = float(then.close[-1]) * scale if len(then) and trade.exit else None
    trade = replace(trade, seen_through=last, anchor=anchor)
    trade = replace(trade, days_held=manual_fills.days_held(trade, line.candles))
    is_real_future = trade.is_imported and trade.product is Product.FUTURES  # whose price allows for dividends
    dividends = [] if is_real_future else [(day, amount * Decimal(scale)) for day, amount in line.dividends]
    return legs.with_dividends(trade, dividends)


def _share_of(broker: Broker, quantity: int, order: _Order) -> Broker:
    """Brokerage is capped by the order, so each part of one has its share of the cap. A real future pays no carry."""
    caps = {name: rate * quantity / order.quantity for name, rate in vars(broker).items() if name.endswith("_cap")}
    return replace(broker, carry_percent=ZERO, **caps)


@dataclass
class _Queue:
    """Open trades, oldest first: of one futures contract, of one share's day trades, or of its holding."""

    line: Timeline
    book: str
    broker: Broker
    today: date
    into: Matched
    is_intraday: bool = False
    open: dict[str, Trade] = field(default_factory=dict)
    scale: float = 1

    def restate(self, scale: float) -> None:
        """A bonus is worked out on the whole holding, so a fraction of a share carries from one trade to the next."""
        ratio = self.scale / scale
        self.scale = scale
        held = 0
        restated = 0
        for key, trade in self.open.items() if not math.isclose(ratio, 1) else ():
            held += trade.remaining
            share = max(math.floor(held * ratio + 1e-3) - restated, 1)
            self.open[key] = legs.rescale(trade, ratio, to=share)
            restated = restated + share

    def _close_with(self, order: _Order, side: Side, left: int) -> int:
        while left and self.open and (trade := self.open[key := next(iter(self.open))]).side is not side:
            part = min(left, trade.remaining)
            way_out = Exit(order.price, ExitReason.BROKER, part)
            broker = _share_of(self.broker, part, order)
            trade = replace(legs.leave(trade, order.first.day, way_out, broker, Origin.BROKER), entry=trade.entry)
            self.open[key] = trade
            left = left - part
            if trade.exit:
                self.into.trades[key] = at_scale(self.open.pop(key), self.line, self.scale, self.today)
        return left

    def take(self, order: _Order, quantity: int) -> None:
        first = order.first
        side = Side.LONG if first.is_purchase else Side.SHORT
        day = first.day
        self.restate(order.scale)
        left = self._close_with(order, side, quantity)
        if left and side is Side.SHORT and not (first.contract or self.is_intraday):
            what = "it is" if left == order.quantity else f"{left} of its order's {order.quantity} are"
            self.into.left_out += [
                LeftOut(fill.place, f"{what} a sale with no purchase before it") for fill in order.fills
            ]
        elif left:
            planned = past_trade(self.line, self.book, side, left, order.price, day, is_future=bool(first.contract))
            broker = _share_of(self.broker, left, order)
            entered = legs.enter(planned, day, order.price, broker, Origin.BROKER, same_day=self.is_intraday)
            self.open[first.key + (" intraday" if self.is_intraday else "")] = entered

    def settle_at(self, candle: Candle) -> None:
        """A future that is held to its expiry is settled at that day's close of the underlying."""
        price = candle.close * Decimal(self.scale)
        for key, trade in self.open.items():
            broker = replace(self.broker, carry_percent=ZERO)
            settled = legs.leave(trade, candle.day, Exit(price, ExitReason.EXPIRY), broker)
            self.into.trades[key] = at_scale(settled, self.line, self.scale, self.today)
        self.open.clear()

    def expire(self, fills: Sequence[BrokerFill]) -> None:
        """With no candle for the expiry, what was closed before it stands and the rest is left out."""
        places = {fill.key: fill.place for fill in fills}
        for key, trade in self.open.items():
            reason = f"{trade.remaining} of it were still open at expiry, and that day's close is not stored"
            self.into.left_out.append(LeftOut(places[key], reason))
            if trade.entry and trade.exits:
                part = replace(trade, quantity=trade.quantity - trade.remaining, exits=())
                price = sum(map(trade.cost_of, trade.exits), ZERO) / part.quantity
                part = legs.enter(part, trade.entry.day, price, self.broker, Origin.BROKER)
                part = replace(part, exits=trade.exits, status=TradeStatus.CLOSED)
                self.into.trades[key] = at_scale(part, self.line, self.scale, self.today)
        self.open.clear()


def _orders(fills: Sequence[BrokerFill], line: Timeline, known: Sequence[Action], into: Matched) -> Iterator[_Order]:
    """In time order; where times tie or are unknown, purchases come first."""
    grouped: dict[object, list[BrokerFill]] = defaultdict(list)
    for fill in sorted(fills, key=lambda fill: (fill.moment, not fill.is_purchase, fill.key)):
        grouped[fill.day, fill.is_purchase, fill.order_id or fill.moment].append(fill)
    jump = line.jump_after(min(fill.day for fill in fills))
    unexplained = math.inf
    for members in grouped.values():
        day, price = members[0].day, _Order(members, 1).price
        scale = split_scales.measured(float(price), day, line.candles, known)
        expected = corporate_actions.split_ratio_since(known, day)
        if jump and day >= jump.day:
            reason = f"it comes after a jump on {formats.day(jump.day)}; say on the Data page if that was a split"
        # Going forward in time, splits can only bring a broker's prices nearer to the stored ones.
        elif scale is None or scale / expected > unexplained * 1.01:
            reason = f"its price, {formats.number(price)}, is far from that day's stored prices"
        else:
            if line.candles.on(day):
                if not math.isclose(scale, expected) and not math.isclose(scale / expected, unexplained):
                    into.notices.append(
                        f"{members[0].symbol} traded at {scale / expected:.3g} times its stored prices on "
                        f"{formats.day(day)}, which was taken to mean a later split or bonus."
                    )
                unexplained = scale / expected
            elif math.isfinite(unexplained) and day < line.candles.day(-1):  # a hole in the candles
                scale *= unexplained
            yield _Order(members, scale)
            continue
        into.left_out += [LeftOut(fill.place, reason) for fill in members]


def match(
    fills: Sequence[BrokerFill],
    line: Timeline,
    known: Sequence[Action],
    book: str,
    broker: Broker,
    today: date,
    held_open: Collection[str] = (),
) -> Matched:
    """`held_open` are the keys of the book's open trades. An expired future among them waits for its candle."""
    matched = Matched()
    for contract in sorted({fill.contract for fill in fills}):
        own = [fill for fill in fills if fill.contract == contract]
        held, day_trades = (_Queue(line, book, broker, today, matched, is_intraday) for is_intraday in (False, True))
        orders = list(_orders(own, line, known, matched))
        traded = Counter[tuple[date, bool]]()
        for order in orders if not contract else ():
            traded[order.first.day, order.first.is_purchase] += order.quantity
        # Shares bought and sold on one day never reach the holding, so they are matched with each other first.
        netted = Counter({(day, side): min(count, traded[day, not side]) for (day, side), count in traded.items()})
        for order in orders:
            same_day = min(order.quantity, netted[key := (order.first.day, order.first.is_purchase)])
            netted[key] -= same_day
            day_trades.take(order, same_day)
            held.take(order, order.quantity - same_day)
        expiry = calendar.expiry(*map(int, contract.split("-"))) if contract else date.max
        if held.open and expiry <= today and (candle := line.trusted_after(own[0].day, date.max).on(expiry)):
            held.settle_at(candle)
        elif expiry < today and not held.open.keys() & held_open:
            held.expire(own)
        held.restate(1)
        matched.trades |= {key: at_scale(trade, line, 1, today) for key, trade in held.open.items()}
    return matched
