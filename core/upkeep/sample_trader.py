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
from core.orders import amending
from core.orders.placing import place
from core.paper import habit_checks, open_trades, practice, settlement
from core.paper.order_checks import Order
from core.trading import books, plans, trade_rows
from core.trading.books import Book
from core.trading.trade import Trade
from core.workspace import Workspace

BOOK, CAPITAL, RISKED = "sample", 1_000_000, 5_000
SHARES = ("SIM-STEEL", "SIM-BANK", "SIM-SOFT")
DAYS = 170
LAST_ORDER = 5  # days before the end, so that the tour has an open trade
QUIET_END = 16  # days at the end with no other order
PAUSE = 4  # days, after a loss
NERVOUS_AT, WIDENS_BY = Decimal("0.7"), Decimal(1)  # in R: the loss at a close, and what is added to the stop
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

    def buy(self, symbol: str, today: date, most: int | None = None) -> None:
        plan = plans.build(self.workspace.timeline(symbol).as_of(today).snapshot(), Side.LONG, "swing")
        order = Order(symbol, Side.LONG, int(RISKED / plan.risk), plan.stop, plan.target, plan.hold)
        order = replace(order, quantity=min(order.quantity, most or order.quantity), override=True)
        place(self.workspace, order, self.book.name)

    def fret_over(self, trade: Trade) -> None:
        if not (trade.entry and trade.stop) or trade.amendments:
            return
        risk = trade.cost - trade.stop
        if trade.cost - settlement.last_price(self.workspace, self.book, trade) > NERVOUS_AT * risk:
            wider = round(trade.stop - WIDENS_BY * risk)
            amending.amend_trade(self.workspace, trade.id, stop=wider, override=True, reason=next(self.words[EXCUSES]))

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


def buy_again(workspace: Workspace, book: Book, symbol: str, most_shares: int) -> None:
    """Moves the book on until it has a trade open in `symbol`, or the candles end."""
    trader = _Trader(workspace, book)
    for day in series.cached(workspace.store, symbol).after(workspace.date_in(book)).days.tolist():
        held = [trade for trade in trade_rows.working(workspace.store, book.name) if trade.symbol == symbol]
        if any(trade.entry for trade in held):
            return
        if not held:
            trader.buy(symbol, workspace.date_in(trader.book), most_shares)
        trader.book = practice.move_to(workspace, trader.book, day).book


def add(workspace: Workspace, symbol: str, last_day: date, most_shares: int) -> Book:
    """Its book stands at `last_day`, with a trade of at most `most_shares` open in `symbol`."""
    first, *days = series.cached(workspace.store, symbol).through(last_day).days[-DAYS:].tolist()
    trader = _Trader(workspace, practice.new_book(workspace, practice.free_name(workspace, BOOK), first, CAPITAL))
    for left, day in zip(range(len(days) - 1, -1, -1), days, strict=True):
        trader.step_to(day)
        if left > LAST_ORDER:
            trader.evening(day, may_buy=left > QUIET_END)
        elif left == LAST_ORDER:
            trader.buy(symbol, day, most_shares)
    habit_checks.review(workspace)
    return books.get(workspace.store, trader.book.name)
