"""Scripted traders on real candles. Each risks the same on a 3% stop, and may have a habit planted."""

from dataclasses import replace
from datetime import date

import core
from tests.desks import made_up, stored

RISK = 5000


class Trader:
    def __init__(self, workspace, book, start=date(2019, 1, 1), symbol="TITAN"):
        self.workspace, self.book, self.symbol = workspace, book, symbol
        self.warnings = []
        core.new_book(workspace, book, start, 10_000_000)

    @property
    def today(self):
        return core.get_book(self.workspace, self.book).clock

    @property
    def close(self):
        return float(self.workspace.timeline(self.symbol).candles.on(self.today).close)

    def wait(self, days=1):
        core.advance(self.workspace, self.book, days)

    def plan(self, times=1, hold=10, **more):
        close = self.close
        stop = round(close * 0.97, 1)
        quantity = int(RISK / (close - stop)) * times
        return core.Order(self.symbol, core.Side.LONG, quantity, stop, round(close * 1.06, 1), hold, **more)

    def order(self, order):
        self.warnings += core.desk.check_order(self.workspace, order, self.book).warnings
        return core.place(self.workspace, order, self.book).trade

    def now(self, trade):
        return core.get_trade(self.workspace, trade.id)

    def finish(self, trade):
        while self.now(trade).is_working:
            self.wait()
        return self.now(trade)

    def change(self, trade, **changes):
        self.warnings += core.orders.check_change(self.workspace, trade.id, core.orders.Change(**changes)).warnings
        core.amend_trade(self.workspace, trade.id, **changes)

    def habits(self):
        return {line.habit.name: line.habit for line in core.journal.read_habits(self.workspace, self.book).habits}


def left_alone(workspace, order, day):
    """What the order makes in a book of its own in which nobody touches it."""
    twin = Trader(workspace, f"twin {len(core.list_books(workspace))}", day, order.symbol)
    return twin.finish(core.place(workspace, order, twin.book).trade).realised


def three_early_exits_that_cost(workspace):
    """In the book p, on made-up candles of ACME that the script may look ahead in."""
    history = made_up(count=400)
    stored(workspace, "ACME", history)
    trader = Trader(workspace, "p", history.day(260), "ACME")
    while len(core.list_trades(workspace, "p")) < 3:
        at = history.count_through(trader.today)
        if history.close[at + 4] > history.close[at] * 1.02:
            trade = trader.order(replace(trader.plan(hold=5), stop=trader.close * 0.8, target=trader.close * 1.3))
            trader.wait()
            core.close_trade(workspace, trade.id, note="sold too soon")
            trader.wait(4)
        trader.wait()


def wait_for_a_fall(trader):
    """The script looks ahead, for a day after which a 3% stop is hit and then a 6% one, but not at once."""
    candles = trader.workspace.timeline(trader.symbol).candles
    at = candles.count_through(trader.today) + 3
    while not (
        candles.low[at + 1] > candles.close[at] * 0.975
        and candles.low[at + 2 : at + 8].min() < candles.close[at] * 0.935
    ):
        at += 1
    trader.wait(at + 1 - candles.count_through(trader.today))


def five_widened_stops(workspace, note):
    """In the book p, on TITAN. Each loses."""
    trader = Trader(workspace, "p")
    for _ in range(5):
        wait_for_a_fall(trader)
        trade = trader.order(trader.plan(times=2))
        trader.wait()
        trader.change(trade, stop=round(float(trade.stop) * 0.97, 1))
        core.paper.set_note(workspace, trader.finish(trade).id, note)
    wait_for_a_fall(trader)
    return trader
