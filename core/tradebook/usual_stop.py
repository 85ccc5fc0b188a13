"""The stop that a trader usually kept, given to many past trades at once so that each has an R."""

import json
import math
from decimal import Decimal

from core.base.errors import Refusal
from core.base.money import rounded
from core.market import series
from core.technicals import plan as plans
from core.technicals.plan import Distance, InR, Percent
from core.tradebook import past_trades
from core.trading import books, excursions, trade_queries, trade_rows
from core.trading.contracts import Product
from core.trading.trade import Trade, TradeKind, TradeStatus
from core.workspace import Workspace


def _key(workspace: Workspace, book: str) -> str:
    return f"usual stops in {books.get(workspace.store, book).name}"


def without_a_stop(workspace: Workspace, book: str) -> list[int]:
    """The closed trades made elsewhere that have none."""
    made_elsewhere = TradeKind.IMPORTED, TradeKind.PAST
    name = books.get(workspace.store, book).name
    return trade_queries.without_a_stop(workspace.store, book=name, kind=made_elsewhere, status=TradeStatus.CLOSED)


def usual_stops(workspace: Workspace, book: str) -> dict[int, Decimal]:
    """Those that were given in this way, by trade."""
    saved = json.loads(workspace.store.meta(_key(workspace, book)) or "{}")
    return {int(number): Decimal(stop) for number, stop in saved.items()}


def _stop_for(workspace: Workspace, trade: Trade, distance: float | Percent) -> Decimal | None:
    """None for an option, and for ATRs where there are no candles to measure them by."""
    away = math.nan
    if isinstance(distance, Percent):
        away = float(trade.cost) * distance.percent / 100
    elif series.revision(workspace.store, trade.symbol):
        line = workspace.timeline(trade.symbol)
        if known := line.candles.count_through(trade.decided_on):
            away = distance * line.indicators["atr_14"][known - 1] * excursions.basis(trade, line.candles)
    if trade.product is Product.OPTIONS or not 0.01 <= away < trade.cost - Decimal("0.01"):
        return None
    return trade.cost - trade.side.sign * rounded(float(away))


def give_usual_stop(workspace: Workspace, book: str, distance: Distance | None) -> int:
    """So far from each one's own entry. Returns how many got it. A stop that the trader typed is never changed."""
    if not distance or isinstance(distance, InR):
        raise Refusal("Give the stop as a percentage, such as 5%, or in ATRs, such as 2.")
    plans.check_distance("stop", distance)
    store = workspace.store
    with store.write():
        given = usual_stops(workspace, book)
        before = len(given)
        for number in without_a_stop(workspace, book):
            if stop := _stop_for(workspace, trade_rows.get(store, number), distance):
                past_trades.set_stop(workspace, number, stop)
                given[number] = stop
        store.set_meta(_key(workspace, book), json.dumps(given, default=str))
    return len(given) - before


def take_usual_stop_away(workspace: Workspace, book: str) -> int:
    """Returns from how many. One that the trader has changed since stays."""
    store = workspace.store
    with store.write():
        given = usual_stops(workspace, book)
        closed = trade_queries.ids(store, book=books.get(store, book).name, status=TradeStatus.CLOSED)
        unchanged = [
            number for number in closed if number in given and trade_rows.get(store, number).stop == given[number]
        ]
        for number in unchanged:
            past_trades.set_stop(workspace, number, None)
        store.set_meta(_key(workspace, book), None)
    return len(unchanged)
