"""The orders that a real book wants at the broker, against those that the trader has ticked as standing there."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from pydantic import TypeAdapter

from core.base import formats
from core.base.side import Side
from core.store.connection import Store
from core.trading import trade_queries
from core.trading.books import Book
from core.trading.tactics import EntryKind
from core.trading.trade import Trade
from core.workspace import Workspace


@dataclass(frozen=True)
class Terms:
    """One order at the broker: a plan's `entry`, the GTT that guards a holding, or with no level its exit."""

    symbol: str
    traded_as: str
    side: Side  # of the position
    quantity: int
    entry: EntryKind | None = None
    price: Decimal | None = None  # an entry's limit or trigger
    stop: Decimal | None = None
    target: Decimal | None = None

    @property
    def levels(self) -> str:
        named = {"limit" if self.entry is EntryKind.LIMIT else "trigger": self.price}
        named |= {"stop": self.stop, "target": self.target}
        return ", ".join(f"{name} {formats.number(level)}" for name, level in named.items() if level)

    def __str__(self) -> str:
        action = "buy" if (self.side is Side.LONG) == bool(self.entry) else "sell"
        what = f"{action} {formats.number(self.quantity, 0)} {self.traded_as}"
        return f"GTT to {what}: {self.levels}" if self.levels else f"order to {what} at the open"


_TERMS: TypeAdapter[Terms | None] = TypeAdapter(Terms | None)


@dataclass(frozen=True)
class BrokerOrder:
    """Something to do at the broker, so that what `stands` there becomes what is `wanted`."""

    key: str
    stands: Terms | None
    wanted: Terms | None
    is_ticked: bool = False

    @property
    def symbol(self) -> str:
        terms = self.wanted or self.stands
        assert terms
        return terms.symbol

    @property
    def text(self) -> str:
        if self.wanted and not self.wanted.levels:
            why = "" if self.wanted.entry else ", if you still hold it: it is past its stop"
            return f"Place an {self.wanted}{why}."
        if self.stands is None:
            return f"Place a {self.wanted}."
        if self.wanted is None:
            return f"Cancel, if it is still there, the {self.stands}."
        shares = f"{formats.number(self.stands.quantity, 0)} shares" * (self.stands.quantity != self.wanted.quantity)
        levels = self.stands.levels * (self.stands.levels != self.wanted.levels)
        return f"Change the {self.wanted} (was {', '.join(filter(None, [shares, levels]))})."


def key_of(trade: Trade) -> str:
    """A holding's does not change as its lots are bought, sold or matched anew."""
    return f"holding {trade.account} {trade.traded_as} {trade.side}" if trade.entry else f"plan {trade.id}"


def entry_of(plan: Trade) -> Terms:
    way = plan.tactics.entry
    price = None if way is EntryKind.NEXT_OPEN else plan.reference
    return Terms(plan.symbol, plan.traded_as, plan.side, plan.quantity, entry=way, price=price)


def _is_spent(store: Store, book: Book, terms: Terms, ticked_on: date) -> bool:
    """An order for one open, and an entry that has filled, leave nothing to cancel."""
    if not terms.levels:
        return True
    if not terms.entry:
        return False
    entered = trade_queries.count_entered(
        store, ticked_on, date.max, book=book.name, kind=trade_queries.OWN, symbol=terms.symbol, side=terms.side
    )
    return entered > 0


def to_do(
    workspace: Workspace, book: Book, wanted: Mapping[str, Terms], undecided: Collection[str] = ()
) -> list[BrokerOrder]:
    """What differs from the last ticks, and what was ticked today. Nothing is said of the `undecided` keys."""
    store = workspace.store
    found = {key: BrokerOrder(key, None, terms) for key, terms in wanted.items()}
    sql = "SELECT name, terms, earlier, ticked_on FROM broker_orders WHERE book = ? ORDER BY name"
    for key, terms, earlier, day in store.rows(sql, book.name):
        stands, ticked_on = _TERMS.validate_json(terms), date.fromisoformat(day)
        if stands == wanted.get(key) and ticked_on == workspace.today:
            found[key] = BrokerOrder(key, _TERMS.validate_json(earlier), stands, is_ticked=True)
        elif key in wanted or (stands and not _is_spent(store, book, stands, ticked_on)):
            found[key] = BrokerOrder(key, stands, wanted.get(key))
    due = [order for order in found.values() if order.stands != order.wanted and order.key not in undecided]
    return sorted(due, key=lambda order: (order.symbol, order.key))


def tick(workspace: Workspace, book: Book, orders: Sequence[BrokerOrder], *, done: bool = True) -> None:
    """Records that the trader has done these at the broker, or after all has not."""
    sql = "INSERT OR REPLACE INTO broker_orders (book, name, terms, earlier, ticked_on) VALUES (?, ?, ?, ?, ?)"
    with workspace.store.write():
        for order in orders:
            now = order.wanted if done else order.stands
            terms, earlier = (_TERMS.dump_json(each).decode() for each in (now, order.stands))
            workspace.store.run(sql, book.name, order.key, terms, earlier, workspace.today.isoformat())
