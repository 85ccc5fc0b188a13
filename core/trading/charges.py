"""A discount broker's charges, by trade date, line by line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import accumulate
from operator import add, sub
from typing import NamedTuple

from core.base.money import ZERO, from_paise, rounded, to_paise
from core.market.instruments import NOT_EQUITY, in_force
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


class OptionRates(NamedTuple):
    stt: Decimal  # percent of a sale's premium
    exchange: int  # rupees a crore of premium, IPFT included
    exercise_stt: Decimal  # percent of what a bought option is worth at expiry


OPTION_RATES = [
    (date.min, OptionRates(Decimal("0.05"), 5300, Decimal("0.125"))),
    (date(2023, 4, 1), OptionRates(Decimal("0.0625"), 5050, Decimal("0.125"))),
    (date(2024, 4, 1), OptionRates(Decimal("0.0625"), 5000, Decimal("0.125"))),
    (date(2024, 10, 1), OptionRates(Decimal("0.1"), 3553, Decimal("0.125"))),
    (date(2026, 4, 1), OptionRates(Decimal("0.15"), 3553, Decimal("0.15"))),
]

# Percent of the order's value: STT on a purchase, STT on a sale, stamp duty on a purchase.
CASH_TAXES = {
    "delivery": (Decimal("0.1"), Decimal("0.1"), Decimal("0.015")),
    "etf": (ZERO, Decimal("0.001"), Decimal("0.015")),
    "intraday": (ZERO, Decimal("0.025"), Decimal("0.003")),
}
FUTURES_STAMP, OPTIONS_STAMP = Decimal("0.002"), Decimal("0.003")
SEBI = 10 / CRORE
GST = Decimal("0.18")


@dataclass(frozen=True)
class Broker:
    """The rates that differ from broker to broker. Brokerage is a percentage of an order, up to a cap in rupees."""

    delivery_percent: Decimal = ZERO
    delivery_cap: Decimal = Decimal(20)
    intraday_percent: Decimal = Decimal("0.03")
    intraday_cap: Decimal = Decimal(20)
    futures_percent: Decimal = Decimal("0.03")
    futures_cap: Decimal = Decimal(20)
    dp: Decimal | None = None  # rupees a scrip a selling day; None follows DATED_RATES
    carry_percent: Decimal = Decimal("5.5")  # a year


@dataclass(frozen=True)
class Costs:
    broker: Broker
    slippage_bps: float = 0
    earlier_slippage: tuple[float, ...] = ()  # of a trade's first fills, if its book's has been changed since

    def slippage_of(self, leg: int) -> float:
        """In basis points, for one of a trade's fills. The entry is leg 0."""
        return self.earlier_slippage[leg] if leg < len(self.earlier_slippage) else self.slippage_bps


STANDARD = Costs(Broker())


@dataclass(frozen=True)
class Charges:
    """What an order or a trade paid, line by line, in rupees.

    DP is due once a scrip a selling day, across trades: `with_dp_once` in core/paper/settlement.py sees to that.
    """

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
    def in_paise(self) -> dict[str, int]:
        """The lines that are not zero."""
        return {name: to_paise(amount) for name, amount in vars(self).items() if amount}

    @classmethod
    def from_paise(cls, lines: Mapping[str, int]) -> "Charges":
        return cls(**{name: from_paise(paise) for name, paise in lines.items()})

    def shared(self, weights: Sequence[int]) -> "list[Charges]":
        """In parts that add up to the paisa."""
        if len(weights) < 2:
            return [self] * len(weights)
        whole, amounts = sum(weights), vars(self).values()
        parts, before = [], [ZERO] * len(amounts)
        for so_far in accumulate(weights):
            upto = [amount and rounded(amount * so_far / whole) for amount in amounts]
            parts.append(Charges(*map(sub, upto, before)))
            before = upto
        return parts

    @property
    def total(self) -> Decimal:
        return sum(vars(self).values(), ZERO)

    def __add__(self, other: "Charges") -> "Charges":
        if self is NO_CHARGES:
            return other
        return Charges(*map(add, vars(self).values(), vars(other).values()))


NO_CHARGES = Charges()


class Rates(NamedTuple):
    """What one order is billed at. The cap and DP are in rupees, and the rest are shares of its value."""

    brokerage: Decimal
    cap: Decimal
    stt: Decimal
    exchange: Decimal
    stamp: Decimal
    dp: Decimal


def _option_rates(day: date, broker: Broker, *, buying: bool) -> Rates:
    """Brokerage is a flat fee an order: the book's cap on futures, or the premium itself if that is less."""
    dated = in_force(OPTION_RATES, day)
    stt, stamp = (ZERO, OPTIONS_STAMP) if buying else (dated.stt, ZERO)
    return Rates(Decimal(1), broker.futures_cap, stt * PERCENT, dated.exchange / CRORE, stamp * PERCENT, ZERO)


def rates_for(product: Product, day: date, broker: Broker, *, buying: bool, same_day: bool, symbol: str) -> Rates:
    """Shares that are bought and sold on one day are billed as intraday. Gold, silver and debt ETFs pay no STT."""
    if product is Product.OPTIONS:
        return _option_rates(day, broker, buying=buying)
    dated = in_force(DATED_RATES, day)
    futures = product is Product.FUTURES
    if futures:
        stt_buy, stt_sell, stamp = ZERO, dated.futures_stt, FUTURES_STAMP
        percent, cap = broker.futures_percent, broker.futures_cap
    elif same_day:
        stt_buy, stt_sell, stamp = CASH_TAXES["intraday"]
        percent, cap = broker.intraday_percent, broker.intraday_cap
    else:
        stt_buy, stt_sell, stamp = CASH_TAXES[product]
        percent, cap = broker.delivery_percent, broker.delivery_cap
    if product is Product.ETF and NOT_EQUITY.search(symbol):
        stt_buy = stt_sell = ZERO
    dp = dated.dp if broker.dp is None else rounded(broker.dp)
    return Rates(
        brokerage=percent * PERCENT,
        cap=cap,
        stt=(stt_buy if buying else stt_sell) * PERCENT,
        exchange=(dated.futures_exchange if futures else dated.cash_exchange) / CRORE,
        stamp=stamp * PERCENT if buying else ZERO,
        dp=ZERO if futures or same_day or buying else dp,
    )


def for_order(
    product: Product,
    value: Decimal,
    day: date,
    broker: Broker,
    *,
    buying: bool,
    same_day: bool = False,
    symbol: str = "",
) -> Charges:
    """STT and stamp duty are rounded to the rupee, and the rest to the paisa."""
    rates = rates_for(product, day, broker, buying=buying, same_day=same_day, symbol=symbol)
    brokerage = rounded(min(value * rates.brokerage, rates.cap))
    exchange = rounded(value * rates.exchange)
    sebi = rounded(value * SEBI)
    return Charges(
        brokerage=brokerage,
        stt=rounded(value * rates.stt, RUPEE),
        exchange=exchange,
        sebi=sebi,
        stamp=rounded(value * rates.stamp, RUPEE),
        gst=rounded((brokerage + exchange + sebi) * GST),
        dp=rates.dp,
    )


def for_exercise(value: Decimal, day: date, broker: Broker, *, is_long: bool) -> Charges:
    """For options that are worth `value` at expiry. Only their holder pays STT."""
    brokerage = rounded(min(value, broker.futures_cap))
    stt = rounded(value * in_force(OPTION_RATES, day).exercise_stt * PERCENT, RUPEE) if is_long else ZERO
    return Charges(brokerage=brokerage, stt=stt, gst=rounded(brokerage * GST))


def carry(value: Decimal, days: int, broker: Broker) -> Decimal:
    """A future costs more than spot and converges on it. Longs are charged that carry; shorts are credited none."""
    return rounded(value * broker.carry_percent * PERCENT * days / 365)
