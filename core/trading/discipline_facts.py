"""What the rules of discipline ask about a book's own trades and its market. Nothing in it is later than the book."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Protocol

from core.base.side import Side
from core.market.event_dates import Event


@dataclass(frozen=True)
class Scope:
    """The trades that a rule is about. None is any."""

    symbol: str | None = None
    side: Side | None = None

    def covers(self, symbol: str, side: Side) -> bool:
        return self.symbol in (None, symbol) and self.side in (None, side)


@dataclass(frozen=True)
class Loss:
    day: date  # on which the trade closed
    symbol: str


@dataclass(frozen=True)
class IndexLevel:
    """An index's close, and the simple average of its closes up to that one."""

    symbol: str
    close: float
    average: float


class Record(Protocol):
    """Voided trades and shadows are in none of these. Spans of days include both ends."""

    @property
    def today(self) -> date:
        """The book's date."""

    @property
    def next_session(self) -> date:
        """The first day on which an order placed now can enter."""

    @property
    def holidays(self) -> frozenset[date]:
        """Those that the trader has added to NSE's calendar."""

    @property
    def capital(self) -> Decimal:
        """What the book started with."""

    def last_loss(self, scope: Scope, by: date) -> Loss | None:
        """The latest trade that closed at a loss, after charges."""

    def follows_a_loss(self, day: date) -> bool:
        """Whether the last day on which a trade closed, up to this one, had a loss."""

    def entries(self, scope: Scope, first: date, last: date) -> int:
        """How many trades were entered."""

    def realised(self, scope: Scope, first: date, last: date) -> Decimal:
        """Rupees after charges, over every sale and dividend."""

    def results(self, symbol: str, first: date, sessions: int) -> Event | None:
        """The instrument's first listed results in so many trading days."""

    def atrs_run(self, symbol: str, side: Side, day: date, price: Decimal) -> float:
        """As `chasing.atrs_run` measures it."""

    def opening_gap(self, symbol: str, day: date) -> float:
        """The last open up to `day`, as a fraction above the close before it. 0 with no such close."""

    def index_level(self, day: date, sessions: int) -> IndexLevel | None:
        """Nifty at its last close up to `day`. None if its prices are too few or too old."""

    def held(self, condition: str, symbol: str, day: date) -> bool:
        """Whether it held at the instrument's last close up to `day`."""
