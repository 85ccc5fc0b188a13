"""Fills that the trader typed. All are kept, and each counts only while no file has the broker's own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from decimal import Decimal

from pydantic import TypeAdapter

from core.base import formats
from core.base.money import rounded
from core.store.connection import Store
from core.tradebook.broker_fills import BrokerFill, Naming, Place
from core.tradebook.contract_names import Derivative
from core.tradebook.fifo import time_of

NO_ACCOUNT = "Typed"
CLOSING_BELL = time(15, 30)
TYPED_LATE = 5  # calendar days by which the broker's fill may come before an undated one
NEAR = Decimal("0.01")  # of the price, between such a fill and the broker's


@dataclass(frozen=True)
class TypedFill:
    day: date
    is_purchase: bool
    quantity: int
    price: Decimal
    derivative: Derivative | None = None
    account: str = ""  # of the position that it sells
    plan: int | None = None  # the one that it was typed on
    may_be_from: date | None = None  # the earliest day on which it may really have been made, if not on `day`
    id: int = 0

    @property
    def key(self) -> str:
        """Also the ticket of a lot that it opens."""
        return f"typed {self.id:09}"

    def __str__(self) -> str:
        amount = f"{formats.number(self.quantity, 0)} at {formats.number(self.price)}"
        return f"{'bought' if self.is_purchase else 'sold'} {amount} on {formats.day(self.day)}"


_JSON = TypeAdapter(TypedFill)


def add(store: Store, book: str, symbol: str, fill: TypedFill) -> int:
    body = _JSON.dump_json(fill, exclude_defaults=True).decode()
    return store.insert("typed_fills", {"book": book, "symbol": symbol, "fill": body})


def load(store: Store, book: str, symbol: str) -> list[TypedFill]:
    rows = store.run("SELECT id, fill FROM typed_fills WHERE book = ? AND symbol = ? ORDER BY id", book, symbol)
    return [replace(_JSON.validate_json(body), id=number) for number, body in rows]


def remove(store: Store, fill: TypedFill) -> None:
    store.run("DELETE FROM typed_fills WHERE id = ?", fill.id)


def move(store: Store, book: str, old: str, new: str) -> None:
    store.run("UPDATE typed_fills SET symbol = ? WHERE book = ? AND symbol = ?", new, book, old)


def symbols(store: Store, book: str) -> list[str]:
    return [symbol for (symbol,) in store.run("SELECT DISTINCT symbol FROM typed_fills WHERE book = ?", book)]


def _like(typed: TypedFill, fills: Sequence[BrokerFill]) -> list[BrokerFill]:
    """The broker's fills that go the same way. A plan names no month, so any future will do for one."""
    accounts = {typed.account} & {fill.account for fill in fills}

    def is_same_thing(fill: BrokerFill) -> bool:
        if not (typed.derivative and fill.derivative):
            return typed.derivative is fill.derivative
        return not fill.derivative.right if typed.plan else fill.contract == typed.derivative.key

    same_way = [fill for fill in fills if fill.is_purchase == typed.is_purchase and not fill.is_bonus]
    return [fill for fill in same_way if is_same_thing(fill) and (not accounts or fill.account in accounts)]


def broker_day(typed: TypedFill, others: Sequence[TypedFill], fills: Sequence[BrokerFill]) -> date | None:
    """The day of the broker's fills that replace it, if any do. A file is the truth about each day that it has."""
    like = _like(typed, fills)
    if any(fill.day == typed.day for fill in like):
        return typed.day
    taken = {other.day for other in others if other.is_purchase == typed.is_purchase}
    days = {fill.day for fill in like if (typed.may_be_from or typed.day) <= fill.day < typed.day} - taken
    for day in sorted(days, reverse=True):
        quantity = sum(fill.quantity for fill in like if fill.day == day)
        value = sum(fill.value for fill in like if fill.day == day)
        if quantity == typed.quantity and abs(value / (typed.price * quantity) - 1) <= NEAR:
            return day
    return None


def _account(typed: TypedFill, fills: Sequence[BrokerFill]) -> str:
    """The one that it names, else the one that holds the most, else the one that traded it last."""
    held = Counter[str]()
    for fill in sorted(fills, key=lambda fill: fill.turn, reverse=True):
        if not fill.own_row:
            held[fill.account] += (fill.day <= typed.day) * (fill.quantity if fill.is_purchase else -fill.quantity)
    if typed.account in {fill.account for fill in fills}:
        return typed.account
    return max(held, key=lambda account: abs(held[account]), default=NO_ACCOUNT)


def _as_brokers(typed: TypedFill, symbol: str, fills: Sequence[BrokerFill]) -> BrokerFill:
    # Among fills with times, a sale at midnight would come before the purchase that it sells.
    is_timed = any(fill.day == typed.day and time_of(fill) for fill in fills)
    return BrokerFill(
        naming=Naming(symbol),
        derivative=typed.derivative,
        moment=datetime.combine(typed.day, CLOSING_BELL if is_timed else time()),
        is_purchase=typed.is_purchase,
        quantity=typed.quantity,
        value=rounded(typed.price * typed.quantity),
        place=Place("what you typed", 0),
        order_id=f"{0 if typed.is_purchase else 1} {typed.key}",  # so that a day's purchases sort first
        symbol=symbol,
        key=typed.key,
        account=_account(typed, fills),
    )


def _over_own_rows(typed: BrokerFill, fills: Sequence[BrokerFill]) -> list[BrokerFill]:
    """An exit from a trader's own sheet is shared among its open rows, since each row is matched alone."""
    left = Counter[str]()
    for fill in sorted(fills, key=lambda fill: fill.turn):
        is_for_it = fill.is_own_entry != (fill.is_purchase == typed.is_purchase)
        if fill.own_row and is_for_it and (fill.account, fill.contract) == (typed.account, typed.contract):
            left[fill.own_row] += fill.quantity if fill.is_own_entry else -fill.quantity
    parts, wanted = [], typed.quantity
    for row, held in left.items():
        if (quantity := min(held, wanted)) > 0:
            value = rounded(typed.value * quantity / typed.quantity)
            parts.append(replace(typed, own_row=row, quantity=quantity, value=value))
            wanted -= quantity
    return parts or [typed]


def standing_in(typed: Sequence[TypedFill], symbol: str, fills: Sequence[BrokerFill]) -> list[BrokerFill]:
    """Those that the broker's `fills` have not replaced, to be matched beside them."""
    standing: list[BrokerFill] = []
    for each in typed:
        if broker_day(each, typed, fills) is None:
            standing += _over_own_rows(_as_brokers(each, symbol, fills), [*fills, *standing])
    return standing
