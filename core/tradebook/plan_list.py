"""A real book's plans that may yet be filled, its latest entries, and how closely those have kept to their plans."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from core.base import formats
from core.base.clock import ONE_DAY
from core.base.money import ZERO, from_paise
from core.market import series, trading_days
from core.memory.handling_words import made_or_lost
from core.paper import position_lessons
from core.tradebook import pairing
from core.trading import books, departures, joined_lots, plan_rows, trade_queries, trade_rows
from core.trading.books import Book
from core.trading.contracts import Product
from core.trading.departures import Departure, DepartureKind
from core.trading.trade import Trade, TradeKind, TradeStatus
from core.workspace import Workspace

LATELY = timedelta(days=7)
TITLES = {
    DepartureKind.PAID_MORE: "A worse price than planned",
    DepartureKind.BOUGHT_MORE: "More shares than planned",
    DepartureKind.NO_PLAN: "No plan",
}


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
        departures = tuple(each for each in departures_of(workspace, lots[0]) if each not in told)
        told.update(departures)
        entries.append(Entry(tuple(lots), _planned(workspace, book, plan) if plan else None, departures))
    return entries


def departures_of(workspace: Workspace, trade: Trade) -> list[Departure]:
    """Of the position that a real book's lot is in."""
    if trade.kind is not TradeKind.IMPORTED or not trade.entry:
        return []
    store = workspace.store
    return departures.of(position_lessons.told_of(store, trade), plan_rows.first_day(store, trade.book))


def list_departures(workspace: Workspace, book: str) -> list[Departure]:
    """Oldest first, without the shares whose results wait for an answer."""
    store, name = workspace.store, books.get(workspace.store, book).name
    since = plan_rows.first_day(store, name)
    if since == date.max:
        return []
    recent = trade_queries.distinct(store, "symbol", book=name, kind=TradeKind.IMPORTED, since=since)
    found = []
    for symbol in {symbol for (symbol,) in recent} - set(trade_queries.symbols_in_doubt(store, name)):
        lots = trade_queries.find(store, book=name, symbol=symbol, kind=TradeKind.IMPORTED)
        for position in joined_lots.by_position(lots):
            found += departures.of(joined_lots.joined(position), since)
    return sorted(found, key=lambda departure: departure.position)


def untraded_in_words(workspace: Workspace, book: str) -> list[str]:
    """Of the plans whose shadows have closed."""
    closed = trade_queries.distinct(
        workspace.store, "ticket", "realised", book=book, kind=TradeKind.SHADOW, status=TradeStatus.CLOSED
    )
    results = [from_paise(paise) for ticket, paise in closed if ticket.startswith(plan_rows.SHADOW_TICKET)]
    would = f"would have {made_or_lost(sum(results, ZERO))}"
    return [f"Not traded: {formats.count(len(results), 'plan')}, which {would}."] if results else []


def departures_in_words(found: Sequence[Departure]) -> list[str]:
    """A sentence for each kind."""
    lines = []
    for kind, title in TITLES.items():
        if not (own := [each for each in found if each.kind is kind]):
            continue
        costs = [each.cost for each in own if each.cost is not None]
        total = sum(costs, ZERO)
        line = f"{title}: {formats.count(len(own), 'position')}"
        if costs:
            which = "which" if len(costs) == len(own) else f"of which the {len(costs)} closed"
            line += f", {which} {'cost' if total >= 0 else 'made'} {formats.rupees(abs(total))}"
        lines.append(f"{line}." if costs else f"{line}, still open.")
    return lines
