"""A real book's plans that may yet be filled, and its latest entries beside the plans that they joined."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

from core.base.clock import ONE_DAY
from core.market import series, trading_days
from core.tradebook import pairing, plan_record
from core.trading import plan_rows, trade_queries, trade_rows
from core.trading.books import Book
from core.trading.contracts import Product
from core.trading.departures import Departure
from core.trading.trade import Trade, TradeKind, TradeStatus
from core.workspace import Workspace

LATELY = timedelta(days=7)


@dataclass(frozen=True)
class WaitingPlan:
    order: Trade  # after any split since
    last_day: date  # on which a fill joins it
    filled: int  # shares so far


@dataclass(frozen=True)
class Entry:
    """One day's purchases, or short sales, in one instrument and for one plan or none."""

    lots: tuple[Trade, ...]
    plan: Trade | None
    departures: tuple[Departure, ...]  # of its whole position, given once, with that position's latest entry

    @property
    def day(self) -> date:
        return self.lots[0].fills[0].day


def _plan_id(lot: Trade) -> int:
    return lot.first_plan.id if lot.first_plan else 0


def _planned(workspace: Workspace, book: Book, plan: plan_rows.RealPlan) -> Trade:
    candles = series.cached(workspace.store, plan.order.symbol).through(workspace.last_close(book))
    return pairing.restated(plan, candles)


def waiting_plans(workspace: Workspace, book: Book) -> list[WaitingPlan]:
    """Oldest first, with those that are partly filled and still in time."""
    store = workspace.store
    holidays = trading_days.added_holidays(store)
    working = trade_queries.find(store, book=book.name, kind=trade_queries.OWN, status=trade_queries.WORKING)
    found = []
    for number in sorted(set(map(_plan_id, working)) | {row.id for row in working if not row.entry}):
        if not (plan := plan_rows.find(store, number)):
            continue
        order, row = _planned(workspace, book, plan), trade_rows.get(store, number)
        last_day = trading_days.nth_from(order.decided_on + ONE_DAY, plan.days, holidays)
        if row.status is TradeStatus.PENDING:
            found.append(WaitingPlan(row, last_day, filled=0))
            continue
        lots = trade_queries.find(store, book=book.name, symbol=row.symbol, kind=TradeKind.IMPORTED)
        filled = sum(lot.quantity for lot in lots if lot.entry and _plan_id(lot) == number)
        if filled < order.quantity and last_day >= workspace.today:
            found.append(WaitingPlan(order, last_day, filled))
    return found


def latest_entries(workspace: Workspace, book: Book) -> list[Entry]:
    """Those of the last week, newest first. There are none until the book has had a plan."""
    store = workspace.store
    began = plan_rows.first_day(store, book.name)
    if began == date.max:
        return []
    since = max(began, workspace.today - LATELY)
    grouped = defaultdict(list)
    for lot in trade_queries.find(store, book=book.name, kind=TradeKind.IMPORTED, since=since):
        if not lot.entry or lot.entry.day < since or lot.product is Product.OPTIONS:
            continue
        if lot.first_plan or lot.entry.day > began:
            grouped[lot.entry.day, lot.traded_as, lot.side, _plan_id(lot)].append(lot)
    entries, told = [], set[Departure]()
    for (*_, number), lots in sorted(grouped.items(), key=lambda group: group[0][0], reverse=True):
        plan = plan_rows.find(store, number)
        departures = tuple(each for each in plan_record.departures_of(workspace, lots[0]) if each not in told)
        told.update(departures)
        entries.append(Entry(tuple(lots), _planned(workspace, book, plan) if plan else None, departures))
    return entries
