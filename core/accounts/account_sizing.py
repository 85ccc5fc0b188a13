"""What an account has, and how it sizes an order."""

from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from core.base.errors import Refusal
from core.base.money import positive_amount
from core.market.candles import Floats
from core.trading.books import MOST_SLIPPAGE_BPS, Book
from core.trading.charges import STANDARD, Broker
from core.trading.sizing import MOST_IN_ONE_POSITION, ROOM_FOR_CHARGES

USUAL_SLIPPAGE_BPS = 10
MOST_POSITIONS = 100


@dataclass(frozen=True)
class AccountRules:
    """Nothing is borrowed, so a future blocks its whole value."""

    capital: Decimal  # rupees
    positions: int = 10  # the most at once, orders that wait included
    risk_percent: float | None = None  # of equity, on each trade; None gives each position an equal share
    most_in_one_percent: float = 100  # of equity, when sizing by risk
    slippage_bps: float = USUAL_SLIPPAGE_BPS
    volume_percent: float = 5  # the most of a day's volume that an entry may be
    broker: Broker = STANDARD.broker

    def __post_init__(self) -> None:
        positive_amount(self.capital, "capital")
        if not 1 <= self.positions <= MOST_POSITIONS:
            raise Refusal(f"An account holds 1 to {MOST_POSITIONS} positions, not {self.positions}.")
        if not 0 <= self.slippage_bps <= MOST_SLIPPAGE_BPS:
            raise Refusal(f"Slippage must be from 0 to {MOST_SLIPPAGE_BPS} basis points, not {self.slippage_bps:g}.")
        percents = {
            "The risk on a trade": self.risk_percent,
            "The most in one position": self.most_in_one_percent,
            "The share of a day's volume": self.volume_percent,
        }
        for what, percent in percents.items():
            if percent is not None and not 0 < percent <= 100:
                raise Refusal(f"{what} must be above 0% and up to 100%, not {percent:g}%.")

    @classmethod
    def of(cls, book: Book) -> "AccountRules":
        """Sized as that book's ticket is. A book with no slippage gets the usual, since real fills have some."""
        return cls(
            capital=book.capital,
            risk_percent=book.risk_percent,
            most_in_one_percent=float(MOST_IN_ONE_POSITION * 100),
            slippage_bps=book.slippage_bps or USUAL_SLIPPAGE_BPS,
            broker=book.broker,
        )

    def room(self, with_charges: bool = True) -> float:
        """The cash that an order sets aside, for each rupee of its planned value."""
        return 1 + self.slippage_bps / 10_000 + float(ROOM_FOR_CHARGES) * with_charges

    def weights(self, price: Floats, stop: Floats, with_charges: bool = True) -> Floats:
        """The part of equity that each order is for, at its planned price."""
        if self.risk_percent is None:
            return np.full(len(price), 1 / self.positions / self.room(with_charges))
        with np.errstate(divide="ignore"):  # a stop on the entry, whose order is never placed
            by_risk = self.risk_percent / 100 * price / np.abs(price - stop)
        return np.minimum(by_risk, self.most_in_one_percent / 100)
