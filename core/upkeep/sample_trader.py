"""The demo's sample trader: a script that really trades the simulated market for some months, with one bad habit.

It sees no later candle. Its notes are picked by how each trade ended, and every figure is the book's own.
Widening a stop does not always cost money; `NERVOUS_AT` was picked so that on these candles it does.
"""

from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import cycle

from core.base.side import Side
from core.market import series
from core.memory.thesis import Thesis
from core.orders.placing import place_scripted
from core.paper import open_trades, order_checks, practice, settlement
from core.paper.memory_updates import update_memory
from core.paper.order_checks import Order
from core.trading import books, priced_plans, trade_rows
from core.trading.books import Book
from core.trading.tactics import Amendment
from core.trading.trade import Trade
from core.workspace import Workspace

BOOK, CAPITAL, RISKED = "sample", 1_000_000, 5_000
SHARES = ("SIM-STEEL", "SIM-BANK", "SIM-SOFT")
DAYS = 170
QUIET_END = 12  # days at the end with no order, so that every trade has ended
PAUSE = 4  # days, after a loss
NERVOUS_AT, WIDENS_BY = Decimal("0.8"), Decimal(1)  # in R: the loss at a close, and what is added to the stop
EXCUSES = ("Giving it some room.", "It will bounce from here.", "The stop is too obvious a level.")
REGRETS = (
    "Moved my stop and hoped. The first stop was right.",
    "I gave it more room instead of taking the loss. Hope is not a plan.",
    "I widened my stop AGAIN and hoped. Never widen the stop.",
)
ESCAPES = ("Moved my stop and got away with it. That was luck.",)
WINS = ("Left it alone and it worked.", "", "Boring trade, good result.")
LOSSES = ("Took the loss as planned. Fine.", "")


class _Trader:
    def __init__(self, workspace: Workspace, book: Book) -> None:
        self.workspace, self.book = workspace, book
        self.words = {notes: cycle(notes) for notes in (EXCUSES, REGRETS, ESCAPES, WINS, LOSSES)}
        self.pause = 0

    def buy(self, symbol: str, today: date) -> None:
        snapshot = self.workspace.timeline(symbol).as_of(today).snapshot()
        plan = priced_plans.build(snapshot, Side.LONG, "swing")
        order = Order(symbol, Side.LONG, int(RISKED / plan.risk), plan.stop, plan.target, plan.hold)
        place_scripted(self.workspace, order, self.book, Thesis.of_market(snapshot, Side.LONG))

    def fret_over(self, trade: Trade) -> None:
        if not (trade.entry and trade.stop) or trade.amendments:
            return
        risk = trade.cost - trade.stop
        if trade.cost - settlement.last_price(self.workspace, self.book, trade) > NERVOUS_AT * risk:
            wider = Amendment(
                order_checks.first_open(self.workspace, self.book),
                stop=Decimal(round(trade.stop - WIDENS_BY * risk)),
                reason=next(self.words[EXCUSES]),
                made_on=self.book.clock,
            )
            settlement.save(self.workspace, replace(trade, amendments=(wider,)))

    def write_up(self, trade: Trade) -> None:
        has_won = trade.realised > 0
        if_won, if_lost = (ESCAPES, REGRETS) if trade.amendments else (WINS, LOSSES)
        if note := next(self.words[if_won if has_won else if_lost]):
            open_trades.set_note(self.workspace, trade.id, note)
        if not has_won:
            self.pause = PAUSE

    def step_to(self, day: date) -> None:
        moved = practice.move_to(self.workspace, self.book, day)
        self.book, self.pause = moved.book, max(self.pause - 1, 0)
        for trade in moved.changed:
            if trade.exit and trade.is_own:
                self.write_up(trade)

    def evening(self, today: date, may_buy: bool) -> None:
        working = trade_rows.working(self.workspace.store, self.book.name)
        for trade in working:
            self.fret_over(trade)
        if self.pause or not may_buy:
            return
        for symbol in SHARES:
            line = self.workspace.timeline(symbol)
            has_setup = line.leading(Side.LONG, saved=False)[line.candles.count_through(today) - 1]
            if has_setup and symbol not in (trade.symbol for trade in working):
                self.buy(symbol, today)


def add(workspace: Workspace, last_day: date) -> Book:
    """Its book stands at `last_day`, with nothing open. Call inside a transaction."""
    first, *days = series.cached(workspace.store, SHARES[0]).through(last_day).days[-DAYS:].tolist()
    trader = _Trader(workspace, practice.new_book(workspace, practice.free_name(workspace, BOOK), first, CAPITAL))
    for day in days:
        trader.step_to(day)
        trader.evening(day, may_buy=day < days[-QUIET_END])
    update_memory(workspace)
    return books.get(workspace.store, trader.book.name)
