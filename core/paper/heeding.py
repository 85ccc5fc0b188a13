"""Whether each warning was heeded, and what heeding has saved or cost.

A heeded warning keeps what the trader was about to do. Candles run that on, beside what they did instead.
"""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from core.base import formats
from core.base.errors import Refusal
from core.base.money import ZERO, rounded
from core.memory.handling_words import cost_or_saved
from core.paper import position_lessons, untouched_plans
from core.paper.change_checks import Concerns
from core.trading import books, handling, held_handling, rerun, trade_queries, trade_rows
from core.trading.books import Book
from core.trading.charges import Costs
from core.trading.trade import CancelReason, Trade, TradeKind, TradeStatus
from core.trading.trade_rows import TRADE_JSON
from core.workspace import Workspace

WARNED = """SELECT habit, trade_id, declined, kept_share FROM warnings
            WHERE book = ? AND day BETWEEN ? AND ? ORDER BY id"""


@dataclass
class Heeding:
    """Of the warnings about one habit, or about all."""

    ignored: int = 0
    savings: list[Decimal | None] = field(default_factory=list)  # rupees for each heeded; None until it is known

    @property
    def heeded(self) -> int:
        return len(self.savings)

    @property
    def saved(self) -> Decimal:
        return sum(filter(None, self.savings), ZERO)

    def __str__(self) -> str:
        warned = formats.count(self.heeded + self.ignored, "warning")
        if not self.heeded:
            return f"You went ahead after {warned}." if self.ignored else ""
        waiting = self.savings.count(None)
        if waiting == self.heeded:
            return f"You heeded {self.heeded} of {warned}. What that saved or cost is not known yet."
        rest = f" ({waiting} not priced yet)" if waiting else ""
        return f"You heeded {self.heeded} of {warned}, which {cost_or_saved(-self.saved)}{rest}."


def _record(
    workspace: Workspace, book: Book, concerns: Concerns, trade_id: int | None, declined: str | None, kept_share: float
) -> None:
    """Only the warning that was shown. The trader's last choice of the day stands."""
    if shown := concerns.first_habit:
        what = book.name, shown.name, concerns.subject, workspace.date_in(book).isoformat()
        sql = """INSERT OR REPLACE INTO warnings (book, habit, subject, day, trade_id, declined, kept_share)
                 VALUES (?, ?, ?, ?, ?, ?, ?)"""
        workspace.store.run(sql, *what, trade_id, declined, kept_share)


def went_ahead(workspace: Workspace, book: Book, concerns: Concerns, trade_id: int) -> None:
    """Call inside the transaction that does what was warned of."""
    _record(workspace, book, concerns, trade_id, None, 0)


def heed(workspace: Workspace, concerns: Concerns, kept_share: float = 0) -> None:
    """Records that the trader held back. `kept_share` is the part of an order that they mean to place all the same."""
    declined = concerns.outcome
    if declined is None or concerns.first_habit is None:
        raise Refusal("No habit warns against that, so there is nothing to heed.")
    with workspace.store.write():
        body = TRADE_JSON.dump_json(declined, exclude_defaults=True).decode()
        _record(workspace, books.get(workspace.store, declined.book), concerns, declined.id or None, body, kept_share)


def _saved_on_a_holding(workspace: Workspace, book: Book, declined: Trade) -> Decimal | None:
    """What its shares were really sold for, against what they would have been."""
    feed = untouched_plans.feed_for_lot(workspace, book, declined)
    would_have = held_handling.left_alone(declined, feed, Costs(book.broker, 0)) if feed else declined
    lot = trade_rows.get(workspace.store, declined.id)
    did = position_lessons.told_of(workspace.store, lot)
    sales = [fill for fill in did.exits if fill.day >= declined.seen_through]
    if not (did.exit and sales and would_have.exit_price):
        return None
    price = sum(fill.value for fill in sales) / Decimal(sum(fill.quantity for fill in sales))
    return rounded(declined.side.sign * (price - would_have.exit_price) * declined.quantity)


def _saved(workspace: Workspace, book: Book, declined: Trade, kept_share: float) -> Decimal | None:
    if declined.kind is TradeKind.IMPORTED and declined.entry:
        return _saved_on_a_holding(workspace, book, declined)
    feed = untouched_plans.feed_at_own_prices(workspace, book, declined)
    would_have = handling.ending(rerun.as_handled(declined, feed, at_opens=not book.is_practice) if feed else None)
    if would_have is None:
        return None
    if not declined.id:  # an order that was not placed, or only in part
        return rounded(-would_have.net * Decimal(1 - kept_share))
    did = handling.ending(trade_rows.get(workspace.store, declined.id))
    return did.net - would_have.net if did else None


def by_habit(workspace: Workspace, book: Book, first: date = date.min, last: date = date.max) -> dict[str, Heeding]:
    """Of the warnings between two days. A trade that was warned of on several is priced once, by the first."""
    found: dict[str, Heeding] = {}
    priced = set[int]()
    store = workspace.store
    voided = trade_queries.ids(store, book=book.name, status=TradeStatus.CANCELLED, cancel_reason=CancelReason.VOIDED)
    for name, trade_id, declined, kept_share in store.rows(WARNED, book.name, first.isoformat(), last.isoformat()):
        if trade_id in voided:
            continue
        heeding = found.setdefault(name, Heeding())
        if declined is None:
            heeding.ignored += 1
        elif trade_id in priced:
            heeding.savings.append(ZERO)
        else:
            heeding.savings.append(_saved(workspace, book, TRADE_JSON.validate_json(declined), kept_share))
            priced |= {trade_id} - {None}
    return found
