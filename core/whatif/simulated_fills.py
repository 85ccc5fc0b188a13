"""One trade, followed through every world, and what its fills come to in rupees."""

from datetime import date, timedelta
from decimal import Decimal

import numpy as np

from core.base.side import Side
from core.market.candles import Floats
from core.market.instruments import Instrument
from core.trading import array_charges, array_fills, charges
from core.trading.array_fills import Leg, Orders, Outcomes, PriceFeeds
from core.trading.charges import Broker
from core.trading.circuits import circuits
from core.trading.contracts import Product
from core.trading.trade import Trade
from core.whatif.worlds import Paths


def _atrs(paths: Paths, before: Floats, last_real: float) -> Floats:
    atrs = np.maximum(paths.high, before) - np.minimum(paths.low, before)
    for day, true_range in enumerate(atrs):
        earlier = atrs[day - 1] if day else last_real
        atrs[day] = earlier + (true_range - earlier) / 14
    return atrs


def follow(trade: Trade, paths: Paths, instrument: Instrument, atr: float, slippage_bps: float) -> Outcomes:
    """Prices are in rupees, times the side's sign.

    `trade` has no close waiting, and its amendments are in force. `atr` is that of the last real candle.
    """
    assert trade.stop
    days, worlds = paths.close.shape
    sign, tactics = trade.side.sign, trade.tactics
    before = np.vstack([np.full((1, worlds), paths.last_close), paths.close[:-1]])
    unrounded = (column.ravel() * 100 for column in (paths.open, paths.high, paths.low, paths.close))
    prices = (np.rint(column, out=column) for column in unrounded)
    opening, best, worst, close = PriceFeeds.signed(trade.side, *prices)
    locked = circuits(instrument, paths.high, paths.low, paths.close, before).ravel()
    feeds = PriceFeeds(
        opening,
        best,
        worst,
        close,
        can_enter=locked != sign,
        can_leave=locked != -sign,
        atr=_atrs(paths, before, atr).ravel() * 100 if tactics.trail_atrs else np.array([]),
        tick=np.broadcast_to(float(instrument.tick(trade.seen_through, trade.cost) * 100), days * worlds),
        step=worlds,
    )
    first = np.arange(worlds)
    orders = Orders(
        first,
        last=first + (days - 1) * worlds,
        reference=np.full(worlds, float(sign * trade.reference * 100)),
        stop=np.full(worlds, float(sign * trade.stop * 100)),
        target=np.full(worlds, float(sign * trade.target * 100) if trade.target else np.inf),
        hold=trade.hold,
        tactics=tactics,
        first_target=np.full(worlds, float(sign * tactics.first_target * 100)) if tactics.first_target else None,
        slippage_bps=slippage_bps,
        days_waited=trade.days_waited,
        days_held=trade.days_held,
        cost=float(sign * trade.cost * 100) if trade.entry else None,
        first_stop=float(sign * (trade.first_stop or trade.stop) * 100),
    )
    out = array_fills.follow(feeds, orders)
    for leg in (out.entry, out.first_target, out.last):
        leg.price /= 100
    return out


def _charged(trade: Trade, values: Floats, day: date, broker: Broker, *, buying: bool, same_day: bool) -> Floats:
    """In rupees. An order of no value is not placed."""
    paid, placed = np.zeros(len(values)), np.flatnonzero(values > 0)
    rates = charges.rates_for(trade.product, day, broker, buying=buying, same_day=same_day, symbol=trade.symbol)
    lines = array_charges.lines(np.rint(values[placed] * 100), [rates], np.zeros_like(placed))
    paid[placed] = array_charges.total(lines) / 100
    return paid


def gains_by_day(trade: Trade, quantity: int, part: int, out: Outcomes, paths: Paths, broker: Broker) -> Floats:
    """The gain at each close since now, after charges. `part` of the `quantity` leaves at the first target."""
    is_long = trade.side is Side.LONG
    is_future = trade.product is Product.FUTURES
    today = trade.seen_through + timedelta(1)
    days = np.arange(len(paths.close))[:, None]
    closes = trade.side.sign * paths.close
    start = trade.side.sign * paths.last_close if trade.entry else out.entry.price
    early = out.first_target.happened * min(part, quantity)
    pieces: list[tuple[Leg, Floats]] = [(out.last, (quantity - early) * out.entry.happened)]
    pieces += [(out.first_target, early * 1.0)] if part else []
    gain, intraday = np.zeros(closes.shape), np.zeros(closes.shape[1])
    for leg, shares in pieces:
        same_day = (leg.day == out.entry.day) & (not is_future)
        value, intraday = np.abs(leg.price) * shares * leg.happened, intraday + shares * same_day
        paid = sum(
            _charged(trade, value * (same_day == kind), today, broker, buying=not is_long, same_day=kind)
            for kind in (False, True)
        )
        if is_future and is_long:
            held_before = (today - trade.entry.day).days - 1.4 if trade.entry else 0
            a_day = float(charges.carry(Decimal(10**8), 1, broker)) / 10**8
            paid += out.entry.price * shares * a_day * (held_before + 1.4 * (leg.day - out.entry.day))  # 7 days for 5
        gain += np.where(days >= leg.day, (leg.price - start) * shares - paid, (closes - start) * shares)
    if not trade.entry:
        for kind, shares in ((True, intraday), (False, quantity * out.entry.happened - intraday)):
            gain -= _charged(trade, np.abs(out.entry.price) * shares, today, broker, buying=is_long, same_day=kind)
    result: Floats = gain * (days >= out.entry.day)
    return result
