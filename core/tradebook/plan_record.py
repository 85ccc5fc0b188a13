"""How closely a real book's entries have kept to its plans."""

from collections.abc import Sequence
from datetime import date

from core.base import formats
from core.base.money import ZERO, from_paise
from core.paper import position_lessons
from core.trading import books, departures, doubts, joined_lots, plan_rows, trade_queries
from core.trading.departures import Departure, DepartureKind
from core.trading.trade import Trade, TradeKind, TradeStatus
from core.workspace import Workspace

TITLES = {
    DepartureKind.PAID_MORE: "A worse price than planned",
    DepartureKind.BOUGHT_MORE: "More shares than planned",
    DepartureKind.NO_PLAN: "No plan",
}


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
    for symbol in {symbol for (symbol,) in recent} - set(doubts.symbols_in_doubt(store, name)):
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
    total = sum(results, ZERO)
    would = f"would have {'made' if total > 0 else 'lost'} {formats.rupees(abs(total))}"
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
