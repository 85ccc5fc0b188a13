"""A position's lots as one trade, for whatever tells of a trade: a lesson, the weekly review and the export."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import datetime, time
from decimal import Decimal
from itertools import accumulate

import numpy as np

from core.base import formats
from core.base.money import ZERO, rounded
from core.base.side import Side
from core.market.trading_days import WEEKDAYS_OPEN
from core.trading import positions
from core.trading.charges import NO_CHARGES
from core.trading.contracts import Product
from core.trading.trade import Fill, Trade, TradeKind

PRODUCT_PLACES = {Product.FUTURES: positions.FUTURES, Product.OPTIONS: positions.OPTIONS}


def moment(fill: Fill) -> datetime:
    return fill.time or datetime.combine(fill.day, time())


@dataclass(frozen=True)
class JoinedLots(Trade):
    """Its entry is all of theirs, at the average price. What cannot be added up, such as its id, is the first's."""

    joined: tuple[Trade, ...] = ()

    @property
    def lots(self) -> tuple[Trade, ...]:
        return self.joined

    @property
    def risk(self) -> Decimal | None:
        risks = [lot.risk for lot in self.lots if lot.risk]
        return sum(risks, ZERO) if len(risks) == len(self.lots) else None

    @property
    def invested(self) -> Decimal:
        changes = [(moment(lot.fills[0]), False, lot.invested) for lot in self.lots]
        changes += [(moment(fill), True, -lot.cost_of(fill)) for lot in self.lots for fill in lot.exits]
        return max(accumulate(amount for *_, amount in sorted(changes)))


def _added_up(fills: Sequence[Fill]) -> Fill:
    quantity, value = sum(fill.quantity for fill in fills), sum((fill.value for fill in fills), ZERO)
    return Fill(
        day=fills[0].day,
        price=rounded(value / quantity),
        quantity=quantity,
        value=value,
        origin=fills[0].origin,
        charges=sum((fill.charges for fill in fills), NO_CHARGES),
        gain=sum((fill.gain for fill in fills), ZERO),
        reason=fills[0].reason,
        time=fills[0].time,
    )


def _contract(lots: Sequence[Trade]) -> str:
    first, *others = dict.fromkeys(lot.contract for lot in lots)
    if not others:
        return first
    if lots[0].product is Product.FUTURES:
        return f"{first}, rolled to {others[-1].removeprefix(lots[0].underlying).strip()}"
    return f"{first} and {formats.count(len(others), 'other leg')}"


def joined(lots: Sequence[Trade]) -> Trade:
    """Of one position's lots, in any order."""
    if len(lots) == 1:
        return lots[0]
    lots = sorted(lots, key=lambda lot: (moment(lot.fills[0]), lot.id))
    first = lots[0]
    last = max(lots, key=lambda lot: (not lot.exit, moment(lot.exit) if lot.exit else None, lot.id))
    sales = defaultdict(list)
    for lot in lots:
        for fill in lot.exits:
            sales[moment(fill), lot.contract, fill.reason].append(fill)
    entry = _added_up([lot.fills[0] for lot in lots])
    waited = int(np.busday_count(entry.day, last.fills[0].day, busdaycal=WEEKDAYS_OPEN))
    terms = {field.name: getattr(first, field.name) for field in fields(Trade)}
    terms |= {
        "joined": tuple(lots),
        "contract": _contract(lots),
        "status": last.status,
        "stop": last.stop,
        "first_stop": next((lot.risk_stop for lot in lots if lot.risk_stop), None),
        "amendments": tuple(change for lot in lots for change in lot.amendments if not change.is_inherited),
        "remark": "\n".join(dict.fromkeys(lot.remark for lot in lots if lot.remark)),
        "quantity": entry.quantity,
        "reference": entry.price,
        "entry": entry,
        "exits": tuple(sorted(map(_added_up, sales.values()), key=moment)),
        "payouts": tuple(payout for lot in lots for payout in lot.payouts),
        "days_held": max(first.days_held, waited + last.days_held),
    }
    return JoinedLots(**terms)


def _codes(names: Iterable[str]) -> np.ndarray:
    return np.unique(list(names), return_inverse=True)[1]


def _seconds(fills: Iterable[Fill]) -> np.ndarray:
    return np.array([moment(fill) for fill in fills], "M8[s]").view("i8")


def by_position(trades: Iterable[Trade]) -> list[list[Trade]]:
    """The lots of each position among some of a book's own trades. Those that have not entered are left out."""
    lots = sorted((trade for trade in trades if trade.entry), key=lambda lot: lot.id)
    columns = positions.Lots(
        ids=np.arange(len(lots)),  # since lots that are not stored yet have none
        account=_codes(lot.account for lot in lots),
        underlying=_codes(lot.underlying for lot in lots),
        contract=_codes(lot.contract for lot in lots),
        product=np.array([PRODUCT_PLACES.get(lot.product, 0) for lot in lots]),
        is_long=np.array([lot.side is Side.LONG for lot in lots]),
        is_imported=np.array([lot.kind is TradeKind.IMPORTED for lot in lots]),
        starts=_seconds(lot.fills[0] for lot in lots),
        ends=np.where([not lot.exit for lot in lots], positions.NEVER, _seconds(lot.fills[-1] for lot in lots)),
    )
    found = defaultdict(list)
    for lot, position in zip(lots, positions.of_lots(columns).tolist(), strict=True):
        found[position].append(lot)
    return list(found.values())
