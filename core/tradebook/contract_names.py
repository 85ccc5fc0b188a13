"""Futures and options contracts, however a broker names them."""

import re
from calendar import FRIDAY, MONDAY, THURSDAY, TUESDAY, WEDNESDAY
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache

from core.base import formats
from core.base.money import ZERO
from core.market import event_dates
from core.market.files import dates

CALL, PUT = "CE", "PE"
MONTHS = [month[:3].upper() for month in dates.MONTHS]
WEEKLY_MONTHS = "123456789OND"  # in an exchange's symbol for a weekly option
LONGEST_LIFE = timedelta(days=5 * 366)
LATEST_FILL = timedelta(days=7)  # after the expiry that a month alone gives, since weekdays have changed
# The weekday of a month's last expiry, for the indices that have differed from NIFTY. None is NIFTY's.
EXPIRY_WEEKDAYS: dict[str, list[tuple[date, int | None]]] = {
    "BANKNIFTY": [(date.min, THURSDAY), (date(2024, 3, 1), WEDNESDAY), (date(2025, 1, 1), None)],
    "FINNIFTY": [(date.min, THURSDAY), (date(2021, 10, 1), TUESDAY), (date(2025, 1, 1), None)],
    "MIDCPNIFTY": [(date.min, TUESDAY), (date(2023, 8, 1), MONDAY), (date(2025, 1, 1), None)],
    "SENSEX": [(date.min, FRIDAY), (date(2025, 1, 1), TUESDAY), (date(2025, 9, 1), THURSDAY)],
    "BANKEX": [(date.min, MONDAY), (date(2025, 1, 1), TUESDAY), (date(2025, 9, 1), THURSDAY)],
}

PREFIX = re.compile(r"^((NSE|BSE|NFO|BFO):)?((FUT|OPT)(IDX|STK) ?|BSX(FUT|OPT) |BKX(FUT|OPT) |(FUT|OPT)[ -])?")
MONTH = f"(?P<month>{'|'.join(MONTHS)})"
DAY = r"(?P<day>\d\d?)(?:ST|ND|RD|TH)?(?: W)?"
STRIKE = r"(?P<strike>[1-9]\d{0,5}(?:\.\d+)?)"
RIGHT = "(?P<right>CE|PE|CALL|PUT)"
EXPIRIES = (
    rf"(?P<year>\d\d){MONTH}",  # 25MAR
    rf"{DAY}[ -]?{MONTH}[ -]?(?P<year>20\d\d)",  # 27 MAR 2025
    rf"{DAY}[ -]?{MONTH}[ -]?(?P<year>\d\d)",  # 27MAR25
    rf"{MONTH} {DAY},? (?P<year>20\d\d)",  # MAR 27 2025
    rf"{MONTH}[ -]?(?P<year>20\d\d)",
    rf"(?P<year>\d\d)(?P<month>[{WEEKLY_MONTHS}])(?P<day>\d\d)",  # 25306
    rf"{DAY} {MONTH}",
    rf"(?P<year>\d\d) {MONTH}",
    MONTH,
)
TERMS = (rf"{STRIKE}[ -]?{RIGHT}", rf"{RIGHT}[ -]?{STRIKE}", "(?:FUT|FUTURES?)?")
SPELLINGS = [
    re.compile(rf"(?P<name>.+?)[ -]?{expiry}[ -]?{terms}( \(\w+\))?") for expiry in EXPIRIES for terms in TERMS
]
IS_CONTRACT = re.compile(r"(\d[ -]?(CE|PE)|[ -](CALL|PUT)|FUT|FUTURES?)$")


@dataclass(frozen=True, order=True)
class Derivative:
    """A future, or with a strike an option. Its underlying is the fill's symbol."""

    expiry: date
    strike: Decimal = ZERO
    right: str = ""

    @property
    def key(self) -> str:
        """The same from every broker. A future is known by its month, which is all that some names give."""
        return f"{self.expiry} {self.strike.normalize():f} {self.right}" if self.right else f"{self.expiry:%Y-%m}"

    def name(self, underlying: str) -> str:
        if self.right:
            return f"{underlying} {formats.day(self.expiry)} {self.strike.normalize():f} {self.right}"
        return f"{underlying} {self.expiry:%b %Y} FUT"

    def worth(self, close: Decimal) -> Decimal:
        """At expiry, with the underlying at `close`."""
        if not self.right:
            return close
        return max(close - self.strike if self.right == CALL else self.strike - close, ZERO)


@lru_cache(maxsize=20_000)
def stored(key: str, expiry: str | None) -> Derivative | None:
    """From its `key` and its expiry, which an earlier release did not keep. None for shares."""
    if not key:
        return None
    day, *terms = key.split()
    if terms:
        return Derivative(date.fromisoformat(day), Decimal(terms[0]), terms[1])
    return Derivative(date.fromisoformat(expiry) if expiry else event_dates.expiry(*map(int, day.split("-"))))


@lru_cache(maxsize=4096)
def _monthly_expiry(underlying: str, year: int, month: int) -> date:
    first = date(year, month, 1)
    weekdays = [weekday for since, weekday in EXPIRY_WEEKDAYS.get(underlying, ()) if since <= first]
    return event_dates.expiry(year, month, weekdays[-1] if weekdays else None)


def _expiry(parts: dict[str, str], traded: date) -> date:
    """Raises ValueError for a day that does not exist."""
    month = (MONTHS.index(parts["month"]) if parts["month"] in MONTHS else WEEKLY_MONTHS.index(parts["month"])) + 1
    year = 2000 + int(parts["year"][-2:]) if "year" in parts else traded.year + (month < traded.month)
    return date(year, month, int(parts["day"])) if "day" in parts else _monthly_expiry(parts["name"], year, month)


@lru_cache(maxsize=20_000)
def _spellings_of(name: str) -> list[dict[str, str]]:
    return [found.groupdict() for spelling in SPELLINGS if (found := spelling.fullmatch(name))]


def _readings(name: str, traded: date) -> Iterator[tuple[str, Derivative]]:
    for parts in _spellings_of(name):
        with suppress(ValueError):
            expiry = _expiry(parts, traded)
            if -LATEST_FILL <= expiry - traded <= LONGEST_LIFE:
                right = parts.get("right", "")[:1]
                yield parts["name"], Derivative(expiry, Decimal(parts.get("strike", 0)), right and f"{right}E")


@lru_cache(maxsize=20_000)
def is_named_like_one(name: str) -> bool:
    """Whether a name, in capitals, has the marks of a future or an option."""
    return bool(IS_CONTRACT.search(name)) or PREFIX.sub("", name) != re.sub("^(NSE|BSE):", "", name)


def from_name(name: str, traded: date) -> tuple[str, Derivative] | None:
    """The underlying's name and the contract. Of the ways to read 25MAR23000, the first that was alive that day."""
    return next(_readings(PREFIX.sub("", name), traded), None)
