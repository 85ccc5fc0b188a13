"""charges.py for many orders at once, from the same rates and to the same paisa."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from core.market.candles import Floats
from core.trading import charges
from core.trading.array_fills import whole
from core.trading.charges import Broker, Rates


def totals(values: Floats, rates: Sequence[Rates], which: NDArray[np.intp]) -> Floats:
    """Values and charges are in paise. Each order is billed at the `rates` that its entry in `which` points to."""
    brokerage_share, cap, stt, exchange_share, stamp, dp = (
        column[which] if np.ptp(column) else column[0] for column in np.array(rates, float).T
    )
    fees = whole(np.minimum(values * brokerage_share, cap * 100))
    fees += whole(values * exchange_share) + whole(values * float(charges.SEBI))
    taxes = whole(values * stt / 100) + whole(values * stamp / 100)
    paid: Floats = fees + whole(fees * float(charges.GST)) + 100 * taxes + np.rint(100 * dp)
    return paid


def carry(values: Floats, days: NDArray[np.int64], broker: Broker) -> Floats:
    """In paise."""
    return whole(values * days * float(broker.carry_percent) / 36_500)
