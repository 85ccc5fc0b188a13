"""How an idea is booked. An index cannot be bought, and a cash short must close the same day."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum

from core.base import formats
from core.base.errors import Refusal
from core.base.side import Side
from core.market.instruments import Instrument, InstrumentKind

INDEX_MARGIN, SHARE_MARGIN = Decimal("0.12"), Decimal("0.20")


class Product(StrEnum):
    DELIVERY = "delivery"
    ETF = "etf"
    FUTURES = "futures"
    OPTIONS = "options"  # only ever from a tradebook

    @property
    def is_future(self) -> bool:
        return self is Product.FUTURES

    @property
    def label(self) -> str:
        return {"etf": "ETF delivery", "futures": "Futures, priced from spot"}.get(self, self.title())


@dataclass(frozen=True)
class Contract:
    product: Product
    lot: int
    margin: Decimal  # the share of the position's value that it blocks

    @property
    def futures_lot(self) -> int | None:
        return self.lot if self.product is Product.FUTURES else None

    def in_words(self, quantity: int) -> str:
        if self.product is not Product.FUTURES:
            return formats.count(quantity, "share")
        if self.lot == 1:
            return formats.count(quantity, "unit")
        return f"{formats.count(quantity // self.lot, 'lot')} of {self.lot}"


def obstacle(instrument: Instrument, side: Side, day: date) -> str | None:
    """Why this side cannot be held overnight, if it cannot."""
    if side is Side.SHORT and instrument.kind is not InstrumentKind.INDEX and instrument.lot(day) is None:
        return (
            f"{instrument.symbol} cannot be held short: a cash short must close the same day, "
            "and no futures lot is on record for it. If it has futures, give its lot on the Data page."
        )
    return None


def futures_margin(instrument: Instrument) -> Decimal:
    return INDEX_MARGIN if instrument.kind is InstrumentKind.INDEX else SHARE_MARGIN


def contract_for(instrument: Instrument, side: Side, day: date) -> Contract:
    """An index with no lot on record trades in single units."""
    if instrument.kind is InstrumentKind.INDEX or side is Side.SHORT:
        return Contract(Product.FUTURES, instrument.lot(day) or 1, futures_margin(instrument))
    return Contract(Product.ETF if instrument.kind is InstrumentKind.ETF else Product.DELIVERY, 1, Decimal(1))


def check_quantity(quantity: int, lot: int = 1) -> None:
    if not 0 < quantity < 10**9:
        raise Refusal(f"The quantity must be at least {lot} and under 100 crore, not {quantity}.")


def tradable(instrument: Instrument, side: Side, day: date, quantity: int) -> Contract:
    if reason := obstacle(instrument, side, day):
        raise Refusal(reason)
    contract = contract_for(instrument, side, day)
    check_quantity(quantity, contract.lot)
    if quantity % contract.lot:
        raise Refusal(
            f"{instrument.symbol} futures trade in lots of {contract.lot}, so {quantity} cannot be ordered. "
            f"Use a multiple of {contract.lot}."
        )
    return contract
