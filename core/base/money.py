"""Rupees are Decimal in code and whole paise in the store."""

from decimal import ROUND_HALF_UP, Decimal, InvalidOperation

from core.base.errors import Refusal

PAISA = Decimal("0.01")
ZERO = Decimal("0.00")
LARGEST = Decimal(10) ** 12
Price = Decimal | float | str  # as a person entered it


def rounded(amount: Decimal | float, step: Decimal = PAISA) -> Decimal:
    """The nearest multiple of `step`, halves away from zero."""
    exact = amount if isinstance(amount, Decimal) else Decimal(str(amount))
    if step is not PAISA:
        exact = (exact / step).to_integral_value(ROUND_HALF_UP) * step
    return exact.quantize(PAISA, ROUND_HALF_UP)


def to_paise(amount: Decimal) -> int:
    return int((amount * 100).to_integral_value(ROUND_HALF_UP))


def from_paise(paise: int) -> Decimal:
    return Decimal(paise).scaleb(-2)


def positive_amount(value: Price | None, name: str) -> Decimal:
    """A price or sum of money that a person entered."""
    try:
        amount = Decimal(str(value))
    except InvalidOperation:
        raise Refusal(f"The {name} must be a number of rupees, such as 1250.50.") from None
    if not amount.is_finite() or not PAISA <= amount < LARGEST:
        raise Refusal(f"The {name} must be at least ₹0.01 and under ₹1 lakh crore, not {value}.")
    return rounded(amount)
