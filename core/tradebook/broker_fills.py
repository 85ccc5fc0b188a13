"""What a broker's file says was bought and sold, and the rows of it that say nothing usable."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple

from core.base.grouping import grouped
from core.tradebook.contract_names import Derivative
from core.trading.charges import Charges


class Naming(NamedTuple):
    """What a row calls a share, or a contract's underlying. Any part may be empty."""

    name: str
    company: str = ""
    isin: str = ""
    is_code: bool = False  # the name is the broker's own code, and no symbol
    code: str = ""  # BSE's, which stays when a company's name changes


class Place(NamedTuple):
    """Where something stood in a file."""

    file: str
    row: int  # 0 for what the trader typed

    def __str__(self) -> str:
        return f"{self.file} row {self.row}" if self.row else self.file


class Written(NamedTuple):
    """What the trader wrote about a trade that began at `price`."""

    price: Decimal
    stop: Decimal | None
    target: Decimal | None
    note: str


@dataclass(slots=True)
class BrokerFill:
    """One purchase or sale. `value` is in rupees before charges, and 0 for bonus shares."""

    naming: Naming
    derivative: Derivative | None  # None for shares
    moment: datetime  # IST; midnight where the file has no times
    is_purchase: bool
    quantity: int
    value: Decimal
    place: Place
    trade_id: str = ""
    order_id: str = ""
    exchange: str = ""
    sequence: int = 0  # in its file, earliest first
    is_whole_order: bool = False
    charges: Charges | None = None  # the broker's own
    lacks_stt: bool = False  # its file gives charges, but has no column for STT
    symbol: str = ""  # given once every name in the book is known
    key: str = ""  # given when the book takes it, and unique there
    account: str = ""
    file_id: int = 0
    own_row: str = ""  # joins the entry and exit of one row of a trader's own sheet. It starts with the side.
    written: Written | None = None  # beside such an entry. It goes to the trade, and is not stored with the fill.

    @property
    def day(self) -> date:
        """The day of the fill, in IST."""
        return self.moment.date()

    @property
    def contract(self) -> str:
        """Empty for shares."""
        return self.derivative.key if self.derivative else ""

    @property
    def is_kept_in_full(self) -> bool:
        """Not if it was stored before format 3, whose keys began with the day."""
        return not self.key.startswith(self.day.isoformat())

    @property
    def is_own_entry(self) -> bool:
        """Whether it opens a row of a trader's own sheet."""
        return self.own_row.startswith("long" if self.is_purchase else "short")

    @property
    def is_bonus(self) -> bool:
        return not self.value and not self.derivative

    @property
    def turn(self) -> tuple[object, ...]:
        """Sorts in time order. Where times tie or are unknown the ids tell, and failing those purchases come first."""
        ids = self.trade_id.zfill(40), self.order_id.zfill(40)
        return self.moment, *ids, not self.is_purchase, self.sequence, self.value, self.quantity


@dataclass(frozen=True)
class LeftOut:
    """A row that was not used: its file and number, and why. `cause` is the same for all rows of its kind."""

    place: Place
    reason: str
    cause: str


def by_cause(rows: Iterable[LeftOut]) -> dict[str, list[LeftOut]]:
    """The commonest cause first."""
    return dict(sorted(grouped(rows, lambda row: row.cause).items(), key=lambda group: -len(group[1])))
