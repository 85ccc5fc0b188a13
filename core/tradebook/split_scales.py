"""A broker's prices are those of the day, and stored candles are adjusted for splits. A scale joins the two."""

import math
from collections.abc import Sequence
from datetime import date

from core.market import corporate_actions
from core.market.candles import Candles
from core.market.corporate_actions import FORWARD, Action

# A vendor's small adjustments for demergers and rights, and a future's premium, are no change in the share count.
LEEWAY = 0.12
AFTER_FURTHER_BONUSES = sorted({ratio * 2**count for ratio in FORWARD for count in (1, 2, 3)} - set(FORWARD))


def measured(price: float, day: date, candles: Candles, known: Sequence[Action]) -> float | None:
    """The scale that fits a price to its day's candle: that of the known splits, or else a common ratio.

    With no candle on the day, the known splits are all there is to go by. None if nothing fits.
    """
    expected = corporate_actions.split_ratio_since(known, day)
    candle = candles.on(day)
    if candle is None:
        return expected

    def miss(scale: float) -> float:
        return max(math.log(float(candle.low) * scale / price), math.log(price / scale / float(candle.high)), 0)

    if miss(expected) <= LEEWAY:
        return expected
    exact = [ratio for ratio in (*FORWARD, *AFTER_FURTHER_BONUSES) if miss(expected * ratio) < 0.001]
    nearest = min(exact or FORWARD, key=lambda ratio: miss(expected * ratio) // 0.001)
    return expected * nearest if miss(expected * nearest) <= LEEWAY else None
