"""charges.py for many orders at once, from the same rates and to the same paisa."""

from collections.abc import Sequence
from functools import lru_cache, reduce

import numpy as np
from numpy.typing import NDArray

from core.market.candles import Floats
from core.trading import charges
from core.trading.array_fills import HALF, whole
from core.trading.charges import Broker, Rates

RATES_FROM = np.array([since for since, _ in charges.DATED_RATES[1:]], "datetime64[D]")
SEBI, GST = float(charges.SEBI), float(charges.GST)
Lines = dict[str, Floats]  # paise for each order, by the name of the line in Charges


def lines(values: Floats, rates: Sequence[Rates], which: NDArray[np.intp]) -> Lines:
    """Values are in paise. Each order is billed at the `rates` that its entry in `which` points to."""
    brokerage_share, cap, stt, exchange_share, stamp, dp = (
        column[which] if np.ptp(column) else column[0] for column in _as_floats(tuple(rates))
    )
    brokerage = whole(np.minimum(values * brokerage_share, cap * 100))
    exchange, sebi = whole(values * exchange_share), whole(values * SEBI)
    return {
        "brokerage": brokerage,
        "stt": 100 * whole(values * stt / 100),
        "exchange": exchange,
        "sebi": sebi,
        "stamp": 100 * whole(values * stamp / 100),
        "gst": whole((brokerage + exchange + sebi) * GST),
        "dp": np.rint(100 * dp),
    }


def total_of_one(value: float, rates: Sequence[float]) -> float:
    """The sum of `lines` for one order, for an account that must know its cash before it sizes the next."""
    brokerage_share, cap, stt, exchange_share, stamp, dp = rates
    fees = int(min(value * brokerage_share, cap * 100) + HALF) + int(value * exchange_share + HALF)
    fees += int(value * SEBI + HALF)
    taxes_in_rupees = int(value * stt / 100 + HALF) + int(value * stamp / 100 + HALF)
    return fees + int(fees * GST + HALF) + 100 * taxes_in_rupees + round(100 * dp)


@lru_cache(maxsize=32)
def _as_floats(rates: tuple[Rates, ...]) -> Floats:
    return np.array(rates, float).T


def total(paid: Lines) -> Floats:
    return reduce(np.add, paid.values())


def carry(values: Floats, days: NDArray[np.int64], broker: Broker) -> Floats:
    """In paise."""
    return whole(values * days * float(broker.carry_percent) / 36_500)
