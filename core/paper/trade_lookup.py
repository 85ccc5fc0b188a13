"""Finding trades and their records, for pages and commands to show."""

import json
from typing import Any

from core.memory import handling_words
from core.paper import habit_checks
from core.trading import books, excursions, handling_rows, predictions, trade_rows
from core.trading.books import Book
from core.trading.predictions import Prediction
from core.trading.trade import Trade
from core.workspace import Workspace


def _ended(workspace: Workspace, book: str, shadows: bool) -> tuple[str, str, bool]:
    account = books.get(workspace.store, book)
    status = "status = 'closed'" if account.is_tradebook or shadows else "status IN ('closed', 'cancelled')"
    return f"FROM trades WHERE book = ? AND (kind = 'shadow') = ? AND {status}", account.name, shadows


def ended_trades(workspace: Workspace, book: str, *, limit: int, offset: int = 0, shadows: bool = False) -> list[Trade]:
    """The latest to end first."""
    source, *values = _ended(workspace, book, shadows)
    page = f"SELECT id {source} ORDER BY seen_through DESC, id DESC LIMIT ? OFFSET ?"
    found = trade_rows.select(workspace.store, f"id IN ({page})", *values, limit, offset)
    return sorted(found, key=lambda trade: (trade.seen_through, trade.id), reverse=True)


def count_ended(workspace: Workspace, book: str) -> int:
    source, *values = _ended(workspace, book, shadows=False)
    return int(workspace.store.value(f"SELECT count(*) {source}", *values))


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
    return trade_rows.select(workspace.store, f"book = ? AND kind = 'shadow' AND {trade_rows.WORKING}", book)


def count_placed(workspace: Workspace, book: str) -> int:
    """How many orders the trader has ever placed in a book."""
    return int(workspace.store.value("SELECT count(*) FROM trades WHERE book = ? AND kind != 'shadow'", book))


def handling_of(workspace: Workspace, trade: Trade, book: Book) -> list[str]:
    """What the untouched plan did and what each change cost, as far as `book` may know."""
    habit_checks.review(workspace)
    handling = handling_rows.of(workspace.store, trade.id)
    return handling_words.lines(handling.as_of(workspace.date_in(book))) if handling else []
