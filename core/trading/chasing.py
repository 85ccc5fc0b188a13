"""How far a price has already run the way of a trade."""

import math
from datetime import date
from decimal import Decimal

from core.base.side import Side
from core.timeline import Timeline

TOO_FAR = 1.5  # ATRs
RUN_CANDLES = 3
CANDLES_NEEDED = 14 + RUN_CANDLES  # for an ATR from before the run


def atrs_run(line: Timeline, side: Side, day: date, price: Decimal | float | None = None) -> float:
    """The larger of the opening gap and the three-day run, on the last candle up to `day`, in ATRs.

    The run ends at `price`, or else at that candle's close. It is negative for a move against `side`, and 0 with
    too few candles to tell.
    """
    candles = line.candles
    last = candles.count_through(day) - 1
    if last < 1:
        return 0.0
    reached = candles.close[last] if price is None else float(price)
    moves = []
    for start, end in ((last - 1, candles.open[last]), (last - RUN_CANDLES, reached)):
        # The ATR from before the move, which would otherwise widen its own yardstick.
        atr = line.indicators["atr_14"][start] if start >= 0 else math.nan
        if atr > 0:
            moves.append(side.sign * float(end - candles.close[start]) / float(atr))
    return max(moves, default=0.0)
