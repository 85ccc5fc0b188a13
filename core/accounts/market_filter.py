"""What a market filter did by itself: every member held equally, but only while the filter held."""

from dataclasses import dataclass

import numpy as np

from core.accounts.curves import Curve
from core.market.candles import Mask

SHIFTS = 100


@dataclass(frozen=True)
class FilterTest:
    members: Curve  # before charges, as the members without it are
    share_of_days: float
    shifts_beaten: int  # of the same spells in and out of the market, moved to other dates


def run(members: Curve, holds: Mask, sign: int) -> FilterTest:
    """`holds` is at each of the curve's closes, and decides the next day."""
    moves = sign * (members.equity[1:] / members.equity[:-1] - 1)
    is_in = holds[:-1]
    grown = np.append(1, np.cumprod(1 + moves * is_in))
    shifts = np.linspace(0, len(is_in), SHIFTS + 2)[1:-1].astype(int)
    beaten = sum(np.prod(1 + moves * np.roll(is_in, shift)) < grown[-1] for shift in shifts)
    return FilterTest(Curve(members.days, members.equity[0] * grown), float(is_in.mean()), int(beaten))
