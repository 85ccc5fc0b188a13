"""Days locked at a circuit, on which one side's orders cannot fill."""

import numpy as np

from core.market.candles import Floats
from core.market.instruments import Instrument, InstrumentKind

NARROWEST_BAND = 0.019  # NSE's is 2%, and prices are rounded to the tick


def circuits(instrument: Instrument, high: Floats, low: Floats, close: Floats, close_before: Floats) -> Floats:
    """1 on a day locked at the upper circuit, -1 at the lower, and else 0.

    A locked day has one price, a band's width or more from the last close. At the upper circuit buyers queue and a
    seller is filled at once; at the lower one it is the other way round.
    """
    found = np.zeros(close.shape)
    if instrument.kind is not InstrumentKind.INDEX:
        is_flat = high == low
        change = close[is_flat] / close_before[is_flat] - 1
        found[is_flat] = np.where(np.abs(change) >= NARROWEST_BAND, np.sign(change), 0)
    return found
