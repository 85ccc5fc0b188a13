"""The same signals through backtesting.py, on every real series. Each difference must be one that the rules name."""

import warnings
from collections import Counter
from decimal import Decimal

import numpy as np
import pandas as pd
from backtesting import Backtest, Strategy

from core.base.money import rounded
from core.market.candles import Candles
from core.market.instruments import Instrument
from core.trading import fills
from core.trading.contracts import Product
from core.trading.price_feed import PriceFeed
from core.trading.tactics import EntryKind, Tactics
from core.trading.trade import Trade
from tests.desks import LONG, SHORT

HOLD, EXPIRY, EVERY = 10, 3, 17  # so one trade has ended before the next signal
ENTRY_OFFSETS = {EntryKind.NEXT_OPEN: 0, EntryKind.LIMIT: -0.007, EntryKind.STOP: 0.007}


def signals(history):
    for number, index in enumerate(range(20, len(history) - EVERY, EVERY)):
        side, kind, day = (LONG, SHORT)[number % 2], list(EntryKind)[number % 3], history.day(index)
        offsets = (ENTRY_OFFSETS[kind], ENTRY_OFFSETS[kind] - 0.025, ENTRY_OFFSETS[kind] + 0.04)
        levels = [rounded(history.close[index] * (1 + side.sign * offset)) for offset in offsets]
        tactics = Tactics(kind, EXPIRY * (kind is not EntryKind.NEXT_OPEN))
        yield index, Trade(number, "b", "X", side, Product.FUTURES, Decimal(1), 1, *levels, HOLD, day, day, tactics)


def by_the_oracle(frame, orders):
    """It has no expiry and no exit at a close, so the strategy cancels, and leaves at the open after the last day."""

    class Signals(Strategy):
        def init(self):
            self.placed = 0

        def next(self):
            index = len(self.data) - 1
            for order in self.orders:
                if not order.is_contingent and index - self.placed >= EXPIRY:
                    order.cancel()
            for trade in self.trades:
                if index - trade.entry_bar + 1 >= HOLD:
                    trade.close()
            if ours := orders.get(index):
                way_in = {str(ours.tactics.entry): float(ours.reference)} if ours.tactics.expiry else {}
                place = self.buy if ours.side is LONG else self.sell
                place(size=1, sl=float(ours.stop), tp=float(ours.target), tag=ours.id, **way_in)
                self.placed = index

    with warnings.catch_warnings(action="ignore"):
        trades = Backtest(frame.set_index("date").rename(columns=str.title), Signals, cash=10**9).run()["_trades"]
    return {trade.Tag: trade for trade in trades.itertuples()}


def compared(ours, theirs, feed, signal):
    history = feed.candles
    met = range(signal + 1, history.count_through(ours.seen_through))
    if any(feed.circuit(index) for index in met):
        return "a circuit-locked candle"
    if ours.entry is None:
        if theirs is None:
            return "the same"
        opening = history.on(ours.seen_through).open
        assert (ours.stop_reached(opening) or ours.target_reached(opening)) and theirs.EntryBar == met[-1]
        return "an entry past its own exit is cancelled"
    assert (ours.entry.day, float(ours.cost)) == (theirs.EntryTime.date(), theirs.EntryPrice)
    if (ours.exit.day, float(ours.exit_price)) == (theirs.ExitTime.date(), theirs.ExitPrice):
        return "the same"
    last = history.on(ours.exit.day)
    if ours.exit_reason == "time":
        assert (theirs.ExitBar, ours.exit_price, ours.days_held) == (met[-1] + 1, last.close, HOLD)
        return "time runs out at the close"
    if ours.exit_reason == "gap_target":
        assert theirs.ExitBar == met[-1] and ours.stop_reached(last.worst_for(ours.side))
        return "an open past the target comes before the stop"
    # The oracle puts off the exits of a trade that filled inside the candle until the next one.
    assert ours.tactics.expiry and ours.entry.day == ours.exit.day and theirs.ExitBar > theirs.EntryBar
    return "a limit or stop entry can exit on its own candle"


def test_the_same_signals_fill_as_in_backtesting_py_but_for_the_named_differences(shared):
    counts = Counter()
    for path in sorted((shared / "market").glob("*.csv")):
        frame = pd.read_csv(path).round(2).fillna(0).astype({"date": "datetime64[s]"})
        history = Candles.from_frame(frame)
        feed, orders = PriceFeed(Instrument(path.stem), history, np.zeros(len(history))), dict(signals(history))
        theirs = by_the_oracle(frame, orders)
        for index, order in orders.items():
            counts[compared(fills.follow(order, feed), theirs.get(order.id), feed, index)] += 1
    print(counts.total(), counts)
    assert counts["the same"] > 0.7 * counts.total() > 3000
    assert counts["a circuit-locked candle"] < 10
