"""Tells the fills that a book has already from new ones. Two fills are distinct wherever anything shows that."""

from collections.abc import Iterable
from datetime import time

from core.base.grouping import grouped
from core.base.money import PAISA, ZERO
from core.tradebook.broker_fills import BrokerFill

SPREADSHEET_DIGITS = 15  # it turns the later digits of a number into zeros


def _ids_differ(one: str, other: str) -> bool:
    if not one or not other or one == other:
        return False
    cut_short = (each[:SPREADSHEET_DIGITS].ljust(len(each), "0") for each in (other, one))
    return all(each != cut for each, cut in zip((one, other), cut_short, strict=True))


def _may_be_one(one: BrokerFill, other: BrokerFill) -> bool:
    """For two with the same day, side, quantity and price."""
    if one.own_row or other.own_row:
        return one.own_row == other.own_row
    if _ids_differ(one.order_id, other.order_id) or _ids_differ(one.exchange, other.exchange):
        return False
    if one.trade_id and other.trade_id:
        return not _ids_differ(one.trade_id, other.trade_id)
    if one.is_whole_order != other.is_whole_order:  # an order has the time at which it was placed
        return True
    minutes = {fill.moment.time().replace(second=0, microsecond=0) for fill in (one, other)}  # seconds may be lost
    return len(minutes - {time()}) < 2


def _closeness(one: BrokerFill, other: BrokerFill) -> tuple[bool, bool, bool]:
    return one.trade_id == other.trade_id, one.order_id == other.order_id, one.moment == other.moment


def _not_in(fills: list[BrokerFill], had: list[BrokerFill]) -> tuple[list[BrokerFill], list[BrokerFill]]:
    """Of one day's fills on one side: the new ones, and the book's that none of them repeats."""
    unclaimed = grouped(had, lambda fill: (fill.quantity, fill.value))
    new = []
    ids_seen = set()
    for fill in fills:
        identity = fill.trade_id, fill.order_id, fill.exchange, fill.moment, fill.quantity, fill.value
        if fill.trade_id and identity in ids_seen:  # exports that were pasted together
            continue
        ids_seen.add(identity)
        alike = unclaimed[fill.quantity, fill.value]
        if twins := [at for at, other in enumerate(alike) if _may_be_one(fill, other)]:
            del alike[max(twins, key=lambda at: _closeness(fill, alike[at]))]
        else:
            new.append(fill)
    return new, [fill for alike in unclaimed.values() for fill in alike]


def _add_up_alike(one: list[BrokerFill], other: list[BrokerFill]) -> bool:
    quantity = sum(fill.quantity for fill in one)
    apart = abs(sum((fill.value for fill in one), ZERO) - sum(fill.value for fill in other))
    return quantity == sum(fill.quantity for fill in other) and apart <= PAISA * quantity


def _orders(fills: list[BrokerFill]) -> list[list[BrokerFill]]:
    return list(grouped(fills, lambda fill: id(fill) if fill.is_whole_order else fill.order_id or fill.moment).values())


def _not_as_whole_orders(new: list[BrokerFill], had: list[BrokerFill]) -> list[BrokerFill]:
    """A list of orders and a tradebook cut the same trading differently, so their totals are compared."""
    had = [fill for fill in had if new and fill.is_whole_order != new[0].is_whole_order]
    if not had:
        return new
    if _add_up_alike(new, had):
        return []
    unclaimed, found = _orders(had), []
    for order in _orders(new):
        twin = next((at for at, other in enumerate(unclaimed) if _add_up_alike(order, other)), None)
        if twin is None:
            found += order
        else:
            del unclaimed[twin]
    return found


def _by_day(fills: Iterable[BrokerFill]) -> dict[object, list[BrokerFill]]:
    return grouped(fills, lambda fill: (fill.day, fill.contract, fill.is_purchase))


def unseen(fills: Iterable[BrokerFill], had: Iterable[BrokerFill]) -> list[BrokerFill]:
    """Those of one sheet's fills in one instrument that are new. Two equal rows with no trade id are two fills."""
    known = _by_day(had)
    found = []
    for key, of_a_day in _by_day(fills).items():
        new, unclaimed = _not_in(of_a_day, known.get(key, []))
        found += _not_as_whole_orders(new, unclaimed)
    return found


def sift(fills: Iterable[BrokerFill], had: Iterable[BrokerFill]) -> tuple[list[BrokerFill], list[BrokerFill]]:
    """One instrument's new fills, and those that their account has already. Earlier files and sheets count first."""
    in_order = sorted(fills, key=lambda fill: (fill.file_id, fill.place))
    sheets = grouped(in_order, lambda fill: (fill.account, fill.file_id, fill.place.file))
    known = grouped(had, lambda fill: fill.account)
    new, repeated = [], []
    for (account, _, _), sheet in sheets.items():
        found = unseen(sheet, known[account])
        keys = {fill.key for fill in found}
        known[account] += found
        new += found
        repeated += [fill for fill in sheet if fill.key not in keys]
    return new, repeated
