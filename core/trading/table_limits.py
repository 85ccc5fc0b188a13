"""The dated tables of holidays, lots and rates each end somewhere. Past that, the trader is told."""

from datetime import date

from core.base import formats
from core.market import trading_days
from core.market.instruments import LOTS, LOTS_KNOWN_THROUGH, Instrument
from core.trading.charges import RATES_KNOWN_THROUGH


def run_out_by(day: date, future: Instrument | None = None) -> list[str]:
    """A sentence for each table that ends before `day`. Lots matter only for a `future` whose lot is built in."""
    said = []
    if day > trading_days.LAST_KNOWN:
        said.append(
            f"NSE's holidays are known only to {formats.day(trading_days.LAST_KNOWN)}, so a later expiry or last day "
            "may be a day or two out."
        )
    if day > RATES_KNOWN_THROUGH:
        said.append(f"Taxes and fees are known only to {formats.day(RATES_KNOWN_THROUGH)}, and are assumed unchanged.")
    if future and future.symbol in LOTS and not future.stated_lot and day > LOTS_KNOWN_THROUGH:
        said.append(
            f"{future.symbol}'s lot is known only to {formats.day(LOTS_KNOWN_THROUGH)}. If NSE has changed it, set it "
            "on the Data page."
        )
    return said
