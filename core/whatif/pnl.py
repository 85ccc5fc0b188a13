"""What a trade's simulated fills come to in rupees, day by day."""

from datetime import date, timedelta
from decimal import Decimal

import numpy as np

from core.base.side import Side
from core.market.candles import Floats
from core.trading import array_charges, charges
from core.trading.array_fills import Leg, Outcomes
from core.trading.charges import Broker
from core.trading.contracts import Product
from core.trading.trade import Trade
from core.whatif.worlds import Paths


def _charged(trade: Trade, values: Floats, day: date, broker: Broker, *, buying: bool, same_day: bool) -> Floats:
    """In rupees. An order of no value is not placed."""
    paid, placed = np.zeros(len(values)), np.flatnonzero(values > 0)
    rates = charges.rates_for(trade.product, day, broker, buying=buying, same_day=same_day, symbol=trade.symbol)
    lines = array_charges.lines(np.rint(values[placed] * 100), [rates], np.zeros_like(placed))
    paid[placed] = array_charges.total(lines) / 100
    return paid


def by_day(trade: Trade, quantity: int, part: int, out: Outcomes, paths: Paths, broker: Broker) -> Floats:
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
