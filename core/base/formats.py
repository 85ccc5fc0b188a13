"""Numbers and dates as an Indian trader reads them."""

from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import TypeVar

Amount = TypeVar("Amount", Decimal, float)
MINUS = "\N{MINUS SIGN}"


def number(value: Decimal | float, places: int = 2, *, signed: bool = False) -> str:
    """Grouped as 12,34,567.89."""
    if not signed and 1 <= value < 99_999:  # most are, and Python groups these the same way
        return f"{value:,.{places}f}"
    digits = f"{abs(value):.{places}f}"
    sign = "" if float(digits) == 0 else MINUS if value < 0 else "+" if signed else ""
    for end in range(len(digits) - (places + 1 if places else 0) - 3, 0, -2):
        digits = f"{digits[:end]},{digits[end:]}"
    return sign + digits


def rupees(value: Decimal | float, places: int = 0, *, signed: bool = False) -> str:
    text = number(value, places, signed=signed)
    return f"₹{text}" if text[0].isdigit() else f"{text[0]}₹{text[1:]}"


def lakhs(value: Decimal | float) -> str:
    """A large sum as it is spoken: ₹10 lakh, ₹2.41 crore. A smaller one is in full."""
    rough = float(f"{value:.3g}")
    for unit, size in (("crore", 10**7), ("lakh", 10**5)):
        if rough >= size:
            return f"{rupees(rough / size, 2).rstrip('0').rstrip('.')} {unit}"
    return rupees(value)


def signed(value: Decimal | float) -> str:
    """As +1.25."""
    return number(value, signed=True)


def gain(value: Decimal | float) -> str:
    """Whole rupees made or lost, as +₹1,250."""
    return rupees(value, signed=True)


def between(low: Amount, high: Amount, written: Callable[[Amount], str] = signed) -> str:
    """The two ends of an interval or a range."""
    return f"{written(low)} to {written(high)}"


def roughly(value: Decimal | float) -> str:
    """A simulated gain or loss, to the three figures that it deserves."""
    return rupees(float(f"{value:.3g}"), signed=True)


def percent(share: float, places: int = 0, *, signed: bool = False) -> str:
    return number(share * 100, places, signed=signed) + "%"


def r_multiple(r: float) -> str:
    return number(r, signed=True) + "\N{NO-BREAK SPACE}R"


@lru_cache(maxsize=8192)
def day(value: date) -> str:
    return f"{value.day} {value:%b %Y}"


@lru_cache(maxsize=1024)
def count(amount: int, noun: str, plural: str | None = None) -> str:
    return f"{number(amount, 0)} {noun if amount == 1 else plural or noun + 's'}"


def some_of(names: Sequence[str], most: int) -> str:
    """The first few, and how many more there are."""
    listed = ", ".join(names[:most])
    return f"{listed} and {len(names) - most} more" if names[most:] else listed


def nth(place: int) -> str:
    """As "1st", "4th" or "21st"."""
    ending = "th" if 11 <= place % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{number(place, 0)}{ending}"


def ordinal(place: int) -> str:
    """For a sentence: "first", "second", "third", and then "4th"."""
    return ("first", "second", "third")[place - 1] if place <= 3 else nth(place)
