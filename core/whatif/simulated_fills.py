"""One trade, followed through every world."""

import numpy as np

from core.market.candles import Floats
from core.market.instruments import Instrument
from core.trading import array_fills
from core.trading.array_fills import Orders, Outcomes, PriceFeeds
from core.trading.price_feed import circuits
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
