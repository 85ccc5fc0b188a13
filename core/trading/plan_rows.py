"""A real book's plans, kept as they were made. Each has a row among the trades too, which its first fill takes over."""

from dataclasses import dataclass, replace
from datetime import date

from pydantic import TypeAdapter

from core.store.connection import Store
from core.trading.trade import Trade

SHADOW_TICKET = "shadow of plan"


@dataclass(frozen=True)
class RealPlan:
    order: Trade  # as it was placed; a split does not restate it
    days: int  # trading days for which it waits
    cancelled_on: date | None = None  # the share's newest candle at the time
    unpaired: tuple[date, ...] = ()  # days whose fills the trader said were not its own

    @property
    def id(self) -> int:
        return self.order.id

    @property
    def shadow_ticket(self) -> str:
        return f"{SHADOW_TICKET} {self.id}"


_JSON = TypeAdapter(RealPlan)


def save(store: Store, plan: RealPlan) -> None:
    body = _JSON.dump_json(plan, exclude_defaults=True).decode()
    store.run("INSERT OR REPLACE INTO real_plans VALUES (?, ?, ?)", plan.id, plan.order.decided_on.isoformat(), body)


def _select(store: Store, where: str, *values: object) -> list[RealPlan]:
    """Each is in the book and the symbol of its row, since either may have been renamed."""
    sql = f"SELECT plan, book, symbol FROM real_plans CROSS JOIN trades ON id = trade_id WHERE {where} ORDER BY id"
    found = [(_JSON.validate_json(body), book, symbol) for body, book, symbol in store.run(sql, *values)]
    return [replace(plan, order=replace(plan.order, book=book, symbol=symbol)) for plan, book, symbol in found]


def of_symbol(store: Store, book: str, symbol: str) -> list[RealPlan]:
    """Oldest first."""
    return _select(store, "book = ? AND symbol = ?", book, symbol)


def find(store: Store, trade_id: int) -> RealPlan | None:
    return next(iter(_select(store, "id = ?", trade_id)), None)


def first_day(store: Store, book: str) -> date:
    """The date of the book's first plan, or `date.max`."""
    day = store.value("SELECT min(made_on) FROM real_plans CROSS JOIN trades ON id = trade_id WHERE book = ?", book)
    return date.fromisoformat(day) if day else date.max


def books_with(store: Store, symbol: str) -> list[str]:
    sql = """SELECT DISTINCT book FROM real_plans CROSS JOIN trades ON id = trade_id
             WHERE symbol = ? AND cancel_reason IS NOT 'book_deleted'"""
    return [book for (book,) in store.run(sql, symbol)]
