"""What about a series should lower the trust in its forecast."""

import numpy as np

from core.base import formats
from core.market.candles import Candles

SHORT, RECENT = 750, 60  # candles
MOSTLY_FLAT, WILD_DAY, LONG_HOLE = 0.25, 0.25, 10


def of(candles: Candles, has_vix: bool) -> tuple[str, ...]:
    """`candles` end on the forecast's day."""
    recent = candles[-RECENT:]
    moves = np.abs(np.diff(np.log(recent.close)))
    hole = int(np.diff(recent.days).max().astype(int))
    said = {
        f"It has only {formats.count(len(candles), 'candle')} to learn from.": len(candles) < SHORT,
        "Its price often does not move at all, so a real move could be far larger.": np.mean(moves == 0) > MOSTLY_FLAT,
        f"Its recent candles have a hole of {hole} days, which is read as one day.": hole > LONG_HOLE,
        "It has lately moved by over a quarter in a day, which the models have seldom seen.": moves.max() > WILD_DAY,
        "India VIX has no close for this day, so the volatility forecast goes without it.": not has_vix,
    }
    return tuple(caveat for caveat, applies in said.items() if applies)
