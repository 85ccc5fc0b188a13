"""What a setup's account would buy and sell at the next open, given what a book holds.

Its positions are the book's trades that bear its name. The cash and the equity are the whole book's.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from enum import StrEnum
from functools import lru_cache

import numpy as np

from core.accounts import ledger
from core.accounts.account_sizing import AccountRules
from core.accounts.ledger import Offers, Opening, Passed
from core.accounts.sessions import period_numbers
from core.base import clock
from core.base.errors import Refusal, RefusalCode
from core.base.money import ZERO, from_paise, to_paise
from core.market import series, trading_days
from core.market.trading_days import Holidays
from core.paper import open_trades, settlement
from core.setups import account_settings, library
from core.setups.account_verdict import runs_of
from core.setups.universe import Scope, Universe, read_by
from core.technicals.conditions import Sources
from core.technicals.definitions import Definition, Period, name_of
from core.trading import books
from core.trading.books import Book
from core.trading.funds import Funds
from core.trading.trade import Trade
from core.workspace import Workspace

LATE_START = 3  # trading days after its day for which a rotation that the book does not trade yet is still offered


class Why(StrEnum):
    """Why a holding is sold."""

    DROPPED = "dropped"  # from a rotation's list
    NO_PRICE = "no_price"  # on the day of the list, so it could not be ranked
    CONDITION = "condition"
    TIME = "time"  # at the next close, where the others leave at the open
    OVERDUE = "overdue"  # its holding time has ended already


@dataclass(frozen=True)
class Buy:
    """For a short setup, a sale that opens a position."""

    symbol: str
    quantity: int
    price: Decimal  # its entry level, or else the last close
    stop: Decimal | None


@dataclass(frozen=True)
class Held:
    symbol: str
    quantity: int
    trade_id: int
    why: Why | None = None  # None if it is kept


@dataclass(frozen=True)
class NextOrders:
    setup: Definition
    rules: AccountRules
    as_of: date  # the close that they are worked out from
    is_stale: bool
    unpriced: int  # shares of its market that have the candle before that one, and not that one
    sells: list[Held]
    keeps: list[Held]  # with the orders that wait
    buys: list[Buy] = field(default_factory=list)  # the best first
    passed: dict[Passed, int] = field(default_factory=dict)
    due_on: date | None = None  # the open that a rotation's list is for, which has gone if it was missed
    next_due: date | None = None  # a rotation's first after `as_of`
    most_traded: int | None = None  # where it picks among only so many of the shares
    risk_past_limit: tuple[float, float] | None = None  # percent of the book: at risk with these buys, and its limit


@dataclass(frozen=True)
class _Evening:
    """All that does not depend on the book."""

    offers: Offers  # the best first
    listed: frozenset[str]  # what a rotation keeps
    list_day: date | None  # None unless it is a rotation that has had its day
    days_late: int
    unpriced: int


def _next_due(day: date, period: Period, holidays: Holidays) -> date:
    """The first open of the next week or month."""
    due = trading_days.next_after(day, holidays)
    while not np.diff(period_numbers(np.array([day, due], "M8[D]"), period)).any():
        due = trading_days.next_after(due, holidays)
    return due


@lru_cache(maxsize=16)
def _evening(universe: Universe, setup: Definition, rules: AccountRules, others: Sources, is_eve: bool) -> _Evening:
    """After its day, a rotation keeps that day's list, at the newest prices."""
    runs = runs_of(universe, setup, rules, others)
    trading, sessions, panel = runs.trading, runs.trading.sessions, universe.panel
    today = len(sessions.days) - 1
    days = np.array([today]) if is_eve or not setup.is_rotation else runs.eves()[-1:]
    listed = runs.listed_on(days)
    rows = panel.rows_by(listed, sessions.days[np.full(len(listed), today)])
    rows = rows[(sessions.day_of[rows] == today) & trading.can_place(rows)]
    members = panel.owner[sessions.is_member & (sessions.day_of == today - 1)]
    return _Evening(
        offers=Offers(trading.candidates(rows)),
        listed=frozenset(panel.symbols[panel.owner[listed]].tolist()),
        list_day=sessions.days[days[0]].item() if setup.is_rotation and len(days) else None,
        days_late=today - int(days[0]) if len(days) else 0,
        unpriced=len(np.setdiff1d(members, panel.owner[sessions.day_of == today])),
    )


def _is_of(setup: Definition, trade: Trade) -> bool:
    return trade.side is setup.side and name_of(trade.setup or "").casefold() == setup.name.casefold()


def _why_sold(workspace: Workspace, setup: Definition, trade: Trade, day: date, evening: _Evening) -> Why | None:
    """By the trade's own plan. A broker's fill that had none goes by the setup's."""
    if trade.entry is None or series.revision(workspace.store, trade.symbol) is None:
        return None
    candles = series.cached(workspace.store, trade.symbol)
    if evening.list_day and trade.entry.day <= evening.list_day and trade.symbol not in evening.listed:
        return Why.DROPPED if candles.on(evening.list_day) else Why.NO_PRICE
    hold, exit_when = (trade.hold, trade.tactics.exit_when) if trade.hold else (setup.plan.hold, setup.plan.exit_when)
    since_entry = slice(candles.count_through(trade.entry.day - clock.ONE_DAY), candles.count_through(day))
    if exit_when and workspace.timeline(trade.symbol).holds(exit_when)[since_entry].any():
        return Why.CONDITION
    days_left = hold - (since_entry.stop - since_entry.start)
    if days_left > 1:
        return None
    return Why.TIME if days_left == 1 else Why.OVERDUE


def _by_symbol(trades: Sequence[Trade], whys: dict[int, Why | None]) -> list[Held]:
    """The lots of one share that leave for one reason are one line."""
    held: dict[tuple[str, Why | None], Held] = {}
    for trade in trades:
        why = whys[trade.id]
        earlier = held.get((trade.traded_as, why), Held(trade.traded_as, 0, trade.id, why))
        held[trade.traded_as, why] = replace(earlier, quantity=earlier.quantity + trade.remaining)
    return list(held.values())


def _opening(
    workspace: Workspace, book: Book, funds: Funds, rules: AccountRules, sold: Sequence[Trade], places: int
) -> Opening:
    """What is `sold` is taken to go at its last close, less what an order sets aside for slippage and charges."""
    cash, equity = funds.free_cash, funds.equity
    for trade in sold:
        last = settlement.last_price(workspace, book, trade)
        costs = last * trade.remaining * Decimal(rules.room() - 1)
        cash += trade.blocked + trade.gain_at(last) - costs
        equity -= costs
    cash = max(cash, ZERO)
    return Opening(to_paise(cash), to_paise(equity - cash), places)


def _buys(offers: Offers, but: set[str], opening: Opening) -> tuple[list[Buy], dict[Passed, int]]:
    symbols = offers.candidates.trading.sessions.panel.symbols
    is_free = ~np.isin(symbols[offers.candidates.owner], list(but))
    outcome = ledger.run(offers, np.flatnonzero(is_free), opening)
    orders = outcome.orders
    rows = zip(symbols[orders.owner].tolist(), outcome.planned, orders.fills.reference, orders.fills.stop, strict=True)
    buys = [
        Buy(symbol, int(quantity), from_paise(int(price)), from_paise(int(stop)) if np.isfinite(stop) else None)
        for symbol, quantity, price, stop in rows
    ]
    return buys, outcome.passed


def _risk_past_limit(funds: Funds, buys: Sequence[Buy]) -> tuple[float, float] | None:
    """An account sizes its orders as it did in its test, which knew nothing of this book's limit."""
    added = sum((abs(buy.price - buy.stop) * buy.quantity for buy in buys if buy.stop), ZERO)
    if not added or funds.equity <= 0:
        return None
    percent = float((funds.open_risk + added) / funds.equity * 100)
    return (percent, funds.open_risk_percent) if round(percent, 1) > funds.open_risk_percent else None


def orders_of(workspace: Workspace, setup: Definition, book: Book) -> NextOrders:
    """As of the newest close that the book may see. Refused in blind practice, or if it lacks prices it reads.

    A rotation whose day was missed still gives what is left to do, until its next day.
    """
    if not setup.is_saved:
        raise Refusal(f"Only your own setups have orders. Save a copy of {setup.name} first.")
    if books.is_blind(workspace.store, book):
        raise Refusal("Finish the blind practice first: a list of orders would give the share away.")
    universe = Universe.of(workspace, Scope(book=book, is_revealed=True))
    day, period, holidays = universe.last, setup.picking.rebalance, trading_days.added_holidays(workspace.store)
    next_due = _next_due(day, period, holidays) if period else None
    rules = account_settings.rules_for(workspace, setup, book)
    is_eve = next_due == trading_days.next_after(day, holidays)
    evening = _evening(universe, setup, rules, read_by(workspace, setup), is_eve)

    funds = settlement.funds(workspace, book)
    own = [open_trades.as_amended(trade) for trade in funds.trades if _is_of(setup, trade)]
    closing = [trade for trade in own if trade.close_from and trade.close_quantity is None]
    whys = {trade.id: _why_sold(workspace, setup, trade, day, evening) for trade in own}
    held = _by_symbol([trade for trade in own if trade not in closing], whys)
    is_stale = clock.is_stale(day, workspace.last_close(book))
    sells, keeps = [each for each in held if each.why], [each for each in held if not each.why]
    found = NextOrders(
        setup, rules, day, is_stale, evening.unpriced, sells, keeps, next_due=next_due, most_traded=universe.most_traded
    )

    # A rotation sells before it buys, at the same open. No other sale frees its money or its place in time.
    sold = [trade for trade in own if whys[trade.id] in (Why.DROPPED, Why.NO_PRICE)]
    taken = {trade.symbol for trade in own if trade not in sold}
    if evening.list_day:
        since = settlement.list_trades(workspace, book.name, since=evening.list_day + clock.ONE_DAY)
        recent = {trade.symbol for trade in since if trade.entry and _is_of(setup, trade)}
        if evening.days_late > LATE_START and not (own or recent):
            return found
        taken |= recent & evening.listed  # one that has left since is not replaced until the next day comes
    opening = _opening(workspace, book, funds, rules, sold, len(taken))
    buys, passed = _buys(evening.offers, taken | {trade.symbol for trade in funds.trades}, opening)
    is_due = is_eve or buys or any(trade not in closing for trade in sold)
    due_on = trading_days.next_after(evening.list_day, holidays) if evening.list_day and is_due else None
    return replace(found, buys=buys, passed=passed, due_on=due_on, risk_past_limit=_risk_past_limit(funds, buys))


def quantity_to_buy(workspace: Workspace, name: str, symbol: str, book: Book) -> int:
    """Refused unless the saved setup's account would buy that share at the next open."""
    setup, symbol = library.get_setup(workspace, name), workspace.tradable_symbol(symbol)
    for buy in orders_of(workspace, setup, book).buys:
        if buy.symbol == symbol:
            return buy.quantity
    raise Refusal(f"{symbol} is not among the next orders of {setup.name} in this book.", RefusalCode.NOT_FOUND)
