"""A discount broker's charges, by trade date, line by line."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from core.market.instruments import in_force
from core.money import ZERO, rounded
from core.trading.contracts import Product

RUPEE, PERCENT, CRORE = Decimal(1), Decimal("0.01"), Decimal(10_000_000)


class DatedRates(NamedTuple):
    futures_stt: Decimal  # percent of a sale
    cash_exchange: int  # rupees a crore, IPFT included
    futures_exchange: int
    dp: Decimal


# The first row dates from 2021 and is assumed for earlier trades.
DATED_RATES = [
    (date.min, DatedRates(Decimal("0.01"), 345, 200, Decimal("15.93"))),
    (date(2023, 4, 1), DatedRates(Decimal("0.0125"), 335, 200, Decimal("15.93"))),
    (date(2024, 4, 1), DatedRates(Decimal("0.0125"), 332, 198, Decimal("15.93"))),
    (date(2024, 10, 1), DatedRates(Decimal("0.02"), 307, 183, Decimal("15.34"))),
    (date(2026, 4, 1), DatedRates(Decimal("0.05"), 307, 183, Decimal("15.34"))),
]
# Percent of the order's value: STT on a purchase, STT on a sale, stamp duty on a purchase.
CASH_TAXES = {
    "delivery": (Decimal("0.1"), Decimal("0.1"), Decimal("0.015")),
    "etf": (ZERO, Decimal("0.001"), Decimal("0.015")),
    "intraday": (ZERO, Decimal("0.025"), Decimal("0.003")),
}
FUTURES_STAMP = Decimal("0.002")
BROKERAGE, BROKERAGE_CAP = Decimal("0.03"), Decimal(20)
SEBI_A_CRORE = 10
GST = Decimal("0.18")
CARRY_A_YEAR = Decimal("0.055")


@dataclass(frozen=True)
class Charges:
    brokerage: Decimal = ZERO
    stt: Decimal = ZERO
    exchange: Decimal = ZERO
    sebi: Decimal = ZERO
    stamp: Decimal = ZERO
    gst: Decimal = ZERO
    dp: Decimal = ZERO
    carry: Decimal = ZERO

    @property
    def lines(self) -> dict[str, Decimal]:
        return dict(vars(self))

    @property
    def total(self) -> Decimal:
        return sum(self.lines.values(), ZERO)

    def __add__(self, other: "Charges") -> "Charges":
        return Charges(**{name: amount + getattr(other, name) for name, amount in self.lines.items()})


def for_order(product: Product, value: Decimal, day: date, *, buying: bool, same_day: bool = False) -> Charges:
    """Shares that are bought and sold on one day are billed as intraday."""
    rates = in_force(DATED_RATES, day)
    futures = product is Product.FUTURES
    delivered = not futures and not same_day
    if futures:
        stt_buy, stt_sell, stamp = ZERO, rates.futures_stt, FUTURES_STAMP
    else:
        stt_buy, stt_sell, stamp = CASH_TAXES[product if delivered else "intraday"]
    brokerage = ZERO if delivered else rounded(min(value * BROKERAGE * PERCENT, BROKERAGE_CAP))
    exchange = rounded(value * (rates.futures_exchange if futures else rates.cash_exchange) / CRORE)
    sebi = rounded(value * SEBI_A_CRORE / CRORE)
    return Charges(
        brokerage=brokerage,
        stt=rounded(value * (stt_buy if buying else stt_sell) * PERCENT, RUPEE),
        exchange=exchange,
        sebi=sebi,
        stamp=rounded(value * stamp * PERCENT, RUPEE) if buying else ZERO,
        gst=rounded((brokerage + exchange + sebi) * GST),
        dp=rates.dp if delivered and not buying else ZERO,
    )


def round_trip(
    product: Product, is_long: bool, values: tuple[Decimal, Decimal], days: tuple[date, date]
) -> tuple[Charges, Charges]:
    """The charges on the way in and on the way out.

    A future costs more than spot and converges on it. Longs are charged that carry; shorts are credited none.
    """
    held = (days[1] - days[0]).days
    entry = for_order(product, values[0], days[0], buying=is_long, same_day=not held)
    leaving = for_order(product, values[1], days[1], buying=not is_long, same_day=not held)
    if product is Product.FUTURES and is_long:
        leaving += Charges(carry=rounded(values[0] * CARRY_A_YEAR * held / 365))
    return entry, leaving
