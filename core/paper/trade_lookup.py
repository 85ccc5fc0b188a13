"""Finding trades and their records, for pages and commands to show."""

import json
from typing import Any

from core.memory import handling_words
from core.trading import books, excursions, handling_rows, predictions, trade_queries, trade_rows
from core.trading.books import Book
from core.trading.predictions import Prediction
from core.trading.trade import Trade, TradeKind, TradeStatus
from core.workspace import Workspace


def ended_trades(workspace: Workspace, book: str, *, limit: int, shadows: bool = False) -> list[Trade]:
    """The latest to end first."""
    account = books.get(workspace.store, book)
    only_closed = account.is_tradebook or shadows
    status = TradeStatus.CLOSED if only_closed else (TradeStatus.CLOSED, TradeStatus.CANCELLED)
    kind = TradeKind.SHADOW if shadows else trade_queries.OWN
    return trade_queries.latest(workspace.store, limit, book=account.name, kind=kind, status=status)


def excursion_of(workspace: Workspace, trade: Trade) -> tuple[float, float] | None:
    """A closed trade's best and worst while it was held, as shares of its entry price."""
    return excursions.excursion_of(workspace.store, trade.id) if trade.exit else None


def prediction_for(workspace: Workspace, trade: Trade) -> Prediction | None:
    """What the what-if said when the order was placed."""
    return predictions.of(workspace.store, trade.id)


def get_trade(workspace: Workspace, trade_id: int) -> Trade:
    """A trade, a shadow or a replayed trade, from any book. Refused if there is none."""
    return trade_rows.get(workspace.store, trade_id)


def decision_records(workspace: Workspace, trade: Trade) -> dict[str, Any]:
    """Evidence, constraints, action and counterfactual, as they were when the order was placed."""
    return {part: json.loads(body) for part, body in trade_rows.decision(workspace.store, trade.id).items()}


def working_shadows(workspace: Workspace, book: str) -> list[Trade]:
    """Oldest first."""
    return trade_queries.find(workspace.store, book=book, kind=TradeKind.SHADOW, status=trade_queries.WORKING)


def count_placed(workspace: Workspace, book: str) -> int:
    """How many orders the trader has ever placed in a book."""
    return trade_queries.count(workspace.store, book=book, kind=trade_queries.OWN)


def handling_of(workspace: Workspace, trade: Trade, book: Book) -> list[str]:
    """What the untouched plan did and what each change cost, as far as `book` may know."""
    handling = handling_rows.of(workspace.store, trade.id)
    return handling_words.lines(handling.as_of(workspace.date_in(book))) if handling else []
